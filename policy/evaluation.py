"""A point of the reward curve, on starts and randomness that training never touches."""

import math

import numpy as np

from swingup.policy.history import Score
from swingup.policy.rollout import roll_out
from swingup.policy.snapshot import Policy
from swingup.sim.physics import Array
from swingup.sim.plant import Plant, Task
from swingup.sim.task import (
    GOALS,
    UPRIGHT_ANGLE,
    cost_parts,
    fitted_to,
    hanging_starts,
    random_starts,
)

RETURN_STEPS = 500
STARTS_SEED = 2**40  # beyond any run's seed


def fixed_starts(count: int, plant: Plant | None = None) -> Array:
    """A quarter hang nearly still; the rest are spread evenly over every angle."""
    rng = np.random.default_rng(STARTS_SEED)
    spread = random_starts(rng, count - count // 4)
    spread[:, 2] = 2 * np.pi * (np.arange(len(spread)) + 0.5) / len(spread) - np.pi
    return fitted_to(plant or Plant(), np.concatenate([hanging_starts(rng, count // 4), spread]))


def mean_paths(policy: Policy, starts: Array, steps: int) -> Array:
    """States [4, steps + 1, starts] under the policy's likeliest action."""
    return roll_out(policy.config.plant, policy, starts, steps).states


def true_returns(task: Task, paths: Array) -> Array:
    x, _, theta, _ = paths[:, 1 : RETURN_STEPS + 1]
    returns: Array = GOALS[task.goal].rewards(task, x, theta).sum(0, np.float64)
    return returns


def _costs(task: Task, paths: Array) -> tuple[Array, Array]:
    x, _, theta, _ = paths[:, 1 : RETURN_STEPS + 1]
    angle, position = cost_parts(task, x, theta)
    return angle.sum(0, np.float64), position.sum(0, np.float64)


def _episodes(policy: Policy, count: int) -> tuple[Array, Array]:
    """Where episodes can fail: the length of each under sampled actions, and whether it reached the limit."""
    config, rng = policy.config, np.random.default_rng(STARTS_SEED)
    goal, limit = GOALS[config.task.goal], config.task.step_limit
    alive = goal.alive(
        roll_out(config.plant, policy, goal.starts(rng, count, config.plant), limit, rng).states
    )
    return alive[:-1].sum(0, np.float64), alive[-1]


@np.errstate(all="ignore")
def score(policy: Policy) -> Score:
    """One point of the reward curve.

    In the swing-up, success is being upright for the last 30% of the steps. Balancing is scored on
    sampled actions, as courses plot it.
    """
    if policy.config.task.can_fail:
        (returns, success), parts = _episodes(policy, 128), (math.nan, math.nan)
    else:
        paths = mean_paths(policy, fixed_starts(128, policy.plant), RETURN_STEPS)
        angle, position = _costs(policy.config.task, paths)
        returns, parts = true_returns(policy.config.task, paths), (angle.mean(), position.mean())
        success = (np.abs(paths[2, -RETURN_STEPS * 3 // 10 :]) < UPRIGHT_ANGLE).all(0).astype(float)
    return Score(*map(float, (returns.mean(), *np.percentile(returns, [10, 90]), *parts, success.mean())))
