"""The score ψ = ∇ ln π(a|s) of every action in a batch."""

import torch
from torch import Tensor

from swingup.policy.distributions import distribution_from
from swingup.policy.loops import scale_by_squash_slope, squash_in_place
from swingup.policy.network import Network


def _activate(sums: Tensor) -> Tensor:
    squash_in_place(sums.numpy().ravel())
    return sums


class Scores:
    """The matrix Ψ [actions, parameters], kept in factors.

    One action's score for a layer is the outer product of ∂ ln π/∂output and that layer's input. So one
    backward pass gives every row, and a product with Ψ costs as little as a forward pass.
    """

    def __init__(self, network: Network, parameters: Tensor, observations: Tensor, actions: Tensor) -> None:
        """For observations [INPUTS, steps, worlds] and the actions [steps, worlds] taken on them."""
        self.network, self.parameters = network, parameters
        self.observations, self.actions = observations, actions
        *self._inputs, outputs = network.forward(parameters, observations.flatten(1), _activate)
        self.distribution = distribution_from(network, parameters, outputs)
        slope, self._tail_scores = self.distribution.score(actions.flatten())
        self._slopes = [slope]
        for matrix, units in zip(network.layers(parameters)[:0:-1], self._inputs[:0:-1], strict=True):
            slope = matrix[:, : len(units)].T @ slope
            scale_by_squash_slope(slope.numpy().ravel(), units.numpy().ravel())
            self._slopes.insert(0, slope)

    def thinned(self, stride: int) -> "Scores":
        """Those of one step in so many. Neighbouring states are much alike."""
        if stride == 1:
            return self
        return Scores(self.network, self.parameters, self.observations[:, ::stride], self.actions[::stride])

    def weighted_sum(self, weights: Tensor) -> Tensor:
        """Σₜ weightₜ ψₜ, [parameters]."""
        parts, weights = [], weights.flatten()
        for slope, layer_input in zip(self._slopes, self._inputs, strict=True):
            weighted = slope * weights
            part = weighted @ layer_input.T
            parts.append(part if self.network.mirror else torch.cat([part, weighted.sum(1, True)], 1))
        return torch.cat([*(part.flatten() for part in parts), self._tail_scores @ weights])

    def formed(self, part: slice, weights: Tensor) -> Tensor:
        """weightₜ ψₜ for some of the actions, [parameters, actions]."""
        blocks = []
        for slope, layer_input in zip(self._slopes, self._inputs, strict=True):
            inputs = layer_input[:, part] * weights
            inputs = inputs if self.network.mirror else torch.cat([inputs, weights[None]])
            blocks.append((slope[:, None, part] * inputs).flatten(0, 1))
        return torch.cat([*blocks, self._tail_scores[:, part] * weights])

    def along(self, direction: Tensor) -> Tensor:
        """ψₜ · direction for each action, [steps, worlds]."""
        total = direction[-self.network.outputs :] @ self._tail_scores
        layers = zip(self.network.layers(direction), self._slopes, self._inputs, strict=True)
        for matrix, slope, layer_input in layers:
            total += self.network.affine(matrix, layer_input).mul_(slope).sum(0)
        return total.view(self.actions.shape)
