"""The learner's compiled loops. Each makes one pass over a batch where array operations would make many."""

import numpy as np

from swingup.policy.learn.solver import conjugate_gradients, dot
from swingup.sim.compiled import compiled_as, inlined, kernel
from swingup.sim.physics import Array


def _dot(first: Array, second: Array) -> np.float32:
    """Reading numba's own sum from the cache would load scipy, which takes a quarter of a second."""
    total = np.float32(0)
    for term in first * second:
        total += term
    return total


compiled_as(dot, _dot)
inlined(conjugate_gradients)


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
    # Unsigned indices need no check for being negative, which would cost more than these short rows do.
    worlds, total = np.uint64(features.shape[2]), np.empty(features.shape[2], np.float32)
    for feature in range(np.uint64(len(features))):
        total[:] = 0
        for t in range(features.shape[1] - 2, -1, -1):
            now, then, row = np.uint64(t), np.uint64(t + 1), np.uint64(t // stride)
            for i in range(worlds):
                total[i] = (
                    features[feature, now, i] - discount * features[feature, then, i] + factor * total[i]
                )
            for i in range(worlds if t % stride == 0 else np.uint64(0)):
                kept[feature, row, i], drops[feature, row, i] = features[feature, now, i], total[i]


@kernel("f4[::1](f4[:, ::1], f4, f4[::1])", "reassoc")
def gram_times(columns: Array, damping: np.float32, direction: Array) -> Array:
    """(columns · columnsᵀ + damping) · direction. BLAS would do, but for the threads that it starts."""
    along, product = np.zeros(columns.shape[1], np.float32), np.empty_like(direction)
    for row in range(len(columns)):
        entries, weight = columns[row], direction[row]
        for i in range(len(along)):
            along[i] += weight * entries[i]
    for row in range(len(columns) - 1, -1, -1):  # backward, since the last rows are still in the cache
        entries, total = columns[row], np.float32(0)
        for i in range(len(along)):
            total += entries[i] * along[i]
        product[row] = total + damping * direction[row]
    return product


@inlined
def _gram_times(columns: Array, damping: np.float32, direction: Array) -> Array:
    """A kernel that is handed to another function could not be cached, but this can."""
    return gram_times(columns, damping, direction)


@kernel("f4[::1](f4[:, ::1], f4, f4[::1], i8)")
def solve_gram(columns: Array, damping: np.float32, target: Array, steps: int) -> Array:
    return conjugate_gradients(_gram_times, (columns, damping), target, steps)
