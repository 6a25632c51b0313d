"""The Fisher matrix F = E[ψψᵀ], which measures a step by how much it changes the policy."""

from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor

from swingup.policy.learn.loops import gram_times
from swingup.policy.models.scores import Scores
from swingup.sim.physics import Array


def conjugate_gradients(times: Callable[[Array], Array], target: Array, steps: int) -> Array:
    """Approximately solve A x = target, given only the product with a positive definite A.

    In numpy, which has less overhead than torch for each short vector.
    """
    solution, residual, direction = np.zeros_like(target), target, target
    error = np.sum(residual * residual)
    enough = 1e-10 * error
    for _ in range(steps):
        if error <= enough:
            break
        image = times(direction)
        length = error / (direction * image).sum()
        solution, residual = solution + length * direction, residual - length * image
        error, previous = (residual * residual).sum(), error
        direction = residual + error / previous * direction
    return solution


class Fisher:
    """F + damping. `step_weights` [steps, worlds] weighs the states as the objective does."""

    def __init__(self, scores: Scores, step_weights: Tensor, damping: float) -> None:
        self._scores, self._damping = scores, np.float32(damping)
        self._shares = step_weights / max(float(step_weights.sum()), 1e-30)
        columns = scores.columns(self._shares.sqrt())
        self._columns = None if columns is None else columns.numpy()

    def times(self, direction: Tensor) -> Tensor:
        return torch.from_numpy(self._times(direction.numpy()))

    def solve(self, target: Tensor, steps: int) -> Tensor:
        """By so many steps of conjugate gradients, which never form F; or exactly, if `steps` is 0."""
        if not steps:
            matrix = self._scores.fisher_matrix(self._shares)
            matrix.diagonal().add_(float(self._damping))
            solution: Tensor = torch.linalg.solve_ex(matrix, target.double()).result
            return solution.float()
        size = np.abs(target.numpy()).max() + np.float32(1e-30)  # taken out, since its square may overflow
        return torch.from_numpy(size * conjugate_gradients(self._times, target.numpy() / size, steps))

    def _times(self, direction: Array) -> Array:
        if self._columns is not None:
            return gram_times(self._columns, direction) + self._damping * direction
        product = self._scores.fisher_product(self._shares, torch.from_numpy(direction))
        damped: Array = product.numpy() + self._damping * direction
        return damped
