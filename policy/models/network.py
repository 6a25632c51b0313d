"""The policy's network: what it sees, and its forward pass.

All of it is plain arithmetic that serves numpy arrays and torch tensors alike. `observe` and `squash`
also run inside the compiled rollout, hence their float32 constants.
"""

import math
from collections.abc import Callable
from functools import cached_property

import numpy as np

from swingup.policy.config.shape import Shape
from swingup.sim.physics import Array, Real, sin_cos
from swingup.sim.plant import Plant

_ONE, _HALF = np.float32(1), np.float32(0.5)


def squash(z: Real) -> Real:
    """An odd, smooth step from −1 to 1, much cheaper than tanh."""
    return z / (_ONE + z * z) ** _HALF


def squash_slope(squashed: Real) -> Real:
    """The derivative of `squash`, from its result."""
    room = abs(_ONE - squashed * squashed)
    return room * np.sqrt(room)


def input_scale(plant: Plant) -> Array:
    """Factors for (x, ẋ, θ, θ̇) that make plants of any size look alike to the network."""
    length, swing_rate = plant.pole_length, plant.swing_rate
    far = min(8 * length, max(plant.rail_limit or math.inf, length / 100))
    return np.array([1 / far, 0.8 / (length * swing_rate), 0.3, 1 / swing_rate], np.float32)


def observe(scale: Real, x: Real, x_dot: Real, theta: Real, theta_dot: Real) -> tuple[Real, ...]:
    """The network's inputs, for θ in [−π, π).

    x saturates, so that far from home looks alike at any distance. `top` is nil except near upright,
    so that balancing has weights of its own, which the noise of the swing does not shake. θ jumps from
    π to −π at the bottom, which lets a symmetric policy choose a side when it hangs exactly at rest.
    """
    sin, cos = sin_cos(theta)
    place = squash(x * scale[0])
    place, x_dot, lean, theta_dot = place + place, x_dot * scale[1], sin + sin, theta_dot * scale[3]
    top = _HALF + _HALF * cos
    for _ in range(4):
        top = top * top
    top = top + top
    return (
        place, x_dot, lean, theta_dot,
        place * cos, x_dot * cos, lean * cos, theta_dot * cos,
        place * top, x_dot * top, lean * top, theta_dot * top,
        theta * scale[2], cos,
    )  # fmt: skip


class Network(Shape):
    @cached_property
    def levels(self) -> Array:
        """A softmax's forces, in force limits."""
        return np.linspace(-1, 1, self.forces, dtype=np.float32)

    def layers(self, parameters: Real) -> list[Real]:
        """Views of each layer's matrix."""
        matrices, start = [], 0
        for rows, columns in self.shapes:
            matrices.append(parameters[start : start + rows * columns].reshape(rows, columns))
            start += rows * columns
        return matrices

    def tail(self, parameters: Real) -> Real:
        """[outputs, 1]."""
        return parameters[-self.outputs :, None]

    def random_parameters(self, rng: np.random.Generator, sigma: float) -> Array:
        # A small last layer starts the mean near zero, so that the first policy is almost pure noise.
        gains = [1.0] * self.depth + [0.1]
        matrices = [
            rng.normal(0, gain / math.sqrt(columns), rows * columns)
            for gain, (rows, columns) in zip(gains, self.shapes, strict=True)
        ]
        tail = [0.0] * self.forces or [math.log(sigma)]
        return np.concatenate([*matrices, tail]).astype(np.float32)

    def affine(self, matrix: Real, inputs: Real) -> Real:
        return matrix @ inputs if self.mirror else matrix[:, :-1] @ inputs + matrix[:, -1:]

    def forward(
        self, parameters: Real, observations: Real, activate: Callable[[Real], Real] = squash
    ) -> list[Real]:
        """Each layer's input [units, n], and last the network's output."""
        *hidden, last = self.layers(parameters)
        units = [observations[: self.sizes[0]]]
        for matrix in hidden:
            units.append(activate(self.affine(matrix, units[-1])))
        return [*units, self.affine(last, units[-1])]

    def mirrored(self, rows: Real, sign: int) -> Real:
        """Each force's row, plus or minus that of the opposite force if the policy is a symmetric softmax."""
        return rows + sign * rows[list(range(self.forces))[::-1]] if self.mirror and self.forces else rows

    def logits(self, parameters: Real, outputs: Real) -> Real:
        """[forces, n]. In a mirror, the outputs change sign, and so each force trades with its opposite."""
        return self.mirrored(outputs, -1) + self.mirrored(self.tail(parameters), 1)
