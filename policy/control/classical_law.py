"""Swinging, catching and LQR. Plain arithmetic, for numpy and for the compiled rollout.

The swing and the catch are in the units of `Scales`, so their constants serve every plant. None is delicate.
"""

from typing import NamedTuple

import numpy as np

from swingup.sim.physics import Real, State, sin_cos, smooth_sign

_NUDGE = 0.14  # on θ, which starts a pole that hangs at rest
LEAN = 0.4  # the most that is asked for
_REACTION = 0.25  # the time allowed before braking for a stop
_BRAKE = 10  # deceleration for each unit of distance by which it would overrun
_ROOM = 0.9  # the share of the rail that is used
_WAITING = 0.4  # acceleration for each unit of distance from home, under a chain that is down


class Law(NamedTuple):
    """For one plant."""

    # The plant's `Scales`, and its weight in newtons.
    rate: float
    length: float
    force: float
    drag: float
    hinge: float
    coupling: float
    rail: float
    weight: float
    # Swinging.
    pump: float  # the greatest speed that is asked of the cart
    loss: float  # the energy that a pole is expected to lose between the bottom and the top
    sharpness: float  # one over the error in energy at which the pumping eases off
    lag: float  # the time by which the pumping trails the swing
    grip: float  # the rate at which the cart takes up the speed asked of it
    # Catching.
    fall_rate: float  # at which a small lean grows
    stiffness: float  # the rate at which the pole takes up the lean asked of it
    steer: float  # lean for each unit of speed that is lacking
    homing: float  # speed for each unit of distance from the target
    cruise: float  # the most of that speed


def within(value: Real, limit: Real) -> Real:
    return np.minimum(np.maximum(value, -limit), limit)


def swinging(law: Law, speed: Real, theta: Real, spin: Real) -> Real:
    """The cart's acceleration that brings the pole's energy to just what will carry it to the top."""
    (sin, cos), (half_sin, half_cos) = sin_cos(theta), sin_cos(0.5 * theta)
    energy = 0.5 * spin * spin - 2 * half_sin * half_sin
    # Viscous friction takes this much on the way to the next top, if the pole only just gets there.
    needed = law.loss * (1 + np.sign(theta * spin) * half_cos)
    # The energy changes at −ẍ·θ̇·cos θ. This is θ̇·cos θ as it was a little earlier.
    sweep = spin * cos - law.lag * sin * (cos - spin * spin)
    wanted = law.pump * smooth_sign(law.sharpness * (energy - needed)) * smooth_sign(sweep + _NUDGE * theta)
    return law.grip * (wanted - speed)


def catching(law: Law, target: Real, x: Real, speed: Real, theta: Real, spin: Real) -> tuple[Real, Real]:
    """The cart's acceleration that holds the pole and carries it to the target, and whether that can work.

    Near upright, `drift` is the rate of `place`, and `lean` that of `drift`. Each is steered by the next.
    """
    lean = 2 * sin_cos(0.5 * theta)[0] + law.fall_rate * spin  # 0 if it would coast to upright
    drift = speed + lean / law.fall_rate
    place = x + drift / law.fall_rate  # where the cart must get to, if the pole is to stop
    drag = law.drag * drift
    wanted = law.steer * (within(law.homing * (target - place), law.cruise) - drift)
    # To hold a lean takes a force of lean + drag. Half of the motor is kept for correcting it.
    wanted = within(within(wanted + drag, 0.5 * law.force) - drag, LEAN)
    cos = sin_cos(theta)[1]  # the share of the cart's acceleration that turns the pole
    can_catch = (cos > 0.5) & (abs(lean + drag) < law.force * cos) & (abs(place) < law.rail)
    return (lean + law.stiffness * (lean - wanted)) / np.maximum(cos, 0.5), can_catch


def off_the_stops(law: Law, x: Real, speed: Real, acceleration: Real) -> Real:
    """The nearest acceleration after which half of the motor could still stop the cart in time."""
    room, stop = _ROOM * law.rail, x + speed * (_REACTION + abs(speed) / law.force)
    return np.minimum(np.maximum(acceleration, -_BRAKE * (room + stop)), _BRAKE * (room - stop))


def swing_and_catch(law: Law, target: Real, x: Real, speed: Real, theta: Real, spin: Real) -> Real:
    """The force for one pole."""
    catch, can_catch = catching(law, target, x, speed, theta, spin)
    acceleration = can_catch * catch + (1 - can_catch) * swinging(law, speed, theta, spin)
    acceleration = off_the_stops(law, x, speed, acceleration)
    # The force that gives the cart just that acceleration, whatever the pole does.
    sin, cos = sin_cos(theta)
    tug = law.coupling * (cos * (sin - cos * acceleration - law.hinge * spin) - sin * spin * spin)
    return acceleration + law.drag * speed + tug


def classical_force(law: Law, linear: Real, strain: Real, target: Real, state: State) -> Real:
    """In newtons, before the limit, from SI units. It is LQR's force, `linear`, where `strain` is below 1."""
    x, x_dot, theta, theta_dot, *more_rods = state
    target, x, speed = target / law.length, x / law.length, x_dot / (law.length * law.rate)
    if more_rods:  # no such simple law swings a chain up, so the cart only goes home, which calms the rods
        force = off_the_stops(law, x, speed, _WAITING * (target - x) - speed)
    else:
        force = swing_and_catch(law, target, x, speed, theta, theta_dot / law.rate)
    is_linear = strain < 1
    return is_linear * linear + (1 - is_linear) * law.weight * force
