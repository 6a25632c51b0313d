"""How a gradient becomes a step."""

from collections.abc import Callable
from typing import Protocol

import torch
from torch import Tensor

from swingup.policy.scores import Scores
from swingup.policy.settings import Learner

_SOLVER_STEPS = 10


class Update(Protocol):
    def step(self, gradient: Tensor, scores: Scores, learner: Learner, shrink: float) -> Tensor:
        """The change to the parameters. `shrink` divides the learning rate or the KL radius."""


class AdamUpdate:
    def __init__(self, size: int) -> None:
        # Adam never reads the parameters, so stepping from zero gives the change itself.
        self._change = torch.zeros(size)
        self._adam = torch.optim.Adam([self._change], maximize=True)

    def step(self, gradient: Tensor, scores: Scores, learner: Learner, shrink: float) -> Tensor:
        self._adam.param_groups[0]["lr"] = learner.learning_rate / shrink
        self._change.zero_().grad = gradient
        self._adam.step()
        return self._change.clone()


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


class NaturalUpdate:
    """The step along (F + damping)⁻¹∇J whose KL divergence is, to second order, at most the radius."""

    def step(self, gradient: Tensor, scores: Scores, learner: Learner, shrink: float) -> Tensor:
        # The step's length is set below, so the gradient's own would only risk overflow.
        gradient = torch.nn.functional.normalize(gradient, dim=0)
        direction = conjugate_gradients(
            lambda vector: scores.fisher_times(vector) + learner.damping * vector, gradient, _SOLVER_STEPS
        )
        curvature = (direction @ gradient).clamp(min=1e-30)
        return direction * (2 * learner.kl_radius / shrink / curvature).sqrt()


UPDATES: dict[str, Callable[[int], Update]] = {"adam": AdamUpdate, "natural": lambda _: NaturalUpdate()}
