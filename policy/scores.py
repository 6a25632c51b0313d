"""The score ψ = ∇ ln π(a|s) of every action in a batch."""

import math

import torch
from torch import Tensor

from swingup.policy.network import Network, squash_slope


def log_probability(actions: Tensor, means: Tensor, log_sigma: Tensor) -> Tensor:
    """ln π of Gaussian actions, as they were sampled: clipping the force belongs to the plant."""
    return -0.5 * ((actions - means) / log_sigma.exp()) ** 2 - log_sigma - 0.5 * math.log(2 * math.pi)


def gaussian_kl(means: Tensor, log_sigma: Tensor, new_means: Tensor, new_log_sigma: Tensor) -> Tensor:
    """KL(old ‖ new), averaged over states."""
    shrink = (log_sigma - new_log_sigma).double()
    shift = (means - new_means).double().square().mean() / (2 * new_log_sigma).exp()
    return 0.5 * (torch.expm1(2 * shrink) + shift) - shrink


class Scores:
    """The matrix Ψ [actions, parameters], never formed.

    One action's score for a layer is the outer product of ∂ ln π/∂output and that layer's input. So one
    backward pass gives every row, and a product with Ψ costs as little as a forward pass.
    """

    def __init__(self, network: Network, parameters: Tensor, observations: Tensor, actions: Tensor) -> None:
        self._network = network
        *self._inputs, output = network.forward(parameters, observations)
        self.means = output.detach()[0]
        log_sigmas = parameters[-1].expand(len(actions)).requires_grad_()
        total = log_probability(actions, output.requires_grad_()[0], log_sigmas).sum()
        slope, self._sigma_scores = torch.autograd.grad(total, [output, log_sigmas])
        # The chain rule through the hidden layers, in closed form: autograd there was half of an iteration.
        self._slopes = [slope]
        for matrix, units in zip(network.layers(parameters)[:0:-1], self._inputs[:0:-1], strict=True):
            self._slopes.insert(0, squash_slope(units).mul_(matrix[:, : len(units)].T @ self._slopes[0]))

    def weighted_sum(self, weights: Tensor) -> Tensor:
        """Σₜ weightₜ ψₜ, [parameters]."""
        parts = []
        for slope, layer_input in zip(self._slopes, self._inputs, strict=True):
            weighted = slope * weights
            part = weighted @ layer_input.T
            parts.append(part if self._network.mirror else torch.cat([part, weighted.sum(1, True)], 1))
        return torch.cat([*(part.flatten() for part in parts), (self._sigma_scores @ weights)[None]])

    def along(self, direction: Tensor) -> Tensor:
        """ψₜ · direction for each action."""
        total = self._sigma_scores * direction[-1]
        layers = zip(self._network.layers(direction), self._slopes, self._inputs, strict=True)
        for matrix, slope, layer_input in layers:
            total += (self._network.affine(matrix, layer_input) * slope).sum(0)
        return total

    def fisher_times(self, direction: Tensor) -> Tensor:
        """F · direction, with F = E[ψψᵀ]."""
        return self.weighted_sum(self.along(direction)) / len(self.means)
