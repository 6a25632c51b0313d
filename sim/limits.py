"""Whether any controller at all could swing a pole up. All is in the units of `Scales`.

A pole that has never been further than some angle from hanging can be no faster, anywhere in a swing, than
one that left that angle with all the help that a cart can give. If even that one does not get as high on the
other side, no pole ever will. Every bound errs toward help, so a plant that passes may still be impossible.
"""

import functools
import itertools

import numpy as np
from numpy.typing import NDArray

from swingup.sim.physics import Array, Real
from swingup.sim.plant import Plant
from swingup.sim.scales import Scales

_DEGREES = np.arange(10, 180, 10)  # from hanging: the heights that are tried as a ceiling
_HEIGHTS = np.radians(_DEGREES)[:, None]
# The pole tugs the cart, so the cart's limits rest on a limit to the pole's spin. Each of these is tried.
_SPINS = np.geomspace(0.05, 3, 24)
_STEPS = 128  # of angle in one swing: even, so that one of them ends at the bottom
_MARGIN = 1.05  # on the help, for the error of those steps


@functools.lru_cache(64)
def why_impossible(plant: Plant) -> str:
    """A sentence if the pole cannot be swung up from hanging. Empty if it may be."""
    # Euler's errors feed the pole too, and the argument is for one rod.
    if not plant.hinge_friction or plant.integrator == "euler" or plant.poles > 1:
        return ""
    scales = Scales.of(plant)
    against_drag, on_rail = _top_speeds(scales)
    # A cart that turns round has its drag on the motor's side.
    push = scales.force + (scales.drag * np.minimum(against_drag, on_rail) if scales.drag else 0)
    causes = {
        f"with {plant.max_force:g} N": _holds(scales.hinge, push=push, coupling=scales.coupling),
        "against the cart's friction": _holds(scales.hinge, speed=against_drag),
        "on so short a rail": _holds(scales.hinge, speed=on_rail),
    }
    ceilings = [(_DEGREES[holds][0], cause) for cause, holds in causes.items() if holds.any()]
    if not ceilings:
        return ""
    degrees, cause = min(ceilings)
    return (
        f"No controller can swing this pole up{' and keep off the stops' if plant.rail_limit else ''}: in a "
        f"swing to {degrees}° from hanging, the hinge's friction takes more energy than the motor can feed "
        f"it {cause}."
    )


def _top_speeds(scales: Scales) -> tuple[Array, Array]:
    """The most that the cart's drag allows, and that a run along the whole rail does: [heights, spins]."""
    sin = np.sin(np.minimum(_HEIGHTS, np.pi / 2))
    tug = scales.coupling * (sin * _SPINS**2 + np.minimum(sin, 0.5) + scales.hinge * _SPINS)
    # A tug that goes back and forth can also do no more than hand over the pole's momentum.
    tug_on_drag = np.minimum(tug, 2 * scales.coupling * _SPINS * scales.drag)
    with np.errstate(divide="ignore"):
        against_drag = (scales.force + tug_on_drag) / scales.drag
    return against_drag, np.sqrt(4 * scales.rail * (scales.force + tug) / (1 - scales.coupling))


def _holds(hinge: float, *, push: Real = 0.0, speed: Real = 0.0, coupling: float = 0) -> NDArray[np.bool_]:
    """For each height, whether the pole can never pass it, given a limit to the push or to the cart's speed.

    A push does most when it is always with the swing. A cart of limited speed does most by turning round as
    the pole passes the bottom, and above the horizontal it can add a little all the way.
    """
    is_slow = _MARGIN * speed < 0.5  # for a faster cart, that is not known to be the best
    push, kick = _MARGIN * push, 2 * _MARGIN * np.where(is_slow, speed, 0)
    spin = fastest = np.zeros((len(_HEIGHTS), len(_SPINS)))
    angles = np.linspace(-_HEIGHTS, _HEIGHTS, _STEPS + 1)
    for step, (before, after) in enumerate(itertools.pairwise(angles)):
        if step == _STEPS // 2:
            spin = spin + kick
        fall, span, middle = np.cos(after) - np.cos(before), after - before, np.cos((before + after) / 2)
        inertia_before, inertia = (1 - coupling * np.cos(angle) ** 2 for angle in (before, after))
        energy = np.maximum(inertia_before * spin**2 / 2 + fall + push * abs(middle) * span, 0)
        # inertia·spin²/2 = energy − loss·spin. Solving for the new spin is stable however stiff the hinge.
        loss = hinge * span - kick * abs(fall) * (middle < 0)
        spin = (np.sqrt(loss**2 + 2 * inertia * energy) - loss) / inertia * (energy > 0)
        fastest = np.maximum(fastest, spin + kick * (step < _STEPS // 2))
    holds: NDArray[np.bool_] = ((spin == 0) & (fastest <= _SPINS) & is_slow).any(1)
    return holds
