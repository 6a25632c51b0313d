"""The learner's compiled loops. Each makes one pass over a batch where array operations would make many."""

import numpy as np

from swingup.policy.network import INPUTS, squash, squash_slope
from swingup.policy.rollout import LANES, copy, observe_lanes
from swingup.sim.compiled import inlined, kernel
from swingup.sim.physics import Array, sin_cos

inlined(squash_slope)


@kernel("f4[:, ::1](UniTuple(f4, 4), f4[:, ::1])")
def observe_all(scale: tuple[float, ...], states: Array) -> Array:
    """Observations [INPUTS, n] of states [4, n]."""
    observations = np.empty((INPUTS, states.shape[1]), np.float32)
    now, units = np.zeros(4 * LANES, np.float32), np.empty(INPUTS * LANES, np.float32)
    for first in range(0, states.shape[1], LANES):
        used = min(LANES, states.shape[1] - first)
        for row in range(4):
            copy(states[row, first:], now[row * LANES :], used)
        observe_lanes(scale, now, units)
        for row in range(INPUTS):
            copy(units[row * LANES :], observations[row, first:], used)
    return observations


@kernel("void(f4[::1])")
def squash_in_place(sums: Array) -> None:
    for i in range(len(sums)):
        sums[i] = squash(sums[i])


@kernel("void(f4[::1], f4[::1])")
def scale_by_squash_slope(slopes: Array, squashed: Array) -> None:
    for i in range(len(slopes)):
        slopes[i] *= squash_slope(squashed[i])


@kernel("void(f4[:, :, ::1], f4)")
def sum_backward(terms: Array, factor: float) -> None:
    """terms[:, t] += factor · terms[:, t + 1], from the last step to the first."""
    for series in range(len(terms)):
        for t in range(terms.shape[1] - 2, -1, -1):
            now, then = terms[series, t], terms[series, t + 1]
            for i in range(len(now)):
                now[i] += factor * then[i]


@kernel("void(f4[:, ::1], f4[:, ::1], f4[::1], f4[:, ::1])")
def fill_waves(waves: Array, observations: Array, gate: Array, features: Array) -> None:
    """For each wave (a, b, c, d, p, e, q): gate · cos((a, b, c, d) · odd inputs + p) · cos(e cos θ + q)."""
    place, speed, lean, spin = observations[0], observations[1], observations[2], observations[3]
    cos = observations[INPUTS - 1]
    for wave in range(len(waves)):
        (a, b, c, d, p, e, q), row = waves[wave], features[wave]
        for i in range(len(row)):
            odd = a * place[i] + b * speed[i] + c * lean[i] + d * spin[i]
            row[i] = gate[i] * sin_cos(odd + p)[1] * sin_cos(e * cos[i] + q)[1]
