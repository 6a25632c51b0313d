"""Costs that training adds to the built-in one. They guide learning, and never reach a reported return."""

import numpy as np

from swingup.policy.config import Config
from swingup.policy.config.schedules import position_boost_at, warmth
from swingup.policy.rollout.trajectories import Trajectories
from swingup.sim.extent import home
from swingup.sim.physics import Array
from swingup.sim.plant import ANGLES, SPINS, Plant, X

_TOUCH = np.float32(5)
_STILL = 2.1  # swing rates


def training_rewards(config: Config, iteration: int, paths: Trajectories, alive: Array) -> Array:
    """The task's, less those costs. `alive` has a row more than there are steps."""
    task, plant, learner, reached = config.task, config.plant, config.learner, paths.states[:, 1:]
    rewards: Array = task.rewards(plant, reached, paths.forces, alive[:-1] if task.can_fail else None)
    if config.uses("position_boost") and learner.position_boost != 1:
        # The extra counts x in widths of home, which is 1 m on the default plant.
        rewards -= (
            (position_boost_at(learner, iteration) - 1) / home(plant) ** 2 * task.position_cost(reached)
        )
    if config.uses("standing_weight") and learner.standing_weight:
        rewards -= learner.standing_weight * (1 - _standing(plant, reached))
    if config.uses("homing_weight") and learner.homing_weight:
        rewards -= learner.homing_weight * (np.sqrt(1 + np.square(reached[X] / home(plant))) - 1)
    if config.uses("effort_weight") and learner.effort_weight:
        rewards -= learner.effort_weight / config.stride.push * paths.actions.clip(-1, 1) ** 2
    if config.uses("stop_penalty") and learner.stop_penalty:
        # A stop gives the pole a free kick, which nearness alone would not outweigh.
        trespass = np.square(np.square(reached[X] / plant.rail_limit)) + _TOUCH * paths.touches
        # In full from the start, it would teach the cart to stand still.
        rewards -= learner.stop_penalty * warmth(learner, iteration) * trespass
    return rewards


def _standing(plant: Plant, states: Array) -> Array:
    """1 with every rod up and still. It is half of that while they whirl, and 0 if any one hangs."""
    heights = np.square(np.cos(states[ANGLES] / 2)).prod(0)
    whirl = np.square(states[SPINS] / (_STILL * plant.swing_rate)).mean(0)
    standing: Array = heights * (1 + np.exp(-whirl)) / 2
    return standing
