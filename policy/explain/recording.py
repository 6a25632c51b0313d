"""Takes a run's next update on a copy of its learner, and keeps every part of it."""

import numpy as np
import torch
from torch import Tensor

from swingup.policy.config import Config
from swingup.policy.config.facts import HAS_CRITIC
from swingup.policy.explain.update_record import (
    ADVANTAGE,
    OWN,
    REWARDS_TO_GO,
    WHOLE_RETURN,
    Rollouts,
    UpdateRecord,
)
from swingup.policy.learn.estimators import leave_one_out, whole_return
from swingup.policy.learn.experience import Experience
from swingup.policy.learn.returns import discounted_sums
from swingup.policy.learn.updates import Estimate
from swingup.policy.models.policy import Policy
from swingup.policy.rollout.shaping import training_rewards
from swingup.policy.rollout.trajectories import roll_out
from swingup.policy.runtime.process import computing
from swingup.policy.store.history import History
from swingup.policy.trainer import Trainer
from swingup.sim.episodes import alive_in
from swingup.sim.physics import Array

_KIND_OF = {"reinforce": WHOLE_RETURN, "rewards-to-go": REWARDS_TO_GO, "baseline": ADVANTAGE}


def record_update(history: History) -> UpdateRecord:
    """A resumed learner goes on exactly, so this is the very update that the run will take."""
    trainer, iteration = Trainer.resuming(history), history.iteration
    before, settings = trainer.policy, history.config.after(iteration)
    seen: list[Estimate] = []
    trainer.step(seen.append)
    after, (gradient, credit, experience) = trainer.policy, seen[0]
    with computing():
        actions, states = experience.actions.numpy(), experience.states.numpy()
        inputs = experience.scores.inputs.flatten(1).numpy()
        old, new = (each.network.forward(each.parameters, inputs) for each in (before, after))
        credits = _usual_credits(experience, settings.holds(HAS_CRITIC))
        kind = _KIND_OF.get(settings.learner.estimator)
        used = kind if kind and torch.equal(credits[kind], credit) else OWN
        first, second = (
            _retried(each, settings, iteration, states[:, 0].T, experience.discount)
            for each in (before, after)
        )
        return UpdateRecord(
            settings,
            before,
            after,
            Rollouts(
                states, experience.batch.rewards.numpy(), experience.alive.numpy() > 0, experience.discount
            ),
            actions,
            experience.scores.distribution.mean.numpy().reshape(actions.shape),
            (old.reshape(-1, *actions.shape), new.reshape(-1, *actions.shape)),
            {kind: each.numpy() for kind, each in (credits | {used: credit}).items()},
            used,
            gradient.numpy(),
            (first, second),
        )


def _usual_credits(experience: Experience, has_critic: bool) -> dict[str, Tensor]:
    """The textbook's three, with none of a learner's aids."""
    alive, to_go = experience.alive, discounted_sums(experience.batch.rewards, experience.discount)
    if has_critic or experience.learner.baseline != "value":
        advantage = experience.returns - experience.baselines
    else:
        advantage = to_go - leave_one_out(to_go, alive)
    credits = {WHOLE_RETURN: whole_return(to_go), REWARDS_TO_GO: to_go, ADVANTAGE: advantage}
    return {kind: credit * alive for kind, credit in credits.items()}


def _retried(policy: Policy, settings: Config, iteration: int, starts: Array, discount: float) -> Rollouts:
    """With other noise than the batch's, which the step has been fitted to."""
    rng = np.random.default_rng([settings.run.seed, iteration, 1])
    paths = roll_out(
        settings.plant, policy, starts, settings.batch_length, rng, held=settings.stride.time_steps
    )
    alive = alive_in(settings.task, paths.states)
    rewards = training_rewards(settings, iteration, paths, alive)
    return Rollouts(paths.states, rewards, alive[:-1] > 0, discount)
