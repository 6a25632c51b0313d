"""The perceptron inside compiled loops, for a group of carts at a time. Arrays are flat [row, lane]."""

import numpy as np
from numpy.typing import NDArray

from swingup.policy.models.activations import ISRU, TANH
from swingup.sim.compiled import inlined
from swingup.sim.lanes import LANES, copy
from swingup.sim.physics import Array, Real, sin_cos, smooth_sign

_ZERO, _ONE, _QUARTER, _TEN = map(np.float32, (0, 1, 0.25, 10))
_N0, _N2, _N4, _D2, _D4, _D6 = map(np.float32, (135135, 17325, 378, 62370, 3150, 28))


@inlined
def plain_input_lanes(is_angle: NDArray[np.bool_], now: Array, units: Array) -> None:
    row = 0
    for part in range(len(is_angle)):
        values, first, second = now[part * LANES :], units[row * LANES :], units[(row + 1) * LANES :]
        if is_angle[part]:
            for i in range(LANES):
                first[i], second[i] = sin_cos(values[i])
        else:
            copy(values, first, LANES)
        row += 2 if is_angle[part] else 1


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
            sums[i] = np.maximum(sums[i], _ZERO)


@inlined
def _layer(matrix: Array, inputs: int, outputs: int, biased: bool, units: Array, sums: Array) -> None:
    """sums = matrix · units."""
    columns = inputs + biased
    for output in range(outputs):
        row, total = matrix[output * columns :], sums[output * LANES :]
        total[:LANES] = row[inputs] if biased else _ZERO
        # Four inputs a pass save three loads and stores of the running sum.
        for first in range(0, inputs - 3, 4):
            w0, w1, w2, w3 = row[first], row[first + 1], row[first + 2], row[first + 3]
            u = units[first * LANES :]
            for i in range(LANES):
                total[i] += w0 * u[i] + w1 * u[i + LANES] + w2 * u[i + 2 * LANES] + w3 * u[i + 3 * LANES]
        for rest in range(inputs - inputs % 4, inputs):
            weight, u = row[rest], units[rest * LANES :]
            for i in range(LANES):
                total[i] += weight * u[i]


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
        _layer(weights[start:], inputs, outputs, biased, units, sums)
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
