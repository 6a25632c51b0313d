"""The plant inside compiled loops, for a group of carts at a time. Arrays are flat [row, lane].

The rows of `now` are the state, then the time that is left of a substep, and then a torque on each rod.
"""

import numpy as np
from numpy.typing import NDArray

from swingup.sim.compiled import inlined
from swingup.sim.physics import FLIGHTS, Array, Coefficients, Real, State, advance, advance_to_stop, wrap
from swingup.sim.plant import POLE_COUNTS, THETA, X
from swingup.sim.vectors import LANES as LANES
from swingup.sim.vectors import Rows, lanewise

_ZERO = np.float32(0)


@inlined
def copy(source: Array, target: Array, count: int) -> None:
    for i in range(count):  # a plain loop, with none of slice assignment's checks
        target[i] = source[i]


@inlined
def misread_lanes(now: Array, errors: Array, t: int, first: int, used: int, sensed: Array) -> None:
    """`Hardware.misread`, at step t and from cart `first` on."""
    for row in range(len(errors)):
        true, error, reading = now[row * LANES :], errors[row, t, first:], sensed[row * LANES :]
        is_angle = row >= THETA and row % 2 == 0
        for i in range(used):
            reading[i] = wrap(true[i] + error[i]) if is_angle else true[i] + error[i]


@inlined
def rows_of_now(poles: int) -> int:
    return 3 + 3 * poles


def _parts_of(now: Rows, poles: int) -> tuple[State, Real, list[Real]]:
    rows, size = now.read(rows_of_now(poles)), 2 + 2 * poles
    return rows[:size], rows[size], rows[size + 1 :]


@lanewise(POLE_COUNTS, (0, 1))
def _advance(poles: int, is_euler: int, c: Coefficients, now: Rows, forces: Rows) -> None:
    state, _, torques = _parts_of(now, poles)
    now.write(advance(c._replace(is_euler=is_euler), c.substep, state, forces.read(1)[0], torques))


@lanewise(POLE_COUNTS, (0, 1))
def _advance_to_stop(poles: int, is_euler: int, c: Coefficients, now: Rows, forces: Rows) -> None:
    state, left, torques = _parts_of(now, poles)
    end, left = advance_to_stop(c._replace(is_euler=is_euler), left, state, forces.read(1)[0], torques)
    now.write([*end, left])


@inlined
def move_lanes(poles: int, c: Coefficients, now: Array, forces: Array) -> None:
    """`physics.move` on an endless track."""
    for _ in range(int(c.substeps)):
        _advance(poles, c.is_euler > 0, c, now, forces)


@inlined
def move_lanes_on_rail(
    poles: int, c: Coefficients, now: Array, forces: Array, touches: NDArray[np.bool_]
) -> None:
    """`physics.move` on a rail. A cart may hit a stop and leave it within a step, so note that."""
    time_left = now[(2 + 2 * poles) * LANES :]
    for _ in range(int(c.substeps)):
        time_left[:LANES] = c.substep
        for _ in range(FLIGHTS):
            _advance_to_stop(poles, c.is_euler > 0, c, now, forces)
            has_time_left = False
            for i in range(len(touches)):
                touches[i] |= abs(now[X * LANES + i]) >= c.rail_limit
                has_time_left |= time_left[i] > _ZERO
            if not has_time_left:
                break
