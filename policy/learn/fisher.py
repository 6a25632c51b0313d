"""The Fisher matrix F = E[ψψᵀ], which measures a step by how much it changes the policy."""

import functools

import numpy as np
import torch
from torch import Tensor

from swingup.policy.learn.loops import gram_times, solve_gram
from swingup.policy.learn.solver import conjugate_gradients
from swingup.policy.models.scores import Scores
from swingup.sim.physics import Array


class Fisher:
    """F + damping, from one step in `stride`.

    `step_weights` [steps, worlds] weighs the states as the objective does.
    """

    def __init__(self, scores: Scores, step_weights: Tensor, damping: float, stride: int = 1) -> None:
        self._scores, self._stride, self._damping = scores, stride, np.float32(damping)
        kept = step_weights.numpy()[::stride]
        shares = kept / max(float(kept.sum()), 1e-30)
        self._shares, self._columns = torch.from_numpy(shares), scores.columns(np.sqrt(shares), stride)

    @functools.cached_property
    def _thinned(self) -> Scores:
        return self._scores.thinned(self._stride)

    def times(self, direction: Tensor) -> Tensor:
        return torch.from_numpy(self._times(direction.numpy()))

    def solve(self, target: Tensor, steps: int) -> Tensor:
        """By so many steps of conjugate gradients, which never form F; or exactly, if `steps` is 0."""
        if not steps:
            matrix = self._thinned.fisher_matrix(self._shares)
            matrix.diagonal().add_(float(self._damping))
            solution: Tensor = torch.linalg.solve_ex(matrix, target.double()).result
            return solution.float()
        size = np.abs(target.numpy()).max() + np.float32(1e-30)  # taken out, since its square may overflow
        scaled = target.numpy() / size
        if self._columns is not None:
            return torch.from_numpy(size * solve_gram(self._columns, self._damping, scaled, steps))
        return torch.from_numpy(size * conjugate_gradients(Fisher._times, (self,), scaled, steps))

    def _times(self, direction: Array) -> Array:
        if self._columns is not None:
            return gram_times(self._columns, self._damping, direction)
        product = self._thinned.fisher_product(self._shares, torch.from_numpy(direction))
        damped: Array = product.numpy() + self._damping * direction
        return damped
