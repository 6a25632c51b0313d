"""The tuned path: many worlds stepped under one policy, in one compiled loop that releases the GIL."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from swingup.policy.config import Config
from swingup.policy.gaussian import GaussianPolicy
from swingup.policy.network import INPUTS, observe, squash
from swingup.sim.compiled import inlined, kernel
from swingup.sim.physics import Array, Coefficients, advance, limit_force
from swingup.sim.plant import Plant

# Worlds advanced together. A constant, so that the compiler knows which rows cannot overlap.
LANES = 64
_ZERO = np.float32(0)

inlined(squash)
inlined(observe)


class Trajectories(NamedTuple):
    states: Array  # [4, steps + 1, worlds]
    actions: Array  # [steps, worlds], in force limits, before clipping


@inlined
def _copy(source: Array, target: Array, count: int) -> None:
    for i in range(count):  # a plain loop, with none of slice assignment's checks
        target[i] = source[i]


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
def _mean_action(
    parameters: Array, sizes: NDArray[np.int64], biased: bool, units: Array, sums: Array
) -> None:
    """From observations in `units` to the mean in the first row of `sums`."""
    start = 0
    for layer in range(len(sizes) - 1):
        inputs, outputs = sizes[layer], sizes[layer + 1]
        if layer:
            for i in range(inputs * LANES):
                units[i] = squash(sums[i])
        _layer(parameters[start:], inputs, outputs, biased, units, sums)
        start += outputs * (inputs + biased)


@kernel
def _simulate(
    c: Coefficients,
    scale: tuple[Any, ...],
    parameters: Array,
    sizes: NDArray[np.int64],
    biased: bool,
    states: Array,
    actions: Array,
) -> None:
    """Fill states[:, 1:] from states[:, 0], and add the policy's mean to the noise in `actions`."""
    steps, worlds = actions.shape
    now = np.zeros(4 * LANES, np.float32)
    units = np.empty(max(sizes.max(), INPUTS) * LANES, np.float32)
    sums = np.empty_like(units)
    x, speed, theta, spin = 0, LANES, 2 * LANES, 3 * LANES  # where each row of `now` starts
    for first in range(0, worlds, LANES):
        used = min(LANES, worlds - first)
        for row in range(4):
            _copy(states[row, 0, first:], now[row * LANES :], used)
        for t in range(steps):
            for i in range(LANES):
                seen = observe(scale, now[x + i], now[speed + i], now[theta + i], now[spin + i])
                for row in range(INPUTS):
                    units[row * LANES + i] = seen[row]
            _mean_action(parameters, sizes, biased, units, sums)
            chosen = actions[t, first:]
            for i in range(used):
                sums[i] += chosen[i]
                chosen[i] = sums[i]
            for i in range(LANES):
                force = limit_force(c, sums[i] * c.max_force)
                now[x + i], now[speed + i], now[theta + i], now[spin + i] = advance(
                    c, now[x + i], now[speed + i], now[theta + i], now[spin + i], force, _ZERO
                )
            for row in range(4):
                _copy(now[row * LANES :], states[row, t + 1, first:], used)


def roll_out(plant: Plant, policy: GaussianPolicy, starts: Array, noise: Array) -> Trajectories:
    """Run starts [worlds, 4] under the policy, with unit normal noise [steps, worlds], or 0 for the mean."""
    steps, worlds = noise.shape
    states = np.empty((4, steps + 1, worlds), np.float32)
    states[:, 0] = starts.T
    actions = np.multiply(noise, policy.sigma, dtype=np.float32, order="C")
    _simulate(
        Coefficients._make(np.array(Coefficients.of(plant), np.float32)),
        tuple(policy.input_scale),
        policy.parameters,
        np.array(policy.network.sizes, np.int64),
        not policy.network.mirror,
        states,
        actions,
    )
    return Trajectories(states, actions)


def load_kernel() -> None:
    """Compile the rollout, or read it from numba's cache. One compilation serves every network."""
    policy = GaussianPolicy.random(Config.preset(), np.random.default_rng(0))
    roll_out(Plant(), policy, np.zeros((1, 4)), np.zeros((1, 1)))
