"""How any controller does on any plant, start by start, and summed up."""

import math
from typing import NamedTuple

import numpy as np

from swingup.policy.classical import Controller
from swingup.policy.evaluation import RETURN_STEPS, STARTS_SEED, fixed_starts, true_returns
from swingup.policy.intervals import share_of
from swingup.policy.lanes import LANES
from swingup.policy.parallel import each
from swingup.policy.rollout import roll_out
from swingup.policy.snapshot import Policy
from swingup.sim.link import Link
from swingup.sim.physics import Array
from swingup.sim.plant import Plant, Task
from swingup.sim.task import GOALS, HOME_DISTANCE, UPRIGHT_ANGLE

USUAL_STARTS = 1024
_PART_STEPS = 256_000  # of all its starts together: few enough to stay in the cache


class Outcomes(NamedTuple):
    """One entry for each start. A time is infinite if it never came."""

    success: Array  # parked, or in balancing still going at the step limit
    upright: Array
    cost: Array
    swing_up_time: Array
    settling_time: Array
    peak_travel: Array
    effort: Array
    hit_stop: Array
    steps: Array  # until it failed

    @classmethod
    def joined(cls, pieces: "list[Outcomes]") -> "Outcomes":
        return cls(*map(np.concatenate, zip(*pieces, strict=True)))


class Verdict(NamedTuple):
    """docs/control.md defines each. Under the balance task, those of the swing are NaN."""

    upright: float
    parked: float
    cost: float
    success: float
    success_low: float
    success_high: float
    swing_up_time: float
    settling_time: float
    peak_travel: float
    effort: float
    hit_stop: float
    steps: float

    @classmethod
    def of(cls, outcomes: Outcomes, task: Task) -> "Verdict":
        success = share_of(int(outcomes.success.sum()), len(outcomes.success))
        is_swing_up = not task.can_fail
        return cls(
            float(outcomes.upright.mean()),
            success.value if is_swing_up else math.nan,
            float(outcomes.cost.mean()),
            success.value,
            success.low,
            success.high,
            float(np.median(outcomes.swing_up_time)),
            float(np.median(outcomes.settling_time)),
            float(np.median(outcomes.peak_travel)),
            float(np.median(outcomes.effort)),
            float(outcomes.hit_stop.mean()),
            math.nan if is_swing_up else float(outcomes.steps.mean()),
        )


def standard_starts(plant: Plant, task: Task, count: int = USUAL_STARTS) -> Array:
    goal = GOALS[task.goal]
    return (
        goal.starts(np.random.default_rng(STARTS_SEED), count, plant)
        if goal.fails
        else fixed_starts(count, plant)
    )


def length_of(plant: Plant, task: Task) -> int:
    """In steps: 20 s of the swing-up, or an episode of balancing."""
    return task.step_limit if GOALS[task.goal].fails else max(round(20 / plant.dt), RETURN_STEPS)


def part_size(plant: Plant, task: Task) -> int:
    return LANES * max(1, _PART_STEPS // length_of(plant, task) // LANES)


def try_out(
    controller: Controller,
    plant: Plant,
    task: Task,
    starts: Array,
    first: int = 0,
    *,
    is_sampled: bool = False,
) -> Outcomes:
    """Every controller meets the same sensor errors. `first` is where these starts begin among more."""

    def some(part: slice) -> Outcomes:
        rng = np.random.default_rng([STARTS_SEED, first + part.start])
        with np.errstate(all="ignore"):
            paths = roll_out(plant, controller, starts[part], steps, rng, is_sampled=is_sampled)
            commands = paths.commands if len(paths.commands) else paths.actions * controller.plant.max_force
            limit = min(plant.max_force, controller.plant.max_force)
            return _measured(plant, task, paths.states, Link(plant).forces(commands.clip(-limit, limit)))

    steps, size = length_of(plant, task), part_size(plant, task)
    return Outcomes.joined(each(some, [slice(at, at + size) for at in range(0, len(starts), size)]))


def _measured(plant: Plant, task: Task, states: Array, forces: Array) -> Outcomes:
    goal, distances = GOALS[task.goal], np.abs(states[0])
    if goal.fails:
        alive = goal.alive(states)
        distances, forces = np.where(alive, distances, 0), np.where(alive[:-1], forces, 0)
    travel, effort = distances.max(0), plant.dt * np.einsum("ij,ij->j", forces, forces)
    hit_stop = (travel >= np.float32(plant.rail_limit)) * np.float32(bool(plant.rail_limit))
    if goal.fails:
        unknown = np.full(len(travel), math.nan)
        return Outcomes(
            alive[-1],
            unknown,
            unknown,
            unknown,
            unknown,
            travel,
            effort,
            hit_stop,
            alive[:-1].sum(0, np.float64),
        )

    at_7s, at_10s, at_15s, at_20s = (1 + round(time / plant.dt) for time in (7, 10, 15, 20))
    up = np.abs(states[2, :at_20s]) < UPRIGHT_ANGLE
    home = up & (distances[:at_20s] < HOME_DISTANCE)
    # From the first of the steps that hold right to the end.
    swung_up, settled = (
        np.where(holds[-1], plant.dt * (~np.logical_and.accumulate(holds[::-1])).sum(0), math.inf)
        for holds in (up, home)
    )
    upright, parked = up[at_7s:at_10s].all(0).astype(float), home[at_15s:].all(0).astype(float)
    cost, steps = -true_returns(task, states), np.full(len(travel), float(len(forces)))
    return Outcomes(parked, upright, cost, swung_up, settled, travel, effort, hit_stop, steps)


def evaluate(controller: Controller) -> Verdict:
    """The standard test, on the plant and the task that it was made for."""
    plant, task = controller.plant, controller.config.task if isinstance(controller, Policy) else Task()
    return Verdict.of(try_out(controller, plant, task, standard_starts(plant, task)), task)
