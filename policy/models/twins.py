"""A network that is symmetric by construction. It is plain arithmetic for numpy arrays and torch tensors.

Each hidden unit has a twin, which does in a state what the unit does in the mirrored one. Their difference is
odd: it changes sign in a mirror. Their sum is even: it stays as it is. One matrix makes the next layer's odd
sums from the odd values, and another its even sums from the even ones. That is half of the weights and
half of the work of a plain layer as wide.
"""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from swingup.policy.models.activations import ACTIVATIONS
from swingup.policy.models.network import Network
from swingup.policy.models.perceptron import Perceptron
from swingup.sim.physics import Array, Real

ROOT_HALF = math.sqrt(0.5)


class Block(NamedTuple):
    """One matrix. The values of all the layers are rows of one table: for each its odd, its even, and a 1."""

    start: int  # among the weights
    row: int  # of its first sum
    outputs: int
    source: int  # the first row that it reads
    inputs: int


def _joined(*parts: Real) -> Real:
    if isinstance(parts[0], np.ndarray):
        return np.concatenate(parts)
    import torch

    return torch.cat(parts)


def _mixed(values: Real) -> Real:
    """From odd and even to the twins, and back again."""
    first, second = values[: len(values) // 2], values[len(values) // 2 :]
    return _joined(second - first, second + first)


@dataclass
class Twins(Network):
    inputs: int
    odd_inputs: int  # the first so many. With none there is no mirror, and every unit reads every value
    pairs: int
    depth: int
    activation: str = "isru"
    is_even: bool = False  # its output: a value is the same in a mirror, and a force is opposite
    outputs = 1

    @cached_property
    def layers(self) -> list[list[Block]]:
        """An odd matrix and an even one in each. The last has only the output's kind."""
        layers: list[list[Block]] = []
        start, source, odd, count = 0, 0, self.odd_inputs, self.inputs + 1
        for layer in range(self.depth + 1):
            row, is_last = source + count, layer == self.depth
            reads = [(source, odd), (source + odd, count - odd)] if self.odd_inputs else [(source, count)]
            outputs = 2 * self.pairs // len(reads)
            if is_last:
                outputs, reads = 1, reads[-1:] if self.is_even else reads[:1]
            layers.append([])
            for first, inputs in reads:
                layers[-1].append(Block(start, row + outputs * len(layers[-1]), outputs, first, inputs))
                start += outputs * inputs
            source, odd, count = row, self.pairs, 2 * self.pairs + 1
        return layers

    @cached_property
    def blocks(self) -> list[Block]:
        return [block for layer in self.layers for block in layer]

    @cached_property
    def table(self) -> NDArray[np.int64]:
        """[layers, 2, 5], for the compiled loops. A layer of one matrix has an empty second."""
        return np.array([(*layer, Block(0, 0, 0, 0, 0))[:2] for layer in self.layers], np.int64)

    @property
    def activation_index(self) -> int:
        return list(ACTIVATIONS).index(self.activation)

    @cached_property
    def shapes(self) -> dict[str, tuple[int, ...]]:
        """The bias is the last column of each matrix that has one, which an odd one has not."""
        return {
            f"layer{index}{kind if len(layer) > 1 else ''}": (block.outputs, block.inputs)
            for index, layer in enumerate(self.layers)
            for kind, block in zip(("_odd", "_even"), layer, strict=False)
        }

    def random_weights(self, rng: np.random.Generator) -> Array:
        # A small last layer starts the mean near zero, so that the first policy is almost pure noise.
        gains = [1.0] * (len(self.blocks) - 1) + [0.05]
        return np.concatenate(
            [
                rng.normal(0, gain / math.sqrt(block.inputs), block.outputs * block.inputs)
                for gain, block in zip(gains, self.blocks, strict=True)
            ]
        )

    def forward(self, weights: Real, inputs: Real) -> Real:
        values = inputs
        for layer in range(self.depth):
            values = ROOT_HALF * _mixed(
                ACTIVATIONS[self.activation](_mixed(self._sums(weights, layer, values)))
            )
        return self._sums(weights, self.depth, values)

    def _sums(self, weights: Real, layer: int, values: Real) -> Real:
        """Of one layer, from the values of the one before."""
        blocks, values = self.layers[layer], _joined(values, values[:1] ** 0)  # with a row of ones
        top = blocks[0].row - len(values)  # where those begin in the table
        return _joined(
            *(
                weights[start : start + outputs * inputs].reshape(outputs, inputs)
                @ values[source - top :][:inputs]
                for start, _, outputs, source, inputs in blocks
            )
        )

    def unfolded(self, weights: Array) -> tuple[Perceptron, Array]:
        """The plain perceptron that does the same, with each twin as a unit, and its weights."""
        matrices = []
        for layer in range(self.depth + 1):
            # A layer is affine in the units before it, so its sums at each unit vector and at 0 tell it all.
            count = 2 * self.pairs if layer else self.inputs
            probes = np.eye(count, count + 1)
            sums = self._sums(weights, layer, ROOT_HALF * _mixed(probes) if layer else probes)
            sums = _mixed(sums) if layer < self.depth else sums
            sums[:, :-1] -= sums[:, -1:]
            matrices.append(sums.ravel())
        network = Perceptron(self.inputs, 1, 2 * self.pairs, self.depth, self.activation)
        return network, np.concatenate([*matrices, weights[-1:]])
