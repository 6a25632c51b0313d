"""The tuned path: many worlds stepped under one policy, in one compiled loop that releases the GIL."""

from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numba import types
from numpy.typing import NDArray

from swingup.policy.network import INPUTS, observe, squash
from swingup.policy.parallel import each, parts
from swingup.policy.snapshot import Policy
from swingup.sim.compiled import inlined, kernel
from swingup.sim.physics import Array, Coefficients, advance, limit_force
from swingup.sim.plant import Plant

# Worlds advanced together. A constant, so that the compiler knows which rows cannot overlap.
LANES = 64
_PART_WORK, _PHYSICS_WORK = 12_000_000, 400  # in multiplications, roughly: half a millisecond, and one step
_ZERO = np.float32(0)

inlined(squash)
inlined(observe)


class Trajectories(NamedTuple):
    states: Array  # [4, steps + 1, worlds]
    actions: Array  # [steps, worlds], in force limits, before clipping


class Restarts(NamedTuple):
    """Steps that end at a new start, whatever the action was."""

    where: NDArray[np.bool_]  # [steps, worlds]
    starts: Array  # [count, 4]


@inlined
def copy(source: Array, target: Array, count: int) -> None:
    for i in range(count):  # a plain loop, with none of slice assignment's checks
        target[i] = source[i]


@inlined
def observe_lanes(scale: tuple[Any, ...], now: Array, units: Array) -> None:
    """From states to observations. Both are flat [row, lane]."""
    for i in range(LANES):
        seen = observe(scale, now[i], now[LANES + i], now[2 * LANES + i], now[3 * LANES + i])
        for row in range(INPUTS):
            units[row * LANES + i] = seen[row]


@inlined
def _layer(matrix: Array, inputs: int, outputs: int, biased: bool, units: Array, sums: Array) -> None:
    """sums = matrix · units. Both are flat [unit, lane]."""
    columns = inputs + biased
    for output in range(outputs):
        row, total = matrix[output * columns :], sums[output * LANES :]
        total[:LANES] = row[inputs] if biased else _ZERO
        # Four inputs a pass save three loads and stores of the running sum.
        for first in range(0, inputs - 3, 4):
            w0, w1, w2, w3 = row[first], row[first + 1], row[first + 2], row[first + 3]
            u = units[first * LANES :]
            for i in range(LANES):
                total[i] += w0 * u[i] + w1 * u[i + LANES] + w2 * u[i + 2 * LANES] + w3 * u[i + 3 * LANES]
        for rest in range(inputs - inputs % 4, inputs):
            weight, u = row[rest], units[rest * LANES :]
            for i in range(LANES):
                total[i] += weight * u[i]


@inlined
def _outputs(parameters: Array, sizes: NDArray[np.int64], biased: bool, units: Array, sums: Array) -> None:
    """From observations in `units` to the network's outputs in the first rows of `sums`."""
    start = 0
    for layer in range(len(sizes) - 1):
        inputs, outputs = sizes[layer], sizes[layer + 1]
        if layer:
            for i in range(inputs * LANES):
                units[i] = squash(sums[i])
        _layer(parameters[start:], inputs, outputs, biased, units, sums)
        start += outputs * (inputs + biased)


@inlined
def _likeliest(levels: Array, sums: Array, best: Array) -> None:
    """From a row of logits for each level, to the level with the largest, in the first row of `sums`."""
    for i in range(LANES):
        best[i], sums[i] = sums[i], levels[0]
    for level in range(1, len(levels)):
        logits = sums[level * LANES :]
        for i in range(LANES):
            sums[i] = levels[level] if logits[i] > best[i] else sums[i]
            best[i] = max(best[i], logits[i])


@kernel(
    types.void(
        types.NamedUniTuple(types.f4, len(Coefficients._fields), Coefficients),
        types.UniTuple(types.f4, 4),
        types.f4[::1],
        types.i8[::1],
        types.boolean,
        types.f4[::1],
        types.f4[:, :, ::1],
        types.boolean[:, ::1],
        types.f4[:, :, ::1],
        types.i8,
        types.i8,
    )
)
def _simulate(
    c: Coefficients,
    scale: tuple[Any, ...],
    parameters: Array,
    sizes: NDArray[np.int64],
    biased: bool,
    levels: Array,
    noise: Array,
    restarts: NDArray[np.bool_],
    states: Array,
    begin: int,
    end: int,
) -> None:
    """For some worlds, fill states[:, 1:] from states[:, 0], and put each action in place of its noise[0]."""
    outputs, steps, _ = noise.shape
    now = np.zeros(4 * LANES, np.float32)
    units = np.empty(max(sizes.max(), INPUTS) * LANES, np.float32)
    sums = np.empty_like(units)
    x, speed, theta, spin = 0, LANES, 2 * LANES, 3 * LANES  # where each row of `now` starts
    for first in range(begin, end, LANES):
        used = min(LANES, end - first)
        for row in range(4):
            copy(states[row, 0, first:], now[row * LANES :], used)
        for t in range(steps):
            observe_lanes(scale, now, units)
            _outputs(parameters, sizes, biased, units, sums)
            for output in range(outputs):
                total, added = sums[output * LANES :], noise[output, t, first:]
                for i in range(used):
                    total[i] += added[i]
            if len(levels):
                _likeliest(levels, sums, units)
            copy(sums, noise[0, t, first:], used)
            for i in range(LANES):
                force = limit_force(c, sums[i] * c.max_force)
                now[x + i], now[speed + i], now[theta + i], now[spin + i] = advance(
                    c, now[x + i], now[speed + i], now[theta + i], now[spin + i], force, _ZERO
                )
            for i in range(used if len(restarts) else 0):
                if restarts[t, first + i]:
                    for row in range(4):
                        now[row * LANES + i] = states[row, t + 1, first + i]
            for row in range(4):
                copy(now[row * LANES :], states[row, t + 1, first:], used)


def roll_out(
    plant: Plant,
    policy: Policy,
    starts: Array,
    steps: int,
    rng: np.random.Generator | None = None,
    restarts: Restarts | None = None,
) -> Trajectories:
    """Run starts [worlds, 4] under the policy's likeliest action, or under samples if given a generator."""
    network, shape = policy.network, (steps, len(starts))
    states = np.empty((4, steps + 1, len(starts)), np.float32)
    states[:, 0] = starts.T
    if restarts:
        states[:, 1:][:, restarts.where] = restarts.starts.T
    noise = policy.noise(rng, *shape) if rng else np.zeros((network.outputs, *shape), np.float32)
    parameters = policy.parameters.copy()
    if network.forces:
        # `Network.logits` is linear, so it folds into the last layer and the noise.
        last = network.layers(parameters)[-1]
        last[:] = network.mirrored(last, -1)
        noise += network.mirrored(network.tail(parameters), 1)[..., None]
    simulate = partial(
        _simulate,
        Coefficients._make(np.array(Coefficients.of(plant), np.float32)),
        tuple(policy.input_scale),
        parameters,
        np.array(network.sizes, np.int64),
        not network.mirror,
        network.levels,
        noise,
        restarts.where if restarts else np.empty((0, 0), bool),
        states,
    )
    worlds = _PART_WORK // (steps * (network.size + _PHYSICS_WORK))
    each(lambda part: simulate(part.start, part.stop), parts(len(starts), worlds, LANES))
    return Trajectories(states, noise[0])
