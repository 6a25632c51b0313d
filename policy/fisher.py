"""The Fisher matrix F = E[ψψᵀ], which measures a step by how much it changes the policy."""

from collections.abc import Callable

import torch
from torch import Tensor

from swingup.policy.scores import Scores

_CHUNK = 2048  # rows of Ψ formed at once


def conjugate_gradients(times: Callable[[Tensor], Tensor], target: Tensor, steps: int) -> Tensor:
    """Approximately solve A x = target, given only the product with a positive definite A."""
    solution, residual, direction = torch.zeros_like(target), target, target
    error = float(residual @ residual)
    enough = 1e-10 * error
    for _ in range(steps):
        if error <= enough:
            break
        image = times(direction)
        length = error / (direction @ image)
        solution, residual = solution + length * direction, residual - length * image
        error, previous = float(residual @ residual), error
        direction = residual + error / previous * direction
    return solution


class Fisher:
    """F + damping. `visits` [steps, worlds] weights the states as the objective does."""

    def __init__(self, scores: Scores, visits: Tensor, damping: float) -> None:
        self._scores, self._damping = scores, damping
        self._shares = visits / visits.sum().clamp(min=1e-30)

    def times(self, direction: Tensor) -> Tensor:
        product = self._scores.weighted_sum(self._shares * self._scores.along(direction))
        return product.add_(direction, alpha=self._damping)

    def solve(self, target: Tensor, steps: int) -> Tensor:
        """By so many steps of conjugate gradients, which never form F; or exactly, if `steps` is 0."""
        if not steps:
            solution: Tensor = torch.linalg.solve_ex(self._matrix(), target.double()).result
            return solution.float()
        size = target.abs().max().clamp(min=1e-30)  # taken out, since its square may overflow
        return size * conjugate_gradients(self.times, target / size, steps)

    def _matrix(self) -> Tensor:
        roots = self._shares.flatten().sqrt()
        matrix = self._damping * torch.eye(len(self._scores.parameters), dtype=torch.float64)
        for first in range(0, len(roots), _CHUNK):
            part = slice(first, first + _CHUNK)
            columns = self._scores.formed(part, roots[part])
            matrix += columns @ columns.T
        return matrix
