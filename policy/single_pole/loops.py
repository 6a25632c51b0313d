"""Compiled loops for the functions of a state that the linear critic adds up.

Each fills columns begin:end of features [count, n].
"""

import numpy as np

from swingup.sim.compiled import inlined, kernel
from swingup.sim.physics import Array, sin_cos

PLAIN_TERMS = 14  # the first, which hold everywhere
SWINGING = 14  # the row that is 0 upright and 1 well away from it
EVEN_TERMS, ALL_TERMS = 25, 33

_ZERO, _ONE, _TWO, _FOUR, _HALF, _QUARTER = map(np.float32, (0, 1, 2, 4, 0.5, 0.25))
_STRIP = 1024  # columns at a time, so that the inputs stay in the nearest cache


@inlined
def _within(values: Array, limit: np.float32) -> Array:
    return np.minimum(np.maximum(values, -limit), limit)


@kernel("void(f4[:, ::1], f4[:, ::1], f4, f4[:, ::1], i8, i8)")
def fill_polynomials(
    inputs: Array, states: Array, home: float, features: Array, begin: int, end: int
) -> None:
    """A quadratic in the state, and a second that holds near upright alone. Odd terms if there is room."""
    place, lean = inputs[0, begin:end], inputs[2, begin:end]
    cos, theta = inputs[-1, begin:end], states[2, begin:end]
    # All are bounded, or one runaway cart could throw the whole fit.
    distance = _within(_QUARTER / home * states[0, begin:end], _TWO)
    speed, spin = _within(inputs[1, begin:end], _TWO), _within(inputs[3, begin:end], _FOUR)
    linear = (distance, speed, lean, spin)
    near_top = _HALF + _HALF * cos
    for _ in range(3):
        near_top *= near_top
    features[0, begin:end] = _ONE
    for row, terms in ((1, cos), (2, theta * theta), (3, place * speed), (SWINGING, _ONE - near_top)):
        target = features[row, begin:end]
        for i in range(len(target)):
            target[i] = terms[i]
    pair = 0
    for first in range(4):
        for second in range(first, 4):
            one, other = linear[first], linear[second]
            everywhere, upright = features[4 + pair, begin:end], features[SWINGING + 1 + pair, begin:end]
            for i in range(len(one)):
                everywhere[i], upright[i] = _QUARTER * one[i] * other[i], near_top[i] * one[i] * other[i]
            pair += 1
    for first in range((len(features) - EVEN_TERMS) // 2):
        one, row = linear[first], EVEN_TERMS + 2 * first
        everywhere, upright = features[row, begin:end], features[row + 1, begin:end]
        for i in range(len(one)):
            everywhere[i], upright[i] = one[i], near_top[i] * one[i]


@kernel("void(f4[:, ::1], f4[:, ::1], f4[::1], f4[:, ::1], i8, i8)")
def fill_waves(waves: Array, inputs: Array, gates: Array, features: Array, begin: int, end: int) -> None:
    """For each wave (a, b, c, d, p, e, q): gate · cos((a, b, c, d) · odd inputs + p) · cos(e cos θ + q)."""
    for first in range(begin, end, _STRIP):
        place, speed = inputs[0, first:], inputs[1, first:]
        lean, spin = inputs[2, first:], inputs[3, first:]
        cos, gate = inputs[-1, first:], gates[first:]
        for wave in range(len(waves)):
            (a, b, c, d, p, e, q), row = waves[wave], features[wave, first:]
            for i in range(min(_STRIP, end - first)):
                odd = a * place[i] + b * speed[i] + c * lean[i] + d * spin[i]
                row[i] = gate[i] * sin_cos(odd + p)[1] * sin_cos(e * cos[i] + q)[1]
