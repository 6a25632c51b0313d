"""Experience: worlds run under the policy, gathered into the batch that a learner sees."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from swingup.policy.config import Config
from swingup.policy.config.schedules import position_boost_at, worlds_at
from swingup.policy.models.lanes import LANES
from swingup.policy.models.loops import observe_all
from swingup.policy.models.policy import Policy
from swingup.policy.rollout.compiled import Pending, Restarts, Trajectories, roll_out
from swingup.policy.runtime.state_dicts import StateDict, generator_state, restore_generator
from swingup.sim.hardware import Hardware
from swingup.sim.physics import Array
from swingup.sim.task import GOALS, fitted_to, position_cost

_WILD_DISTANCE, _WILD_SPIN = 6, 5  # times the usual; swing rates, in place of the usual 1 rad/s


@dataclass(frozen=True)
class Batch:
    """States, actions and rewards: all that a model-free learner may know."""

    observations: Tensor  # [INPUTS, steps + 1, worlds]
    states: Tensor  # [4, steps + 1, worlds], as the sensors gave them
    actions: Tensor  # [steps, worlds], as sampled, before the force was clipped
    rewards: Tensor  # [steps, worlds], for the state reached; 0 after a failure
    alive: Tensor  # [steps + 1, worlds]: 0 from a failure on. A time limit is no failure.
    ages: Tensor  # [worlds]: the steps that each episode had run before this batch


def observations_of(policy: Policy, states: Array) -> Array:
    """[INPUTS, ...] for float32 states [4, ...]."""
    flat = np.ascontiguousarray(states).reshape(4, -1)
    return observe_all(tuple(policy.input_scale), flat).reshape(-1, *states.shape[1:])


def _shape(rewards: Array, config: Config, iteration: int, x: Array, actions: Array) -> None:
    """Take off the costs that training adds to the true one."""
    rewards -= (position_boost_at(config.learner, iteration) - 1) * position_cost(config.task, x)
    rewards -= config.learner.effort_weight * actions.clip(-1, 1) ** 2
    if (limit := config.plant.rail_limit) and config.learner.stop_penalty:
        rewards -= config.learner.stop_penalty * np.square(np.square(x / limit))


class Worlds:
    """The training carts. Unless each batch is whole episodes, they run on from one batch to the next."""

    def __init__(self, rng: np.random.Generator) -> None:
        self._rng = rng
        self._states: Array = np.empty((0, 4))
        self._ages: Array = np.empty(0)
        self._pending: Array = np.empty((0, 0))
        self._steps = 0

    def state_dict(self) -> StateDict:
        return {
            "rng": generator_state(self._rng),
            "states": self._states.copy(),
            "pending": self._pending.copy(),
            "ages": self._ages.copy(),
            "steps": np.array([self._steps]),
        }

    def load_state_dict(self, state: StateDict) -> None:
        restore_generator(self._rng, state["rng"])
        self._states, self._ages, self._steps = state["states"], state["ages"], state["steps"].item()
        self._pending = state["pending"]

    def collect(self, config: Config, policy: Policy, iteration: int = 0) -> Batch:
        if config.learner.batch_steps and config.uses("batch_steps"):
            states, actions, sensed, *_ = self._episodes(config, policy)
            ages = np.zeros(actions.shape[1], np.float32)
        else:
            states, actions, sensed, *_ = self.run(config, policy, worlds_at(config, iteration))
            ages = (self._ages - config.batch_length).astype(np.float32)
        goal, x, theta = GOALS[config.task.goal], states[0, 1:], states[2, 1:]
        alive, rewards = goal.alive(states), goal.rewards(config.task, x, theta)
        if goal.fails:
            # The kernel runs a failed world on, and it may overflow.
            sensed, actions = np.where(alive, sensed, 0), np.where(alive[:-1], actions, 0)
            rewards *= alive[:-1]
        else:
            _shape(rewards, config, iteration, x, actions)
        arrays = observations_of(policy, sensed), sensed, actions, rewards, alive, ages
        return Batch(*map(torch.from_numpy, arrays))

    def _episodes(self, config: Config, policy: Policy) -> Trajectories:
        """Whole episodes, up to the one that brings their steps to `batch_steps`."""
        most, wanted = config.most_steps // config.batch_length, config.learner.batch_steps
        groups: list[Trajectories] = []
        lengths: Array = np.empty(0)
        while lengths.sum() < wanted and len(lengths) < most:
            groups.append(self.run(config, policy, max(LANES, len(lengths))))
            lengths = np.append(lengths, GOALS[config.task.goal].alive(groups[-1].states)[:-1].sum(0))
        count = min(most, int(np.searchsorted(lengths.cumsum(), wanted)) + 1)
        return Trajectories(
            *(np.concatenate(parts, -1)[..., :count].copy() for parts in zip(*groups, strict=True))
        )

    def run(self, config: Config, policy: Policy, worlds: int) -> Trajectories:
        learner, steps, goal = config.learner, config.batch_length, GOALS[config.task.goal]
        plant, memory = config.plant, Hardware(config.plant).memory
        starts, ages, restarts = goal.endless_starts(self._rng, worlds), np.zeros(worlds), None
        if learner.wild_starts and config.uses("wild_starts"):
            # Fewer while the batch is still small, when they would drown out the rest.
            is_wild = self._rng.random(worlds) < learner.wild_starts * worlds / config.grown_worlds
            starts[is_wild] *= [_WILD_DISTANCE, 1, 1, _WILD_SPIN * plant.swing_rate]
        starts = fitted_to(plant, starts)
        running = np.arange(min(len(self._states), worlds) if config.uses("episode_steps") else 0)
        if learner.objective == "average-reward":
            # Restarts at random are part of this process, and give it a stationary distribution.
            where = self._rng.random((steps, worlds), np.float32) < 1 / learner.episode_steps
            restarts = Restarts(where, goal.starts(self._rng, int(where.sum()), plant))
        else:
            # Ages are staggered, so that every batch holds both swinging and balancing.
            due = self._steps + running * learner.episode_steps // worlds
            running = running[due % learner.episode_steps >= steps]
        starts[running], ages[running] = self._states[running], self._ages[running]
        pending = np.zeros((memory, worlds), np.float32)
        if memory and len(running):
            pending[:, running] = self._pending[:, running]
        paths = roll_out(
            plant, policy, starts, steps, self._rng, restarts, pending=Pending(pending, self._steps)
        )
        self._pending = paths.commands[steps:]
        self._states, self._ages, self._steps = paths.states[:, -1].T, ages + steps, self._steps + steps
        return paths
