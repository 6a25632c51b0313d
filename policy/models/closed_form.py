"""A perceptron's scores, by backpropagation written out. It is only here for speed: see `AutogradScores`."""

from collections.abc import Callable
from functools import cached_property, reduce
from typing import TYPE_CHECKING, cast

import numpy as np
import torch
from torch import Tensor

from swingup.policy.models.activations import ACTIVATIONS
from swingup.policy.models.distributions import Distribution, distribution_of
from swingup.policy.models.loops import activate_in_place, scale_by_slopes
from swingup.policy.models.perceptron import Perceptron
from swingup.policy.models.scores import Scores
from swingup.policy.runtime.parallel import each, parts
from swingup.sim.physics import Array

if TYPE_CHECKING:
    from swingup.policy.models.model import Model

_PART_ENTRIES, _LEAST_PART = 4_000_000, 1024  # of Ψ, and actions
_MOST_FORMED = 600_000  # entries of Ψ; while it fits the cache, products are quicker with it formed


class Factors:
    """Some rows of Ψ [actions, weights].

    One action's score for a layer is the outer product of ∂ ln π/∂output and that layer's input. So one
    backward pass gives every row, and a product with Ψ costs as little as a forward pass.
    """

    def __init__(self, network: Perceptron, weights: Tensor, inputs: Tensor, actions: Tensor) -> None:
        self._network, activation = network, list(ACTIVATIONS).index(network.activation)

        def activate(sums: Tensor) -> Tensor:
            activate_in_place(activation, sums.numpy().ravel())
            return sums

        *self._inputs, self.outputs = network.units(weights, inputs, activate)
        self.distribution = distribution_of(network, weights, self.outputs)
        slope, last = self.distribution.score(actions)
        slope, self._last_scores = network.mirrored(slope, -1), network.mirrored(last, 1)
        self._slopes = [slope]
        for matrix, units in zip(network.tensors(weights)[:0:-1], self._inputs[:0:-1], strict=True):
            slope = matrix[:, : len(units)].T @ slope
            scale_by_slopes(activation, slope.numpy().ravel(), units.numpy().ravel())
            self._slopes.insert(0, slope)

    def weighted_sum(self, credit: Tensor) -> Tensor:
        blocks = []
        for slope, layer_input in zip(self._slopes, self._inputs, strict=True):
            weighted = slope * credit
            block = weighted @ layer_input.T
            blocks.append(block if self._network.mirror else torch.cat([block, weighted.sum(1, True)], 1))
        return torch.cat([*(block.flatten() for block in blocks), self._last_scores @ credit])

    def along(self, direction: Tensor) -> Tensor:
        total: Tensor = direction[-self._network.outputs :] @ self._last_scores
        layers = zip(self._network.tensors(direction), self._slopes, self._inputs, strict=True)
        for matrix, slope, layer_input in layers:
            total += self._network.affine(matrix, layer_input).mul_(slope).sum(0)
        return total

    def columns(self, factors: Array, chosen: Callable[[Tensor], Array] = Tensor.numpy) -> Array:
        """factorₜ ψₜ, for the actions that are chosen from any [rows, actions]."""
        columns, start = np.empty((self._network.size, len(factors)), np.float32), 0
        for slope, layer_input in zip(map(chosen, self._slopes), map(chosen, self._inputs), strict=True):
            inputs = layer_input * factors
            inputs = inputs if self._network.mirror else np.vstack([inputs, factors])
            block = columns[start : (start := start + len(slope) * len(inputs))]
            np.multiply(slope[:, None], inputs, out=block.reshape(len(slope), len(inputs), -1))
        np.multiply(chosen(self._last_scores), factors, out=columns[start:])
        return columns

    def fisher_matrix(self, shares: Tensor) -> Tensor:
        columns = torch.from_numpy(self.columns(shares.sqrt().numpy()))
        return (columns @ columns.T).double()


class ClosedFormScores(Scores):
    """All of Ψ, in parts that fit a core's cache."""

    def __init__(self, model: "Model", inputs: Tensor, actions: Tensor) -> None:
        super().__init__(model, inputs, actions)
        network, weights = cast(Perceptron, model.network), model.weights.detach()
        seen, taken = inputs.flatten(1), actions.flatten()
        self._row_size = max(network.size, 200)
        slices = parts(len(taken), max(_LEAST_PART, _PART_ENTRIES // self._row_size))
        self._parts = each(lambda part: (part, Factors(network, weights, seen[:, part], taken[part])), slices)

    @cached_property
    def distribution(self) -> Distribution:
        if len(self._parts) == 1:
            return self._parts[0][1].distribution
        outputs = torch.cat([factors.outputs for _, factors in self._parts], 1)
        return distribution_of(self.model.network, self.model.weights.detach(), outputs)

    def weighted_sum(self, credit: Tensor) -> Tensor:
        return self._summed(Factors.weighted_sum, credit)

    def along(self, direction: Tensor) -> Tensor:
        return torch.cat(each(lambda part: part[1].along(direction), self._parts)).view(self.actions.shape)

    def fisher_product(self, shares: Tensor, direction: Tensor) -> Tensor:
        return self._summed(lambda part, shares: part.weighted_sum(shares * part.along(direction)), shares)

    def fisher_matrix(self, shares: Tensor) -> Tensor:
        return self._summed(Factors.fisher_matrix, shares)

    def columns(self, factors: Array, stride: int) -> Array | None:
        if factors.size * self._row_size > _MOST_FORMED:
            return None
        if len(self._parts) > 1:
            return self.thinned(stride).columns(factors, 1)
        shape = self.actions.shape
        return self._parts[0][1].columns(
            factors.ravel(),
            lambda rows: rows.numpy().reshape(-1, *shape)[:, ::stride].reshape(-1, factors.size),
        )

    def _summed(self, term: Callable[[Factors, Tensor], Tensor], numbers: Tensor) -> Tensor:
        """The sum of a term over the parts, each with its own share of the numbers."""
        flat = numbers.flatten()
        return reduce(torch.add, each(lambda part: term(part[1], flat[part[0]]), self._parts))
