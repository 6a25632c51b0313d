"""The built-in controllers in the form that the compiled loop runs."""

import functools
from typing import Any, NamedTuple

import numpy as np
from numba import types
from numpy.typing import NDArray

from swingup.policy.control.classical import Classical
from swingup.policy.control.classical_law import Law, classical_force
from swingup.policy.control.controller import Controller
from swingup.policy.models.activations import ACTIVATIONS
from swingup.policy.models.input_lanes import MOST_INPUTS, plain_input_lanes, tailored_input_lanes
from swingup.policy.models.lanes import layer_sums, likeliest, network_outputs
from swingup.policy.models.perceptron import Perceptron
from swingup.policy.models.policy import Policy
from swingup.policy.models.twin_lanes import row_count, twins_forward
from swingup.policy.models.twins import Twins
from swingup.sim.compiled import inlined
from swingup.sim.lanes import LANES, copy
from swingup.sim.physics import Array, Coefficients
from swingup.sim.plant import POLE_COUNTS, Plant
from swingup.sim.vectors import Rows, lanewise

_GIVEN, _CLASSICAL, _PERCEPTRON, _TWINS = range(4)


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
    rows: int = 1  # of the arrays that it works in
    law: Law = narrowed(Law._make([0.0] * len(Law._fields)))
    scale: Array = np.empty(0, np.float32)  # of tailored inputs
    centre: Any = np.float32(0)
    inputs: int = 0
    weights: Array = np.empty(0, np.float32)
    sizes: NDArray[np.int64] = np.empty(0, np.int64)  # of a perceptron
    table: NDArray[np.int64] = np.empty((0, 0, 0), np.int64)  # of twins
    biased: bool = False
    activation: int = 0
    offsets: Array = np.zeros(1, np.float32)
    levels: Array = np.empty(0, np.float32)


_VECTOR = types.f4[::1]
CONTROLLER_TYPE = types.NamedTuple(
    (
        types.i8, floats_type(Coefficients), types.i8, floats_type(Law), _VECTOR, types.f4, types.i8,
        _VECTOR, types.i8[::1], types.i8[:, :, ::1], types.boolean, types.i8, _VECTOR, _VECTOR,
    ),
    CompiledController,
)  # fmt: skip


def compiled_form(controller: Controller, made_for: Plant) -> CompiledController:
    """For a user's code, this just takes the actions that are given to it."""
    c = narrowed(Coefficients.of(made_for))
    if isinstance(controller, Classical):
        matrix = np.vstack([-controller.gains, controller.forecast[:, :-1]])  # the target is always 0 here
        weights = matrix.astype(np.float32).ravel()
        return CompiledController(_CLASSICAL, c, len(matrix), narrowed(controller.law), weights=weights)
    if not (isinstance(controller, Policy) and isinstance(network := controller.network, Perceptron | Twins)):
        return CompiledController(_GIVEN, c)
    weights, activation = controller.parameters.copy(), list(ACTIVATIONS).index(network.activation)
    shared: dict[str, Any] = {"weights": weights, "activation": activation, "inputs": controller.inputs.size}
    if controller.inputs.kind != "plain":
        shared |= {"scale": controller.input_scale.copy(), "centre": np.float32(controller.inputs.centre)}
    if isinstance(network, Twins):
        return CompiledController(
            _TWINS, c, MOST_INPUTS + row_count(network.table), table=network.table, **shared
        )
    form = CompiledController(
        _PERCEPTRON,
        c,
        max(MOST_INPUTS, *network.sizes),
        sizes=np.array(network.sizes, np.int64),
        biased=not network.mirror,
        offsets=np.zeros(network.outputs, np.float32),
        levels=network.levels,
        **shared,
    )
    if network.forces:  # a softmax's mirroring is linear, so it folds into the last layer and the offsets
        last = network.tensors(weights)[-1]
        last[:] = network.mirrored(last, -1)
        form.offsets[:] = network.mirrored(network.offsets(weights), 1)[:, 0]
    return form


@lanewise(POLE_COUNTS)
def _classical_lanes(poles: int, law: Law, made_for: Coefficients, sensed: Rows, sums: Rows) -> None:
    """From LQR's force and the strain in the first two rows of `sums`, to the action in the first."""
    linear, strain = sums.read(2)
    sums.write([classical_force(law, linear, strain, 0, sensed.read(2 + 2 * poles)) / made_for.max_force])


@inlined
def act_lanes(
    poles: int,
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
    kind, made_for, rows, law, scale, centre, inputs, weights = controller[:8]
    sizes, table, biased, activation, offsets, levels = controller[8:]
    if kind == _GIVEN:
        copy(noise[0, t, first:], sums, used)
    elif kind == _CLASSICAL:
        layer_sums(weights, 2 + 2 * poles, rows, False, sensed, sums)
        strain = sums[LANES:]
        for row in range(1, rows):
            shares = sums[row * LANES :]
            for i in range(LANES):
                strain[i] = max(abs(strain[i]), abs(shares[i]))
        _classical_lanes(poles, law, made_for, sensed, sums)
    else:
        if len(scale):
            tailored_input_lanes(poles, scale, centre, sensed, units, inputs)
        else:
            plain_input_lanes(poles, sensed, units)
        if kind == _TWINS:
            twins_forward(weights, table, activation, units)
            copy(units[(row_count(table) - 1) * LANES :], sums, LANES)
        else:
            network_outputs(weights, sizes, biased, activation, units, sums)
        for output in range(len(offsets)):
            total, added, offset = sums[output * LANES :], noise[output, t, first:], offsets[output]
            for i in range(used):
                total[i] += added[i] + offset
        if len(levels):
            likeliest(levels, sums, units)
