"""How finely a plant must be integrated. Runge-Kutta is right only if little happens within one step."""

import math
from typing import TYPE_CHECKING

from swingup.sim.errors import SettingError
from swingup.sim.masses import mobility

if TYPE_CHECKING:
    from swingup.sim.plant import Plant

MAX_SUBSTEPS = 500
# The most that may happen in one substep. bench/physics.py measures the errors that these leave.
_DECAY = 0.5  # of a speed by friction, in e-foldings
_SWING = 0.125  # of the pole's quickest small oscillation, in radians of phase
_TURN = 0.27  # of a whirling pole, in radians
_WHIRL = 12.0  # rad/s, which a push can give even to a slow pole


def _needs(plant: "Plant") -> dict[str, float]:
    """Substeps in each second, by their cause."""
    (moments, matrix), inverse, rods = plant.rod_masses, mobility(plant), range(plant.poles)
    # The acceleration from a unit of force on the cart, of torque on each rod, and of torque in each hinge.
    cart, turns = inverse[0][0], [inverse[1 + i][1 + i] for i in rods]
    bends = [turns[i] + (turns[i - 1] - 2 * inverse[i][1 + i] if i else 0) for i in rods]
    needs = {
        "the cart's friction is so heavy for its mass": plant.cart_friction * cart / _DECAY,
        "the hinge's friction is so heavy for the pole": plant.hinge_friction * sum(bends) / _DECAY,
    }
    if plant.integrator == "euler":  # Gymnasium's plant has no friction, and so takes one step, as there
        return needs
    # The motor's acceleration acts on the pole as more gravity would.
    pull = plant.gravity + plant.max_force / plant.mass
    swing = math.sqrt(pull * sum(moments[i] * turns[i] for i in rods))
    cause = "the motor is so strong" if plant.strength > 1 else "the pole is so quick"
    # Errors add up along a time step, and fall as the fourth power of the substep.
    finer = max(1, swing * plant.dt) ** 0.25
    # A rod is whipped through the vertical if what it stands on gives way: a light cart, or another rod.
    give = max(matrix[i][i] * turns[i] for i in rods)
    whip = max(1, math.sqrt(give) / 2)
    if whip > 2:
        cause = "the tip is so heavy for " + ("the cart" if plant.poles == 1 else "the rods")
    needs[cause] = max(whip * finer * swing / _SWING, _WHIRL / _TURN * give)
    if plant.rail_limit:  # the cart must not reach both stops within one substep
        acceleration = plant.max_force * cart + plant.moment * swing**2 / plant.mass
        needs["the rail is so short"] = 2 * math.sqrt(acceleration / plant.rail_limit)
    return needs


def substeps(plant: "Plant") -> int:
    """In each time step."""
    return max(1, math.ceil(min(plant.dt * max(_needs(plant).values()), 1e18)))


def refuse_too_stiff(plant: "Plant") -> None:
    if (count := substeps(plant)) > MAX_SUBSTEPS:
        needs = _needs(plant)
        raise SettingError(
            f"this plant cannot be simulated: {max(needs, key=needs.__getitem__)} that each time step of "
            f"{plant.dt:g} s would need {count:,.6g} substeps, and the limit is {MAX_SUBSTEPS}"
        )
