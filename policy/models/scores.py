"""The score ψ = ∇ ln π(a|s) of every action in a batch."""

from collections.abc import Callable
from functools import cached_property, reduce

import torch
from torch import Tensor

from swingup.policy.models.distributions import Gaussian, Softmax, distribution_from
from swingup.policy.models.loops import scale_by_squash_slope, squash_in_place
from swingup.policy.models.network import Network
from swingup.policy.runtime.parallel import each, parts

_PART_ENTRIES, _LEAST_PART = 4_000_000, 1024  # of Ψ, and actions


def fast_squash(sums: Tensor) -> Tensor:
    """In place, and out of autograd's sight."""
    squash_in_place(sums.numpy().ravel())
    return sums


class Factors:
    """Some rows of the matrix Ψ [actions, parameters].

    One action's score for a layer is the outer product of ∂ ln π/∂output and that layer's input. So one
    backward pass gives every row, and a product with Ψ costs as little as a forward pass.
    """

    def __init__(self, network: Network, parameters: Tensor, observations: Tensor, actions: Tensor) -> None:
        self._network = network
        *self._inputs, self.outputs = network.forward(parameters, observations, fast_squash)
        slope, self._tail_scores = distribution_from(network, parameters, self.outputs).score(actions)
        self._slopes = [slope]
        for matrix, units in zip(network.layers(parameters)[:0:-1], self._inputs[:0:-1], strict=True):
            slope = matrix[:, : len(units)].T @ slope
            scale_by_squash_slope(slope.numpy().ravel(), units.numpy().ravel())
            self._slopes.insert(0, slope)

    def weighted_sum(self, weights: Tensor) -> Tensor:
        blocks = []
        for slope, layer_input in zip(self._slopes, self._inputs, strict=True):
            weighted = slope * weights
            block = weighted @ layer_input.T
            blocks.append(block if self._network.mirror else torch.cat([block, weighted.sum(1, True)], 1))
        return torch.cat([*(block.flatten() for block in blocks), self._tail_scores @ weights])

    def along(self, direction: Tensor) -> Tensor:
        total = direction[-self._network.outputs :] @ self._tail_scores
        layers = zip(self._network.layers(direction), self._slopes, self._inputs, strict=True)
        for matrix, slope, layer_input in layers:
            total += self._network.affine(matrix, layer_input).mul_(slope).sum(0)
        return total

    def formed(self, weights: Tensor) -> Tensor:
        """weightₜ ψₜ, [parameters, actions]."""
        columns, start = torch.empty(self._network.size, len(weights)), 0
        for slope, layer_input in zip(self._slopes, self._inputs, strict=True):
            inputs = layer_input * weights
            inputs = inputs if self._network.mirror else torch.cat([inputs, weights[None]])
            block = columns[start : (start := start + len(slope) * len(inputs))]
            torch.mul(slope[:, None], inputs, out=block.view(len(slope), len(inputs), -1))
        torch.mul(self._tail_scores, weights, out=columns[start:])
        return columns


class Scores:
    """All of Ψ, in parts that fit a core's cache. Weights are [steps, worlds]."""

    def __init__(self, network: Network, parameters: Tensor, observations: Tensor, actions: Tensor) -> None:
        """For observations [INPUTS, steps, worlds] and the actions [steps, worlds] taken on them."""
        self.network, self.parameters = network, parameters
        self.observations, self.actions = observations, actions
        seen, taken = observations.flatten(1), actions.flatten()
        slices = parts(len(taken), max(_LEAST_PART, _PART_ENTRIES // max(network.size, 200)))
        self._parts = each(
            lambda part: (part, Factors(network, parameters, seen[:, part], taken[part])), slices
        )

    @cached_property
    def distribution(self) -> Gaussian | Softmax:
        outputs = torch.cat([factors.outputs for _, factors in self._parts], 1)
        return distribution_from(self.network, self.parameters, outputs)

    def thinned(self, stride: int) -> "Scores":
        """Those of one step in so many. Neighbouring states are much alike."""
        if stride == 1:
            return self
        return Scores(self.network, self.parameters, self.observations[:, ::stride], self.actions[::stride])

    def summed(self, term: Callable[[Factors, Tensor], Tensor], weights: Tensor) -> Tensor:
        """The sum of a term over the parts, each with its own weights."""
        flat = weights.flatten()
        return reduce(torch.add, each(lambda part: term(part[1], flat[part[0]]), self._parts))

    def weighted_sum(self, weights: Tensor) -> Tensor:
        """Σₜ weightₜ ψₜ, [parameters]."""
        return self.summed(Factors.weighted_sum, weights)

    def along(self, direction: Tensor) -> Tensor:
        """ψₜ · direction for each action."""
        return torch.cat(each(lambda part: part[1].along(direction), self._parts)).view(self.actions.shape)

    def formed(self, weights: Tensor) -> Tensor:
        """weightₜ ψₜ, [parameters, actions]. Only for a batch small enough to be in one part."""
        ((_, factors),) = self._parts
        return factors.formed(weights.flatten())
