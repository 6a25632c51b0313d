"""A plant as pure numbers, in its own units of time, length and force."""

import math
from typing import NamedTuple

from swingup.sim.plant import Plant


class Scales(NamedTuple):
    """In these units, with θ from upright and u the motor's force, every cart-pole obeys

        θ̈ = sin θ − ẍ cos θ − hinge·θ̇
        (x + coupling·sin θ)¨ = u − drag·ẋ,  with |u| ≤ force and |x| ≤ rail.

    Accelerations are then in g, and forces in the weight of the whole plant. A chain's are those of its rods
    locked in line.
    """

    rate: float  # rad/s of small swings about a fixed hinge, which is one over the unit of time
    length: float  # m of the simple pendulum that swings alike, which is the unit of length
    force: float
    drag: float
    hinge: float
    coupling: float
    rail: float  # infinite if there is none

    @classmethod
    def of(cls, plant: Plant) -> "Scales":
        length = plant.inertia / plant.moment
        rate = math.sqrt(plant.gravity / length)
        return cls(
            rate,
            length,
            force=plant.strength,
            drag=plant.cart_friction / (plant.mass * rate),
            hinge=plant.hinge_friction / (plant.inertia * rate),
            coupling=plant.moment / (plant.mass * length),
            rail=plant.rail_limit / length or math.inf,
        )
