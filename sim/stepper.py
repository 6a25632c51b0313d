"""`physics.move`, compiled in float64. For a few carts with a chain, numpy's time is nearly all overhead."""

from collections.abc import Sequence

import numpy as np
from numba import types

from swingup.sim.compiled import kernel
from swingup.sim.lanes import LANES, copy, move_lanes, move_lanes_on_rail, rows_of_now
from swingup.sim.physics import Array, Coefficients, Real


@kernel(
    types.void(
        types.NamedUniTuple(types.f8, len(Coefficients._fields), Coefficients), types.i8, types.f8[:, ::1]
    )
)
def _move(c: Coefficients, poles: int, rows: Array) -> None:
    """In place. The rows are those of `now` in lanes.py, and then the force."""
    now, touches = np.zeros(len(rows) * LANES), np.zeros(LANES, np.bool_)
    forces = now[(len(rows) - 1) * LANES :]
    for first in range(0, rows.shape[1], LANES):
        used = min(LANES, rows.shape[1] - first)
        for row in range(len(rows)):
            copy(rows[row, first:], now[row * LANES :], used)
        if c.rail_limit:
            move_lanes_on_rail(poles, c, now, forces, touches[:used])
        else:
            move_lanes(poles, c, now, forces)
        for row in range(len(rows)):
            copy(now[row * LANES :], rows[row, first:], used)


def move(c: Coefficients, states: Array, forces: Real, torques: Sequence[Real] = ()) -> Array:
    size, poles = states.shape[1], states.shape[1] // 2 - 1
    rows = np.zeros((rows_of_now(poles) + 1, len(states)))
    rows[:size], rows[-1] = states.T, forces
    for rod, torque in enumerate(torques):
        rows[size + 1 + rod] = torque
    _move(Coefficients(*map(float, c)), poles, rows)
    return rows[:size].T.copy()
