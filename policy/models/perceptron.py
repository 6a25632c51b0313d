"""The built-in network. It is plain arithmetic that serves numpy arrays and torch tensors alike."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from swingup.policy.models.activations import ACTIVATIONS
from swingup.policy.models.network import Network
from swingup.sim.physics import Array, Real


@dataclass
class Perceptron(Network):
    inputs: int
    outputs: int
    width: int
    depth: int
    activation: str = "isru"
    mirror: bool = False  # odd inputs, odd units and no biases make μ(−s) = −μ(s)

    @cached_property
    def sizes(self) -> tuple[int, ...]:
        return (self.inputs, *[self.width] * self.depth, self.outputs)

    @cached_property
    def shapes(self) -> dict[str, tuple[int, ...]]:
        """[outputs, inputs] of each layer. A bias, if there is one, is one more column."""
        layers = enumerate(pairwise(self.sizes))
        return {f"layer{index}": (outputs, inputs + (not self.mirror)) for index, (inputs, outputs) in layers}

    def random_weights(self, rng: np.random.Generator) -> Array:
        # A small last layer starts the mean near zero, so that the first policy is almost pure noise.
        gains = [1.0] * self.depth + [0.1]
        matrices = [
            rng.normal(0, gain / math.sqrt(columns), rows * columns)
            for gain, (rows, columns) in zip(gains, self.shapes.values(), strict=True)
        ]
        return np.concatenate(matrices)

    def forward(self, weights: Real, inputs: Real) -> Real:
        return self.units(weights, inputs, ACTIVATIONS[self.activation])[-1]

    def units(self, weights: Real, inputs: Real, activate: Callable[[Real], Real]) -> list[Real]:
        """Each layer's input [units, n], and last the outputs."""
        *hidden, last = self.tensors(weights)
        units = [inputs[: self.inputs]]
        for matrix in hidden:
            units.append(activate(self.affine(matrix, units[-1])))
        outputs = self.affine(last, units[-1])
        if self.forces:  # in a mirror the outputs change sign, and so each force trades with its opposite
            outputs = self.mirrored(outputs, -1) + self.mirrored(self.offsets(weights), 1)
        return [*units, outputs]

    def affine(self, matrix: Real, inputs: Real) -> Real:
        return matrix @ inputs if self.mirror else matrix[:, :-1] @ inputs + matrix[:, -1:]

    def mirrored(self, rows: Real, sign: int) -> Real:
        """Each force's row, plus or minus that of the opposite force if the policy is a symmetric softmax."""
        return rows + sign * rows[list(range(self.forces))[::-1]] if self.mirror and self.forces else rows
