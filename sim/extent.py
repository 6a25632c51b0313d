"""How far and how long a swing-up ranges on a plant, in the plant's own scales.

On the default plant, home is 1 m either way, 20 s are allowed, and a start's scale is 1.
"""

import functools
import math

from swingup.sim.plant import Plant

USUAL = Plant()
_USUAL_SECONDS, _MOST_STRETCH = 20, 5
_WEAK = 0.2  # of the plant's weight: a motor below this needs more swings than the usual time allows


def home(plant: Plant) -> float:
    """In metres, either side of the origin."""
    return min(plant.length, plant.rail_limit / 2 or math.inf)


def allowed_seconds(plant: Plant) -> int:
    """A whole multiple of the usual, for a slow pole or a weak motor."""
    weakness = max(1, _WEAK / plant.strength)
    stretch = round(weakness * USUAL.swing_rate / plant.swing_rate)
    return _USUAL_SECONDS * min(max(1, stretch), _MOST_STRETCH)


@functools.lru_cache(64)
def start_scale(plant: Plant) -> tuple[float, ...]:
    """For each part of a state: near enough to get home in time, and slow enough to stop on the rail."""
    top_speed = plant.max_force / plant.cart_friction if plant.cart_friction else math.inf
    distance = min(plant.length, plant.rail_limit / 8 or math.inf, top_speed * allowed_seconds(plant) / 16)
    braking = min(1, 2 * plant.strength) * plant.gravity / USUAL.gravity
    return distance, math.sqrt(distance * braking), *(1, plant.swing_rate / USUAL.swing_rate) * plant.poles
