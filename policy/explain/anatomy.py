"""A perceptron's parts, named, and thinned to as many as can be drawn."""

import functools

import numpy as np

from swingup.policy.models.activations import ACTIVATIONS
from swingup.policy.models.policy import Policy
from swingup.sim.physics import Array, wrapped

MOST_UNITS = 16  # of a hidden layer


class Anatomy:
    def __init__(self, policy: Policy) -> None:
        self._policy, (self._network, self._parameters) = policy, policy.as_perceptron()
        sizes, matrices = self._network.sizes, self._network.tensors(self._parameters)
        # Of a wide layer, the units that the next one listens to most. A bias is not drawn.
        loudest = (
            np.sort(np.argsort(-np.abs(matrix[:, :size]).sum(0))[:MOST_UNITS])
            for matrix, size in zip(matrices[1:], sizes[1:], strict=False)
        )
        self.shown = [np.arange(sizes[0]), *loudest, np.arange(sizes[-1])]
        self.weights: list[Array] = [
            matrix[np.ix_(after, before)]
            for matrix, before, after in zip(matrices, self.shown, self.shown[1:], strict=False)
        ]
        self.input_names = policy.inputs.names[: sizes[0]]
        hidden = (f"{size} units" if size <= MOST_UNITS else f"{MOST_UNITS}/{size}" for size in sizes[1:-1])
        self.headings = "inputs", *hidden, "logits" if self._network.forces else "mean force"

    def activity(self, state: Array) -> list[Array]:
        """Of the units shown, from the inputs to the outputs."""
        policy, network = self._policy, self._network
        inputs = policy.inputs.of(wrapped(policy.plant, state[:, None].copy()))
        layers = network.units(self._parameters, inputs, ACTIVATIONS[network.activation])
        return [units[shown, 0] for units, shown in zip(layers, self.shown, strict=True)]

    def output_names(self, outputs: Array) -> list[str]:
        """A Gaussian's mean, or the force that each logit stands for."""
        shares = self._network.levels if self._network.forces else outputs
        return [f"{self._policy.plant.max_force * share:+z.1f} N" for share in shares]


anatomy_of = functools.lru_cache(1)(Anatomy)
