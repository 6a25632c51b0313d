"""What is measured of each start in the standard test."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from swingup.policy.evaluation.standard import RETURN_SECONDS, UPRIGHT_FROM, Standard, step_weight
from swingup.sim.episodes import alive_in
from swingup.sim.physics import Array
from swingup.sim.plant import SPINS, X
from swingup.sim.task import FAIL_DISTANCE, is_upright

_UP_FOR_A_WHILE = 0.25  # of the test: more than a pole spends near the top in passing


class Outcomes(NamedTuple):
    """One entry for each start. NaN does not apply, and a time is infinite if it never came."""

    success: Array  # parked with no stop touched; in balancing, still going at the step limit
    reward: Array  # the return
    peak_travel: Array
    effort: Array
    hit_stop: Array
    steps: Array  # of balancing alone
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
        """From states [state size, steps + 1, starts], and each step's force and touch of a stop."""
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
    alive, distances = alive_in(standard.task, states) > 0, np.abs(states[X])
    drifts = (alive[:-1] & (distances[1:] > FAIL_DISTANCE)).any(0)
    return {
        "success": alive[-1],
        "steps": alive[:-1].sum(0),
        "reward": standard.task.rewards(standard.plant, states[:, 1:], forces, alive[:-1]).sum(0, np.float64),
        "peak_travel": np.where(alive, distances, 0).max(0),
        "effort": standard.plant.dt * _squares(np.where(alive[:-1], forces, 0)),
        "hit_stop": (touches & alive[: len(touches)]).any(0),
        "falls": ~alive[-1] & ~drifts,
        "drifts": drifts,
    }


def _of_swinging_up(
    standard: Standard, states: Array, forces: Array, touches: NDArray[np.bool_]
) -> dict[str, NDArray[Any]]:
    plant, task = standard.plant, standard.task
    first, last, resting = (
        1 + standard.step_at(seconds) for seconds in (UPRIGHT_FROM, RETURN_SECONDS, standard.parked_from)
    )
    distances, is_up = np.abs(states[X]), is_upright(states)
    is_home = is_up & (distances < standard.home)
    stays_up, parked, hit_stop = is_up[resting:].all(0), is_home[resting:].all(0), touches.any(0)
    # An overflow counts as whirling.
    whirls = ~stays_up & ~(np.abs(states[SPINS, resting:].sum(1)) * plant.dt < 2 * np.pi).all(0)
    falls = ~stays_up & ~whirls & (np.count_nonzero(is_up, 0) > _UP_FOR_A_WHILE * len(is_up))
    rest_force = np.sqrt(_squares(forces[resting:]) / len(forces[resting:])) / plant.max_force

    def total(terms: Array) -> Array:
        sums: Array = terms.sum(0, np.float64) * step_weight(plant)
        return sums

    def since(holds: NDArray[np.bool_], to_the_end: NDArray[np.bool_]) -> Array:
        steps = np.where(holds.all(0), 0, len(holds) - holds[::-1].argmin(0))
        return np.where(to_the_end, plant.dt * steps, math.inf)

    scored = states[:, 1:last]
    parts = (
        {}
        if task.reward
        else {"angle_cost": task.angle_cost(scored), "position_cost": task.position_cost(scored)}
    )
    return {
        "success": parked & ~hit_stop,
        "reward": total(task.rewards(plant, scored, forces[: last - 1])),
        "peak_travel": np.maximum(distances.max(0), hit_stop * plant.rail_limit),
        "effort": plant.dt * _squares(forces),
        "hit_stop": hit_stop,
        "falls": falls,
        "drifts": stays_up & ~parked,
        "never_up": ~stays_up & ~whirls & ~falls,
        "whirls": whirls,
        "upright": is_up[first:last].all(0),
        "parked": parked,
        **{name: total(terms) for name, terms in parts.items()},
        "swing_up_time": since(is_up, stays_up),
        "settling_time": since(is_home, parked),
        "rest_force": np.where(parked, rest_force, math.nan),
    }
