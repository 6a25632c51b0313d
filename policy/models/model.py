"""The policy π(a|s), as a torch module."""

import torch
from torch import Tensor, nn

from swingup.policy.models.closed_form import ClosedFormScores
from swingup.policy.models.distributions import Distribution, distribution_of
from swingup.policy.models.network import Network
from swingup.policy.models.perceptron import Perceptron
from swingup.policy.models.scores import AutogradScores, Scores
from swingup.policy.models.twins import Twins
from swingup.sim.physics import Array


class Model(nn.Module):
    """Its weights are one flat vector, which is how the Fisher matrix and the files want them."""

    def __init__(self, network: Network, weights: Tensor) -> None:
        super().__init__()
        self.network, self.weights = network, nn.Parameter(weights)

    def forward(self, inputs: Tensor) -> Distribution:
        """The distribution over actions in each of n states, from their inputs [count, n]."""
        return distribution_of(self.network, self.weights, self.network.forward(self.weights, inputs))

    def log_probs(self, inputs: Tensor, actions: Tensor) -> Tensor:
        """ln π(aₜ|sₜ), for inputs [count, steps, worlds] and the actions [steps, worlds] taken on them."""
        return self.forward(inputs.flatten(1)).log_prob(actions.flatten()).view(actions.shape)

    def frozen_at(self, weights: Tensor, inputs: Array) -> Distribution:
        """The same under any weights, with no gradient. numpy is the quicker for a few states."""
        if isinstance(self.network, Twins):
            from swingup.policy.models.twin_scores import outputs_of  # compiled only for those who use it

            outputs = outputs_of(self.network, weights.numpy(), inputs)
        else:
            outputs = self.network.forward(weights.numpy(), inputs)
        return distribution_of(self.network, weights, torch.from_numpy(outputs))

    def scores(self, inputs: Tensor, actions: Tensor) -> Scores:
        """The gradient of each of those `log_probs`.

        Every kind gives the same numbers. A closed form is the quicker, but knows only one network.
        """
        if isinstance(self.network, Twins):
            from swingup.policy.models.twin_scores import TwinScores

            return TwinScores(self, inputs, actions)
        if isinstance(self.network, Perceptron):
            return ClosedFormScores(self, inputs, actions)
        return AutogradScores(self, inputs, actions)
