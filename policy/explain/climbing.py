"""Measures the landscape by running carts, and climbs it with the learner's own estimators and updates."""

import functools
from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor

from swingup.policy.config import Config
from swingup.policy.explain.landscape import (
    CONFIG,
    MAP_CARTS,
    PATH_STEPS,
    SEEN,
    Ascent,
    Gains,
    Path,
    Slope,
    Survey,
    cell_centres,
    is_on_map,
    policy_at,
)
from swingup.policy.learn.credit import credit_of, gradient_of
from swingup.policy.learn.experience import Experience, Predictions
from swingup.policy.learn.updates import Estimate, Update, natural_step, plain_ascent
from swingup.policy.models.model import Model
from swingup.policy.models.perceptron import Perceptron
from swingup.policy.rollout.trajectories import roll_out
from swingup.policy.rollout.worlds import Worlds
from swingup.policy.runtime.process import computing
from swingup.sim.episodes import alive_in, starts_of
from swingup.sim.physics import Array

_NETWORK = Perceptron(inputs=2, outputs=1, width=0, depth=0, mirror=True)  # its weights: two gains, and ln σ
_TRUE_CARTS = 1024
_DOTS = 5  # of the cloud, for each step of the paths
_DIFFERENCES = np.diag([0.8, 0.2])  # in each gain, for the true gradient


def expected_return(gains: Gains | Array, carts: int) -> float:
    """Every point meets the same starts and the same noise, which keeps the map smooth."""
    plant, task, rng = CONFIG.plant, CONFIG.task, np.random.default_rng(0)
    paths = roll_out(plant, policy_at(gains), starts_of(task, plant, rng, carts), task.step_limit, rng)
    rewards = task.rewards(plant, paths.states[:, 1:], paths.forces, alive_in(task, paths.states)[:-1])
    return float(rewards.sum() / carts)


@functools.lru_cache(8)
def slope_at(gains: Gains) -> Slope:
    """By central differences, which owe nothing to the policy gradient theorem."""
    rises = [
        expected_return(gains + step, _TRUE_CARTS) - expected_return(gains - step, _TRUE_CARTS)
        for step in _DIFFERENCES
    ]
    experience = estimate_at(gains, Ascent(worlds=256).config, np.random.default_rng(0)).experience
    fisher = experience.scores.fisher_matrix(experience.alive / experience.alive.sum())
    return Slope(
        expected_return(gains, MAP_CARTS), rises / (2 * _DIFFERENCES.diagonal()), fisher[:2, :2].numpy()
    )


def estimate_at(gains: Gains | Array, config: Config, rng: np.random.Generator) -> Estimate:
    """From one batch, as in `Trainer.step`."""
    policy = policy_at(gains)
    batch = Worlds(rng).collect(config, policy)
    model = Model(_NETWORK, torch.from_numpy(policy.parameters[[*SEEN, -1]]))
    scores = model.scores(batch.inputs[SEEN, :-1], batch.actions)
    experience = Experience(batch, scores, Predictions(torch.zeros_like(batch.alive)), config.learner, 1.0)
    credit = credit_of(experience)
    gradient: Tensor = gradient_of(experience, credit)
    gradient[-1] = 0  # σ is held still
    return Estimate(gradient, credit, experience)


def _climbed(path: Path, update: Update, ascent: Ascent, rng: np.random.Generator) -> Path:
    """One step longer, unless it has left the map."""
    if not is_on_map(here := path.gains[:, -1]):
        return path
    there = here + update(estimate_at(here, ascent.config, rng), 0)[:2].numpy()
    returns = np.append(path.returns, expected_return(there, MAP_CARTS))
    return Path(np.column_stack([path.gains, there]), returns)


def surveys(point: Gains, ascent: Ascent) -> Iterator[Survey]:
    """Ever fuller ones. Both paths meet the same noise."""
    cloud_rng, plain_rng, natural_rng = (np.random.default_rng([ascent.seed, part]) for part in (0, 1, 1))
    with computing(1):
        slope, cloud = slope_at(point), []
        plain = natural = Path(np.array(point)[:, None], np.array([slope.expected_return]))
    for _ in range(PATH_STEPS):
        with computing(1):
            cloud += [estimate_at(point, ascent.config, cloud_rng).gradient[:2].numpy() for _ in range(_DOTS)]
            plain = _climbed(plain, plain_ascent, ascent, plain_rng)
            natural = _climbed(natural, natural_step, ascent, natural_rng)
        yield Survey(point, ascent, slope, np.stack(cloud, 1).astype(float), plain, natural)


def map_cells(shape: tuple[int, int], carts: int) -> Iterator[float]:
    """The expected return at the middle of each cell, row by row."""
    across, up = cell_centres(shape)
    return (expected_return((first, second), carts) for second in up for first in across)
