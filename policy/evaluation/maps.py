"""A policy seen over the plane of (θ, θ̇): its force, its value, and where it goes."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from swingup.policy.critics.critic import ValueFunction
from swingup.policy.evaluation.evaluator import own_standard, try_out
from swingup.policy.evaluation.phase_plane import phase_grid, phase_limits
from swingup.policy.models.policy import Policy
from swingup.policy.rollout.trajectories import roll_out, work_of_step
from swingup.policy.runtime.process import computing
from swingup.sim.episodes import alive_in, starts_of
from swingup.sim.physics import Array
from swingup.sim.plant import THETA, THETA_DOT

CELLS = 96
_VISITORS, _VISIT_STEPS = 512, 300
_MOST_WORK = 3_000_000_000  # multiplications for the measured map, past which it has fewer cells
_LEAST_VISITS = 4  # to a block of two cells by two, before the critic is taken to know it


class Maps(NamedTuple):
    """Each is [θ̇, θ], from the least of each. Force and value are for a cart at rest at the origin."""

    angle_limit: float
    spin_limit: float
    force: Array  # the likeliest, in newtons
    value: Array  # NaN where it is not known
    visits: Array  # each cell's share of the steps, under sampled actions from the task's starts


def maps_of(policy: Policy, value_function: ValueFunction | None) -> Maps:
    """With no critic from training, the value is measured."""
    plant, task, rng = policy.plant, policy.config.task, np.random.default_rng(0)
    limits, grid = phase_limits(plant, task), phase_grid(plant, task, CELLS)
    with computing():
        states = roll_out(plant, policy, starts_of(task, plant, rng, _VISITORS), _VISIT_STEPS, rng).states
        angles, spins = states[[THETA, THETA_DOT]][:, alive_in(task, states) > 0]
        columns, rows = (
            np.floor((each / limit + 1) * CELLS / 2)
            for each, limit in zip((angles, spins), limits, strict=True)
        )
        inside = (np.minimum(rows, columns) >= 0) & (np.maximum(rows, columns) < CELLS)
        counts = np.bincount((rows * CELLS + columns)[inside].astype(int), minlength=len(grid))
        counts = counts.reshape(CELLS, CELLS)
        value = _believed(policy, value_function, grid, counts) if value_function else _measured(policy)
    return Maps(*limits, policy.act(grid).reshape(CELLS, CELLS), value, counts / len(rows))


def _believed(policy: Policy, value_function: ValueFunction, grid: Array, counts: NDArray[np.intp]) -> Array:
    """The critic's V, where carts go. Elsewhere its features only extrapolate."""
    value = value_function.at(grid).reshape(CELLS, CELLS)
    blocks = counts.reshape(CELLS // 2, 2, CELLS // 2, 2).sum((1, 3))
    is_known = (blocks >= _LEAST_VISITS).repeat(2, 0).repeat(2, 1) & (counts > 0)
    task, objective = policy.config.task, policy.config.learner.objective
    if not task.reward and objective != "average-reward":  # whose V is relative to the average
        value = value.clip(0, value_function.most_steps) if task.can_fail else value.clip(None, 0)
    return np.where(is_known, value, np.nan)


def _measured(policy: Policy) -> Array:
    """The standard test's return from each cell."""
    standard, cells = own_standard(policy), CELLS // 2
    while cells > 12 and cells**2 * standard.steps * work_of_step(policy.plant, policy) > _MOST_WORK:
        cells //= 2
    return try_out(policy, standard, phase_grid(standard.plant, standard.task, cells)).reward.reshape(
        cells, cells
    )
