"""The plant inside compiled loops, for a group of carts at a time. Arrays are flat [row, lane]."""

import numpy as np
from numpy.typing import NDArray

from swingup.sim.compiled import inlined
from swingup.sim.physics import FLIGHTS, Array, Coefficients, advance, advance_to_stop, wrap
from swingup.sim.plant import THETA, THETA_DOT, X_DOT, X

# Carts advanced together. A constant, so that the compiler knows which rows cannot overlap.
LANES = 64
_X, _X_DOT, _THETA, _THETA_DOT = (row * LANES for row in (X, X_DOT, THETA, THETA_DOT))
_TIME_LEFT = _THETA_DOT + LANES  # of a substep, in a spare row after the state
_ZERO = np.float32(0)


@inlined
def copy(source: Array, target: Array, count: int) -> None:
    for i in range(count):  # a plain loop, with none of slice assignment's checks
        target[i] = source[i]


@inlined
def state_in(now: Array, lane: int) -> tuple[float, float, float, float]:
    return now[_X + lane], now[_X_DOT + lane], now[_THETA + lane], now[_THETA_DOT + lane]


@inlined
def misread_lanes(now: Array, errors: Array, t: int, first: int, used: int, sensed: Array) -> None:
    """`Hardware.misread`, at step t and from cart `first` on."""
    for row in range(len(errors)):
        true, error, reading = now[row * LANES :], errors[row, t, first:], sensed[row * LANES :]
        for i in range(used):
            reading[i] = wrap(true[i] + error[i]) if row == THETA else true[i] + error[i]


@inlined
def move_lanes(c: Coefficients, now: Array, forces: Array) -> None:
    """`physics.move` on an endless track."""
    for _ in range(int(c.substeps)):
        for i in range(LANES):
            state = state_in(now, i)
            now[_X + i], now[_X_DOT + i], now[_THETA + i], now[_THETA_DOT + i] = advance(
                c, c.substep, *state, forces[i], _ZERO
            )


@inlined
def move_lanes_on_rail(c: Coefficients, now: Array, forces: Array, touches: NDArray[np.bool_]) -> None:
    """`physics.move` on a rail. A cart may hit a stop and leave it within a step, so note that."""
    for _ in range(int(c.substeps)):
        now[_TIME_LEFT:] = c.substep
        for _ in range(FLIGHTS):
            for i in range(LANES):
                state = state_in(now, i)
                now[_X + i], now[_X_DOT + i], now[_THETA + i], now[_THETA_DOT + i], now[_TIME_LEFT + i] = (
                    advance_to_stop(c, now[_TIME_LEFT + i], *state, forces[i], _ZERO)
                )
            has_time_left = False
            for i in range(len(touches)):
                touches[i] |= abs(now[_X + i]) >= c.rail_limit
                has_time_left |= now[_TIME_LEFT + i] > _ZERO
            if not has_time_left:
                break
