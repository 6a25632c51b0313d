"""The one evaluator, behind every figure of success. Training never meets its starts or its randomness."""

import math

import numpy as np

from swingup.policy.control.controller import Controller
from swingup.policy.evaluation.metrics import CurveMetrics, Metrics
from swingup.policy.evaluation.outcomes import Outcomes
from swingup.policy.evaluation.standard import CURVE_STARTS, STARTS_SEED, Standard
from swingup.policy.models.policy import Policy
from swingup.policy.rollout.trajectories import roll_out
from swingup.policy.runtime.parallel import each
from swingup.sim.lanes import LANES
from swingup.sim.physics import Array
from swingup.sim.plant import Plant
from swingup.sim.task import Task

_PART_STEPS = 256_000  # of all its starts together: few enough to stay in the cache


def part_size(standard: Standard) -> int:
    return LANES * max(1, _PART_STEPS // standard.steps // LANES)


def try_out(
    controller: Controller, standard: Standard, starts: Array, first: int = 0, *, is_sampled: bool = False
) -> Outcomes:
    """Every controller meets the same sensor errors. `first` is where these starts begin among more."""

    def some(part: slice) -> Outcomes:
        rng = np.random.default_rng([STARTS_SEED, first + part.start])
        with np.errstate(all="ignore"):
            paths = roll_out(plant, controller, starts[part], standard.steps, rng, is_sampled=is_sampled)
            return Outcomes.of(standard, paths.states, paths.forces, paths.touches)

    plant, size = standard.plant, part_size(standard)
    slices = [slice(at, at + size) for at in range(0, len(starts), size)]
    return Outcomes.joined(each(some, slices, in_turn=bool(controller.users_file)))


def own_standard(controller: Controller) -> Standard:
    """On the plant and the task that it was made for."""
    return Standard(
        controller.plant or Plant(), controller.config.task if isinstance(controller, Policy) else Task()
    )


@np.errstate(all="ignore")
def curve_metrics(policy: Policy) -> CurveMetrics:
    """One point of a run's curves: the standard test, from fewer starts."""
    standard = own_standard(policy)
    starts = standard.starts(CURVE_STARTS)
    outcomes = try_out(policy, standard, starts)
    metrics, returns, sampled_success = Metrics.of(outcomes, standard), outcomes.reward, math.nan
    if standard.task.can_fail:  # courses plot the length of episodes under sampled actions
        sampled = try_out(policy, standard, starts, is_sampled=True)
        returns, sampled_success = sampled.reward, float(sampled.success.mean())
    low, high = np.percentile(returns, [10, 90]).tolist()
    shared = {name: figure for name, figure in metrics._asdict().items() if hasattr(CurveMetrics, name)}
    return CurveMetrics(
        **shared | {"reward": float(returns.mean())},
        reward_p10=low,
        reward_p90=high,
        angle_cost=float(outcomes.angle_cost.mean()),
        position_cost=float(outcomes.position_cost.mean()),
        sampled_success=sampled_success,
    )
