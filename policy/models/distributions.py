"""π(a|s) in each state of a batch, from the network's outputs [outputs, n]. Actions are in force limits."""

import math
from typing import NamedTuple, TypeAlias

import torch
from torch import Tensor

from swingup.policy.models.network import Network

_LOG_ROOT_TWO_PI = 0.5 * math.log(2 * math.pi)


class Gaussian(NamedTuple):
    mean: Tensor  # [n]
    log_sigma: Tensor

    def log_prob(self, actions: Tensor) -> Tensor:
        """Of actions as they were sampled: clipping the force belongs to the plant."""
        return -0.5 * ((actions - self.mean) / self.log_sigma.exp()) ** 2 - self.log_sigma - _LOG_ROOT_TWO_PI

    def score(self, actions: Tensor) -> tuple[Tensor, Tensor]:
        """∂ ln π/∂μ = (a − μ)/σ², and ∂ ln π/∂ ln σ = ((a − μ)/σ)² − 1."""
        sigma = self.log_sigma.exp()
        deviations = (actions - self.mean)[None] / sigma
        return deviations / sigma, deviations.square() - 1

    def kl(self, new: "Gaussian") -> Tensor:
        """KL(self ‖ new) in each state."""
        shrink = (self.log_sigma - new.log_sigma).double()
        shift = (self.mean - new.mean).double().square() / (2 * new.log_sigma).exp()
        return 0.5 * (torch.expm1(2 * shrink) + shift) - shrink

    @property
    def sigma(self) -> Tensor:
        return self.log_sigma.exp()

    @property
    def entropy(self) -> Tensor:
        return self.log_sigma + _LOG_ROOT_TWO_PI + 0.5


class Softmax(NamedTuple):
    network: Network
    log_probs: Tensor  # [forces, n]: ln π of each force

    def _chosen(self, actions: Tensor) -> Tensor:
        return ((actions + 1) * ((self.network.forces - 1) / 2)).round().long()[None]

    def log_prob(self, actions: Tensor) -> Tensor:
        return self.log_probs.gather(0, self._chosen(actions))[0]

    def score(self, actions: Tensor) -> tuple[Tensor, Tensor]:
        """∂ ln π(a)/∂logit_b = [a = b] − π(b), for the outputs and for the offsets alike.

        With no hidden layer, this times the inputs is φ(s, a) − Σ_b π(b|s) φ(s, b).
        """
        slopes = torch.zeros_like(self.log_probs).scatter_(0, self._chosen(actions), 1) - self.log_probs.exp()
        return slopes, slopes

    def kl(self, new: "Softmax") -> Tensor:
        """KL(self ‖ new) in each state."""
        return (self.log_probs.exp() * (self.log_probs - new.log_probs)).sum(0)

    @property
    def mean(self) -> Tensor:
        return torch.from_numpy(self.network.levels) @ self.log_probs.exp()

    @property
    def sigma(self) -> Tensor:
        deviations = torch.from_numpy(self.network.levels)[:, None] - self.mean
        return (self.log_probs.exp() * deviations.square()).sum(0).sqrt()

    @property
    def entropy(self) -> Tensor:
        return -(self.log_probs.exp() * self.log_probs).sum(0)


Distribution: TypeAlias = Gaussian | Softmax


def distribution_of(network: Network, weights: Tensor, outputs: Tensor) -> Distribution:
    if network.forces:
        return Softmax(network, outputs.log_softmax(0))
    return Gaussian(outputs[0], network.log_sigma(weights))
