"""One iteration of a policy gradient: collect, estimate, step.

config/presets.py says which estimator, critic and update each preset takes. The default one, `fast`, takes
`gae` in learn/estimators.py, and `natural_step` in learn/updates.py. A chain's steps are in learn/kfac.py.
"""

import time
from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor

from swingup.policy.config import Config
from swingup.policy.config.facts import NEEDS_BASELINE
from swingup.policy.config.schedules import discount_at, min_sigma_at
from swingup.policy.critics.critic import ValueFunction
from swingup.policy.learn.credit import credit_of, entropy_gradient
from swingup.policy.learn.experience import Experience
from swingup.policy.learn.stats import MEASURED_STATES, Stats
from swingup.policy.learn.updates import Estimate
from swingup.policy.learner_state import LearnerState
from swingup.policy.models.model import Model
from swingup.policy.models.policy import Policy
from swingup.policy.models.scores import Scores
from swingup.policy.runtime.process import computing
from swingup.policy.runtime.state_dicts import StateDict
from swingup.policy.store.history import NOT_RESUMABLE, History
from swingup.sim.episodes import starts_of
from swingup.sim.errors import SwingupError


def policy_gradient(model: Model, scores: Scores, credit: Tensor) -> Tensor:
    """Σₜ creditₜ · ∇ ln π(aₜ|sₜ), averaged over the carts. With an unbiased credit, its mean is ∇J.

    PPO only reports this one's length. It climbs a loss of its own: `clipped_gain` in learn/updates.py.
    """
    carts = credit.shape[1]
    # The built-in networks take a shortcut to the same numbers. Delete it, and the loss below is in charge.
    if not model.network.users_file:
        return scores.weighted_sum(credit) / carts

    # The surrogate loss. Its value means nothing, but lowering it makes each action likelier by its credit.
    loss = -(model.log_probs(scores.inputs, scores.actions) * credit).sum() / carts
    return -torch.autograd.grad(loss, model.weights)[0]


class Trainer:
    """Learns from random weights. The same config gives the same weights on one machine."""

    def __init__(self, config: Config) -> None:
        config.require_plugins()
        rng = np.random.default_rng(config.run.seed).spawn(1)[0]
        self.config = config  # with every change made so far, so that it repeats the run
        self.policy = Policy.random(config, rng)  # the model's weights, frozen, for acting and for saving
        self.model = Model(self.policy.network, torch.tensor(self.policy.parameters))
        self._now = config.after(0)  # the settings in force
        self._state = LearnerState(config, 0)  # the training carts, the critic and the optimiser
        self._is_in_mid_step = False
        starts = starts_of(config.task, config.plant, rng, MEASURED_STATES).T.astype(np.float32)
        with computing():
            first = self.model.frozen_at(self.model.weights.detach(), self.policy.inputs.of_many(starts))
        self.stats = Stats(sigma=float(first.sigma.mean()), entropy=float(first.entropy.mean()))

    def step(self, watch: Callable[[Estimate], object] = lambda estimate: None) -> Stats:
        """One iteration. If it raises DivergedError, `policy` and `stats` are those from before it."""
        began, iteration = time.perf_counter(), self.stats.iteration
        self._begin(iteration)
        config, learner, state, model = self._now, self._now.learner, self._state, self.model

        with computing(config.run.threads):
            # 1. Collect: run the carts under the policy, with its noise.
            batch = state.worlds.collect(config, self.policy, iteration)

            # 2. Estimate: give each action its credit, which says how well things went after it. Once the
            # critic's V is taken off, that is the advantage. An action's score is its ∇ ln π.
            scores = model.scores(batch.inputs[:, :-1], batch.actions)
            predictions = state.critic.predict_and_learn(batch, scores, config, iteration)
            discount = discount_at(learner, iteration)
            experience = Experience(batch, scores, predictions, learner, discount, state.usual_return)
            credit = credit_of(experience)
            gradient = policy_gradient(model, scores, credit)
            if learner.entropy_bonus:
                gradient += learner.entropy_bonus * entropy_gradient(experience)

            # 3. Step: by plain ascent, by Adam, along the natural gradient, by PPO or by K-FAC.
            estimate = Estimate(gradient, credit, experience)
            watch(estimate)
            change = state.update(estimate, iteration)
            state.critic.finish_learning()
            weights = model.weights.detach() + change
            push = config.stride.push
            model.network.keep_sigma_within(
                weights.numpy(), push * min_sigma_at(learner, iteration), push * learner.max_sigma
            )

            if config.holds(NEEDS_BASELINE):  # a constant one is this batch's mean, for the next batch
                state.usual_return = experience.mean_return
            self.stats = self.stats.following(experience, config.stride.time_steps, weights, gradient, began)

        model.weights.data = weights
        self.policy = self.policy.following(weights.numpy(), self.config)
        self._is_in_mid_step = False
        return self.stats

    def _begin(self, iteration: int) -> None:
        """Take up whatever is due at this iteration: changed settings, or the fresh start of a branch."""
        if any(change.iteration == iteration for change in self.config.changes):
            self._now = self.config.after(iteration)
        if iteration in self.config.fresh_at:
            self._state = LearnerState(self.config, iteration)
        self._is_in_mid_step = True

    def change(self, **settings: object) -> None:
        """Change live settings from the next iteration on, and record that in `config`."""
        self.config = self.config.changed_at(self.stats.iteration, **settings)

    @property
    def value_function(self) -> ValueFunction | None:
        """The critic's V as last fitted, on the rewards that training uses."""
        return self._state.critic.value_function(self._now, self.stats.iteration)

    def state_dict(self) -> StateDict:
        """All that the next step depends on, but for the config and the policy. Lost if a step failed."""
        return {} if self._is_in_mid_step else self._state.state_dict()

    @classmethod
    def resuming(cls, history: History) -> "Trainer":
        """One that goes on from a history's end to exactly the weights of an unbroken run."""
        trainer = cls(history.config)
        if not history.is_resumable:
            raise SwingupError(NOT_RESUMABLE)
        if history.iteration:
            last = history.checkpoints[-1]
            trainer.policy, trainer.stats = last.policy, last.stats
            trainer.model.weights.data = torch.tensor(last.policy.parameters)
            trainer._now = history.config.after(history.iteration)
        if history.iteration and history.learner_state:
            trainer._state.load_state_dict(history.learner_state)
        return trainer
