"""PPO's clipped gain, climbed by K-FAC's natural steps in place of Adam's."""

from typing import cast

import torch
from torch import Tensor

from swingup.policy.config.schedules import clip_ratio_at, step_size_at
from swingup.policy.learn.kfac import Kfac, Steps
from swingup.policy.learn.updates import Estimate
from swingup.policy.models.twin_scores import TwinScores


class KfacUpdate(Kfac):
    def __call__(self, estimate: Estimate, iteration: int) -> Tensor:
        experience, learner = estimate.experience, estimate.experience.learner
        scores, alive = cast(TwinScores, experience.scores), experience.alive
        actions, weights = scores.actions.flatten(), scores.model.weights.detach().numpy()
        goals = torch.stack([actions, scores.distribution.log_prob(actions).exp(), estimate.credit.flatten()])
        steps = Steps(
            step_size_at(learner, iteration, learner.kl_radius),
            learner.damping,
            learner.momentum,
            clip_ratio_at(learner, iteration),
            learner.entropy_bonus
            and learner.entropy_bonus * float(experience.step_weights.sum() / alive.sum()),
        )
        climbed = self.climb(weights, scores.flat_inputs, goals.numpy(), alive, learner, steps)
        return torch.from_numpy(climbed - weights)
