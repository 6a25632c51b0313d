"""One iteration of a policy gradient: rollout, critic, estimator, update."""

import dataclasses
import math
import time

import numpy as np
import torch
from torch import Tensor

from swingup.policy.config import Config
from swingup.policy.config.schedules import discount_at, step_shrink_at
from swingup.policy.config.shape import INPUTS
from swingup.policy.learn.credit import Estimate, estimate_gradient
from swingup.policy.learn.estimators import ESTIMATORS, Experience
from swingup.policy.learn.linear_critic import Critic, Predictions
from swingup.policy.learn.updates import UPDATES
from swingup.policy.learn.value_function import ValueFunction
from swingup.policy.models.distributions import distribution_at
from swingup.policy.models.policy import Policy
from swingup.policy.models.scores import Scores, fast_squash
from swingup.policy.rollout.worlds import Batch, Worlds, observations_of
from swingup.policy.runtime.process import computing, keep_freed_memory, release_idle_memory
from swingup.policy.runtime.state_dicts import StateDict, gathered, hand_out
from swingup.policy.single_pole.features import Basis
from swingup.policy.store.history import NOT_RESUMABLE, History, Stats
from swingup.sim.errors import DivergedError, SwingupError
from swingup.sim.task import GOALS

DIVERGED_KL = 1e4  # a step this long leaves nothing of the policy before it
_TIDY_EVERY = 200  # iterations
_MEASURED_STATES = 512  # about this many of a batch's give the KL divergence and the entropy


class Trainer:
    """Learns from random weights. The same config gives the same weights on one machine."""

    def __init__(self, config: Config) -> None:
        weights_rng, critic_rng, worlds_rng, update_rng = np.random.default_rng(config.run.seed).spawn(4)
        self.config = config  # with every change made so far, so that it repeats the run
        self.policy = Policy.random(config, weights_rng)
        self._now = config.after(0)
        self._basis = Basis(config, critic_rng)
        self._start_learner(worlds_rng, update_rng)
        starts = (
            GOALS[config.task.goal].starts(weights_rng, _MEASURED_STATES, config.plant).T.astype(np.float32)
        )
        first = torch.tensor(self.policy.parameters)
        with computing():
            sigma, entropy, _ = self._measure(
                torch.from_numpy(observations_of(self.policy, starts)), first, first
            )
        self.stats = Stats(sigma=sigma, entropy=entropy)
        self._is_in_mid_step = False
        keep_freed_memory()

    def _start_learner(self, worlds_rng: np.random.Generator, update_rng: np.random.Generator) -> None:
        """All that is carried from one iteration to the next, but for the policy."""
        learner = self.config.learner
        self._worlds, self._critic, self._usual_return = Worlds(worlds_rng), Critic(learner.objective), 0.0
        self._update = UPDATES[learner.update](len(self.policy.parameters), update_rng)

    @classmethod
    def resuming(cls, history: History) -> "Trainer":
        """One that goes on from a history's end to exactly the weights of an unbroken run."""
        trainer = cls(history.config)
        if not history.is_resumable:
            raise SwingupError(NOT_RESUMABLE)
        if history.iteration:
            last = history.checkpoints[-1]
            trainer.policy, trainer.stats = last.policy, last.stats
            trainer._now = history.config.after(history.iteration)
        if history.iteration and history.learner_state:
            trainer._usual_return = history.learner_state["usual_return"].item()
            hand_out(trainer._parts, history.learner_state)
        return trainer

    def state_dict(self) -> StateDict:
        """All that the next step depends on, but for the config and the policy. Lost if a step failed."""
        if self._is_in_mid_step:
            return {}
        return {**gathered(self._parts), "usual_return": np.array([self._usual_return])}

    @property
    def _parts(self) -> dict[str, object]:
        return {"worlds": self._worlds, "critic": self._critic, "update": self._update}

    @property
    def value_function(self) -> ValueFunction | None:
        """The critic's V as last fitted, on the rewards that training uses."""
        if (weights := self._critic.v.weights) is None:
            return None
        discount = discount_at(self._now.learner, self.stats.iteration)
        return ValueFunction(self._basis, weights, self._now.batch_length, discount)

    def change(self, **settings: object) -> None:
        """Change live settings from the next iteration on, and record that in `config`."""
        self.config = self.config.changed_at(self.stats.iteration, **settings)

    def step(self) -> Stats:
        """One iteration. If it raises DivergedError, `policy` and `stats` are those from before it."""
        began, done = time.perf_counter(), self.stats.iteration
        if any(change.iteration == done for change in self.config.changes):
            self._now = self.config.after(done)
        if done in self.config.fresh_at:
            self._start_learner(*np.random.default_rng([self.config.run.seed, done]).spawn(2))
        learner, self._is_in_mid_step = self._now.learner, True
        with computing(self._now.run.threads):
            batch = self._worlds.collect(self._now, self.policy, done)
            old = torch.tensor(self.policy.parameters)
            estimate = self._estimate(batch, old, discount_at(learner, done))
            new = old + self._update(estimate, step_shrink_at(learner, done))
            if learner.policy == "gaussian":
                new[-1].clamp_(math.log(learner.min_sigma), math.log(learner.max_sigma))
            sigma, entropy, kl = self._measure(_some_observations(batch), old, new)
            gradient_norm = float(estimate.gradient.double().norm())
        if not (kl < DIVERGED_KL and math.isfinite(gradient_norm) and new.isfinite().all()):
            cause = "the simulation overflowed, since the pole spun too fast for the time step"
            if math.isfinite(gradient_norm):
                cause = "the update was far too large; try a smaller learning rate, ascent rate or KL radius"
            raise DivergedError(f"training diverged at iteration {done + 1}: {cause}")
        self.policy = dataclasses.replace(
            self.policy, config=self.config, parameters=new.numpy(), iteration=done + 1
        )
        if (done + 1) % _TIDY_EVERY == 0:
            release_idle_memory()
        steps = self.stats.steps + int(batch.alive[:-1].sum())
        seconds = self.stats.seconds + time.perf_counter() - began
        self.stats = Stats(done + 1, steps, seconds, sigma, entropy, kl, gradient_norm)
        self._is_in_mid_step = False
        return self.stats

    def _estimate(self, batch: Batch, parameters: Tensor, discount: float) -> Estimate:
        config, learner = self._now, self._now.learner
        scores = Scores(self.policy.network, parameters, batch.observations[:, :-1], batch.actions)
        predictions = self._forecast(batch, scores, discount)
        experience = Experience(batch, scores, predictions, learner, discount, self._usual_return)
        if config.uses("baseline"):
            self._usual_return = experience.mean_return
        return estimate_gradient(experience, learner.upright_focus if config.uses("upright_focus") else 0)

    def _forecast(self, batch: Batch, scores: Scores, discount: float) -> Predictions:
        learner = self._now.learner
        if not self._now.uses("critic_features"):
            return Predictions(torch.zeros_like(batch.alive))
        features = self._basis.of_batch(batch, scores, discount)
        earlier = self._critic.predict(features) if ESTIMATORS[learner.estimator].is_unbiased else None
        self._critic.fit(features, batch.rewards, learner, discount)
        return earlier or self._critic.predict(features)

    def _measure(self, observations: Tensor, old: Tensor, new: Tensor) -> tuple[float, float, float]:
        """The new policy's σ and entropy, and its KL divergence from the old, averaged over states."""
        before, after = (
            distribution_at(self.policy.network, each, observations, fast_squash) for each in (old, new)
        )
        kl = before.kl(after)  # type: ignore[arg-type]  # both are of one kind
        return float(after.sigma.mean()), float(after.entropy.mean()), float(kl.mean())


def _some_observations(batch: Batch) -> Tensor:
    taken = np.flatnonzero(batch.alive.numpy()[:-1] > 0)
    stride = len(taken) // _MEASURED_STATES | 1  # odd, so that it does not keep to a few worlds
    return torch.from_numpy(batch.observations.numpy().reshape(INPUTS, -1).take(taken[::stride], 1))
