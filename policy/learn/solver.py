"""Conjugate gradients. Plain arithmetic, for numpy and for a compiled loop."""

from collections.abc import Callable
from typing import Any

import numpy as np

from swingup.sim.physics import Array


def dot(first: Array, second: Array) -> Any:
    return np.sum(first * second)


def conjugate_gradients(
    times: Callable[..., Array], matrix: tuple[Any, ...], target: Array, steps: int
) -> Array:
    """Approximately solve A x = target for a positive definite A, where A v is `times(*matrix, v)`."""
    solution, residual, direction = np.zeros_like(target), target, target
    error = dot(residual, residual)
    enough = 1e-10 * error
    for _ in range(steps):
        if error <= enough:
            break
        image = times(*matrix, direction)
        length = error / dot(direction, image)
        solution, residual = solution + length * direction, residual - length * image
        error, previous = dot(residual, residual), error
        direction = residual + error / previous * direction
    return solution
