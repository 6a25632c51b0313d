"""One iteration of a policy gradient: rollout, critic, estimator, update."""

import dataclasses
import math
import time
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
import torch

from swingup.policy.batch import Worlds
from swingup.policy.config import Config
from swingup.policy.critic import LinearCritic
from swingup.policy.estimators import ESTIMATORS, upright_emphasis
from swingup.policy.gaussian import GaussianPolicy
from swingup.policy.history import Stats
from swingup.policy.rollout import load_kernel
from swingup.policy.schedules import discount_at, position_boost_at, step_shrink_at
from swingup.policy.scores import Scores, gaussian_kl
from swingup.policy.updates import UPDATES
from swingup.sim.errors import DivergedError
from swingup.sim.physics import Array

MAX_SIGMA = 3.0  # force limits; by then nearly every action is clipped
DIVERGED_KL = 1e4  # a step this long leaves nothing of the policy before it


@contextmanager
def _torch_threads(count: int) -> Iterator[None]:
    """Sums differ in their last bits with the thread count, so it is a setting and not the caller's."""
    before = torch.get_num_threads()
    torch.set_num_threads(count)
    try:
        yield
    finally:
        torch.set_num_threads(before)


def _keep_freed_memory() -> None:
    """Stop glibc from handing each batch's arrays back to the system, which costs a third of an iteration.

    It holds on to twice the largest block ever freed, up to 32 MB, so free one nearly that large.
    """
    np.empty(31 * 2**20, np.uint8)


class Trainer:
    """Learns from random weights. The same config gives the same weights on one machine."""

    def __init__(self, config: Config) -> None:
        weights_rng, critic_rng, worlds_rng = np.random.default_rng(config.run.seed).spawn(3)
        learner = config.learner
        self.config = config  # with every change made so far, so that it repeats the run
        self.policy = GaussianPolicy.random(config, weights_rng)
        self.stats = Stats(sigma=self.policy.sigma, entropy=self.policy.entropy)
        self._now = config.after(0)
        self._worlds = Worlds(worlds_rng)
        self._critic = LinearCritic(critic_rng, learner.critic_features, learner.mirror)
        self._update = UPDATES[learner.update](len(self.policy.parameters))
        _keep_freed_memory()
        load_kernel()  # now, so that `seconds` counts no compilation

    def change(self, **settings: object) -> None:
        """Change live settings from the next iteration on, and record that in `config`."""
        self.config = self.config.changed_at(self.stats.iteration, **settings)

    def step(self) -> Stats:
        """One iteration. If it raises DivergedError, `policy` and `stats` are those from before it."""
        began, done = time.perf_counter(), self.stats.iteration
        if any(change.iteration == done for change in self.config.changes):
            self._now = self.config.after(done)
        with _torch_threads(self._now.run.threads), torch.enable_grad(), np.errstate(all="ignore"):
            parameters, gradient_norm, kl = self._improve()
        if not (kl < DIVERGED_KL and math.isfinite(gradient_norm) and np.isfinite(parameters).all()):
            cause = "the simulation overflowed; for this plant and force limit it needs a smaller time step"
            if math.isfinite(gradient_norm):
                cause = "the update was far too large; try a smaller learning rate or KL radius"
            raise DivergedError(f"training diverged at iteration {done + 1}: {cause}")
        self.policy = dataclasses.replace(
            self.policy, config=self.config, parameters=parameters, iteration=done + 1
        )
        self.stats = Stats(
            iteration=done + 1,
            steps=self.stats.steps + self._now.learner.worlds * self._now.learner.horizon,
            seconds=self.stats.seconds + time.perf_counter() - began,
            sigma=self.policy.sigma,
            entropy=self.policy.entropy,
            kl=kl,
            gradient_norm=gradient_norm,
        )
        return self.stats

    def _improve(self) -> tuple[Array, float, float]:
        """New parameters, the gradient's norm and the step's KL divergence."""
        learner, iteration, network = self._now.learner, self.stats.iteration, self.policy.network
        batch = self._worlds.collect(self._now, self.policy, position_boost_at(learner, iteration))

        discount = discount_at(learner, iteration)
        if learner.objective == "discounted":
            values = self._critic.fit(batch, discount, learner.gae_lambda, learner.critic_memory)
        else:
            values = torch.zeros(learner.horizon + 1, learner.worlds)  # nothing follows a finite horizon
        weights = ESTIMATORS[learner.estimator](batch.rewards, values, discount, learner)
        if learner.upright_focus:
            weights = weights * upright_emphasis(batch.states[2, :-1], learner.upright_focus)

        old = torch.tensor(self.policy.parameters)
        scores = Scores(network, old, batch.acted_on, batch.actions.flatten())
        gradient = scores.weighted_sum(weights.flatten()) / learner.worlds
        new = old + self._update.step(gradient, scores, learner, step_shrink_at(learner, iteration))
        new[-1].clamp_(math.log(learner.min_sigma), math.log(MAX_SIGMA))

        kl = gaussian_kl(scores.means, old[-1], network.mean(new, batch.acted_on), new[-1])
        return new.numpy(), float(gradient.double().norm()), float(kl)
