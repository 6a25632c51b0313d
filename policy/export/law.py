"""What `policy.act` computes, taken apart. It is found by running the policy's own code."""

from typing import Any, NamedTuple

import numpy as np

from swingup.policy.export.tracing import Symbol
from swingup.policy.models.activations import ACTIVATIONS
from swingup.policy.models.perceptron import Perceptron
from swingup.policy.models.policy import Policy
from swingup.sim.physics import Array, Real
from swingup.sim.plant import Plant

_TURN = 2 * np.pi
_ROUGH_TURN = 6.28125  # of so few bits that its multiples are exact in float32


def wrap_in_float32(angle: Real) -> Real:
    """`physics.wrap` would lose the digits of a small angle in float32, and drift with each turn.

    An angle that rounds to π or to −π counts as exactly that, and so hangs on the side of −π.
    """
    turns = np.rint(angle / _TURN)
    rest = angle - turns * _ROUGH_TURN - turns * (_TURN - _ROUGH_TURN)
    return rest - _TURN * (rest >= np.pi) + _TURN * (rest < -np.pi)


class Layer(NamedTuple):
    weights: Array  # [outputs, inputs]
    biases: Array


class Law(NamedTuple):
    plant: Plant
    wrap: Symbol  # of the variable `angle`
    inputs: dict[str, Symbol]  # of the plant's `state_names`, with each angle wrapped
    activation: Symbol  # of the variable `z`; it follows every layer but the last
    layers: list[Layer]
    forces: Array  # in newtons, one for each of a softmax's logits; none for a Gaussian

    @classmethod
    def of(cls, policy: Policy) -> "Law":
        (network, parameters), plant = policy.as_perceptron(), policy.plant
        state: Any = np.array([Symbol(name) for name in plant.state_names])
        inputs = list(zip(policy.inputs.names, policy.inputs.of(state), strict=True))
        return cls(
            plant,
            wrap_in_float32(Symbol("angle")),
            dict(inputs[: network.inputs]),
            ACTIVATIONS[network.activation](Symbol("z")),
            _layers(network, parameters),
            plant.max_force * network.levels,
        )


def _layers(network: Perceptron, parameters: Array) -> list[Layer]:
    """Each is affine, with any mirror and offsets. So its sums at 0 and at each unit vector tell it all."""
    sums: list[Array] = []

    def probes(count: int) -> Array:
        return np.eye(count, count + 1, 1)

    def intercept(hidden_sums: Array) -> Array:
        sums.append(hidden_sums)
        return probes(len(hidden_sums))

    outputs = network.units(parameters.astype(np.float64), probes(network.inputs), intercept)[-1]
    return [Layer(each[:, 1:] - each[:, :1], each[:, 0]) for each in (*sums, outputs)]
