"""The machine: its settings, and what its state is made of."""

import math
from dataclasses import dataclass
from typing import Literal

from swingup.sim.errors import SettingError
from swingup.sim.masses import Table, rod_masses
from swingup.sim.setting import Group, Setting, field
from swingup.sim.substeps import refuse_too_stiff

# Where a state has the cart's position and velocity, and the lowest rod's angle and its rate.
X, X_DOT, THETA, THETA_DOT = 0, 1, 2, 3
ANGLES, SPINS = slice(THETA, None, 2), slice(THETA_DOT, None, 2)  # of every rod, from the lowest up
POLE_COUNTS = 1, 2, 3
_LIGHTEST_POLE = 1e-4  # kg, with its tip


@dataclass(frozen=True)
class Plant(Group):
    """A chain of equal uniform rods hinged on a cart, with a point mass at its tip.

    It has one rod, and no faults, unless more are asked for.
    """

    poles: int = field(
        1,
        Setting(
            "Rods",
            "How many equal rods are hinged end to end. 1 is the usual pole, 2 a double pendulum and 3 a "
            "triple one. The motor still pushes only the cart, so each rod makes the task far harder.",
            "count",
            (POLE_COUNTS[0], POLE_COUNTS[-1]),
            (POLE_COUNTS[0], POLE_COUNTS[-1]),
            primary=True,
        ),
        kw_only=True,  # so that Plant(cart, pole, length) keeps its meaning
    )
    cart_mass: float = field(
        1.0,
        Setting(
            "Cart mass",
            "The mass of the cart alone, without the pole. A heavier cart speeds up less under the same "
            "force.",
            "kg",
            (1e-3, 1e4),
            (0.2, 5),
        ),
    )
    pole_mass: float = field(
        0.1,
        Setting(
            "Pole mass",
            "The mass of each rod, spread evenly along it. A heavier pole tugs the cart about more as it "
            "swings. For a single rod, it may be 0 if there is a tip mass.",
            "kg",
            (0, 1e4),
            (0.01, 2),
        ),
    )
    tip_mass: float = field(
        0.0,
        Setting(
            "Tip mass",
            "A point mass at the pole's end, which makes it fall more slowly. With a pole mass of 0, this "
            "is the textbooks' bob on a massless rod. 0 is none.",
            "kg",
            (0, 1e4),
            (0, 2),
        ),
        kw_only=True,
    )
    pole_length: float = field(
        1.0,
        Setting(
            "Pole length",
            "The length of each rod, from its hinge to its end. A longer pole falls and swings more slowly.",
            "m",
            (0.01, 100),
            (0.3, 2),
        ),
    )
    gravity: float = field(
        9.8,
        Setting(
            "Gravity",
            "How hard gravity pulls: Earth has 9.8, the Moon 1.6. Higher makes the pole fall faster, and "
            "take more energy to swing up.",
            "m/s²",
            (0.01, 1e3),
            (1.6, 25),
        ),
    )
    max_force: float = field(
        10.0,
        Setting(
            "Force limit",
            "The hardest that the motor can push the cart, either way. A weaker motor needs more swings to "
            "get the pole up.",
            "N",
            (1e-3, 1e6),
            (1, 100),
        ),
    )
    dt: float = field(
        0.02,
        Setting(
            "Time step",
            "The simulated time from one command to the next. Shorter gives finer control, but the same "
            "motion takes more time steps.",
            "s",
            (1e-3, 0.2),
            (0.005, 0.05),
        ),
    )
    integrator: Literal["rk4", "euler"] = field(
        "rk4",
        Setting(
            "Integrator",
            "How the motion over each time step is worked out. rk4: Runge-Kutta, which is accurate. euler: "
            "explicit Euler, which is cruder, and is what Gymnasium's CartPole uses.",
        ),
    )
    cart_friction: float = field(
        0.0,
        Setting(
            "Cart friction",
            "Drag between the cart and the track. It is viscous: a force of this times the cart's speed, "
            "against its motion. 0 is none.",
            "N·s/m",
            (0, 1e4),
            (0, 5),
        ),
    )
    hinge_friction: float = field(
        0.0,
        Setting(
            "Hinge friction",
            "Drag in each hinge. It is viscous: a torque of this times how fast the hinge turns, so swings "
            "die away. 0 is none.",
            "N·m·s",
            (0, 1e4),
            (0, 0.05),
        ),
    )
    rail_limit: float = field(
        0.0,
        Setting(
            "Rail limit",
            "Puts an end stop this far either side of the centre. A cart that hits one stops dead. 0 is an "
            "endless track.",
            "m",
            (0, 1e4),
            (0, 5),
        ),
    )
    position_noise: float = field(
        0.0,
        Setting(
            "Position noise",
            "The typical size (standard deviation) of the random error in each reading of the cart's "
            "position x. 0 is a perfect sensor.",
            "m",
            (0, 10),
            (0, 0.5),
        ),
    )
    speed_noise: float = field(
        0.0,
        Setting(
            "Speed noise",
            "The typical size (standard deviation) of the random error in each reading of the cart's speed. "
            "0 is a perfect sensor.",
            "m/s",
            (0, 10),
            (0, 2),
        ),
    )
    angle_noise: float = field(
        0.0,
        Setting(
            "Angle noise",
            "The typical size (standard deviation) of the random error in each reading of a rod's angle "
            "θ. 0 is a perfect sensor.",
            "rad",
            (0, 3),
            (0, 0.3),
        ),
    )
    spin_noise: float = field(
        0.0,
        Setting(
            "Spin noise",
            "The typical size (standard deviation) of the random error in each reading of the spin, how "
            "fast a rod turns. 0 is a perfect sensor.",
            "rad/s",
            (0, 30),
            (0, 2),
        ),
    )
    delay: float = field(
        0.0,
        Setting(
            "Delay",
            "The time from a command until the motor acts on it. Longer makes balancing harder, since the "
            "pole has moved on by then. 0 is none.",
            "s",
            (0, 1),
            (0, 0.2),
        ),
    )
    hold_steps: int = field(
        1,
        Setting(
            "Hold",
            "The motor hears only one command in this many, and holds that force until the next. Higher "
            "makes control coarser; 1 hears every command.",
            "steps",
            (1, 100),
            (1, 10),
        ),
    )

    def __post_init__(self) -> None:
        self._check_settings()
        refuse_too_stiff(self)

    def _check_settings(self) -> None:
        super().__post_init__()
        if self.pole_mass + self.tip_mass < _LIGHTEST_POLE:
            raise SettingError(f"pole_mass and tip_mass must come to at least {_LIGHTEST_POLE:g} kg")
        if self.poles > 1 and self.pole_mass < _LIGHTEST_POLE:
            raise SettingError(f"in a chain, pole_mass must be at least {_LIGHTEST_POLE:g} kg")

    @classmethod
    def as_stored(cls, **values: object) -> "Plant":
        """Earlier versions saved plants that are too stiff. Those open, and only simulating is refused."""
        plant = cls()
        vars(plant).update(values)
        plant._check_settings()
        return plant

    @property
    def rod_names(self) -> tuple[str, ...]:
        """What follows a name, such as theta, to say which rod's it is."""
        return ("",) if self.poles == 1 else tuple(map(str, range(1, self.poles + 1)))

    @property
    def state_names(self) -> tuple[str, ...]:
        """In SI units. An angle is 0 upright and positive toward +x. A mirror changes the sign of each."""
        return "x", "x_dot", *(f"theta{rod}{rate}" for rod in self.rod_names for rate in ("", "_dot"))

    @property
    def state_size(self) -> int:
        return 2 + 2 * self.poles

    @property
    def angles(self) -> range:
        """The parts of a state that wrap round."""
        return range(self.state_size)[ANGLES]

    @property
    def sensor_noise(self) -> tuple[float, ...]:
        """The spread of each part's reading."""
        return self.position_noise, self.speed_noise, *(self.angle_noise, self.spin_noise) * self.poles

    @property
    def mass(self) -> float:
        return self.cart_mass + self.poles * self.pole_mass + self.tip_mass

    @property
    def length(self) -> float:
        """From the cart to the tip, with the rods in line."""
        return self.poles * self.pole_length

    @property
    def rod_masses(self) -> tuple[list[float], Table]:
        return rod_masses(self.poles, self.pole_mass, self.tip_mass, self.pole_length)

    @property
    def moment(self) -> float:
        """The mass that swings times the distance to its centre, with the rods in line."""
        return sum(self.rod_masses[0])

    @property
    def inertia(self) -> float:
        """Of the same, about the cart's hinge."""
        return float(sum(map(sum, self.rod_masses[1])))

    @property
    def swing_rate(self) -> float:
        """√(g/l) in rad/s, which sets the pace of all that the pole does.

        l is the length of the one uniform rod that swings as these do, with their tip mass, while in line.
        """
        rods = self.poles * self.pole_mass
        stretch = (rods + 3 * self.tip_mass) / (rods + 2 * self.tip_mass)
        return math.sqrt(self.gravity / (stretch * self.length))

    @property
    def strength(self) -> float:
        """The force limit, over the weight of the cart and the pole."""
        return self.max_force / (self.mass * self.gravity)

    @property
    def control_period(self) -> float:
        """From one command that the motor hears to the next, in seconds."""
        return self.dt * self.hold_steps


def rods_in_words(poles: int) -> str:
    return ("one rod", "two rods", "three rods")[poles - 1]
