"""Costs that training adds to the built-in one. They guide learning, and never reach a reported return."""

import numpy as np

from swingup.policy.config import Config
from swingup.policy.config.schedules import position_boost_at
from swingup.sim.physics import Array
from swingup.sim.plant import X


def training_rewards(
    config: Config, iteration: int, states: Array, actions: Array, forces: Array, alive: Array
) -> Array:
    """The task's, less those costs. `states` and `alive` have a row more than there are steps."""
    task, reached = config.task, states[:, 1:]
    rewards: Array = task.rewards(config.plant, reached, forces, alive[:-1] if task.can_fail else None)
    _shape(rewards, config, iteration, reached, actions)
    return rewards


def _shape(rewards: Array, config: Config, iteration: int, states: Array, actions: Array) -> None:
    """In place. The states are those that the actions reached."""
    learner = config.learner
    if config.uses("position_boost") and learner.position_boost != 1:
        rewards -= (position_boost_at(learner, iteration) - 1) * config.task.position_cost(states)
    if config.uses("effort_weight") and learner.effort_weight:
        rewards -= learner.effort_weight * actions.clip(-1, 1) ** 2
    if config.uses("stop_penalty") and learner.stop_penalty:
        rewards -= learner.stop_penalty * np.square(np.square(states[X] / config.plant.rail_limit))
