"""The compiled loops that train `Twins`."""

import numpy as np
from numpy.typing import NDArray

from swingup.policy.models.twin_lanes import row_count, twins_backward, twins_forward
from swingup.sim.compiled import kernel
from swingup.sim.lanes import LANES, copy
from swingup.sim.physics import Array


@kernel("UniTuple(f4[:, ::1], 2)(f4[::1], i8[:, :, ::1], i8, f4[:, ::1], i8[::1], b1)")
def propagate(
    weights: Array,
    table: NDArray[np.int64],
    activation: int,
    inputs: Array,
    chosen: NDArray[np.int64],
    is_whole: bool,
) -> tuple[Array, Array]:
    """For the chosen columns of the inputs: every row's values and slopes, or else just the outputs."""
    rows, transposed = row_count(table), np.empty_like(weights)
    values = np.empty((rows if is_whole else 1, len(chosen)), np.float32)
    slopes = np.empty((rows if is_whole else 0, len(chosen)), np.float32)
    for start, _, outputs, _, reads in table.reshape(-1, 5):
        for i in range(outputs):
            for j in range(reads):
                transposed[start + j * outputs + i] = weights[start + i * reads + j]
    forward, backward = np.zeros(rows * LANES, np.float32), np.zeros(rows * LANES, np.float32)
    twins = np.empty(rows * LANES, np.float32)
    for first in range(0, len(chosen), LANES):
        used, columns = min(LANES, len(chosen) - first), chosen[first:]
        for row in range(len(inputs)):
            source, target = inputs[row], forward[row * LANES :]
            for i in range(used):
                target[i] = source[np.uint64(columns[i])]
        twins_forward(weights, table, activation, forward)
        for row in range(len(values)):
            copy(forward[(rows - len(values) + row) * LANES :], values[row, first:], used)
        if is_whole:
            twins_backward(transposed, table, activation, forward, backward, twins)
            for row in range(len(inputs) + 1, rows):
                copy(backward[row * LANES :], slopes[row, first:], used)
    return values, slopes


@kernel("void(f4[:, ::1], f4[::1], f4[:, ::1], f4[::1])", "reassoc")
def weighted_products(left: Array, factors: Array, right: Array, products: Array) -> None:
    """left · diag(factors) · rightᵀ, flat. BLAS would do, but for the threads that it starts."""
    upper, lower, width = np.empty_like(factors), np.empty_like(factors), len(right)
    # Two rows by four at a time, so that each number that is loaded serves several sums.
    for i0 in range(0, len(left), 2):
        i1 = min(i0 + 1, len(left) - 1)
        for k in range(len(factors)):
            upper[k], lower[k] = left[i0, k] * factors[k], left[i1, k] * factors[k]
        for j0 in range(0, width, 4):
            j1, j2, j3 = min(j0 + 1, width - 1), min(j0 + 2, width - 1), min(j0 + 3, width - 1)
            a, b, c, d = right[j0], right[j1], right[j2], right[j3]
            a0 = b0 = c0 = d0 = a1 = b1 = c1 = d1 = np.float32(0)
            for k in range(len(factors)):
                u, v = upper[k], lower[k]
                a0, b0, c0, d0 = a0 + u * a[k], b0 + u * b[k], c0 + u * c[k], d0 + u * d[k]
                a1, b1, c1, d1 = a1 + v * a[k], b1 + v * b[k], c1 + v * c[k], d1 + v * d[k]
            for j, above, below in ((j0, a0, a1), (j1, b0, b1), (j2, c0, c1), (j3, d0, d1)):
                products[i0 * width + j], products[i1 * width + j] = above, below


@kernel("f4[::1](i8[:, :, ::1], f4[:, ::1], f4[:, ::1], f4[::1], i8)")
def sum_gradients(table: NDArray[np.int64], values: Array, slopes: Array, factors: Array, size: int) -> Array:
    """Σₜ factorₜ ∇ outputₜ. A matrix's part of each is the outer product of its slopes and its inputs."""
    total = np.zeros(size, np.float32)
    for start, row, outputs, source, inputs in table.reshape(-1, 5):
        weighted_products(
            slopes[row : row + outputs], factors, values[source : source + inputs], total[start:]
        )
    return total
