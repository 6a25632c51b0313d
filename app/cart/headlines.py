"""What is written above the scene about whoever drives the cart."""

import math
from typing import TYPE_CHECKING, NamedTuple

from click import format_filename

from swingup.app import palette, reports
from swingup.app.palette import Colour
from swingup.policy.models.policy import Policy
from swingup.policy.store.history import Checkpoint
from swingup.sim.plant import Plant
from swingup.sim.setting import as_text

if TYPE_CHECKING:
    from swingup.app.cart.simulation import LiveSimulation

_STAYING = 3.0  # in the pole's own time: longer than one that only passes the top is near it


class Headline(NamedTuple):
    title: str
    subtitle: str
    colour: Colour = palette.TEXT


def of_policy(name: str, policy: Policy) -> Headline:
    return Headline(
        format_filename(name), f"preset {policy.config.name}, after {policy.iteration:,} iterations"
    )


def of_checkpoint(point: Checkpoint) -> Headline:
    metrics, task = point.metrics, point.policy.config.task
    standing = (
        f"return {metrics.reward:,.0f}  ·  {task.reward or reports.standing(metrics, task) + ' of starts'}"
    )
    return Headline(
        f"Iteration {point.stats.iteration:,}",
        "the simulation overflows" if math.isnan(metrics.reward) else standing,
    )


def of_racer(name: str, simulation: "LiveSimulation") -> Headline:
    after = simulation.trace.upright_after
    is_up = (
        after is not None
        and simulation.time - simulation.trace.began > after + _STAYING / simulation.plant.swing_rate
    )
    upright = f"  ·  up after {after:.2f} s" if is_up and not simulation.task.can_fail else ""
    return Headline(format_filename(name), f"return so far {simulation.trace.reward:z,.1f}{upright}")


def mismatch(plant: Plant, made_for: Plant | None) -> str:
    """How a plant differs from the one that a controller was made for, if it does."""
    if made_for in (None, plant):
        return ""
    pairs = ((each, getattr(plant, each.name), getattr(made_for, each.name)) for each in Plant.settings())
    return "; ".join(
        f"{setting.label.lower()} is {as_text(now)} {setting.unit}".strip() + f", not {as_text(then)}"
        for setting, now, then in pairs
        if now != then
    )
