"""The equations of motion, written once.

A state is (x, x_dot, theta, theta_dot) in SI units; theta is 0 upright and positive toward +x.
`advance` and its helpers are plain arithmetic with no bare literals, so they serve float64 arrays here and
float32 lanes in the compiled rollout, where a literal would widen everything to float64.
"""

from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from swingup.sim.plant import Plant

Array: TypeAlias = NDArray[np.floating[Any]]
Real: TypeAlias = Any  # a scalar, an array or a tensor: whatever has arithmetic

_ZERO, _HALF = np.float32(0), np.float32(0.5)


class Coefficients(NamedTuple):
    """A plant, as the equations use it."""

    mass: float
    moment: float  # the rod's mass times the distance to its centre
    inertia: float  # the rod's, about the hinge
    gravity: float
    max_force: float
    dt: float
    half_dt: float
    sixth_dt: float
    is_euler: float  # 1 or 0, so that the kernel can take every field as float32
    cart_friction: float
    hinge_friction: float
    rail_limit: float

    @classmethod
    def of(cls, plant: Plant) -> "Coefficients":
        return cls(
            mass=plant.cart_mass + plant.pole_mass,
            moment=plant.pole_mass * plant.pole_length / 2,
            inertia=plant.pole_mass * plant.pole_length**2 / 3,
            gravity=plant.gravity,
            max_force=plant.max_force,
            dt=plant.dt,
            half_dt=plant.dt / 2,
            sixth_dt=plant.dt / 6,
            is_euler=plant.integrator == "euler",
            cart_friction=plant.cart_friction,
            hinge_friction=plant.hinge_friction,
            rail_limit=plant.rail_limit,
        )


def wrap(angle: Real) -> Real:
    """The same angle in [−π, π)."""
    return (angle + np.pi) % (2 * np.pi) - np.pi


def plotted_degrees(angles: Array) -> Array:
    """Angles along the last axis in degrees, with a gap (NaN) wherever one wraps round."""
    return np.where(np.abs(np.diff(angles, prepend=angles[..., :1])) > np.pi, np.nan, np.degrees(angles))


def sin_cos(angle: Real) -> tuple[Real, Real]:
    return np.sin(angle), np.cos(angle)


def limit_force(c: Coefficients, force: Real) -> Real:
    return np.minimum(np.maximum(force, -c.max_force), c.max_force)


def accelerations(
    c: Coefficients, speed: Real, theta: Real, spin: Real, force: Real, torque: Real
) -> tuple[Real, Real]:
    """(ẍ, θ̈) under a force along the track and a torque about the hinge, by Cramer's rule."""
    sin, cos = sin_cos(theta)
    coupling = c.moment * cos
    along = force - c.cart_friction * speed + c.moment * spin * spin * sin
    around = torque - c.hinge_friction * spin + c.moment * c.gravity * sin
    determinant = c.mass * c.inertia - coupling * coupling
    return (
        (c.inertia * along - coupling * around) / determinant,
        (c.mass * around - coupling * along) / determinant,
    )


def runge_kutta_sum(c: Coefficients, k1: Real, k2: Real, k3: Real, k4: Real) -> Real:
    middle = k2 + k3
    return c.sixth_dt * (k1 + middle + middle + k4)


def advance(
    c: Coefficients, x: Real, speed: Real, theta: Real, spin: Real, force: Real, torque: Real
) -> tuple[Real, Real, Real, Real]:
    """One step of fourth-order Runge-Kutta, or of Euler. The force is applied as given, with no limit."""
    a1, b1 = accelerations(c, speed, theta, spin, force, torque)
    if c.is_euler:
        return x + c.dt * speed, speed + c.dt * a1, wrap(theta + c.dt * spin), spin + c.dt * b1
    speed2, spin2 = speed + c.half_dt * a1, spin + c.half_dt * b1
    a2, b2 = accelerations(c, speed2, theta + c.half_dt * spin, spin2, force, torque)
    speed3, spin3 = speed + c.half_dt * a2, spin + c.half_dt * b2
    a3, b3 = accelerations(c, speed3, theta + c.half_dt * spin2, spin3, force, torque)
    speed4, spin4 = speed + c.dt * a3, spin + c.dt * b3
    a4, b4 = accelerations(c, speed4, theta + c.dt * spin3, spin4, force, torque)
    return (
        x + runge_kutta_sum(c, speed, speed2, speed3, speed4),
        speed + runge_kutta_sum(c, a1, a2, a3, a4),
        wrap(theta + runge_kutta_sum(c, spin, spin2, spin3, spin4)),
        spin + runge_kutta_sum(c, b1, b2, b3, b4),
    )


def stop_at_ends(c: Coefficients, x: Real, speed: Real, theta: Real, spin: Real) -> tuple[Real, Real, Real]:
    """(x, ẋ, θ̇) after the end stops, which give no bounce. Only the cart is hit, so the pole flies on."""
    lost = speed * ((abs(x) >= c.rail_limit) & (x * speed > _ZERO))
    x = np.minimum(np.maximum(x, -c.rail_limit), c.rail_limit)
    return x, speed - lost, spin + c.moment * sin_cos(theta)[1] / c.inertia * lost


def pole_energy(c: Coefficients, theta: Real, spin: Real) -> Real:
    """As seen from the cart, and 0 when the pole stands still upright."""
    sin = sin_cos(_HALF * theta)[0]
    return _HALF * c.inertia * spin * spin - c.moment * c.gravity * sin * (sin + sin)


def move(c: Coefficients, states: Array, forces: Real, torques: Real = 0.0) -> Array:
    """`advance` and the end stops, for states [n, 4]."""
    x, speed, theta, spin = states.T
    x, speed, theta, spin = advance(c, x, speed, theta, spin, forces, torques)
    if c.rail_limit:
        x, speed, spin = stop_at_ends(c, x, speed, theta, spin)
    return np.stack([x, speed, theta, spin], axis=1)


def as_states(states: ArrayLike) -> Array:
    array = np.asarray(states, np.float64)
    if array.ndim != 2 or array.shape[1] != 4:
        raise ValueError(f"states must have shape [n, 4] (x, x_dot, theta, theta_dot), not {array.shape}")
    return array


def step(plant: Plant, states: ArrayLike, forces: ArrayLike) -> Array:
    """States [n, 4] one time step later, under forces [n] in newtons, clipped to the plant's limit."""
    before, applied = as_states(states), np.asarray(forces, np.float64)
    if applied.shape not in ((), (len(before),)):
        raise ValueError(f"forces must have shape [{len(before)}], one for each state, not {applied.shape}")
    c = Coefficients.of(plant)
    return move(c, before, limit_force(c, applied))
