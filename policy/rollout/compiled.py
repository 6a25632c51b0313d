"""The tuned path: many worlds stepped under one controller, in one compiled loop that releases the GIL."""

from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numba import types
from numpy.typing import NDArray

from swingup.policy.config.shape import INPUTS
from swingup.policy.control.classical import Classical, Controller
from swingup.policy.control.classical_law import Law, classical_force, within
from swingup.policy.models.lanes import LANES, copy, likeliest, network_outputs, observe_lanes
from swingup.policy.models.policy import Policy
from swingup.policy.runtime.parallel import each, parts
from swingup.sim.compiled import inlined, kernel
from swingup.sim.hardware import Hardware, blend, misread
from swingup.sim.physics import FLIGHTS, Array, Coefficients, advance, advance_to_stop, limit_force, wrap
from swingup.sim.plant import Plant

_PART_WORK, _SUBSTEP_WORK = 12_000_000, 400  # in multiplications, roughly; the first takes half a millisecond
_ZERO = np.float32(0)

for _function in (within, classical_force, blend):
    inlined(_function)


class Trajectories(NamedTuple):
    states: Array  # [4, steps + 1, worlds]
    actions: Array  # [steps, worlds], in force limits, before clipping
    sensed: Array  # the states as the controller saw them
    commands: Array  # [memory + steps, worlds] in newtons, if the motor hears late or seldom; else empty
    touches: NDArray[np.bool_]  # [steps, worlds]: where the cart met an end stop; empty with no rail


class Restarts(NamedTuple):
    """Steps that end at a new start, whatever the action was."""

    where: NDArray[np.bool_]  # [steps, worlds]
    starts: Array  # [count, 4]


class Pending(NamedTuple):
    """Commands from before the first step, which may still be on their way to the motor."""

    commands: Array  # [memory, worlds]
    clock: int  # steps so far


class _CompiledController(NamedTuple):
    """A controller as the kernel takes it. With no layers, it is the classical one."""

    made_for: Coefficients
    law: Law
    scale: tuple[Any, ...]
    parameters: Array
    sizes: NDArray[np.int64]
    biased: bool
    levels: Array


class _Faults(NamedTuple):
    """A hardware as the kernel takes it. What is off is empty."""

    errors: Array  # [4, steps + 1, worlds]
    commands: Array
    rows: NDArray[np.int64]
    share: Any


def _floats(kind: Any) -> Any:
    return types.NamedUniTuple(types.f4, len(kind._fields), kind)


@inlined
def _move_on_rail(c: Coefficients, now: Array, forces: Array, touches: NDArray[np.bool_]) -> None:
    """`physics.move` for a group of lanes. A cart may hit a stop and leave it within a step, so note that."""
    x, x_dot, theta, theta_dot, left = 0, LANES, 2 * LANES, 3 * LANES, 4 * LANES
    for _ in range(int(c.substeps)):
        now[left:] = c.substep
        for _ in range(FLIGHTS):
            for i in range(LANES):
                state = now[x + i], now[x_dot + i], now[theta + i], now[theta_dot + i]
                now[x + i], now[x_dot + i], now[theta + i], now[theta_dot + i], now[left + i] = (
                    advance_to_stop(c, now[left + i], *state, forces[i], _ZERO)
                )
            has_time_left = False
            for i in range(len(touches)):
                touches[i] |= abs(now[x + i]) >= c.rail_limit
                has_time_left |= now[left + i] > _ZERO
            if not has_time_left:
                break


@kernel(
    types.void(
        _floats(Coefficients),
        types.NamedTuple(
            (
                _floats(Coefficients),
                _floats(Law),
                types.UniTuple(types.f4, 4),
                types.f4[::1],
                types.i8[::1],
                types.boolean,
                types.f4[::1],
            ),
            _CompiledController,
        ),
        types.NamedTuple((types.f4[:, :, ::1], types.f4[:, ::1], types.i8[:, ::1], types.f4), _Faults),
        types.f4[:, :, ::1],
        types.boolean[:, ::1],
        types.f4[:, :, ::1],
        types.boolean[:, ::1],
        types.i8,
        types.i8,
    )
)
def _simulate(
    c: Coefficients,
    compiled: _CompiledController,
    faults: _Faults,
    noise: Array,
    restarts: NDArray[np.bool_],
    states: Array,
    touches: NDArray[np.bool_],
    begin: int,
    end: int,
) -> None:
    """For some worlds, fill states[:, 1:] from states[:, 0], and put each action in place of its noise[0].

    Each fault is a loop of its own over the lanes, which is skipped while it is off.
    """
    made_for, law, scale, parameters, sizes, biased, levels = compiled
    errors, commands, rows, share = faults
    (outputs, steps, _), substeps = noise.shape, int(c.substeps)
    # The state, and a fifth row for the time that is left of a substep.
    now, misread_now = np.zeros(5 * LANES, np.float32), np.zeros(4 * LANES, np.float32)
    seen = misread_now if len(errors) else now
    widest = INPUTS
    for size in sizes:
        widest = max(widest, size)
    units, sums = np.zeros(widest * LANES, np.float32), np.zeros(widest * LANES, np.float32)
    x, x_dot, theta, theta_dot = 0, LANES, 2 * LANES, 3 * LANES  # where each row of `now` starts
    for first in range(begin, end, LANES):
        used = min(LANES, end - first)
        for row in range(4):
            copy(states[row, 0, first:], now[row * LANES :], used)
        for t in range(steps):
            for row in range(len(errors)):
                true, error, reading = now[row * LANES :], errors[row, t, first:], seen[row * LANES :]
                for i in range(used):
                    reading[i] = wrap(true[i] + error[i]) if row == 2 else true[i] + error[i]
            if len(sizes):
                observe_lanes(scale, seen, units)
                network_outputs(parameters, sizes, biased, units, sums)
                for output in range(outputs):
                    total, added = sums[output * LANES :], noise[output, t, first:]
                    for i in range(used):
                        total[i] += added[i]
                if len(levels):
                    likeliest(levels, sums, units)
            else:
                for i in range(LANES):
                    force = classical_force(
                        law, made_for, seen[x + i], seen[x_dot + i], seen[theta + i], seen[theta_dot + i]
                    )
                    sums[i] = force / made_for.max_force
            copy(sums, noise[0, t, first:], used)
            for i in range(LANES):
                sums[i] = limit_force(c, sums[i] * made_for.max_force)
            if len(commands):
                copy(sums, commands[len(commands) - steps + t, first:], used)
                newer, older = commands[rows[t, 0], first:], commands[rows[t, 1], first:]
                for i in range(used):
                    sums[i] = blend(newer[i], older[i], share)
            if c.rail_limit:
                _move_on_rail(c, now, sums, touches[t, first : first + used])
            else:
                for _ in range(substeps):
                    for i in range(LANES):
                        state = now[x + i], now[x_dot + i], now[theta + i], now[theta_dot + i]
                        now[x + i], now[x_dot + i], now[theta + i], now[theta_dot + i] = advance(
                            c, c.substep, *state, sums[i], _ZERO
                        )
            for i in range(used if len(restarts) else 0):
                if restarts[t, first + i]:
                    for row in range(4):
                        now[row * LANES + i] = states[row, t + 1, first + i]
            for row in range(4):
                copy(now[row * LANES :], states[row, t + 1, first:], used)


def _narrowed(numbers: Any) -> Any:
    return numbers._make(np.array(numbers, np.float32))


_NO_LAW, _NOTHING = _narrowed(Law._make([0.0] * len(Law._fields))), np.empty(0, np.float32)

_NO_FAULTS = _Faults(_NOTHING.reshape(0, 0, 0), _NOTHING.reshape(0, 0), np.empty((0, 0), np.int64), _ZERO)


def _compiled(controller: Controller) -> _CompiledController:
    made_for = _narrowed(Coefficients.of(controller.plant))
    if isinstance(controller, Classical):
        return _CompiledController(
            made_for,
            _narrowed(controller.law),
            (_ZERO,) * 4,
            _NOTHING,
            np.empty(0, np.int64),
            False,
            _NOTHING,
        )
    network, parameters = controller.network, controller.parameters.copy()
    if network.forces:
        # `Network.logits` is linear, so it folds into the last layer and the noise.
        last = network.layers(parameters)[-1]
        last[:] = network.mirrored(last, -1)
    sizes = np.array(network.sizes, np.int64)
    return _CompiledController(
        made_for,
        _NO_LAW,
        tuple(controller.input_scale),
        parameters,
        sizes,
        not network.mirror,
        network.levels,
    )


def _noise(controller: Controller, rng: np.random.Generator | None, *shape: int) -> Array:
    if not isinstance(controller, Policy):
        return np.empty((1, *shape), np.float32)
    network = controller.network
    noise = controller.noise(rng, *shape) if rng else np.zeros((network.outputs, *shape), np.float32)
    if network.forces:
        noise += network.mirrored(network.tail(controller.parameters), 1)[..., None]
    return noise


def work_of_step(plant: Plant, controller: Controller) -> int:
    """In multiplications, roughly."""
    weights = len(controller.parameters) if isinstance(controller, Policy) else 0
    return weights + _SUBSTEP_WORK * int(Coefficients.of(plant).substeps)


def roll_out(
    plant: Plant,
    controller: Controller,
    starts: Array,
    steps: int,
    rng: np.random.Generator | None = None,
    restarts: Restarts | None = None,
    *,
    is_sampled: bool = True,
    pending: Pending | None = None,
) -> Trajectories:
    """Run starts [worlds, 4] under the likeliest action, or under samples if given a generator.

    The generator also gives the sensors' errors, which are otherwise always the same.
    """
    worlds, hardware, compiled = len(starts), Hardware(plant), _compiled(controller)
    states = np.empty((4, steps + 1, worlds), np.float32)
    states[:, 0] = starts.T
    if restarts:
        states[:, 1:][:, restarts.where] = restarts.starts.T
    faults = _NO_FAULTS
    if hardware.is_noisy:
        faults = faults._replace(errors=hardware.errors(rng or np.random.default_rng(0), steps + 1, worlds))
    if hardware.memory:
        commands, (earlier, clock) = (
            np.zeros((hardware.memory + steps, worlds), np.float32),
            pending or (0, 0),
        )
        commands[: hardware.memory] = earlier
        faults = faults._replace(
            commands=commands, rows=hardware.rows(clock, steps), share=np.float32(hardware.share)
        )
    noise = _noise(controller, rng if is_sampled else None, steps, worlds)
    # A controller never asks for more than the motor that it was made for could give.
    c = Coefficients.of(plant)._replace(max_force=min(plant.max_force, controller.plant.max_force))
    where = restarts.where if restarts else np.empty((0, 0), bool)
    touches = np.zeros((steps if plant.rail_limit else 0, worlds), bool)
    simulate = partial(_simulate, _narrowed(c), compiled, faults, noise, where, states, touches)
    most = _PART_WORK // (steps * work_of_step(plant, controller))
    each(lambda part: simulate(part.start, part.stop), parts(worlds, most, LANES))
    sensed = misread(states, faults.errors) if hardware.is_noisy else states
    return Trajectories(states, noise[0], sensed, faults.commands, touches)
