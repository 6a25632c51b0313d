"""The strip under a round: each step's reward, and the same rewards adding up."""

from collections.abc import Mapping, Sequence

import numpy as np

from swingup.app.palette import Colour
from swingup.app.plots.plot import Axis, Plot, Series, quantity

_MOST_POINTS = 500


def round_plots(
    totals: Mapping[str, tuple[Sequence[float], Colour]], steps: int, dt: float
) -> tuple[Plot, Plot]:
    """From each player's return after each step."""
    clock, stride = Axis("time (s)", (0, 1.04 * steps * dt)), max(1, steps // _MOST_POINTS)
    rewards, returns = [], []
    for name, (sums, colour) in totals.items():
        so_far, times = np.array(sums), dt * np.arange(len(sums))
        earned, when = np.diff(so_far)[::stride].copy(), times[1::stride].copy()
        rewards.append(Series(name, when, earned, colour, band=(0 * earned, earned)))
        returns.append(
            Series(name, times[::stride].copy(), so_far[::stride].copy(), colour, size=2.5, is_named=True)
        )
    return (
        Plot(
            "Reward at each step",
            clock,
            quantity("reward"),
            rewards,
            about="What each step earned. The shaded area, counted from zero, is the return.",
        ),
        Plot(
            "Their sum so far: the return",
            clock,
            quantity("return"),
            returns,
            legend="on paper",
            about="The rewards on the left, added up. Where it ends is the round's score.",
        ),
    )
