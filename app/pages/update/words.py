"""What each stage says: one sentence, and its equation with the term at work lit."""

from typing import NamedTuple

from swingup.app.names import CREDIT, NUDGE, SCORE, STEP, TRY
from swingup.policy.config.facts import HAS_CRITIC
from swingup.policy.explain.update_record import ADVANTAGE, REWARDS_TO_GO, WHOLE_RETURN, UpdateRecord

SENTENCES = {
    TRY: "Many carts run under the same policy, and random noise on every force makes each go its own way.",
    SCORE: "Each cart's rewards add up to its return, which says how well it did.",
    CREDIT: "Each action gets a credit, which says how well things went with it.",
    NUDGE: "An action with positive credit pulls the policy toward it, and one with negative pushes it away.",
    STEP: "The pulls of all the actions are added up, and the weights take one step that way.",
}


class Term(NamedTuple):
    symbols: str
    meaning: str = ""
    is_lit: bool = False


def equation(stage: str, record: UpdateRecord, credit: str) -> list[Term]:
    if stage == TRY:
        if record.before.network.forces:
            return [
                Term("aₜ", "action: a force"),
                Term("is drawn from", "at random", True),
                Term("π(a | sₜ)", "the policy, in this state"),
            ]
        return [
            Term("aₜ", "action: a force"),
            Term("="),
            Term("μ(sₜ)", "the policy's mean, in this state"),
            Term("+"),
            Term("σ εₜ", "random noise", True),
        ]
    if stage == SCORE:
        return [
            Term("R", "return", True),
            Term("="),
            Term(_sum(record, "r₀", "r₁", "r₂"), "the reward of each step"),
        ]
    if stage == CREDIT:
        return [Term("Cₜ", "credit"), Term("="), *_credit(record, credit)]
    if stage == NUDGE:
        return [
            Term("pullₜ"),
            Term("="),
            Term("Cₜ", "credit", True),
            Term("×"),
            Term("∇ ln π(aₜ | sₜ)", "the change of weights that makes this action likelier", True),
        ]
    return [
        Term("w", "weights"),
        Term("←"),
        Term("w"),
        Term("+"),
        *_rule(record),
        Term("Σ pullₜ / carts", "the gradient, estimated", True),
        *([Term("+ β ∇H", "entropy bonus")] if record.settings.learner.entropy_bonus else []),
    ]


def _sum(record: UpdateRecord, first: str, second: str, third: str) -> str:
    if record.batch.discount == 1:
        return f"{first} + {second} + {third} + …"
    return f"{first} + γ {second} + γ² {third} + …"


def _credit(record: UpdateRecord, kind: str) -> list[Term]:
    later, config = _sum(record, "rₜ", "rₜ₊₁", "rₜ₊₂"), record.settings
    if kind == WHOLE_RETURN:
        return [Term(_sum(record, "r₀", "r₁", "r₂"), "whole return: all of its cart's rewards", True)]
    if kind == REWARDS_TO_GO:
        return [Term(later, "rewards-to-go: only those after the action", True)]
    if kind == ADVANTAGE:
        has_value = config.holds(HAS_CRITIC) and config.learner.baseline == "value"
        usual = (
            Term("V(sₜ)", "baseline: what is expected here", True)
            if has_value
            else Term("bₜ", "baseline: the usual from then on", True)
        )
        return [Term(later, "rewards-to-go"), Term("−"), usual]
    return [Term(config.learner.estimator, "this learner's estimator, with any aids and weighting", True)]


def _rule(record: UpdateRecord) -> list[Term]:
    rescaling = {
        "natural": Term("F⁻¹", "natural rescaling"),
        "adam": Term("Adam of", "rescales each weight"),
        "kfac": Term("K-FAC of", "several clipped natural steps"),
        "ppo": Term("PPO of", "several clipped steps"),
    }.get(record.settings.learner.update)
    return [Term("α", "step size"), Term("×"), *([rescaling] if rescaling else [])]
