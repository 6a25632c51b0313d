"""The gradient that the estimators are measured against: an unbiased mean over batches of its own."""

import numpy as np
from torch import Tensor

from swingup.policy.lab.batches import BatchSource, FittedCritic
from swingup.policy.lab.question import Setup, steps_until_negligible
from swingup.policy.learn.credit import credit_of, gradient_of
from swingup.policy.learn.fisher import Fisher
from swingup.policy.models.policy import Policy

_BATCH_STEPS = 32_000
_FISHER_THINNING = 4


class Reference:
    def __init__(self, policy: Policy, setup: Setup, rng: np.random.Generator) -> None:
        objective, length, self._factor = setup.question.objective, setup.length, 1.0
        discount = setup.discount if objective == "discounted" else 1.0
        if objective == "average-reward":
            # If each step restarts with chance p, the average's gradient is p(1 − p) times that of the
            # return discounted by 1 − p. That needs neither a critic's guess of the future nor r̄.
            objective, discount = "discounted", 1 - 1 / setup.restart_steps
            length, self._factor = steps_until_negligible(discount), discount * (1 - discount)
        self._worlds = min(2048, max(8, _BATCH_STEPS // length))
        config = setup.config(
            objective=objective,
            estimator="baseline",
            discount_weighting=True,
            worlds=self._worlds,
            horizon=length,
            step_limit=length,
        )
        self._source = BatchSource(config, policy, discount, rng)
        draw = self._source.draw_for_fitting()
        self._critic = FittedCritic(self._source, draw)
        step_weights = self._critic.experience(draw, config.learner).step_weights
        self.fisher = Fisher(draw.scores, step_weights, setup.trained.learner.damping, _FISHER_THINNING)
        self.samples: list[Tensor] = []

    @property
    def episodes(self) -> int:
        return self._worlds * len(self.samples)

    def sample(self) -> None:
        experience = self._critic.experience(self._source.draw(), self._source.config.learner)
        self.samples.append(self._factor * gradient_of(experience, credit_of(experience)))
