"""The model's compiled loops. Each makes one pass over a batch where array operations would make many."""

import numpy as np

from swingup.policy.models.activations import ISRU, TANH
from swingup.policy.models.lanes import activate
from swingup.sim.compiled import kernel
from swingup.sim.physics import Array

_ZERO, _ONE = np.float32(0), np.float32(1)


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
