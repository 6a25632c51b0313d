"""What a hidden unit does to its sum. Each serves numpy arrays and torch tensors alike."""

from collections.abc import Callable

import numpy as np

from swingup.sim.physics import Real, smooth_sign


def tanh(z: Real) -> Real:
    return np.tanh(z) if isinstance(z, np.ndarray) else z.tanh()


def relu(z: Real) -> Real:
    return z * (z > 0)


# The compiled loops know them by their places here.
ACTIVATIONS: dict[str, Callable[[Real], Real]] = {"isru": smooth_sign, "tanh": tanh, "relu": relu}
ISRU, TANH, RELU = range(len(ACTIVATIONS))
