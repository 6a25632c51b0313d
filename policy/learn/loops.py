"""The learner's compiled loops. Each makes one pass over a batch where array operations would make many."""

import numpy as np

from swingup.sim.compiled import kernel
from swingup.sim.lanes import copy
from swingup.sim.physics import Array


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
