"""How good a policy is, on starts and randomness that training never touches."""

from typing import NamedTuple

import numpy as np

from swingup.policy.gaussian import GaussianPolicy
from swingup.policy.history import Score
from swingup.policy.rollout import roll_out
from swingup.sim.physics import Array
from swingup.sim.task import HOME_DISTANCE, UPRIGHT_ANGLE, cost_parts, hanging_starts, random_starts

RETURN_STEPS = 500
_STARTS_SEED = 2**40  # beyond any run's seed


class Verdict(NamedTuple):
    upright: float  # share of starts within UPRIGHT_ANGLE from 7 s to 10 s
    parked: float  # share upright and within HOME_DISTANCE from 15 s to 20 s
    cost: float  # mean over starts of the true cost of the first RETURN_STEPS


def fixed_starts(count: int) -> Array:
    """A quarter hang nearly still; the rest are spread evenly over every angle."""
    rng = np.random.default_rng(_STARTS_SEED)
    spread = random_starts(rng, count - count // 4)
    spread[:, 2] = 2 * np.pi * (np.arange(len(spread)) + 0.5) / len(spread) - np.pi
    return np.concatenate([hanging_starts(rng, count // 4), spread])


def mean_paths(policy: GaussianPolicy, starts: Array, steps: int) -> Array:
    """States [4, steps + 1, starts] under the policy's mean action."""
    return roll_out(policy.config.plant, policy, starts, np.zeros((steps, len(starts)), np.float32)).states


def _costs(policy: GaussianPolicy, paths: Array) -> tuple[Array, Array]:
    x, _, theta, _ = paths[:, 1 : RETURN_STEPS + 1]
    angle, position = cost_parts(policy.config.task, x, theta)
    return angle.sum(0, np.float64), position.sum(0, np.float64)


@np.errstate(all="ignore")
def score(policy: GaussianPolicy) -> Score:
    """One point of the reward curve. Success is being upright for the last 30% of the steps."""
    paths = mean_paths(policy, fixed_starts(128), RETURN_STEPS)
    angle, position = _costs(policy, paths)
    returns = -(angle + position)
    low, high = np.percentile(returns, [10, 90])
    success = (np.abs(paths[2, -RETURN_STEPS * 3 // 10 :]) < UPRIGHT_ANGLE).all(0)
    return Score(*map(float, (returns.mean(), low, high, angle.mean(), position.mean(), success.mean())))


@np.errstate(all="ignore")
def evaluate(policy: GaussianPolicy) -> Verdict:
    """The standard test, on the plant that the policy was trained on."""
    at_7s, at_10s, at_15s, at_20s = (round(time / policy.config.plant.dt) for time in (7, 10, 15, 20))
    paths = mean_paths(policy, fixed_starts(1024), max(at_20s, RETURN_STEPS))
    up, home = np.abs(paths[2, 1:]) < UPRIGHT_ANGLE, np.abs(paths[0, 1:]) < HOME_DISTANCE
    return Verdict(
        upright=float(up[at_7s:at_10s].all(0).mean()),
        parked=float((up & home)[at_15s:at_20s].all(0).mean()),
        cost=float(np.add(*_costs(policy, paths)).mean()),
    )
