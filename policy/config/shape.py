"""The shape of a policy's network. It needs no numpy, so that settings can be checked against it."""

import math
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

ODD_INPUTS = 13  # the first inputs change sign in a mirror; a symmetric policy sees only those
INPUTS = 14


@dataclass(frozen=True)
class Shape:
    """The parameters are one flat vector: each layer in turn, then the tail.

    The tail has a number for each output: the Gaussian's ln σ, or an offset to each force's logit.
    """

    width: int
    depth: int
    mirror: bool  # odd inputs, odd units and no biases make μ(−s) = −μ(s)
    forces: int = 0  # that a softmax chooses among; 0 for a Gaussian

    @property
    def outputs(self) -> int:
        return self.forces or 1

    @cached_property
    def sizes(self) -> tuple[int, ...]:
        return (ODD_INPUTS if self.mirror else INPUTS, *[self.width] * self.depth, self.outputs)

    @cached_property
    def shapes(self) -> tuple[tuple[int, int], ...]:
        """[outputs, inputs] of each layer. A bias, if there is one, is one more column."""
        return tuple((outputs, inputs + (not self.mirror)) for inputs, outputs in pairwise(self.sizes))

    @cached_property
    def size(self) -> int:
        return sum(map(math.prod, self.shapes)) + self.outputs
