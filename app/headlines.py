"""What is written over the scene about whoever drives the cart."""

import math
from typing import NamedTuple

from click import format_filename

from swingup.app.stage import Stage
from swingup.policy.history import Checkpoint
from swingup.policy.snapshot import Policy


class Headline(NamedTuple):
    title: str
    subtitle: str


def of_policy(name: str, policy: Policy) -> Headline:
    return Headline(format_filename(name), f"{policy.config.name}, after {policy.iteration:,} iterations")


def of_checkpoint(point: Checkpoint) -> Headline:
    score = point.score
    standing = f"reward {score.reward:,.0f}  ·  balances from {score.success:.0%} of starts"
    return Headline(
        f"Iteration {point.stats.iteration:,}",
        "the simulation overflows" if math.isnan(score.reward) else standing,
    )


def of_racer(name: str, stage: Stage) -> Headline:
    is_up = stage.upright_after is not None and not stage.goal.fails
    upright = f"  ·  up after {stage.upright_after:.2f} s" if is_up else ""
    return Headline(format_filename(name), f"cost so far {stage.cost:,.1f}{upright}")
