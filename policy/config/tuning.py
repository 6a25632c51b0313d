"""The weights of the LQR's cost, Σ sᵀQs + R·(force/limit)², with Q diagonal."""

import math
from dataclasses import dataclass
from typing import Any

from swingup.sim.plant import Plant
from swingup.sim.setting import Group, Setting, field

LQR = "lqr"  # the classical controller's name on the command line
_LIMITS, _SLIDER = (0, 1e6), (0.01, 100)


@dataclass(frozen=True)
class Tuning(Group):
    """In SI units. The defaults are for the default plant, and `suited_to` carries them to any other."""

    q_position: float = field(
        0.286,
        Setting(
            "Q, position",
            "How much the classical controller (LQR) minds being away from the centre: what x² costs it. "
            "Higher brings the cart back sooner, and at 0 it stays wherever the pole was caught.",
            "1/m²",
            _LIMITS,
            _SLIDER,
        ),
    )
    q_speed: float = field(
        0.151,
        Setting(
            "Q, speed",
            "How much the classical controller (LQR) minds the cart moving: what speed² costs it. Higher "
            "makes the cart travel more slowly.",
            "s²/m²",
            _LIMITS,
            _SLIDER,
        ),
    )
    q_angle: float = field(
        17.7,
        Setting(
            "Q, angle",
            "How much the classical controller (LQR) minds the pole leaning: what θ² costs it. Higher holds "
            "the pole straighter, and brings the cart back more slowly.",
            "1/rad²",
            _LIMITS,
            _SLIDER,
        ),
    )
    q_spin: float = field(
        0.328,
        Setting(
            "Q, spin",
            "How much the classical controller (LQR) minds the pole turning: what spin² costs it. Higher "
            "calms the pole's motion.",
            "s²/rad²",
            _LIMITS,
            _SLIDER,
        ),
    )
    r_force: float = field(
        10.0,
        Setting(
            "R, force",
            "How much the classical controller (LQR) minds pushing: what force² costs it. Higher gives "
            "gentler, slower corrections; lower gives harder, quicker ones.",
            "1/limit²",
            (1e-6, 1e6),
            (0.01, 1000),
        ),
    )

    @classmethod
    def suited_to(cls, plant: Plant, **given: Any) -> "Tuning":
        """The weights given. The others cost the same as on the default plant, in this one's own scales."""
        usual = Plant()
        size, pace = plant.length / usual.pole_length, plant.swing_rate / usual.swing_rate
        room = min(plant.length, plant.rail_limit / 2 or math.inf) / usual.pole_length
        scales = {"q_position": room, "q_speed": size * pace, "q_spin": pace}
        weights = {name: min(getattr(cls, name) / scale**2, _LIMITS[1]) for name, scale in scales.items()}
        if plant.poles > 1:  # a small bend asks for a great force, and gentler gains stay within the limit
            weights["r_force"] = 10 * cls.r_force
        return cls(**{name: float(f"{weight:.3g}") for name, weight in weights.items()} | given)
