"""The one evaluator, behind every figure of success. Training never meets its starts or its randomness."""

import math

import numpy as np

from swingup.policy.classical import Controller
from swingup.policy.history import Score
from swingup.policy.lanes import LANES
from swingup.policy.outcomes import Outcomes, Verdict
from swingup.policy.parallel import each
from swingup.policy.rollout import roll_out
from swingup.policy.snapshot import Policy
from swingup.policy.standard import CURVE_STARTS, STARTS_SEED, USUAL_STARTS, Standard
from swingup.sim.link import Link
from swingup.sim.physics import Array
from swingup.sim.plant import Task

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
            commands = paths.commands if len(paths.commands) else paths.actions * controller.plant.max_force
            limit = min(plant.max_force, controller.plant.max_force)
            forces = Link(plant).forces(commands.clip(-limit, limit))
            return Outcomes.of(standard, paths.states, forces, paths.touches)

    plant, size = standard.plant, part_size(standard)
    return Outcomes.joined(each(some, [slice(at, at + size) for at in range(0, len(starts), size)]))


def own_standard(controller: Controller) -> Standard:
    """On the plant and the task that it was made for."""
    return Standard(controller.plant, controller.config.task if isinstance(controller, Policy) else Task())


def evaluate(controller: Controller, count: int = USUAL_STARTS) -> Verdict:
    standard = own_standard(controller)
    return Verdict.of(try_out(controller, standard, standard.starts(count)), standard)


@np.errstate(all="ignore")
def score(policy: Policy) -> Score:
    """One point of a run's curves: what `evaluate` finds, from fewer starts."""
    standard = own_standard(policy)
    starts = standard.starts(CURVE_STARTS)
    outcomes = try_out(policy, standard, starts)
    verdict, returns, sampled_success = Verdict.of(outcomes, standard), outcomes.reward, math.nan
    if standard.task.can_fail:  # courses plot the length of episodes under sampled actions
        sampled = try_out(policy, standard, starts, is_sampled=True)
        returns, sampled_success = sampled.reward, float(sampled.success.mean())
    low, high = np.percentile(returns, [10, 90]).tolist()
    return Score(
        reward=float(returns.mean()),
        reward_p10=low,
        reward_p90=high,
        angle_cost=float(outcomes.angle_cost.mean()),
        position_cost=float(outcomes.position_cost.mean()),
        sampled_success=sampled_success,
        **{name: figure for name, figure in verdict._asdict().items() if hasattr(Score, name)},
    )
