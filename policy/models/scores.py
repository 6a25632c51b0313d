"""The score ψ = ∇ ln π(a|s) of every action in a batch: the rows of a matrix Ψ that is seldom formed."""

from abc import ABC, abstractmethod
from functools import cached_property
from typing import TYPE_CHECKING

import torch
from torch import Tensor

from swingup.policy.models.distributions import Distribution
from swingup.sim.physics import Array

if TYPE_CHECKING:
    from swingup.policy.models.model import Model


class Scores(ABC):
    """Whatever is given for each action, or returned for each, is [steps, worlds]."""

    def __init__(self, model: "Model", inputs: Tensor, actions: Tensor) -> None:
        self.model, self.inputs, self.actions = model, inputs, actions

    @property
    @abstractmethod
    def distribution(self) -> Distribution:
        """In each state, flattened, and out of autograd's sight."""

    @abstractmethod
    def weighted_sum(self, credit: Tensor) -> Tensor:
        """Σₜ creditₜ ψₜ, [weights]."""

    @abstractmethod
    def along(self, direction: Tensor) -> Tensor:
        """ψₜ · direction."""

    def fisher_product(self, shares: Tensor, direction: Tensor) -> Tensor:
        """Σₜ shareₜ ψₜψₜᵀ · direction."""
        return self.weighted_sum(shares * self.along(direction))

    def fisher_matrix(self, shares: Tensor) -> Tensor:
        """Σₜ shareₜ ψₜψₜᵀ, in float64."""
        axes = torch.eye(len(self.model.weights))
        return torch.stack([self.fisher_product(shares, axis) for axis in axes]).double()

    def columns(self, factors: Array, stride: int) -> Array | None:
        """factorₜ ψₜ as [weights, actions] at one step in `stride`, if products are quicker with that."""
        return None

    def thinned(self, stride: int) -> "Scores":
        """Those of one step in so many. Neighbouring states are much alike."""
        return self.model.scores(self.inputs[:, ::stride], self.actions[::stride]) if stride > 1 else self


class AutogradScores(Scores):
    """For any network."""

    @cached_property
    def distribution(self) -> Distribution:
        return self.model.frozen_at(self.model.weights.detach(), self.inputs.flatten(1).numpy())

    def weighted_sum(self, credit: Tensor) -> Tensor:
        return torch.autograd.grad(self._log_probs, self.model.weights, credit, retain_graph=True)[0]

    def along(self, direction: Tensor) -> Tensor:
        """Σₜ creditₜ ψₜ · direction is linear in the credit, and its slopes are what is wanted."""
        credit, total = self._sum_of_any_credit
        return torch.autograd.grad(total, credit, direction, retain_graph=True)[0]

    @cached_property
    def _log_probs(self) -> Tensor:
        return self.model.log_probs(self.inputs, self.actions)

    @cached_property
    def _sum_of_any_credit(self) -> tuple[Tensor, Tensor]:
        credit = torch.zeros_like(self.actions, requires_grad=True)
        return credit, torch.autograd.grad(self._log_probs, self.model.weights, credit, create_graph=True)[0]
