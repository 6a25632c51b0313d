"""The model's compiled loops. Each makes one pass over a batch where array operations would make many."""

import numpy as np

from swingup.policy.models.activations import ISRU, TANH
from swingup.policy.models.lanes import activate, tailored_input_lanes
from swingup.policy.single_pole.inputs import INPUTS
from swingup.sim.compiled import kernel
from swingup.sim.lanes import LANES, copy
from swingup.sim.physics import Array

_ZERO, _ONE = np.float32(0), np.float32(1)


@kernel("f4[:, ::1](f4[::1], f4[:, ::1])")
def all_tailored_inputs(scale: Array, states: Array) -> Array:
    """[INPUTS, n] for states [state size, n]."""
    inputs = np.empty((INPUTS, states.shape[1]), np.float32)
    now, units = np.zeros(len(states) * LANES, np.float32), np.empty(INPUTS * LANES, np.float32)
    for first in range(0, states.shape[1], LANES):
        used = min(LANES, states.shape[1] - first)
        for row in range(len(states)):
            copy(states[row, first:], now[row * LANES :], used)
        tailored_input_lanes(scale, _ZERO, now, units)
        for row in range(INPUTS):
            copy(units[row * LANES :], inputs[row, first:], used)
    return inputs


@kernel("void(i8, f4[::1])")
def activate_in_place(activation: int, sums: Array) -> None:
    activate(activation, sums, len(sums))


@kernel("void(i8, f4[::1], f4[::1])")
def scale_by_slopes(activation: int, slopes: Array, units: Array) -> None:
    """Multiply each by the activation's derivative, which follows from the unit's value."""
    if activation == ISRU:
        for i in range(len(slopes)):
            room = abs(_ONE - units[i] * units[i])
            slopes[i] *= room * np.sqrt(room)
    elif activation == TANH:
        for i in range(len(slopes)):
            slopes[i] *= _ONE - units[i] * units[i]
    else:
        for i in range(len(slopes)):
            slopes[i] *= _ONE * (units[i] > _ZERO)
