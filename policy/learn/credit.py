"""The credit of each action: the estimator's, counted as the objective counts its step."""

from typing import Any

import torch
from torch import Tensor

from swingup.policy.config.registry import ESTIMATORS, Estimator
from swingup.policy.learn.experience import Experience
from swingup.policy.runtime.user_code import guarded, origin_of, place
from swingup.sim.errors import UserCodeError


def credit_of(experience: Experience) -> Tensor:
    """[steps, worlds]."""
    learner, alive = experience.learner, experience.alive
    # A function in estimators.py or a plugin, given what it names: gae(rewards=…, values=…, …), say.
    estimator = ESTIMATORS[learner.estimator]
    arguments = {name: getattr(experience, name) for name in estimator.arguments}
    credit: Tensor = (
        _from_user(estimator, arguments, alive) if estimator.path else estimator.function(**arguments)
    )
    if learner.normalise:
        credit = normalised(credit, alive)
    return credit * (
        alive * experience.step_weights[0] if estimator.uses_whole_return else experience.step_weights
    )


def gradient_of(experience: Experience, credit: Tensor) -> Tensor:
    """The trainer's `policy_gradient`, for the lab, which asks it of many credits for one batch."""
    return experience.scores.weighted_sum(credit) / credit.shape[1]


def entropy_gradient(experience: Experience) -> Tensor:
    """Of the policy's entropy in each state, summed as the policy gradient is."""
    model, step_weights = experience.scores.model, experience.step_weights
    total = (model(experience.scores.inputs.flatten(1)).entropy * step_weights.flatten()).sum()
    return torch.autograd.grad(total, model.weights)[0] / step_weights.shape[1]


def normalised(credit: Tensor, alive: Tensor) -> Tensor:
    """With mean 0 and spread 1 over the steps that took place. Equal credits become zeros."""
    centred = alive * (credit.double() - (credit.double() * alive).sum() / alive.sum())
    return (centred / ((centred.square().sum() / alive.sum()).sqrt() + 1e-8)).float()


def _from_user(estimator: Estimator, arguments: dict[str, Any], alive: Tensor) -> Tensor:
    """It gets copies, so that it may change them in place."""
    copies = {
        name: value.clone() if isinstance(value, Tensor) else value for name, value in arguments.items()
    }
    file, line = origin_of(estimator.function)
    with guarded(file, line):
        answer, where = estimator.function(**copies), place(file, line)
    try:
        credit = torch.as_tensor(answer, dtype=torch.float32).detach()
    except (TypeError, ValueError, RuntimeError):
        raise UserCodeError(f"{where}: an estimator must return a tensor, not {answer!r:.60}") from None
    if credit.shape != alive.shape:
        raise UserCodeError(
            f"{where}: the credit must have shape {list(alive.shape)}, not {list(credit.shape)}"
        )
    credit = credit.where(alive > 0, 0)
    if not credit.isfinite().all() and all(
        value.isfinite().all() for value in arguments.values() if isinstance(value, Tensor)
    ):
        raise UserCodeError(f"{where}: the credit holds numbers that are not finite")
    return credit
