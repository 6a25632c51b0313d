"""The machine: its settings, and what its state is made of."""

import math
from dataclasses import dataclass
from typing import Literal

from swingup.sim.setting import Group, Setting, field
from swingup.sim.substeps import refuse_too_stiff

# Where a state has the cart's position and velocity, and the pole's angle and its rate.
X, X_DOT, THETA, THETA_DOT = 0, 1, 2, 3


@dataclass(frozen=True)
class Plant(Group):
    """A uniform rod hinged on a cart. Its faults are all off unless asked for."""

    cart_mass: float = field(
        1.0, Setting("Cart mass", "Mass of the cart alone.", "kg", (1e-3, 1e4), (0.2, 5))
    )
    pole_mass: float = field(
        0.1, Setting("Pole mass", "Mass of the rod, spread evenly.", "kg", (1e-4, 1e4), (0.01, 2))
    )
    pole_length: float = field(
        1.0, Setting("Pole length", "From the hinge to the tip.", "m", (0.01, 100), (0.3, 2))
    )
    gravity: float = field(
        9.8, Setting("Gravity", "Earth has 9.8, the Moon 1.6.", "m/s²", (0.01, 1e3), (1.6, 25))
    )
    max_force: float = field(
        10.0, Setting("Force limit", "The most the motor can give.", "N", (1e-3, 1e6), (1, 100))
    )
    dt: float = field(
        0.02,
        Setting("Time step", "From one command to the next.", "s", (1e-3, 0.2), (0.005, 0.05)),
    )
    integrator: Literal["rk4", "euler"] = field(
        "rk4", Setting("Integrator", "Runge-Kutta, or Gymnasium's explicit Euler.")
    )
    cart_friction: float = field(
        0.0, Setting("Cart friction", "Viscous, between the cart and the track.", "N·s/m", (0, 1e4), (0, 5))
    )
    hinge_friction: float = field(
        0.0,
        Setting("Hinge friction", "Viscous, between the pole and the cart.", "N·m·s", (0, 1e4), (0, 0.05)),
    )
    rail_limit: float = field(
        0.0, Setting("Rail limit", "End stops this far either way; 0 is endless.", "m", (0, 1e4), (0, 5))
    )
    position_noise: float = field(
        0.0, Setting("Position noise", "The spread of each reading of x.", "m", (0, 10), (0, 0.5))
    )
    speed_noise: float = field(
        0.0, Setting("Speed noise", "The spread of each reading of the speed.", "m/s", (0, 10), (0, 2))
    )
    angle_noise: float = field(
        0.0, Setting("Angle noise", "The spread of each reading of θ.", "rad", (0, 3), (0, 0.3))
    )
    spin_noise: float = field(
        0.0, Setting("Spin noise", "The spread of each reading of the spin.", "rad/s", (0, 30), (0, 2))
    )
    delay: float = field(0.0, Setting("Delay", "From a command until the motor acts.", "s", (0, 1), (0, 0.2)))
    hold_steps: int = field(
        1, Setting("Hold", "The motor hears one command in so many.", "steps", (1, 100), (1, 10))
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        refuse_too_stiff(self)

    @classmethod
    def as_stored(cls, **values: object) -> "Plant":
        """Earlier versions saved plants that are too stiff. Those open, and only simulating is refused."""
        plant = cls()
        vars(plant).update(values)
        Group.__post_init__(plant)
        return plant

    @property
    def state_names(self) -> tuple[str, ...]:
        """In SI units. An angle is 0 upright and positive toward +x. A mirror changes the sign of each."""
        return "x", "x_dot", "theta", "theta_dot"

    @property
    def state_size(self) -> int:
        return len(self.state_names)

    @property
    def angles(self) -> tuple[int, ...]:
        """The parts of a state that wrap round."""
        return (THETA,)

    @property
    def sensor_noise(self) -> tuple[float, ...]:
        """The spread of each part's reading."""
        return self.position_noise, self.speed_noise, self.angle_noise, self.spin_noise

    @property
    def mass(self) -> float:
        return self.cart_mass + self.pole_mass

    @property
    def moment(self) -> float:
        """The rod's mass times the distance to its centre."""
        return self.pole_mass * self.pole_length / 2

    @property
    def inertia(self) -> float:
        """The rod's, about the hinge."""
        return self.pole_mass * self.pole_length**2 / 3

    @property
    def swing_rate(self) -> float:
        """√(g/l) in rad/s, which sets the pace of all that the pole does."""
        return math.sqrt(self.gravity / self.pole_length)
