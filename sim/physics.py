"""The equations of motion, written once for any number of rods.

A state is (x, ẋ, θ₁, θ̇₁, θ₂, θ̇₂, …) in SI units. Each θ is 0 upright and positive toward +x.
`advance` and its helpers are plain arithmetic on a list of those parts. So they serve float64 arrays here,
and the vectors of vectors.py in compiled loops.
"""

import functools
from collections.abc import Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from swingup.sim.masses import Table, rod_masses, solve
from swingup.sim.plant import ANGLES, SPINS, X_DOT, Plant, X
from swingup.sim.substeps import refuse_too_stiff, substeps

Array: TypeAlias = NDArray[np.floating[Any]]
Real: TypeAlias = Any  # a scalar, an array or a tensor: whatever has arithmetic
State: TypeAlias = list[Real]

_HALF, _ONE = np.float32(0.5), np.float32(1)  # in a compiled loop, a bare literal would widen all to float64
FLIGHTS = 4  # a bound on the pieces of one substep; hitting a stop cuts it in two


class Coefficients(NamedTuple):
    """A plant, as the equations use it. The kernel takes every field as float32."""

    mass: float
    pole_mass: float
    tip_mass: float
    pole_length: float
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
            pole_mass=plant.pole_mass,
            tip_mass=plant.tip_mass,
            pole_length=plant.pole_length,
            gravity=plant.gravity,
            max_force=plant.max_force,
            substeps=substeps(plant),
            substep=np.float64(plant.dt / substeps(plant)),  # a plain float times a float32 is a float32
            is_euler=plant.integrator == "euler",
            cart_friction=plant.cart_friction,
            hinge_friction=plant.hinge_friction,
            rail_limit=plant.rail_limit,
        )


@functools.singledispatch
def wrap(angle: Real) -> Real:
    """The same angle in [−π, π)."""
    return (angle + np.pi) % (2 * np.pi) - np.pi


def plotted_degrees(angles: Array) -> Array:
    """Angles along the last axis in degrees, with a gap (NaN) wherever one wraps round."""
    return np.where(np.abs(np.diff(angles, prepend=angles[..., :1])) > np.pi, np.nan, np.degrees(angles))


@functools.singledispatch
def sin_cos(angle: Real) -> tuple[Real, Real]:
    return np.sin(angle), np.cos(angle)


def smooth_sign(z: Real) -> Real:
    """An odd, smooth step from −1 to 1, much cheaper than tanh."""
    return z / (_ONE + z * z) ** _HALF


def limit_force(c: Coefficients, force: Real) -> Real:
    return np.minimum(np.maximum(force, -c.max_force), c.max_force)


def dot(these: Sequence[Real], those: Sequence[Real]) -> Real:
    total = these[0] * those[0]
    for i in range(1, len(these)):
        total = total + these[i] * those[i]
    return total


def lagrange(c: Coefficients, state: State) -> tuple[Table, list[Real], list[Real], Real]:
    """The terms of Lagrange's equations, with the rods' mass matrix first:

        matrix · θ̈ + coupling·ẍ = around
        coupling · θ̈ + mass·ẍ = along

    `around` and `along` are the torques and the force of gravity, of friction and of whirling.
    """
    spins = state[SPINS]
    moments, matrix = rod_masses(len(spins), c.pole_mass, c.tip_mass, c.pole_length)
    matrix = [[*row] for row in matrix]
    along, coupling, around = -c.cart_friction * state[X_DOT], [], []
    rods: list[tuple[Real, Real, Real]] = []  # those below
    for i, (theta, spin) in enumerate(zip(state[ANGLES], spins, strict=True)):
        (sin, cos), whirl = sin_cos(theta), spin * spin
        drag = c.hinge_friction * (spin - spins[i - 1] if i else spin)
        along = along + moments[i] * whirl * sin
        coupling.append(moments[i] * cos)
        around.append(moments[i] * c.gravity * sin - drag)
        if i:  # a hinge drags the rod below it along
            around[i - 1] = around[i - 1] + drag
        for j, (lower_sin, lower_cos, lower_whirl) in enumerate(rods):
            across = matrix[i][j] * (sin * lower_cos - cos * lower_sin)  # with the sine of the bend
            around[i], around[j] = around[i] - across * lower_whirl, around[j] + across * whirl
            matrix[i][j] = matrix[j][i] = matrix[i][j] * (cos * lower_cos + sin * lower_sin)
        rods.append((sin, cos, whirl))
    return matrix, coupling, around, along


def rates(
    c: Coefficients, state: State, force: Real, torques: Sequence[Real] = (), stop: Real = None
) -> State:
    """How fast each part changes, under a force along the track and any torque on each rod.

    On a rail, `stop` is 1 or −1 for a cart that rests against the stop on that side, and otherwise 0.
    """
    matrix, coupling, around, along = lagrange(c, state)
    for i, torque in enumerate(torques):
        around[i] = around[i] + torque
    # θ̈ is `free` on a cart that is held still, and `lag` less for each unit of ẍ.
    free, lag = solve(matrix, around, coupling)
    cart = (force + along - dot(coupling, free)) / (c.mass - dot(coupling, lag))
    if stop is not None:  # which pushes back just enough to hold the cart still
        cart = cart * ((stop * cart <= 0) | (stop * state[X_DOT] < 0))
    changes = [state[X_DOT], cart]
    for i, spin in enumerate(state[SPINS]):
        changes += spin, free[i] - lag[i] * cart
    return changes


def advance(
    c: Coefficients, span: Real, state: State, force: Real, torques: Sequence[Real] = (), stop: Real = None
) -> State:
    """`span` seconds in one step of fourth-order Runge-Kutta, or of Euler. The force has no limit here."""
    start = np.asarray(state)

    def slopes(at: Real) -> Real:
        return np.array(rates(c, [*at], force, torques, stop))

    k1 = slopes(state)
    if c.is_euler:
        end = [*(start + span * k1)]
    else:
        k2 = slopes(start + span / 2 * k1)
        k3 = slopes(start + span / 2 * k2)
        k4 = slopes(start + span * k3)
        end = [*(start + span / 6 * (k1 + 2 * (k2 + k3) + k4))]
    end[ANGLES] = map(wrap, end[ANGLES])
    return end


def stop_at_ends(c: Coefficients, state: State) -> State:
    """After the end stops, which give no bounce. Only the cart is hit, so the rods fly on."""
    x, x_dot, end = state[X], state[X_DOT], [*state]
    lost = x_dot * ((abs(x) >= c.rail_limit) & (x * x_dot > 0))
    matrix, coupling, *_ = lagrange(c, state)
    (lag,) = solve(matrix, coupling)
    end[X], end[X_DOT] = np.minimum(np.maximum(x, -c.rail_limit), c.rail_limit), x_dot - lost
    end[SPINS] = [spin + share * lost for spin, share in zip(state[SPINS], lag, strict=True)]
    return end


def time_to_cover(gap: Real, x_dot: Real, acceleration: Real, span: Real) -> Real:
    """When ẋ·t + acceleration·t²/2 first rises to the gap, or `span` if that is sooner."""
    square = x_dot * x_dot + 2 * acceleration * gap
    root, is_closing, is_parting = np.sqrt(np.maximum(square, 0)), x_dot > 0, x_dot <= 0
    # The quadratic formula has two forms, and each sign of ẋ makes one of them 0/0.
    above = is_closing * (2 * gap) + is_parting * (root - x_dot)
    below = is_closing * (root + x_dot) + is_parting * acceleration
    is_sooner = (square >= 0) & (above < below * span)
    return is_sooner * above / np.maximum(below, 1e-30) + (1 - is_sooner) * span


def advance_to_stop(
    c: Coefficients, span: Real, state: State, force: Real, torques: Sequence[Real] = ()
) -> tuple[State, Real]:
    """`advance` on a rail: for `span` seconds, or until the cart hits a stop. Also the time left over."""
    x, x_dot = state[X], state[X_DOT]
    stop, side = np.sign(x) * (abs(x) >= c.rail_limit), np.sign(x + span * x_dot)
    acceleration = rates(c, state, force, torques, stop)[X_DOT]
    gap = np.maximum(c.rail_limit - side * x, 0)
    flight = time_to_cover(gap, side * x_dot, side * acceleration, span)
    end = advance(c, flight, state, force, torques, stop)
    end[X] = end[X] * (flight >= span) + side * c.rail_limit * (flight < span)
    # One that only grazes the stop must end at rest too, or it would come back to it again and again.
    end[X_DOT] = end[X_DOT] * ((flight >= span) | (side * end[X_DOT] > 0))
    return stop_at_ends(c, end), span - flight


def energies(c: Coefficients, state: State) -> tuple[Real, Real]:
    """The rods' as seen from the cart, and the whole plant's. Both are 0 when it stands still upright."""
    x_dot, spins, (matrix, coupling, *_) = state[X_DOT], state[SPINS], lagrange(c, state)
    moments, _ = rod_masses(len(spins), c.pole_mass, c.tip_mass, c.pole_length)
    drops = [1 - np.cos(theta) for theta in state[ANGLES]]
    own = dot(spins, [dot(row, spins) for row in matrix]) / 2 - c.gravity * dot(moments, drops)
    return own, own + x_dot * (c.mass * x_dot / 2 + dot(coupling, spins))


def move(c: Coefficients, states: Array, forces: Real, torques: Sequence[Real] = ()) -> Array:
    """States [n, state size] one time step later."""
    state = [*states.T]
    if len(states) == 1:  # numbers are several times quicker than arrays of one
        state, forces, torques = [*states[0]], np.ravel(forces)[0], [*np.ravel(torques)]
    for _ in range(int(c.substeps)):
        if not c.rail_limit:
            state = advance(c, c.substep, state, forces, torques)
            continue
        left = c.substep
        for _ in range(FLIGHTS):
            state, left = advance_to_stop(c, left, state, forces, torques)
            if not np.any(left):
                break
    return np.array(state).T.reshape(states.shape).copy()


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
    """States [n, state size] one time step later, under forces [n] in newtons, clipped to the limit."""
    before, applied = as_states(plant, states), np.asarray(forces, np.float64)
    if applied.shape not in ((), (len(before),)):
        raise ValueError(f"forces must have shape [{len(before)}], one for each state, not {applied.shape}")
    c = Coefficients.of(plant)
    return move(c, before, limit_force(c, applied))
