"""Inputs that were made for the swing-up of one pole. Plain arithmetic, for numpy and for compiled loops."""

import math

import numpy as np

from swingup.sim.physics import Array, Real, sin_cos, smooth_sign
from swingup.sim.plant import Plant

_BASIC = "position", "speed", "lean", "spin"
# All but the last change sign in a mirror, and a symmetric policy sees only those.
INPUT_NAMES = (
    *_BASIC, *(f"{name} × height" for name in _BASIC), *(f"{name} near the top" for name in _BASIC),
    "angle", "spin cubed", "spin cubed × height", "height",
)  # fmt: skip
INPUTS = len(INPUT_NAMES)
# Which of them each choice of the setting `inputs` takes: the first so many, and the last.
INPUT_COUNTS = {"tailored": 14, "extended": INPUTS}

_HALF, _QUARTER = np.float32(0.5), np.float32(0.25)


def input_scale(plant: Plant) -> Array:
    """Factors for (x, ẋ, θ, θ̇) that make plants of any size look alike to the network."""
    length, swing_rate = plant.pole_length, plant.swing_rate
    far = min(8 * length, max(plant.rail_limit or math.inf, length / 100))
    return np.array([1 / far, 0.8 / (length * swing_rate), 0.3, 1 / swing_rate], np.float32)


def tailored_inputs(scale: Real, x: Real, x_dot: Real, theta: Real, theta_dot: Real) -> tuple[Real, ...]:
    """For θ in [−π, π).

    x saturates, so that far from home looks alike at any distance. `top` is nil except near upright,
    so that balancing has weights of its own, which the noise of the swing does not shake. θ jumps from
    π to −π at the bottom, which lets a symmetric policy choose a side when it hangs exactly at rest.
    The spin cubed lets it feed a slow swing and brake a fast one, however fast.
    """
    sin, cos = sin_cos(theta)
    place = smooth_sign(x * scale[0])
    place, speed, lean, spin = place + place, x_dot * scale[1], sin + sin, theta_dot * scale[3]
    top = _HALF + _HALF * cos
    for _ in range(4):
        top = top * top
    top = top + top
    cube = _QUARTER * spin * spin * spin
    return (
        place, speed, lean, spin,
        place * cos, speed * cos, lean * cos, spin * cos,
        place * top, speed * top, lean * top, spin * top,
        theta * scale[2], cube, cube * cos, cos,
    )  # fmt: skip
