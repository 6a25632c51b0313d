"""Energy shaping that hands over to LQR. Plain arithmetic, for numpy and for the compiled rollout."""

from typing import NamedTuple

import numpy as np

from swingup.sim.physics import Coefficients, Real, pole_energy, sin_cos, smooth_sign

_ONE = np.float32(1)


class Law(NamedTuple):
    """In SI units, for one plant."""

    # Balancing: force = −K·s, with x clipped to `reach` so that a far target cannot tip the pole.
    k_x: float
    k_x_dot: float
    k_theta: float
    k_theta_dot: float
    reach: float
    # It balances while θ is within `cone`, and θ + lead·θ̇ within `catch`.
    cone: float
    catch: float
    lead: float
    # Swinging: the cart's acceleration feeds the pole energy, or drains it.
    pump: float
    surplus: float  # J aimed for, above that of standing still upright
    per_joule: float
    per_theta_dot: float
    nudge: float  # on θ, which chooses a side when the pole hangs at rest
    advance: float  # s by which each push leads the swing
    # And a little of it keeps the cart near home, and off the stops.
    spring: float
    damper: float
    per_rail: float
    foresight: float
    wall: float


def within(value: Real, limit: Real) -> Real:
    return np.minimum(np.maximum(value, -limit), limit)


def classical_force(law: Law, c: Coefficients, x: Real, x_dot: Real, theta: Real, theta_dot: Real) -> Real:
    """In newtons, before the limit. `c` is the plant that it was made for."""
    place = within(x, law.reach)
    balancing = -(law.k_x * place + law.k_x_dot * x_dot + law.k_theta * theta + law.k_theta_dot * theta_dot)

    # The pole's energy changes at −moment · ẍ · θ̇ cos θ.
    sin, cos = sin_cos(theta)
    excess = smooth_sign(law.per_joule * (pole_energy(c, theta, theta_dot) - law.surplus))
    sense = smooth_sign(
        law.per_theta_dot * theta_dot * (cos - law.advance * theta_dot * sin) + law.nudge * theta
    )
    nearness = law.per_rail * (x + law.foresight * x_dot)
    homing = law.spring * place + law.damper * x_dot + law.wall * nearness * nearness * nearness
    # The force that gives the cart just that acceleration, whatever the pole does.
    coupling = c.moment * cos
    swinging = (c.mass - coupling * coupling / c.inertia) * (law.pump * excess * sense - homing)
    swinging += (
        c.moment * sin * (coupling * c.gravity / c.inertia - theta_dot * theta_dot) + c.cart_friction * x_dot
    )

    is_caught = _ONE * ((abs(theta) < law.cone) & (abs(theta + law.lead * theta_dot) < law.catch))
    return is_caught * balancing + (_ONE - is_caught) * swinging
