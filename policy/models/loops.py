"""The model's compiled loops. Each makes one pass over a batch where array operations would make many."""

import numpy as np

from swingup.policy.models.input_lanes import MOST_INPUTS, tailored_input_lanes
from swingup.policy.models.lanes import activate, times_slopes
from swingup.sim.compiled import kernel
from swingup.sim.lanes import LANES, copy
from swingup.sim.physics import Array


@kernel("f4[:, ::1](f4[::1], f4[:, ::1], i8)")
def all_tailored_inputs(scale: Array, states: Array, count: int) -> Array:
    """[count, n] for states [state size, n]."""
    inputs = np.empty((count, states.shape[1]), np.float32)
    now, units = np.zeros(len(states) * LANES, np.float32), np.empty(MOST_INPUTS * LANES, np.float32)
    for first in range(0, states.shape[1], LANES):
        used = min(LANES, states.shape[1] - first)
        for row in range(len(states)):
            copy(states[row, first:], now[row * LANES :], used)
        tailored_input_lanes(len(states) // 2 - 1, scale, np.float32(0), now, units, count)
        for row in range(count):
            copy(units[row * LANES :], inputs[row, first:], used)
    return inputs


@kernel("void(i8, f4[::1])")
def activate_in_place(activation: int, sums: Array) -> None:
    activate(activation, sums, len(sums))


@kernel("void(i8, f4[::1], f4[::1])")
def scale_by_slopes(activation: int, slopes: Array, units: Array) -> None:
    times_slopes(activation, slopes, units, len(slopes))
