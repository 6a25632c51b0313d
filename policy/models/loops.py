"""The learner's compiled loops. Each makes one pass over a batch where array operations would make many."""

import numpy as np

from swingup.policy.config.shape import INPUTS
from swingup.policy.models.lanes import LANES, copy, observe_lanes
from swingup.policy.models.network import squash, squash_slope
from swingup.sim.compiled import inlined, kernel
from swingup.sim.physics import Array

inlined(squash_slope)


@kernel("f4[:, ::1](UniTuple(f4, 4), f4[:, ::1])")
def observe_all(scale: tuple[float, ...], states: Array) -> Array:
    """Observations [INPUTS, n] of states [4, n]."""
    observations = np.empty((INPUTS, states.shape[1]), np.float32)
    now, units = np.zeros(4 * LANES, np.float32), np.empty(INPUTS * LANES, np.float32)
    for first in range(0, states.shape[1], LANES):
        used = min(LANES, states.shape[1] - first)
        for row in range(4):
            copy(states[row, first:], now[row * LANES :], used)
        observe_lanes(scale, now, units)
        for row in range(INPUTS):
            copy(units[row * LANES :], observations[row, first:], used)
    return observations


@kernel("void(f4[::1])")
def squash_in_place(sums: Array) -> None:
    for i in range(len(sums)):
        sums[i] = squash(sums[i])


@kernel("void(f4[::1], f4[::1])")
def scale_by_squash_slope(slopes: Array, squashed: Array) -> None:
    for i in range(len(slopes)):
        slopes[i] *= squash_slope(squashed[i])


@kernel("void(f4[:, ::1], f4)")
def sum_backward(terms: Array, factor: float) -> None:
    """terms[t] += factor · terms[t + 1], from the last step to the first."""
    for t in range(len(terms) - 2, -1, -1):
        now, then = terms[t], terms[t + 1]
        for i in range(len(now)):
            now[i] += factor * then[i]


@kernel("void(f4[:, :, ::1], f4, f4, i8, f4[:, :, ::1], f4[:, :, ::1])")
def trace_features(
    features: Array, discount: float, factor: float, stride: int, kept: Array, drops: Array
) -> None:
    """At one step in `stride`, keep each feature φₜ and its drop Σ_k factorᵏ (φ_{t+k} − γ φ_{t+k+1})."""
    total = np.empty(features.shape[2], np.float32)
    for feature in range(len(features)):
        total[:] = 0
        for t in range(features.shape[1] - 2, -1, -1):
            now, then = features[feature, t], features[feature, t + 1]
            for i in range(len(total)):
                total[i] = now[i] - discount * then[i] + factor * total[i]
            if t % stride == 0:
                copy(now, kept[feature, t // stride], len(total))
                copy(total, drops[feature, t // stride], len(total))


@kernel("f4[::1](f4[:, ::1], f4[::1])", "reassoc")
def gram_times(columns: Array, direction: Array) -> Array:
    """columns · columnsᵀ · direction. BLAS would do, but for the threads that it starts."""
    along, product = np.zeros(columns.shape[1], np.float32), np.empty_like(direction)
    for row in range(len(columns)):
        entries, weight = columns[row], direction[row]
        for i in range(len(along)):
            along[i] += weight * entries[i]
    for row in range(len(columns) - 1, -1, -1):  # backward, since the last rows are still in the cache
        entries, total = columns[row], np.float32(0)
        for i in range(len(along)):
            total += entries[i] * along[i]
        product[row] = total
    return product
