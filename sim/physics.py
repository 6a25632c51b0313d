"""The equations of motion, written once.

A state is (x, x_dot, theta, theta_dot) in SI units; theta is 0 upright and positive toward +x.
`advance` and its helpers are plain arithmetic with no bare literals, so they serve float64 arrays here and
float32 lanes in the compiled rollout, where a literal would widen everything to float64.
"""

import functools
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from swingup.sim.plant import Plant
from swingup.sim.substeps import refuse_too_stiff, substeps

Array: TypeAlias = NDArray[np.floating[Any]]
Real: TypeAlias = Any  # a scalar, an array or a tensor: whatever has arithmetic

_ZERO, _HALF, _ONE, _SIX, _TINY = map(np.float32, (0, 0.5, 1, 6, 1e-30))
FLIGHTS = 4  # a bound on the pieces of one substep; hitting a stop cuts it in two


class Coefficients(NamedTuple):
    """A plant, as the equations use it. The kernel takes every field as float32."""

    mass: float
    moment: float
    inertia: float
    gravity: float
    max_force: float
    substeps: float  # in each time step
    substep: float  # in seconds
    is_euler: float
    cart_friction: float
    hinge_friction: float
    rail_limit: float

    @classmethod
    @functools.lru_cache(64)
    def of(cls, plant: Plant) -> "Coefficients":
        refuse_too_stiff(plant)  # a stored one has not been checked
        return cls(
            mass=plant.mass,
            moment=plant.moment,
            inertia=plant.inertia,
            gravity=plant.gravity,
            max_force=plant.max_force,
            substeps=substeps(plant),
            substep=np.float64(plant.dt / substeps(plant)),  # a plain float times a float32 is a float32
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


def smooth_sign(z: Real) -> Real:
    """An odd, smooth step from −1 to 1, much cheaper than tanh."""
    return z / (_ONE + z * z) ** _HALF


def limit_force(c: Coefficients, force: Real) -> Real:
    return np.minimum(np.maximum(force, -c.max_force), c.max_force)


def accelerations(
    c: Coefficients, x_dot: Real, theta: Real, theta_dot: Real, force: Real, torque: Real, stop: Real = None
) -> tuple[Real, Real]:
    """(ẍ, θ̈) under a force along the track and a torque about the hinge, by Cramer's rule.

    On a rail, `stop` is 1 or −1 for a cart that rests against the stop on that side, and otherwise 0.
    """
    sin, cos = sin_cos(theta)
    coupling = c.moment * cos
    along = force - c.cart_friction * x_dot + c.moment * theta_dot * theta_dot * sin
    around = torque - c.hinge_friction * theta_dot + c.moment * c.gravity * sin
    determinant = c.mass * c.inertia - coupling * coupling
    cart = (c.inertia * along - coupling * around) / determinant
    if stop is None:
        return cart, (c.mass * around - coupling * along) / determinant
    # A stop pushes back just enough to hold the cart still, which makes the hinge a fixed pivot.
    cart = cart * ((stop * cart <= _ZERO) | (stop * x_dot < _ZERO))
    return cart, (around - coupling * cart) / c.inertia


def runge_kutta_sum(sixth: Real, k1: Real, k2: Real, k3: Real, k4: Real) -> Real:
    middle = k2 + k3
    return sixth * (k1 + middle + middle + k4)


def advance(
    c: Coefficients,
    span: Real,
    x: Real,
    x_dot: Real,
    theta: Real,
    theta_dot: Real,
    force: Real,
    torque: Real,
    stop: Real = None,
) -> tuple[Real, Real, Real, Real]:
    """`span` seconds in one step of fourth-order Runge-Kutta, or of Euler. The force has no limit here."""
    a1, b1 = accelerations(c, x_dot, theta, theta_dot, force, torque, stop)
    if c.is_euler:
        return x + span * x_dot, x_dot + span * a1, wrap(theta + span * theta_dot), theta_dot + span * b1
    half, sixth = _HALF * span, span / _SIX
    x_dot2, theta_dot2 = x_dot + half * a1, theta_dot + half * b1
    a2, b2 = accelerations(c, x_dot2, theta + half * theta_dot, theta_dot2, force, torque, stop)
    x_dot3, theta_dot3 = x_dot + half * a2, theta_dot + half * b2
    a3, b3 = accelerations(c, x_dot3, theta + half * theta_dot2, theta_dot3, force, torque, stop)
    x_dot4, theta_dot4 = x_dot + span * a3, theta_dot + span * b3
    a4, b4 = accelerations(c, x_dot4, theta + span * theta_dot3, theta_dot4, force, torque, stop)
    return (
        x + runge_kutta_sum(sixth, x_dot, x_dot2, x_dot3, x_dot4),
        x_dot + runge_kutta_sum(sixth, a1, a2, a3, a4),
        wrap(theta + runge_kutta_sum(sixth, theta_dot, theta_dot2, theta_dot3, theta_dot4)),
        theta_dot + runge_kutta_sum(sixth, b1, b2, b3, b4),
    )


def stop_at_ends(
    c: Coefficients, x: Real, x_dot: Real, theta: Real, theta_dot: Real
) -> tuple[Real, Real, Real]:
    """(x, ẋ, θ̇) after the end stops, which give no bounce. Only the cart is hit, so the pole flies on."""
    lost = x_dot * ((abs(x) >= c.rail_limit) & (x * x_dot > _ZERO))
    x = np.minimum(np.maximum(x, -c.rail_limit), c.rail_limit)
    return x, x_dot - lost, theta_dot + c.moment * sin_cos(theta)[1] / c.inertia * lost


def time_to_cover(gap: Real, x_dot: Real, acceleration: Real, span: Real) -> Real:
    """When ẋ·t + acceleration·t²/2 first rises to the gap, or `span` if that is sooner."""
    square = x_dot * x_dot + (acceleration + acceleration) * gap
    root, is_closing, is_parting = np.sqrt(np.maximum(square, _ZERO)), x_dot > _ZERO, x_dot <= _ZERO
    # The quadratic formula has two forms, and each sign of ẋ makes one of them 0/0.
    above = is_closing * (gap + gap) + is_parting * (root - x_dot)
    below = is_closing * (root + x_dot) + is_parting * acceleration
    is_sooner = (square >= _ZERO) & (above < below * span)
    return is_sooner * above / np.maximum(below, _TINY) + (_ONE - _ONE * is_sooner) * span


def advance_to_stop(
    c: Coefficients, span: Real, x: Real, x_dot: Real, theta: Real, theta_dot: Real, force: Real, torque: Real
) -> tuple[Real, Real, Real, Real, Real]:
    """`advance` on a rail: for `span` seconds, or until the cart hits a stop. Last is the time left over."""
    stop, side = np.sign(x) * (abs(x) >= c.rail_limit), np.sign(x + span * x_dot)
    acceleration, _ = accelerations(c, x_dot, theta, theta_dot, force, torque, stop)
    gap = np.maximum(c.rail_limit - side * x, _ZERO)
    flight = time_to_cover(gap, side * x_dot, side * acceleration, span)
    x, x_dot, theta, theta_dot = advance(c, flight, x, x_dot, theta, theta_dot, force, torque, stop)
    x = x * (flight >= span) + side * c.rail_limit * (flight < span)
    # One that only grazes the stop must end at rest too, or it would come back to it again and again.
    x_dot = x_dot * ((flight >= span) | (side * x_dot > _ZERO))
    x, x_dot, theta_dot = stop_at_ends(c, x, x_dot, theta, theta_dot)
    return x, x_dot, theta, theta_dot, span - flight


def pole_energy(c: Coefficients, theta: Real, theta_dot: Real) -> Real:
    """As seen from the cart, and 0 when the pole stands still upright."""
    sin = sin_cos(_HALF * theta)[0]
    return _HALF * c.inertia * theta_dot * theta_dot - c.moment * c.gravity * sin * (sin + sin)


def move(c: Coefficients, states: Array, forces: Real, torques: Real = 0.0) -> Array:
    """States [n, 4] one time step later."""
    x, x_dot, theta, theta_dot = states.T
    for _ in range(int(c.substeps)):
        if not c.rail_limit:
            x, x_dot, theta, theta_dot = advance(c, c.substep, x, x_dot, theta, theta_dot, forces, torques)
            continue
        left = np.full(len(x), c.substep)
        for _ in range(FLIGHTS):
            x, x_dot, theta, theta_dot, left = advance_to_stop(
                c, left, x, x_dot, theta, theta_dot, forces, torques
            )
            if not left.any():
                break
    return np.stack([x, x_dot, theta, theta_dot], axis=1)


def as_states(plant: Plant, states: ArrayLike) -> Array:
    array = np.asarray(states, np.float64)
    if array.ndim != 2 or array.shape[1] != plant.state_size:
        names = ", ".join(plant.state_names)
        raise ValueError(f"states must have shape [n, {plant.state_size}] ({names}), not {array.shape}")
    return array


def wrapped(plant: Plant, states: Array) -> Array:
    """A copy of states [state size, ...], with each angle in [−π, π)."""
    states = states.copy()
    for angle in plant.angles:
        states[angle] = wrap(states[angle])
    return states


def with_sines(plant: Plant, states: Array) -> Array:
    """States [state size, ...], with each angle's sine and cosine in its place."""
    rows: list[Array] = []
    for index, part in enumerate(states):
        rows += sin_cos(part) if index in plant.angles else [part]
    return np.stack(rows)


def step(plant: Plant, states: ArrayLike, forces: ArrayLike) -> Array:
    """States [n, 4] one time step later, under forces [n] in newtons, clipped to the plant's limit."""
    before, applied = as_states(plant, states), np.asarray(forces, np.float64)
    if applied.shape not in ((), (len(before),)):
        raise ValueError(f"forces must have shape [{len(before)}], one for each state, not {applied.shape}")
    c = Coefficients.of(plant)
    return move(c, before, limit_force(c, applied))
