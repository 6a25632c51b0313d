"""What the outcomes of the standard test add up to."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from swingup.policy.evaluation.intervals import share_of
from swingup.policy.evaluation.outcomes import Outcomes
from swingup.policy.evaluation.standard import Standard
from swingup.sim.task import Task


class Metrics(NamedTuple):
    """docs/control.md defines each. Those of the other task are NaN."""

    upright: float
    parked: float
    cost: float
    success: float
    success_low: float
    success_high: float
    swing_up_time: float
    settling_time: float
    peak_travel: float
    effort: float
    hit_stop: float
    steps: float
    rest_force: float
    never_up: float
    whirls: float
    falls: float
    drifts: float
    reward: float

    @classmethod
    def of(cls, outcomes: Outcomes, standard: Standard) -> "Metrics":
        each = outcomes._asdict()
        success = share_of(int(outcomes.success.sum()), len(outcomes.success))
        resting = outcomes.rest_force[outcomes.parked == 1]
        shares = "upright", "parked", "hit_stop", "never_up", "whirls", "falls", "drifts"
        medians = "swing_up_time", "settling_time", "peak_travel", "effort"
        return cls(
            success=success.value,
            success_low=success.low,
            success_high=success.high,
            cost=math.nan if standard.task.can_fail else -float(outcomes.reward.mean()),
            reward=float(outcomes.reward.mean()),
            steps=float(outcomes.steps.mean()),
            # Not a median, which would hide the chatter of a few starts.
            rest_force=math.sqrt(np.mean(resting**2)) if len(resting) else math.nan,
            **{name: float(each[name].mean()) for name in shares},
            **{name: float(np.median(each[name])) for name in medians},
        )


@dataclass(frozen=True)
class CurveMetrics:
    """One point of a run's curves, on the unshaped reward. NaN does not apply, or was not measured."""

    reward: float = math.nan
    reward_p10: float = math.nan
    reward_p90: float = math.nan
    angle_cost: float = math.nan
    position_cost: float = math.nan
    success: float = math.nan
    upright: float = math.nan
    parked: float = math.nan
    sampled_success: float = math.nan
    rest_force: float = math.nan
    hit_stop: float = math.nan
    never_up: float = math.nan
    whirls: float = math.nan
    falls: float = math.nan
    drifts: float = math.nan


def lesser_success(task: Task) -> str:
    """The metric for just standing up, which 0.3.0 and earlier measured alone and called success."""
    return "sampled_success" if task.can_fail else "upright"
