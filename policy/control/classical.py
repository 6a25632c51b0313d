"""The classical rival: designed from the plant's model, which no learner ever sees."""

import dataclasses
import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from swingup.policy.config.tuning import Tuning
from swingup.policy.control.classical_law import LEAN, Law, classical_force
from swingup.sim.errors import SettingError
from swingup.sim.physics import Array, Coefficients, Real, as_states, limit_force, move, wrapped
from swingup.sim.plant import ANGLES, THETA, X_DOT, Plant, X
from swingup.sim.scales import Scales

_NUDGE = 1e-6  # of each state and of the force, in the differences that linearise the plant
_SMALL_ANGLE, _SMALL_SPIN = 0.35, 0.7  # in the plant's units: the linear model is trusted within these
_FORCE_SHARE, _RAIL_SHARE = 0.75, 0.8  # that LQR may plan on. The rest is for what that model leaves out
_HORIZON = 30  # of the forecast, in the plant's units of time
_FALLEN = 0.8  # rad, of any rod in a chain
CANNOT_SWING_UP = "LQR balances a chain from near upright, but cannot swing one up."


@dataclass(frozen=True, eq=False)
class Classical:
    plant: Plant  # what it was made for
    tuning: Tuning
    gains: Array  # K, for force = −K·state
    law: Law
    forecast: Array  # LQR takes over only where this says that it will keep within every limit
    poles: NDArray[Any]  # of the closed loop about upright, from one command to the next
    users_file = ""

    @property
    def period(self) -> float:
        return self.plant.control_period

    def act(self, states: ArrayLike, rng: np.random.Generator | None = None, *, target: Real = 0.0) -> Array:
        """Forces [n] in newtons that carry n states to x = `target`. It draws nothing at random."""
        parts = wrapped(self.plant, as_states(self.plant, states).T)
        strain = np.abs(self.forecast[:, :-1] @ parts + self.forecast[:, -1:] * target).max(0)
        linear = self.gains[X] * target - self.gains @ parts
        wanted = classical_force(self.law, linear, strain, target, [*parts])
        forces: Array = limit_force(Coefficients.of(self.plant), wanted)
        return forces

    def reset(self) -> None:
        """It has no memory."""


def linearised(plant: Plant) -> tuple[Array, Array]:
    """A and B of s′ = A s + B force about upright, from one command to the next, by central differences."""
    c, size = Coefficients.of(plant)._replace(rail_limit=0), plant.state_size
    nudges = _NUDGE * np.vstack([np.eye(size + 1), -np.eye(size + 1)])
    states: Array = nudges[:, :size]
    for _ in range(plant.hold_steps):
        states = move(c, states, nudges[:, size])
    slopes = (states[: size + 1] - states[size + 1 :]).T / (2 * _NUDGE)
    return slopes[:, :size], slopes[:, size:]


def design(plant: Plant, tuning: Tuning | None = None) -> Classical:
    """It allows for the plant's friction, rail and control rate, but not for delay or noise."""
    tuning = tuning or Tuning.suited_to(plant)
    try:
        with np.errstate(all="ignore"):
            a, b = linearised(plant)
            gains = plant.max_force * _optimal_gains(a, plant.max_force * b, tuning)
            closed_loop = a - b * gains
            poles = np.sort_complex(np.linalg.eigvals(closed_loop))
    except ValueError:  # which LinAlgError is
        raise SettingError("the Riccati equation has no solution for this plant, Q and R") from None
    return Classical(plant, tuning, gains, _law(plant), _forecast(plant, closed_loop, gains), poles)


def _optimal_gains(a: Array, b: Array, tuning: Tuning) -> Array:
    """Where a weight is 0, these are the limit of the gains as that weight goes to 0."""
    from scipy.linalg import solve_discrete_are

    *q, r = dataclasses.astuple(tuning)
    q[THETA:] *= len(a) // 2 - 1  # the same for every rod
    # The Riccati equation has no solution with a part that costs nothing, moves nothing that does, and never
    # settles. That may be the position, and with no drag the speed too. Such a part gets no gain.
    is_coasting = a[X_DOT, X_DOT] > 1 - 1e-8
    kept = slice(X if q[X] else X_DOT if q[X_DOT] or not is_coasting else THETA, None)
    a, b, gains = a[kept, kept], b[kept], np.zeros(len(q))
    cost_to_go = solve_discrete_are(a, b, np.diag(q[kept]) / r, np.eye(1))
    gains[kept] = (b.T @ cost_to_go @ a / (1 + b.T @ cost_to_go @ b))[0]
    return gains


def _forecast(plant: Plant, closed_loop: Array, gains: Array) -> Array:
    """Rows that turn a state and a target into later states and forces, as shares of their limits."""
    if plant.poles > 1:  # it has nothing better to do, so it holds on while there is any hope
        return np.eye(plant.state_size, plant.state_size + 1)[ANGLES] / _FALLEN
    scales, room = Scales.of(plant), _RAIL_SHARE * plant.rail_limit or math.inf
    # Slow enough that the catch could still stop it, and no faster than the motor can drive it.
    speed = min(
        math.sqrt(scales.force * scales.rail) / 2, scales.force / scales.drag if scales.drag else math.inf
    )
    limits = room, speed * scales.length * scales.rate, _SMALL_ANGLE, _SMALL_SPIN * scales.rate
    shares = np.vstack([np.diag(np.reciprocal(limits)), gains / (_FORCE_SHARE * plant.max_force)])
    # Quick motions die out early, so later moments can be further apart.
    last = max(2, _HORIZON / (scales.rate * plant.control_period))
    steps = sorted({0, *np.geomspace(1, last, 2 + round(3 * math.log(last))).round().astype(int)})
    rows = np.vstack([shares @ np.linalg.matrix_power(closed_loop, step) for step in steps])
    # The loop acts on the distance from the target, while the rail stays where it is.
    return np.column_stack([rows, np.tile([1 / room, 0, 0, 0, 0], len(steps)) - rows[:, X]])


def _law(plant: Plant) -> Law:
    scales = Scales.of(plant)
    force, period = scales.force, scales.rate * plant.control_period
    fall_rate = math.hypot(1, scales.hinge / 2) - scales.hinge / 2
    homing = min(0.125 + 0.3 / scales.rail, 0.35)

    def sampled(rate: float) -> float:
        """No error can be undone in less than one period."""
        return rate / (1 + rate * period)

    return Law(
        **scales._asdict(),
        weight=plant.mass * plant.gravity,
        pump=min(2 + 4 * scales.hinge, 1.5 * scales.rail),
        # To the hinge; and a heavy pole loses some by dragging the cart about.
        loss=4 * scales.hinge / fall_rate + 2 * scales.coupling,
        sharpness=6 / min(force, 1) ** 2,  # a weak motor can catch only a pole that is nearly right
        # Under drag, a weak motor sets the cart's speed rather than its acceleration, which is a phase early.
        lag=0.4 * scales.drag / (1 + force) - period,
        grip=sampled(10),
        fall_rate=fall_rate,
        stiffness=sampled(5),
        steer=4 * homing,  # which damps it critically
        homing=homing,
        cruise=min(force / 2, LEAN) / homing,  # from which it can brake in time
    )
