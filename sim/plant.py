"""The settings of the world: the machine, and what is asked of it."""

from pydantic.dataclasses import dataclass

from swingup.sim.setting import STRICT, About, setting


@dataclass(frozen=True, config=STRICT)
class Plant:
    """A uniform rod hinged on a frictionless cart, on an endless track."""

    cart_mass: float = setting(
        1.0, About("Cart mass", "Mass of the cart alone.", "kg", (1e-3, 1e4), (0.2, 5))
    )
    pole_mass: float = setting(
        0.1, About("Pole mass", "Mass of the rod, spread evenly.", "kg", (1e-4, 1e4), (0.01, 2))
    )
    pole_length: float = setting(
        1.0, About("Pole length", "From the hinge to the tip.", "m", (0.01, 100), (0.3, 2))
    )
    gravity: float = setting(
        9.8, About("Gravity", "Earth has 9.8, the Moon 1.6.", "m/s²", (0.01, 1e3), (1.6, 25))
    )
    max_force: float = setting(
        10.0, About("Force limit", "The most the motor can give.", "N", (1e-3, 1e6), (1, 100))
    )
    dt: float = setting(
        0.02, About("Time step", "How long each force is held.", "s", (1e-3, 0.2), (0.005, 0.05))
    )


@dataclass(frozen=True, config=STRICT)
class Task:
    """A state costs angle_weight·θ² + position_weight·x²."""

    angle_weight: float = setting(
        1.0, About("Angle weight", "What θ² costs at each step.", "1/rad²", (1e-6, 1e6), (0.1, 10))
    )
    position_weight: float = setting(
        0.001, About("Position weight", "What x² costs at each step.", "1/m²", (0, 1e6), (1e-4, 0.1))
    )
