"""The network inside compiled loops, for a group of worlds at a time. Arrays are flat [row, lane]."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from swingup.policy.config.shape import INPUTS
from swingup.policy.models.network import observe, squash
from swingup.sim.compiled import inlined
from swingup.sim.physics import Array

# Worlds advanced together. A constant, so that the compiler knows which rows cannot overlap.
LANES = 64
_ZERO = np.float32(0)

inlined(squash)
inlined(observe)


@inlined
def copy(source: Array, target: Array, count: int) -> None:
    for i in range(count):  # a plain loop, with none of slice assignment's checks
        target[i] = source[i]


@inlined
def observe_lanes(scale: tuple[Any, ...], now: Array, units: Array) -> None:
    """From states to observations."""
    for i in range(LANES):
        seen = observe(scale, now[i], now[LANES + i], now[2 * LANES + i], now[3 * LANES + i])
        for row in range(INPUTS):
            units[row * LANES + i] = seen[row]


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
    parameters: Array, sizes: NDArray[np.int64], biased: bool, units: Array, sums: Array
) -> None:
    """From observations in `units` to the network's outputs in the first rows of `sums`."""
    start = 0
    for layer in range(len(sizes) - 1):
        inputs, outputs = sizes[layer], sizes[layer + 1]
        if layer:
            for i in range(inputs * LANES):
                units[i] = squash(sums[i])
        _layer(parameters[start:], inputs, outputs, biased, units, sums)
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
