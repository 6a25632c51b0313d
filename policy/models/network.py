"""What any policy network is: a function of one flat vector of weights, and of the inputs."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import cached_property, partial
from itertools import accumulate, pairwise

import numpy as np

from swingup.sim.physics import Array, Real


class Network(ABC):
    """With one output, that is a Gaussian's mean. With more, they are a softmax's logits.

    The weights are the network's own, and then one for each output: ln σ, or an offset to each logit.
    """

    outputs: int
    users_file = ""  # where it was written, unless it is built in

    @property
    @abstractmethod
    def shapes(self) -> dict[str, tuple[int, ...]]:
        """Its own tensors, in order, under their names in a file."""

    @abstractmethod
    def random_weights(self, rng: np.random.Generator) -> Array:
        """Its own."""

    @abstractmethod
    def forward(self, weights: Real, inputs: Real) -> Real:
        """The mean or the logits [outputs, n] for inputs [count, n]: all arrays, or all tensors."""

    def frozen(self, weights: Array) -> Callable[[Array], Array]:
        """`forward` on arrays, for one thread that will call it many times."""
        return partial(self.forward, weights)

    @property
    def forces(self) -> int:
        """That a softmax chooses among; 0 for a Gaussian."""
        return self.outputs if self.outputs > 1 else 0

    @cached_property
    def levels(self) -> Array:
        """A softmax's forces, in force limits."""
        return np.linspace(-1, 1, self.forces, dtype=np.float32)

    @cached_property
    def size(self) -> int:
        return sum(map(math.prod, self.shapes.values())) + self.outputs

    def tensors(self, weights: Real) -> list[Real]:
        """Views of each of its own."""
        return [weights[span].reshape(shape) for span, shape in self._spans]

    @cached_property
    def _spans(self) -> list[tuple[slice, tuple[int, ...]]]:
        ends = pairwise(accumulate(map(math.prod, self.shapes.values()), initial=0))
        return [(slice(*pair), shape) for pair, shape in zip(ends, self.shapes.values(), strict=True)]

    def log_sigma(self, weights: Real) -> Real:
        return weights[-1]

    def offsets(self, weights: Real) -> Real:
        """[forces, 1]."""
        return weights[-self.outputs :, None]

    def initial_weights(self, rng: np.random.Generator, sigma: float) -> Array:
        last = np.zeros(self.forces) if self.forces else np.array([math.log(sigma)])
        return np.concatenate([self.random_weights(rng), last]).astype(np.float32)

    def keep_sigma_within(self, weights: Array, least: float, most: float) -> None:
        if not self.forces:
            weights[-1] = min(max(weights[-1], math.log(least)), math.log(most))
