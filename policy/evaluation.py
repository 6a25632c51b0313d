"""How good a policy is, on starts and randomness that training never touches."""

import math
from typing import NamedTuple

import numpy as np

from swingup.policy.history import Score
from swingup.policy.rollout import roll_out
from swingup.policy.snapshot import Policy
from swingup.sim.physics import Array
from swingup.sim.task import GOALS, HOME_DISTANCE, UPRIGHT_ANGLE, cost_parts, hanging_starts, random_starts

RETURN_STEPS = 500
_STARTS_SEED = 2**40  # beyond any run's seed


class Verdict(NamedTuple):
    upright: float  # share of starts within UPRIGHT_ANGLE from 7 s to 10 s
    parked: float  # share upright and within HOME_DISTANCE from 15 s to 20 s
    cost: float  # mean over starts of the true cost of the first RETURN_STEPS


class BalanceVerdict(NamedTuple):
    steps: float  # the mean length of an episode, which is its return, under the likeliest action
    sampled_steps: float  # the same under sampled actions
    success: float  # share of episodes that reach the step limit under the likeliest action


def fixed_starts(count: int) -> Array:
    """A quarter hang nearly still; the rest are spread evenly over every angle."""
    rng = np.random.default_rng(_STARTS_SEED)
    spread = random_starts(rng, count - count // 4)
    spread[:, 2] = 2 * np.pi * (np.arange(len(spread)) + 0.5) / len(spread) - np.pi
    return np.concatenate([hanging_starts(rng, count // 4), spread])


def mean_paths(policy: Policy, starts: Array, steps: int) -> Array:
    """States [4, steps + 1, starts] under the policy's likeliest action."""
    return roll_out(policy.config.plant, policy, starts, steps).states


def _costs(policy: Policy, paths: Array) -> tuple[Array, Array]:
    x, _, theta, _ = paths[:, 1 : RETURN_STEPS + 1]
    angle, position = cost_parts(policy.config.task, x, theta)
    return angle.sum(0, np.float64), position.sum(0, np.float64)


def _episodes(policy: Policy, count: int, *, sampled: bool) -> tuple[Array, Array]:
    """Where episodes can fail: the length of each, and whether it reached the step limit."""
    config, rng = policy.config, np.random.default_rng(_STARTS_SEED)
    goal, limit = GOALS[config.task.goal], config.task.step_limit
    paths = roll_out(config.plant, policy, goal.starts(rng, count), limit, rng if sampled else None)
    alive = goal.alive(paths.states)
    return alive[:-1].sum(0, np.float64), alive[-1]


@np.errstate(all="ignore")
def score(policy: Policy) -> Score:
    """One point of the reward curve.

    In the swing-up, success is being upright for the last 30% of the steps. Balancing is scored on
    sampled actions, as courses plot it.
    """
    if policy.config.task.goal == "balance":
        (returns, success), parts = _episodes(policy, 128, sampled=True), (math.nan, math.nan)
    else:
        paths = mean_paths(policy, fixed_starts(128), RETURN_STEPS)
        angle, position = _costs(policy, paths)
        returns, parts = -(angle + position), (angle.mean(), position.mean())
        success = (np.abs(paths[2, -RETURN_STEPS * 3 // 10 :]) < UPRIGHT_ANGLE).all(0).astype(float)
    return Score(*map(float, (returns.mean(), *np.percentile(returns, [10, 90]), *parts, success.mean())))


@np.errstate(all="ignore")
def evaluate_balance(policy: Policy) -> BalanceVerdict:
    (steps, success), (sampled_steps, _) = (_episodes(policy, 1024, sampled=each) for each in (False, True))
    return BalanceVerdict(float(steps.mean()), float(sampled_steps.mean()), float(success.mean()))


@np.errstate(all="ignore")
def evaluate(policy: Policy) -> Verdict:
    """The standard test, on the plant that the policy was trained on."""
    at_7s, at_10s, at_15s, at_20s = (round(time / policy.config.plant.dt) for time in (7, 10, 15, 20))
    paths = mean_paths(policy, fixed_starts(1024), max(at_20s, RETURN_STEPS))
    up, home = np.abs(paths[2, 1:]) < UPRIGHT_ANGLE, np.abs(paths[0, 1:]) < HOME_DISTANCE
    return Verdict(
        upright=float(up[at_7s:at_10s].all(0).mean()),
        parked=float((up & home)[at_15s:at_20s].all(0).mean()),
        cost=float(np.add(*_costs(policy, paths)).mean()),
    )
