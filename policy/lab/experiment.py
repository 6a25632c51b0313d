"""Draws batch after batch of a frozen policy, and scores each with every estimator."""

import dataclasses
import math

import numpy as np
import torch
from torch import Tensor

from swingup.policy.config.registry import ESTIMATORS
from swingup.policy.lab import statistics
from swingup.policy.lab.batches import BatchSource, FittedCritic, ScoredBatch
from swingup.policy.lab.findings import OFFSETS, Findings, Row
from swingup.policy.lab.question import MAX_PARAMETERS, Setup
from swingup.policy.lab.reference import Reference
from swingup.policy.learn.credit import credit_of, gradient_of
from swingup.policy.learn.updates import Estimate
from swingup.policy.models.policy import Policy
from swingup.policy.runtime.process import computing
from swingup.sim.errors import SwingupError
from swingup.sim.physics import plotted_degrees
from swingup.sim.plant import THETA

_STORED_NUMBERS = 50_000_000


class Experiment:
    """Each built-in estimate, with its critics refitted, is linear in the rewards. So each batch is scored
    twice, on its rewards and on rewards of 1, and those two give the estimate at any reward offset.

    A user's estimator need not be linear. With one, the first scoring is at the offset that was asked for.
    """

    def __init__(
        self, policy: Policy, setup: Setup, seed: int = 0, earlier: "Experiment | None" = None
    ) -> None:
        """An earlier experiment on the same policy and objective hands on its reference."""
        if (size := len(policy.parameters)) > MAX_PARAMETERS:
            raise SwingupError(
                f"this network has {size:,} weights, and the lab's limit is {MAX_PARAMETERS:,}"
            )
        self.policy, self.setup = policy, setup
        variants = setup.variants
        self.most_batches = _STORED_NUMBERS // (2 * len(variants) * size)
        self._learners = [
            setup.config(estimator=row.estimator, baseline=row.baseline).learner for row in variants.values()
        ]
        self._users_rows = {name for name, row in variants.items() if ESTIMATORS[row.estimator].path}
        self._scored_offset = setup.question.reward_offset if self._users_rows else 0.0
        self._gradients: list[Tensor] = []  # for each batch, [reward sets, variants, parameters]
        reference_rng, rng = np.random.default_rng(seed).spawn(2)
        with computing():
            if earlier and earlier.policy is policy and earlier.setup.objective_text == setup.objective_text:
                self._reference: Reference = earlier._reference
            else:
                self._reference = Reference(policy, setup, reference_rng)
            self._source = BatchSource(setup.config(estimator="actor-critic"), policy, setup.discount, rng)
            draws = self._reward_sets(self._source.draw_for_fitting())
            self._critics = [FittedCritic(self._source, draw) for draw in draws]

    @property
    def batches(self) -> int:
        return len(self._gradients)

    def serves(self, policy: Policy, setup: Setup) -> bool:
        """Whether its batches answer this question too."""
        is_same = setup == self.setup if self._users_rows else setup.offset_by(0) == self.setup.offset_by(0)
        return policy is self.policy and is_same

    def sample(self) -> None:
        """One more batch, and one more for the reference."""
        with computing():
            draw = self._source.draw()
            estimates = list(map(self._estimates, self._critics, self._reward_sets(draw)))
            if not self._gradients:
                steps = int(draw.batch.alive[:-1, 0].sum())
                self._degrees = plotted_degrees(draw.batch.states[THETA, :steps, 0].double().numpy())
                self._credit = _stacked([[each.credit[:steps, 0] for each in row] for row in estimates])
            self._gradients.append(_stacked([[each.gradient for each in row] for row in estimates]))
            if len(self._reference.samples) < self.batches:
                self._reference.sample()

    def findings(self, offset: float | None = None) -> Findings:
        """After two batches or more. A reward offset other than the question's needs no new ones."""
        setup, rng = self.setup if offset is None else self.setup.offset_by(offset), np.random.default_rng(0)
        mixture = torch.tensor([1, setup.question.reward_offset - self._scored_offset])[: len(self._critics)]
        with computing():
            gradients, references = torch.stack(self._gradients, 2), torch.stack(self._reference.samples)
            # In lengths of the reference, where float32 has room for the squares.
            unit = float(references.double().mean(0).norm())
            if not (gradients.isfinite().all() and math.isfinite(unit)):
                raise SwingupError("the simulation overflowed; this plant needs a smaller time step")
            if not unit:
                raise SwingupError("the gradient is zero here: no action makes a difference to the return")
            gradients, references = gradients.div_(unit), references / unit
            clouds = torch.tensordot(mixture, gradients, 1)
            credit = torch.tensordot(mixture, self._credit, 1)
            axes = statistics.cloud_axes(references.mean(0), list(clouds))
            noise, rows = statistics.resampled_noise(references, rng), {}
            for index, name in enumerate(setup.variants):
                by_offset = None
                if setup.uses("reward_offset") and name not in self._users_rows:
                    plain, per_unit = gradients[:, index]
                    by_offset = statistics.variance_by_offset(plain, per_unit, OFFSETS - self._scored_offset)
                errors = statistics.errors(clouds[index], references, noise, rng)
                cloud = (axes @ clouds[index].T).double().numpy()
                rows[name] = Row(errors, cloud, credit[index].double().numpy(), by_offset)
            directions = statistics.directions(references.mean(0), self._reference.fisher)
        error = math.sqrt(statistics.variance(references) / len(references))
        return Findings(
            setup,
            self.policy.iteration,
            self.batches,
            unit,
            error,
            self._reference.episodes,
            rows,
            self._degrees,
            directions,
        )

    def _reward_sets(self, draw: ScoredBatch) -> list[ScoredBatch]:
        if not self.setup.uses("reward_offset"):
            return [draw]
        rewards = draw.batch.rewards
        return [draw.with_rewards(rewards + self._scored_offset), draw.with_rewards(torch.ones_like(rewards))]

    def _estimates(self, critic: FittedCritic, draw: ScoredBatch) -> list[Estimate]:
        shared, estimates = critic.experience(draw, self._learners[0]), []
        for name, learner in zip(self.setup.variants, self._learners, strict=True):
            experience = dataclasses.replace(shared, learner=learner)
            is_needless = name in self._users_rows and critic is not self._critics[0]
            credit = torch.zeros_like(experience.alive) if is_needless else credit_of(experience)
            estimates.append(Estimate(gradient_of(experience, credit), credit, experience))
        return estimates


def _stacked(rows: list[list[Tensor]]) -> Tensor:
    return torch.stack([torch.stack(row) for row in rows])
