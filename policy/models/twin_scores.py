"""The scores of `Twins`, by backpropagation written out. It is only here for speed: see `AutogradScores`."""

from functools import cached_property
from typing import cast

import numpy as np
import torch
from torch import Tensor

from swingup.policy.models.distributions import Gaussian
from swingup.policy.models.scores import AutogradScores
from swingup.policy.models.twin_loops import propagate, sum_gradients
from swingup.policy.models.twins import Twins
from swingup.policy.runtime.parallel import each, parts
from swingup.sim.lanes import LANES
from swingup.sim.physics import Array

_PART_STATES = 1024  # whose values and slopes fit a core's cache


def outputs_of(network: Twins, weights: Array, inputs: Array) -> Array:
    """`network.forward`, for float32 arrays."""
    form = weights, network.table, network.activation_index, np.ascontiguousarray(inputs)
    every = np.arange(inputs.shape[1])
    some = each(lambda part: propagate(*form, every[part], False)[0], parts(len(every), 4 * _PART_STATES))
    return np.concatenate(some, 1)


class TwinScores(AutogradScores):
    """It leaves to autograd only the products that the `natural` update needs."""

    @property
    def _network(self) -> Twins:
        return cast(Twins, self.model.network)

    @cached_property
    def _parts(self) -> list[tuple[slice, Array, Array]]:
        """Some actions, with the values and the slopes of every row there."""
        inputs, every = np.ascontiguousarray(self.inputs.flatten(1).numpy()), np.arange(self.actions.numel())
        form = self.model.weights.detach().numpy(), self._network.table, self._network.activation_index
        return [
            (part, *propagate(*form, inputs, every[part], True))
            for part in parts(len(every), _PART_STATES, LANES)
        ]

    @cached_property
    def distribution(self) -> Gaussian:
        means = np.concatenate([values[-1] for _, values, _ in self._parts])
        return Gaussian(torch.from_numpy(means), self.model.weights.detach()[-1])

    def weighted_sum(self, credit: Tensor) -> Tensor:
        credit, (to_mean, to_log_sigma) = credit.flatten(), self.distribution.score(self.actions.flatten())
        factors, table, size = (credit * to_mean[0]).numpy(), self._network.table, self._network.size
        sums = [
            sum_gradients(table, values, slopes, factors[part], size) for part, values, slopes in self._parts
        ]
        total = np.sum(sums, 0)
        total[-1] = to_log_sigma[0] @ credit
        return torch.from_numpy(total)
