"""The classical rival: designed from the plant's model, which no learner ever sees."""

import dataclasses
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from swingup.policy.config.tuning import Tuning
from swingup.policy.control.classical_law import Law, classical_force
from swingup.sim.errors import SettingError
from swingup.sim.physics import Array, Coefficients, as_states, limit_force, move, wrapped
from swingup.sim.plant import Plant

_NUDGE = 1e-6  # of each state and of the force, in the differences that linearise the plant


class Swing(NamedTuple):
    """The swing-up's gains, in units of the pole's length, its swing rate, and the motor's acceleration.

    bench/tune_classical.py found them. They are high enough that the motor is mostly at its limit.
    """

    reach: float = 2.36
    cone: float = 1.4
    catch: float = 0.772
    lead: float = 0.113
    pump: float = 33.5
    surplus: float = 0.271
    per_energy: float = 2.83
    per_theta_dot: float = 0.733
    advance: float = 0.0635
    spring: float = 1.84
    damper: float = 11.9
    foresight: float = 2.23
    wall: float = 0.884


@dataclass(frozen=True, eq=False)
class Classical:
    plant: Plant  # what it was made for
    tuning: Tuning
    law: Law
    poles: NDArray[Any]  # of the closed loop about upright, from one command to the next
    users_file = ""

    @property
    def gains(self) -> Array:
        """K, for force = −K·(x, ẋ, θ, θ̇)."""
        return np.array(self.law[: self.plant.state_size])

    @property
    def period(self) -> float:
        return self.plant.dt * self.plant.hold_steps

    def act(self, states: ArrayLike, rng: np.random.Generator | None = None) -> Array:
        """Forces [n] in newtons for n states. It draws nothing at random."""
        c, parts = Coefficients.of(self.plant), wrapped(self.plant, as_states(self.plant, states).T)
        forces: Array = limit_force(c, classical_force(self.law, c, *parts))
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


def design(plant: Plant, tuning: Tuning | None = None, swing: Swing | None = None) -> Classical:
    """It allows for the plant's friction, rail and control rate, but not for delay or noise."""
    from scipy.linalg import solve_discrete_are

    tuning, swing = tuning or Tuning(), swing or Swing()
    *q, r = dataclasses.astuple(tuning)
    try:
        with np.errstate(all="ignore"):
            a, b = linearised(plant)
            b = b * plant.max_force
            cost_to_go = solve_discrete_are(a, b, np.diag(q), np.array([[r]]))
            gains = np.linalg.solve(r + b.T @ cost_to_go @ b, b.T @ cost_to_go @ a)
            poles = np.sort_complex(np.linalg.eigvals(a - b @ gains))
    except ValueError:  # which LinAlgError is
        raise SettingError("the Riccati equation has no solution for this plant, Q and R") from None
    return Classical(plant, tuning, _law(plant, plant.max_force * gains[0], swing), poles)


def _law(plant: Plant, gains: Array, swing: Swing) -> Law:
    c, length, rate = Coefficients.of(plant), plant.pole_length, plant.swing_rate
    strength = min(plant.max_force / c.mass, 1.5 * plant.gravity)  # any more would only overshoot
    rise = c.moment * plant.gravity
    k_x, k_x_dot, k_theta, k_theta_dot = gains.tolist()
    return Law(
        k_x,
        k_x_dot,
        k_theta,
        k_theta_dot,
        reach=swing.reach * length,
        cone=swing.cone,
        catch=swing.catch * strength / plant.gravity,
        lead=swing.lead / rate,
        pump=swing.pump * strength,
        surplus=swing.surplus * rise,
        per_joule=swing.per_energy / rise,
        per_theta_dot=swing.per_theta_dot / rate,
        nudge=0.05,
        advance=swing.advance / rate,
        spring=swing.spring * strength / length,
        damper=swing.damper * strength / (length * rate),
        per_rail=1 / plant.rail_limit if plant.rail_limit else 0.0,
        foresight=swing.foresight / rate,
        wall=swing.wall * strength,
    )
