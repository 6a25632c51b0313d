"""Inputs that were made for a chain. Plain arithmetic, for numpy and for compiled loops."""

from itertools import pairwise

from swingup.sim.physics import Real, State, sin_cos, smooth_sign
from swingup.sim.plant import ANGLES, SPINS, THETA, THETA_DOT, X_DOT, X


def input_names(poles: int) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Those that change sign in a mirror, and those that do not."""

    def each(name: str, first: int = 1) -> list[str]:
        return [f"{name} {rod}" for rod in range(first, poles + 1)]

    odd = "position", "speed", *each("lean"), *each("bend", 2), *each("spin"), "angle 1"
    return odd, (*each("height"), *each("straightness", 2))


def chain_inputs(scale: Real, state: State) -> list[Real]:
    """The sine and cosine of each rod's angle, and of its bend from the rod below.

    x saturates, so that far from home looks alike at any distance. θ₁ jumps from π to −π at the bottom,
    which lets a symmetric policy choose a side when it hangs exactly at rest.
    """
    rods = [sin_cos(theta) for theta in state[ANGLES]]
    bends = [
        (sin * lower_cos - cos * lower_sin, cos * lower_cos + sin * lower_sin)
        for (lower_sin, lower_cos), (sin, cos) in pairwise(rods)
    ]
    return [
        2 * smooth_sign(state[X] * scale[X]),
        state[X_DOT] * scale[X_DOT],
        *(2 * sin for sin, _ in rods + bends),
        *(spin * scale[THETA_DOT] for spin in state[SPINS]),
        state[THETA] * scale[THETA],
        *(cos for _, cos in rods + bends),
    ]
