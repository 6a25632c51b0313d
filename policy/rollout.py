"""The tuned path: many worlds stepped under one controller, in one compiled loop that releases the GIL."""

from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numba import types
from numpy.typing import NDArray

from swingup.policy.classical import Classical, Controller
from swingup.policy.classical_law import Law, classical_force, within
from swingup.policy.lanes import LANES, copy, likeliest, network_outputs, observe_lanes
from swingup.policy.parallel import each, parts
from swingup.policy.shape import INPUTS
from swingup.policy.snapshot import Policy
from swingup.sim.compiled import inlined, kernel
from swingup.sim.link import Link, blend, misread
from swingup.sim.physics import Array, Coefficients, advance, limit_force, stop_at_ends, wrap
from swingup.sim.plant import Plant

_PART_WORK, _PHYSICS_WORK = 12_000_000, 400  # in multiplications, roughly: half a millisecond, and one step
_ZERO = np.float32(0)

for _function in (within, classical_force, blend):
    inlined(_function)


class Trajectories(NamedTuple):
    states: Array  # [4, steps + 1, worlds]
    actions: Array  # [steps, worlds], in force limits, before clipping
    sensed: Array  # the states as the controller saw them
    commands: Array  # [memory + steps, worlds] in newtons, if the motor hears late or seldom; else empty


class Restarts(NamedTuple):
    """Steps that end at a new start, whatever the action was."""

    where: NDArray[np.bool_]  # [steps, worlds]
    starts: Array  # [count, 4]


class Pending(NamedTuple):
    """Commands from before the first step, which may still be on their way to the motor."""

    commands: Array  # [memory, worlds]
    clock: int  # steps so far


class _Brain(NamedTuple):
    """A controller as the kernel takes it. With no layers, it is the classical one."""

    made_for: Coefficients
    law: Law
    scale: tuple[Any, ...]
    parameters: Array
    sizes: NDArray[np.int64]
    biased: bool
    levels: Array


class _Faults(NamedTuple):
    """A link as the kernel takes it. What is off is empty."""

    errors: Array  # [4, steps + 1, worlds]
    commands: Array
    rows: NDArray[np.int64]
    share: Any


def _floats(kind: Any) -> Any:
    return types.NamedUniTuple(types.f4, len(kind._fields), kind)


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
            _Brain,
        ),
        types.NamedTuple((types.f4[:, :, ::1], types.f4[:, ::1], types.i8[:, ::1], types.f4), _Faults),
        types.f4[:, :, ::1],
        types.boolean[:, ::1],
        types.f4[:, :, ::1],
        types.i8,
        types.i8,
    )
)
def _simulate(
    c: Coefficients,
    brain: _Brain,
    faults: _Faults,
    noise: Array,
    restarts: NDArray[np.bool_],
    states: Array,
    begin: int,
    end: int,
) -> None:
    """For some worlds, fill states[:, 1:] from states[:, 0], and put each action in place of its noise[0].

    Each fault is a loop of its own over the lanes, which is skipped while it is off.
    """
    made_for, law, scale, parameters, sizes, biased, levels = brain
    errors, commands, rows, share = faults
    outputs, steps, _ = noise.shape
    now, misread_now = np.zeros(4 * LANES, np.float32), np.zeros(4 * LANES, np.float32)
    seen = misread_now if len(errors) else now
    widest = INPUTS
    for size in sizes:
        widest = max(widest, size)
    units, sums = np.zeros(widest * LANES, np.float32), np.zeros(widest * LANES, np.float32)
    x, speed, theta, spin = 0, LANES, 2 * LANES, 3 * LANES  # where each row of `now` starts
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
                        law, made_for, seen[x + i], seen[speed + i], seen[theta + i], seen[spin + i]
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
            for i in range(LANES):
                now[x + i], now[speed + i], now[theta + i], now[spin + i] = advance(
                    c, now[x + i], now[speed + i], now[theta + i], now[spin + i], sums[i], _ZERO
                )
            if c.rail_limit:
                for i in range(LANES):
                    now[x + i], now[speed + i], now[spin + i] = stop_at_ends(
                        c, now[x + i], now[speed + i], now[theta + i], now[spin + i]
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


def _brain(controller: Controller) -> _Brain:
    made_for = _narrowed(Coefficients.of(controller.plant))
    if isinstance(controller, Classical):
        return _Brain(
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
    return _Brain(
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
    worlds, link, brain = len(starts), Link(plant), _brain(controller)
    states = np.empty((4, steps + 1, worlds), np.float32)
    states[:, 0] = starts.T
    if restarts:
        states[:, 1:][:, restarts.where] = restarts.starts.T
    faults = _NO_FAULTS
    if link.is_noisy:
        faults = faults._replace(errors=link.errors(rng or np.random.default_rng(0), steps + 1, worlds))
    if link.memory:
        commands, (earlier, clock) = np.zeros((link.memory + steps, worlds), np.float32), pending or (0, 0)
        commands[: link.memory] = earlier
        faults = faults._replace(
            commands=commands, rows=link.rows(clock, steps), share=np.float32(link.share)
        )
    noise = _noise(controller, rng if is_sampled else None, steps, worlds)
    # A controller never asks for more than the motor that it was made for could give.
    c = Coefficients.of(plant)._replace(max_force=min(plant.max_force, controller.plant.max_force))
    where = restarts.where if restarts else np.empty((0, 0), bool)
    simulate = partial(_simulate, _narrowed(c), brain, faults, noise, where, states)
    most = _PART_WORK // (steps * (len(brain.parameters) + _PHYSICS_WORK))
    each(lambda part: simulate(part.start, part.stop), parts(worlds, most, LANES))
    return Trajectories(
        states, noise[0], misread(states, faults.errors) if link.is_noisy else states, faults.commands
    )
