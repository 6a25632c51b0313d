"""`Twins` inside compiled loops, for a group of carts at a time. Arrays are flat [row, lane]."""

import numpy as np
from numpy.typing import NDArray

from swingup.policy.models.lanes import activate, layer_sums, times_slopes
from swingup.policy.models.twins import ROOT_HALF
from swingup.sim.compiled import inlined
from swingup.sim.lanes import LANES, copy
from swingup.sim.physics import Array

_ONE, _ROOT_HALF = np.float32(1), np.float32(ROOT_HALF)
_ROW, _OUTPUTS = 1, 2  # of a `Block`


@inlined
def _mix(values: Array, half: int, factor: np.float32) -> None:
    first, second = values[:half], values[half:]
    for i in range(half):
        first[i], second[i] = factor * (second[i] - first[i]), factor * (second[i] + first[i])


@inlined
def _units_of(table: NDArray[np.int64], layer: int) -> tuple[int, int]:
    """Where they begin, and half of their number."""
    return table[layer, 0, _ROW] * LANES, (table[layer, 0, _OUTPUTS] + table[layer, 1, _OUTPUTS]) * LANES // 2


@inlined
def row_count(table: NDArray[np.int64]) -> int:
    return int(table[-1, 0, _ROW] + 1)


@inlined
def twins_forward(weights: Array, table: NDArray[np.int64], activation: int, values: Array) -> None:
    """From the inputs in the first rows to all the others. The last is the output."""
    for layer in range(len(table)):
        first, half = _units_of(table, layer)
        values[first - LANES : first] = _ONE
        for block in range(2):
            start, row, outputs, source, inputs = table[layer, block]
            layer_sums(
                weights[start:], inputs, outputs, False, values[source * LANES :], values[row * LANES :]
            )
        if layer < len(table) - 1:
            _mix(values[first:], half, _ONE)
            activate(activation, values[first:], 2 * half)
            _mix(values[first:], half, _ROOT_HALF)


@inlined
def twins_backward(
    transposed: Array, table: NDArray[np.int64], activation: int, values: Array, slopes: Array, twins: Array
) -> None:
    """The output's slope with respect to each sum, in that sum's row. `twins` is room to work in."""
    last, _ = _units_of(table, len(table) - 1)
    slopes[last:] = _ONE
    for layer in range(len(table) - 1, 0, -1):
        first, half = _units_of(table, layer - 1)
        slopes[first : first + 2 * half] = 0  # the output reads only half of them
        for block in range(2):
            start, row, outputs, source, inputs = table[layer, block]
            layer_sums(
                transposed[start:], outputs, inputs, False, slopes[row * LANES :], slopes[source * LANES :]
            )
        copy(values[first:], twins, 2 * half)
        _mix(twins, half, _ROOT_HALF)
        _mix(slopes[first:], half, _ROOT_HALF)
        times_slopes(activation, slopes[first:], twins, 2 * half)
        _mix(slopes[first:], half, _ONE)
