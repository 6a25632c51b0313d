"""The built-in controllers in the form that the compiled loop runs."""

import functools
from typing import Any, NamedTuple

import numpy as np
from numba import types
from numpy.typing import NDArray

from swingup.policy.control.classical import Classical
from swingup.policy.control.classical_law import (
    Law,
    catching,
    classical_force,
    off_the_stops,
    swinging,
    within,
)
from swingup.policy.control.controller import Controller
from swingup.policy.models.activations import ACTIVATIONS
from swingup.policy.models.lanes import likeliest, network_outputs, plain_input_lanes
from swingup.policy.models.perceptron import Perceptron
from swingup.policy.models.policy import Policy
from swingup.policy.single_pole.lanes import tailored_input_lanes
from swingup.sim.compiled import inlined
from swingup.sim.lanes import LANES, copy, state_in
from swingup.sim.physics import Array, Coefficients
from swingup.sim.plant import Plant

_GIVEN, _CLASSICAL, _PERCEPTRON = range(3)

for _part in (within, swinging, catching, off_the_stops, classical_force):
    inlined(_part)


@functools.lru_cache(64)
def narrowed(numbers: Any) -> Any:
    """A named tuple, in float32."""
    return numbers._make(np.array(numbers, np.float32))


def floats_type(kind: Any) -> Any:
    return types.NamedUniTuple(types.f4, len(kind._fields), kind)


class CompiledController(NamedTuple):
    """One shape for every kind, so that there is one loop to compile. Each kind leaves the others' empty."""

    kind: int
    made_for: Coefficients
    law: Law = narrowed(Law._make([0.0] * len(Law._fields)))
    scale: Array = np.empty(0, np.float32)  # of tailored inputs
    centre: Any = np.float32(0)
    is_angle: NDArray[np.bool_] = np.empty(0, bool)  # of plain ones
    weights: Array = np.empty(0, np.float32)
    sizes: NDArray[np.int64] = np.empty(0, np.int64)
    biased: bool = False
    activation: int = 0
    offsets: Array = np.empty(0, np.float32)
    levels: Array = np.empty(0, np.float32)


_VECTOR = types.f4[::1]
CONTROLLER_TYPE = types.NamedTuple(
    (
        types.i8, floats_type(Coefficients), floats_type(Law), _VECTOR, types.f4, types.boolean[::1],
        _VECTOR, types.i8[::1], types.boolean, types.i8, _VECTOR, _VECTOR,
    ),
    CompiledController,
)  # fmt: skip


def compiled_form(controller: Controller, made_for: Plant) -> CompiledController:
    """For a user's code, this just takes the actions that are given to it."""
    c = narrowed(Coefficients.of(made_for))
    if isinstance(controller, Classical):
        forecast = controller.forecast[:, :-1].astype(np.float32).ravel()  # the target is always 0 here
        return CompiledController(_CLASSICAL, c, narrowed(controller.law), weights=forecast)
    if not (isinstance(controller, Policy) and isinstance(network := controller.network, Perceptron)):
        return CompiledController(_GIVEN, c)
    weights = controller.parameters.copy()
    form = CompiledController(
        _PERCEPTRON,
        c,
        weights=weights,
        sizes=np.array(network.sizes, np.int64),
        biased=not network.mirror,
        activation=list(ACTIVATIONS).index(network.activation),
        offsets=np.zeros(network.outputs, np.float32),
        levels=network.levels,
    )
    if network.forces:  # a softmax's mirroring is linear, so it folds into the last layer and the offsets
        last = network.tensors(weights)[-1]
        last[:] = network.mirrored(last, -1)
        form.offsets[:] = network.mirrored(network.offsets(weights), 1)[:, 0]
    if controller.inputs.kind == "plain":
        return form._replace(is_angle=np.isin(range(made_for.state_size), made_for.angles))
    return form._replace(scale=controller.input_scale.copy(), centre=np.float32(controller.inputs.centre))


@inlined
def act_lanes(
    controller: CompiledController,
    sensed: Array,
    noise: Array,
    t: int,
    first: int,
    used: int,
    units: Array,
    sums: Array,
) -> None:
    """Put the actions of step t, for the carts from `first` on, in the first row of `sums`."""
    kind, made_for, law, scale, centre, is_angle = controller[:6]
    weights, sizes, biased, activation, offsets, levels = controller[6:]
    if kind == _GIVEN:
        copy(noise[0, t, first:], sums, used)
    elif kind == _CLASSICAL:
        zero = np.float32(0)
        for i in range(LANES):
            sums[i] = zero
        for row in range(0, len(weights), 4):
            a, b, c, d = weights[row], weights[row + 1], weights[row + 2], weights[row + 3]
            for i in range(LANES):
                x, x_dot, theta, theta_dot = state_in(sensed, i)
                sums[i] = np.maximum(sums[i], abs(a * x + b * x_dot + c * theta + d * theta_dot))
        for i in range(LANES):
            sums[i] = classical_force(law, sums[i], zero, *state_in(sensed, i)) / made_for.max_force
    else:
        if len(scale):
            tailored_input_lanes(scale, centre, sensed, units, sizes[0] + (not biased))
        else:
            plain_input_lanes(is_angle, sensed, units)
        network_outputs(weights, sizes, biased, activation, units, sums)
        for output in range(len(offsets)):
            total, added, offset = sums[output * LANES :], noise[output, t, first:], offsets[output]
            for i in range(used):
                total[i] += added[i] + offset
        if len(levels):
            likeliest(levels, sums, units)
