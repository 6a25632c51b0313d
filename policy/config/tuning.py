"""The weights of the LQR's cost, Σ sᵀQs + R·(force/limit)², with Q diagonal."""

from dataclasses import dataclass

from swingup.sim.setting import Group, Setting, field

LQR = "lqr"  # the classical controller's name on the command line
_LIMITS, _SLIDER = (0, 1e6), (0.01, 100)


@dataclass(frozen=True)
class Tuning(Group):
    q_position: float = field(
        0.286, Setting("Q, position", "LQR: what x² costs.", "1/m²", (1e-6, 1e6), _SLIDER)
    )
    q_speed: float = field(
        0.151, Setting("Q, speed", "LQR: what the speed² costs.", "s²/m²", _LIMITS, _SLIDER)
    )
    q_angle: float = field(17.7, Setting("Q, angle", "LQR: what θ² costs.", "1/rad²", _LIMITS, _SLIDER))
    q_spin: float = field(
        0.328, Setting("Q, spin", "LQR: what the spin² costs.", "s²/rad²", _LIMITS, _SLIDER)
    )
    r_force: float = field(
        10.0, Setting("R, force", "LQR: what force² costs.", "1/limit²", (1e-6, 1e6), _SLIDER)
    )
