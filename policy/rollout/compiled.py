"""The loop that steps many carts under one controller. It is compiled, and releases the GIL."""

from typing import Any, NamedTuple

import numpy as np
from numba import types
from numpy.typing import NDArray

from swingup.policy.rollout.compiled_controller import (
    CONTROLLER_TYPE,
    CompiledController,
    act_lanes,
    floats_type,
)
from swingup.sim.compiled import inlined, kernel
from swingup.sim.hardware import blend
from swingup.sim.lanes import LANES, copy, misread_lanes, move_lanes, move_lanes_on_rail, rows_of_now
from swingup.sim.physics import Array, Coefficients, limit_force

inlined(blend)


class Faults(NamedTuple):
    """The sensors and the motor, as the loop takes them. What is off is empty."""

    errors: Array = np.empty((0, 0, 0), np.float32)  # [state size, steps + 1, worlds]
    commands: Array = np.empty((0, 0), np.float32)
    rows: NDArray[np.int64] = np.empty((0, 0), np.int64)
    share: Any = np.float32(0)


_TABLE, _TABLES, _FLAGS = types.f4[:, ::1], types.f4[:, :, ::1], types.boolean[:, ::1]
_FAULTS_TYPE = types.NamedTuple((_TABLES, _TABLE, types.i8[:, ::1], types.f4), Faults)


@kernel(
    types.void(
        floats_type(Coefficients), CONTROLLER_TYPE, _FAULTS_TYPE, _TABLES, _FLAGS, _TABLES, _TABLE, _FLAGS,
        *[types.i8] * 5,
    )
)  # fmt: skip
def simulate(
    c: Coefficients,
    controller: CompiledController,
    faults: Faults,
    noise: Array,
    restarts: NDArray[np.bool_],
    states: Array,
    forces: Array,
    touches: NDArray[np.bool_],
    held: int,
    first_step: int,
    end_step: int,
    first_world: int,
    end_world: int,
) -> None:
    """For some worlds, fill in what follows states[:, first_step], and put each action over its noise[0].

    A step is `held` time steps under one action. Each fault is a loop of its own over the lanes, which is
    skipped while it is off.
    """
    (errors, commands, rows, share), size, limit = faults, len(states), controller.made_for.max_force
    poles = size // 2 - 1
    now, misread = np.zeros(rows_of_now(poles) * LANES, np.float32), np.zeros(size * LANES, np.float32)
    sensed = misread if len(errors) else now
    units, sums = np.zeros(controller.rows * LANES, np.float32), np.zeros(controller.rows * LANES, np.float32)
    heard = np.zeros(LANES, np.float32)
    motor = heard if len(commands) else sums
    for first in range(first_world, end_world, LANES):
        used = min(LANES, end_world - first)
        for row in range(size):
            copy(states[row, first_step, first:], now[row * LANES :], used)
        for t in range(first_step, end_step):
            misread_lanes(now, errors, t, first, used, sensed)
            act_lanes(poles, controller, sensed, noise, t, first, used, units, sums)
            copy(sums, noise[0, t, first:], used)
            for i in range(LANES):
                sums[i] = limit_force(c, sums[i] * limit)
            for tick in range(t * held, (t + 1) * held):
                if len(commands):
                    copy(sums, commands[len(commands) - len(rows) + tick, first:], used)
                    newer, older = commands[rows[tick, 0], first:], commands[rows[tick, 1], first:]
                    for i in range(used):
                        heard[i] = blend(newer[i], older[i], share)
                if c.rail_limit:
                    move_lanes_on_rail(poles, c, now, motor, touches[t, first : first + used])
                else:
                    move_lanes(poles, c, now, motor)
            copy(motor, forces[t, first:], used)
            for i in range(used if len(restarts) else 0):
                if restarts[t, first + i]:
                    for row in range(size):
                        now[row * LANES + i] = states[row, t + 1, first + i]
            for row in range(size):
                copy(now[row * LANES :], states[row, t + 1, first:], used)
