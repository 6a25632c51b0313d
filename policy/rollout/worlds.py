"""The training carts, from which each batch is collected."""

import numpy as np
import torch
from numpy.typing import NDArray

from swingup.policy.config import Config
from swingup.policy.config.schedules import episode_steps_at, warmth, worlds_at
from swingup.policy.models.policy import Policy
from swingup.policy.rollout.batch import Batch
from swingup.policy.rollout.shaping import training_rewards
from swingup.policy.rollout.trajectories import Pending, Restarts, Trajectories, roll_out
from swingup.policy.runtime.state_dicts import StateDict, generator_state, restore_generator
from swingup.sim.episodes import alive_in, hanging_starts, starts_of, toward_the_top
from swingup.sim.extent import start_scale
from swingup.sim.hardware import Hardware
from swingup.sim.lanes import LANES
from swingup.sim.physics import Array


class Worlds:
    """Unless each batch is whole episodes, the carts run on from one batch to the next."""

    def __init__(self, rng: np.random.Generator) -> None:
        self._rng = rng
        self._states: Array = np.empty((0, 0))
        self._ages: Array = np.empty(0)
        self._pending: Array = np.empty((0, 0))
        self._steps = 0

    def collect(self, config: Config, policy: Policy, iteration: int = 0) -> Batch:
        """Run the carts under sampled actions, and ask the task what each step earned."""
        task = config.task
        if config.learner.batch_steps and config.uses("batch_steps"):
            paths = self._whole_episodes(config, policy)
            ages = np.zeros(paths.actions.shape[1], np.float32)
        else:
            paths = self.run(config, policy, worlds_at(config, iteration), iteration)
            ages = (self._ages - config.batch_length).astype(np.float32)
        sensed, actions, alive = paths.sensed, paths.actions, alive_in(task, paths.states)
        rewards = training_rewards(config, iteration, paths, alive)
        if task.can_fail:  # the simulation runs a failed cart on, and it may overflow
            sensed, actions = np.where(alive, sensed, 0), np.where(alive[:-1], actions, 0)
        if task.can_fail and config.uses("horizon"):
            self._ages[alive[-1] == 0] = task.step_limit  # its episode is over, so it starts again
        arrays = sensed, policy.inputs.of_many(sensed), actions, rewards, alive, ages
        return Batch(*map(torch.from_numpy, arrays))

    def run(self, config: Config, policy: Policy, worlds: int, iteration: int = 0) -> Trajectories:
        plant, steps, held = config.plant, config.batch_length, config.stride.time_steps
        memory = Hardware.of(plant).memory
        starts, ages, restarts = self._new_starts(config, worlds, iteration), np.zeros(worlds), None
        if config.learner.objective == "average-reward":
            # Restarts at random are part of this process, and give it a stationary distribution.
            where = self._rng.random((steps, worlds), np.float32) < 1 / config.learner.episode_steps
            restarts = Restarts(where, starts_of(config.task, plant, self._rng, int(where.sum())))
        pending = np.zeros((memory, worlds), np.float32)
        if len(running := self._running_on(config, worlds, iteration)):
            starts[running], ages[running] = self._states[running], self._ages[running]
            if memory:
                pending[:, running] = self._pending[:, running]
        paths = roll_out(
            plant,
            policy,
            starts,
            steps,
            self._rng,
            restarts,
            pending=Pending(pending, held * self._steps),
            held=held,
        )
        self._pending = paths.commands[held * steps :]
        self._states, self._ages, self._steps = paths.states[:, -1].T, ages + steps, self._steps + steps
        return paths

    def _new_starts(self, config: Config, worlds: int, iteration: int) -> Array:
        plant = config.plant
        starts = starts_of(config.task, plant, self._rng, worlds)
        if config.learner.upright_share and config.uses("upright_share"):
            stands = self._rng.random(worlds) < config.learner.upright_share
            starts[stands] = toward_the_top(starts[stands], self._rng)
        if config.learner.hanging_share and config.uses("hanging_share"):
            share = config.learner.hanging_share * warmth(config.learner, iteration)
            hangs = self._rng.random(worlds) < share
            starts[hangs] = hanging_starts(plant, self._rng, int(hangs.sum())) * start_scale(plant)
        return starts

    def _running_on(self, config: Config, worlds: int, iteration: int) -> NDArray[np.int64]:
        """The carts that go on from where the last batch left them."""
        learner, carts = config.learner, np.arange(min(len(self._states), worlds))
        if learner.objective == "average-reward":
            return carts
        if config.uses("episode_steps"):
            # Ages are staggered, so that every batch holds both swinging and balancing.
            length = episode_steps_at(learner, iteration)
            return carts[(self._steps + carts * length // worlds) % length >= config.batch_length]
        if config.task.can_fail and config.uses("horizon"):
            return carts[self._ages[carts] < config.task.step_limit]
        return carts[:0]

    def _whole_episodes(self, config: Config, policy: Policy) -> Trajectories:
        """Up to the one that brings their steps to `batch_steps`."""
        most, wanted = config.most_steps // config.batch_length, config.learner.batch_steps
        groups: list[Trajectories] = []
        lengths: Array = np.empty(0)
        while lengths.sum() < wanted and len(lengths) < most:
            groups.append(self.run(config, policy, max(LANES, len(lengths))))
            lengths = np.append(lengths, alive_in(config.task, groups[-1].states)[:-1].sum(0))
        count = min(most, int(np.searchsorted(lengths.cumsum(), wanted)) + 1)
        return Trajectories(
            *(np.concatenate(parts, -1)[..., :count].copy() for parts in zip(*groups, strict=True))
        )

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
