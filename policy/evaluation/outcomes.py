"""What is measured of each start in the standard test, and what those add up to."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from swingup.policy.evaluation.intervals import share_of
from swingup.policy.evaluation.standard import RETURN_SECONDS, UPRIGHT_FROM, Standard, step_weight
from swingup.sim.physics import Array
from swingup.sim.task import FAIL_DISTANCE, GOALS, UPRIGHT_ANGLE, cost_parts

_UP_FOR_A_WHILE = 0.25  # of the test: more than a pole spends near the top in passing


class Outcomes(NamedTuple):
    """One entry for each start. NaN does not apply, and a time is infinite if it never came."""

    success: Array  # parked with no stop touched; in balancing, still going at the step limit
    reward: Array  # the return
    peak_travel: Array
    effort: Array
    hit_stop: Array
    # A start that is not parked ends in just one of these four ways.
    falls: Array
    drifts: Array
    never_up: Array
    whirls: Array
    # Of the swing-up alone.
    upright: Array
    parked: Array
    angle_cost: Array
    position_cost: Array
    swing_up_time: Array
    settling_time: Array
    rest_force: Array

    @classmethod
    def of(cls, standard: Standard, states: Array, forces: Array, touches: NDArray[np.bool_]) -> "Outcomes":
        """From states [4, steps + 1, starts], and the forces and the touches of a stop at each step."""
        measure = _of_balancing if standard.task.can_fail else _of_swinging_up
        measured, unknown = measure(standard, states, forces, touches), np.full(states.shape[2], math.nan)
        return cls(*(np.asarray(measured.get(name, unknown), np.float64) for name in cls._fields))

    @classmethod
    def joined(cls, pieces: "list[Outcomes]") -> "Outcomes":
        return cls(*map(np.concatenate, zip(*pieces, strict=True)))


def _squares(forces: Array) -> Array:
    sums: Array = np.einsum("ij,ij->j", forces, forces)
    return sums


def _of_balancing(
    standard: Standard, states: Array, forces: Array, touches: NDArray[np.bool_]
) -> dict[str, NDArray[Any]]:
    alive, distances = GOALS[standard.task.goal].alive(states) > 0, np.abs(states[0])
    drifts = (alive[:-1] & (distances[1:] > FAIL_DISTANCE)).any(0)
    return {
        "success": alive[-1],
        "reward": alive[:-1].sum(0),
        "peak_travel": np.where(alive, distances, 0).max(0),
        "effort": standard.plant.dt * _squares(np.where(alive[:-1], forces, 0)),
        "hit_stop": (touches & alive[: len(touches)]).any(0),
        "falls": ~alive[-1] & ~drifts,
        "drifts": drifts,
    }


def _of_swinging_up(
    standard: Standard, states: Array, forces: Array, touches: NDArray[np.bool_]
) -> dict[str, NDArray[Any]]:
    plant, task, (x, _, theta, theta_dot) = standard.plant, standard.task, states
    first, last, resting = (
        1 + standard.step_at(seconds) for seconds in (UPRIGHT_FROM, RETURN_SECONDS, standard.parked_from)
    )
    distances, is_up = np.abs(x), np.abs(theta) < UPRIGHT_ANGLE
    is_home = is_up & (distances < standard.home)
    stays_up, parked, hit_stop = is_up[resting:].all(0), is_home[resting:].all(0), touches.any(0)
    whirls = ~stays_up & ~(np.abs(theta_dot[resting:].sum(0)) * plant.dt < 2 * np.pi)  # as an overflow does
    falls = ~stays_up & ~whirls & (np.count_nonzero(is_up, 0) > _UP_FOR_A_WHILE * len(is_up))
    rest_force = np.sqrt(_squares(forces[resting:]) / len(forces[resting:])) / plant.max_force

    def total(terms: Array) -> Array:
        sums: Array = terms.sum(0, np.float64) * step_weight(plant)
        return sums

    def since(holds: NDArray[np.bool_], to_the_end: NDArray[np.bool_]) -> Array:
        steps = np.where(holds.all(0), 0, len(holds) - holds[::-1].argmin(0))
        return np.where(to_the_end, plant.dt * steps, math.inf)

    angle_cost, position_cost = map(total, cost_parts(task, x[1:last], theta[1:last]))
    return {
        "success": parked & ~hit_stop,
        "reward": total(GOALS[task.goal].rewards(task, x[1:last], theta[1:last])),
        "peak_travel": np.maximum(distances.max(0), hit_stop * plant.rail_limit),
        "effort": plant.dt * _squares(forces),
        "hit_stop": hit_stop,
        "falls": falls,
        "drifts": stays_up & ~parked,
        "never_up": ~stays_up & ~whirls & ~falls,
        "whirls": whirls,
        "upright": is_up[first:last].all(0),
        "parked": parked,
        "angle_cost": angle_cost,
        "position_cost": position_cost,
        "swing_up_time": since(is_up, stays_up),
        "settling_time": since(is_home, parked),
        "rest_force": np.where(parked, rest_force, math.nan),
    }


class Metrics(NamedTuple):
    """docs/control.md defines each. Those of the other task are NaN."""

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
    rest_force: float
    never_up: float
    whirls: float
    falls: float
    drifts: float

    @classmethod
    def of(cls, outcomes: Outcomes, standard: Standard) -> "Metrics":
        each, reward, can_fail = outcomes._asdict(), outcomes.reward.mean(), standard.task.can_fail
        success = share_of(int(outcomes.success.sum()), len(outcomes.success))
        resting = outcomes.rest_force[outcomes.parked == 1]
        shares = "upright", "parked", "hit_stop", "never_up", "whirls", "falls", "drifts"
        medians = "swing_up_time", "settling_time", "peak_travel", "effort"
        return cls(
            success=success.value,
            success_low=success.low,
            success_high=success.high,
            cost=math.nan if can_fail else -float(reward),
            steps=float(reward) if can_fail else math.nan,
            # Not a median, which would hide the chatter of a few starts.
            rest_force=math.sqrt(np.mean(resting**2)) if len(resting) else math.nan,
            **{name: float(each[name].mean()) for name in shares},
            **{name: float(np.median(each[name])) for name in medians},
        )
