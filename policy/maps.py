"""A policy seen over the plane of (θ, θ̇): its force, its value, and where it goes."""

from typing import NamedTuple

import numpy as np

from swingup.policy.compute import computing
from swingup.policy.frozen import FittedCritic, Source
from swingup.policy.rollout import roll_out
from swingup.policy.schedules import discount_at
from swingup.policy.snapshot import Policy
from swingup.policy.value_function import ValueFunction
from swingup.sim.physics import Array
from swingup.sim.task import GOALS, phase_grid, phase_limits

CELLS = 96
_VISITORS, _VISIT_STEPS = 512, 300


class Maps(NamedTuple):
    """Each is [θ̇, θ], from the least of each. Force and value are for a cart at rest at the origin."""

    angle_limit: float
    spin_limit: float
    force: Array  # the likeliest, in newtons
    value: Array
    visits: Array  # each cell's share of the steps, under sampled actions from the task's starts


def maps_of(policy: Policy, value_function: ValueFunction | None) -> Maps:
    """With no critic from training, one is fitted for the picture."""
    plant, goal, rng = policy.config.plant, GOALS[policy.config.task.goal], np.random.default_rng(0)
    grid = phase_grid(limits := phase_limits(plant, goal), CELLS)
    with computing():
        value = (value_function or _fitted(policy, rng)).at(policy, grid)
        states = roll_out(plant, policy, goal.starts(rng, _VISITORS, plant), _VISIT_STEPS, rng).states
        angles, spins = states[2:, goal.alive(states) > 0]
        columns, rows = (
            np.floor((each / limit + 1) * CELLS / 2)
            for each, limit in zip((angles, spins), limits, strict=True)
        )
        inside = (np.minimum(rows, columns) >= 0) & (np.maximum(rows, columns) < CELLS)
        visits = np.bincount((rows * CELLS + columns)[inside].astype(int), minlength=len(grid)) / len(rows)
    return Maps(*limits, *(each.reshape(CELLS, CELLS) for each in (policy.act(grid), value, visits)))


def _fitted(policy: Policy, rng: np.random.Generator) -> ValueFunction:
    trained = policy.settings
    horizon = trained.learner.horizon if trained.learner.objective == "finite-horizon" else _VISIT_STEPS
    config = trained.replace(
        horizon=horizon,
        worlds=2,
        wild_starts=0,
        position_boost=1,
        effort_weight=0,
        stop_penalty=0,
        batch_steps=0,
        estimator="gae",
        critic_features=64,
        episode_steps=min(trained.learner.episode_steps, 500),
    )
    source = Source(config, policy, discount_at(trained.learner, policy.iteration), rng)
    weights = FittedCritic(source, source.draw_for_fitting()).critic.v.weights
    assert weights is not None
    return ValueFunction(source.basis, weights, config.batch_length, source.discount)
