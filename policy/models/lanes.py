"""The perceptron inside compiled loops, for a group of carts at a time. Arrays are flat [row, lane]."""

import numpy as np
from numpy.typing import NDArray

from swingup.policy.models.activations import ISRU, TANH
from swingup.sim.compiled import inlined
from swingup.sim.lanes import LANES, copy
from swingup.sim.packets import WIDTH, add_product, filled, load, store
from swingup.sim.physics import Array, Real, smooth_sign

_ZERO, _ONE, _QUARTER, _TEN = map(np.float32, (0, 1, 0.25, 10))
_N0, _N2, _N4, _D2, _D4, _D6 = map(np.float32, (135135, 17325, 378, 62370, 3150, 28))


@inlined
def _tanh(z: Real) -> Real:
    """Lambert's fraction for a quarter of z, doubled twice; good to 1e-6. libm's would not vectorise."""
    z = _QUARTER * np.minimum(np.maximum(z, -_TEN), _TEN)
    s = z * z
    t = z * (_N0 + s * (_N2 + s * (_N4 + s))) / (_N0 + s * (_D2 + s * (_D4 + s * _D6)))
    t = (t + t) / (_ONE + t * t)
    return (t + t) / (_ONE + t * t)


@inlined
def activate(activation: int, sums: Array, count: int) -> None:
    """In place."""
    if activation == ISRU:
        for i in range(count):
            sums[i] = smooth_sign(sums[i])
    elif activation == TANH:
        for i in range(count):
            sums[i] = _tanh(sums[i])
    else:
        for i in range(count):
            sums[i] = _ZERO if sums[i] < _ZERO else sums[i]


@inlined
def times_slopes(activation: int, slopes: Array, units: Array, count: int) -> None:
    """Multiply each by the activation's derivative, which follows from the unit's value."""
    if activation == ISRU:
        for i in range(count):
            room = abs(_ONE - units[i] * units[i])
            slopes[i] *= room * np.sqrt(room)
    elif activation == TANH:
        for i in range(count):
            slopes[i] *= _ONE - units[i] * units[i]
    else:
        for i in range(count):
            slopes[i] = slopes[i] if units[i] > _ZERO else _ZERO


@inlined
def layer_sums(matrix: Array, inputs: int, outputs: int, biased: bool, units: Array, sums: Array) -> None:
    """sums = matrix · units."""
    columns = inputs + biased
    # Four outputs at a time, so that each unit that is loaded serves four sums. The last may be done again.
    for i0 in range(0, outputs, 4):
        i1, i2, i3 = min(i0 + 1, outputs - 1), min(i0 + 2, outputs - 1), min(i0 + 3, outputs - 1)
        w0, w1, w2, w3 = (
            matrix[i0 * columns :],
            matrix[i1 * columns :],
            matrix[i2 * columns :],
            matrix[i3 * columns :],
        )
        for lane in range(0, LANES, WIDTH):
            s0 = s1 = s2 = s3 = filled(_ZERO)
            if biased:
                s0, s1, s2, s3 = (
                    filled(w0[inputs]),
                    filled(w1[inputs]),
                    filled(w2[inputs]),
                    filled(w3[inputs]),
                )
            for j in range(inputs):
                unit = load(units, j * LANES + lane)
                s0, s1 = add_product(s0, w0[j], unit), add_product(s1, w1[j], unit)
                s2, s3 = add_product(s2, w2[j], unit), add_product(s3, w3[j], unit)
            store(sums, i0 * LANES + lane, s0)
            store(sums, i1 * LANES + lane, s1)
            store(sums, i2 * LANES + lane, s2)
            store(sums, i3 * LANES + lane, s3)


@inlined
def network_outputs(
    weights: Array, sizes: NDArray[np.int64], biased: bool, activation: int, units: Array, sums: Array
) -> None:
    """From the inputs in `units` to the network's outputs in the first rows of `sums`."""
    start = 0
    for layer in range(len(sizes) - 1):
        inputs, outputs = sizes[layer], sizes[layer + 1]
        if layer:
            activate(activation, sums, inputs * LANES)
            copy(sums, units, inputs * LANES)
        layer_sums(weights[start:], inputs, outputs, biased, units, sums)
        start += outputs * (inputs + biased)


@inlined
def likeliest(levels: Array, sums: Array, best: Array) -> None:
    """From a row of logits for each level, to the level with the largest, in the first row of `sums`."""
    for i in range(LANES):
        best[i], sums[i] = sums[i], levels[0]
    for level in range(1, len(levels)):
        logits = sums[level * LANES :]
        for i in range(LANES):
            sums[i] = levels[level] if logits[i] > best[i] else sums[i]
            best[i] = max(best[i], logits[i])
