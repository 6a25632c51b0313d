"""What one step of the learner is on a given plant. With it, the same settings suit any machine."""

import math
from typing import NamedTuple

from swingup.sim.extent import USUAL
from swingup.sim.plant import Plant

_WEAKNESS_POWER = 0.3
_LENGTH_POWER = 1.5  # a longer push changes the speed as its length, and the position as the square
_DELAY_WEIGHT = 2
_SLACK = 0.2  # of a control period, by which a step may fall short
_LONGEST = 0.4  # in √(l/g): a pole falls too far in any longer
_MOST_SECONDS = 1  # which bounds the work of one step, however slow the pole


class Stride(NamedTuple):
    time_steps: int = 1  # for which each action is held
    push: float = 1.0  # the unit of σ and of effort, as a share of the force limit

    @classmethod
    def on(cls, plant: Plant, action_time: float) -> "Stride":
        if not action_time:
            return cls()
        strength, rate = plant.strength / USUAL.strength, plant.swing_rate
        # A weak motor needs more swings, so its learner must see further in as many steps.
        wanted = min(action_time / min(1, strength) ** _WEAKNESS_POWER, _MOST_SECONDS * rate)
        period = plant.control_period * rate
        # Rather too long than too short: a policy that copes with a slower motor has gain to spare.
        periods = max(1, min(math.ceil(wanted / period - _SLACK), int(max(action_time, _LONGEST) / period)))
        # Noise that kicks harder than the default plant's hides the top, and the policy learns to chatter.
        # So does a late kick, since the policy makes up for noise with a gain that the delay cannot bear.
        length = periods * period + _DELAY_WEIGHT * plant.delay * rate
        kick = max(1, strength) * (length / action_time) ** _LENGTH_POWER
        return cls(periods * plant.hold_steps, min(1, 1 / kick))
