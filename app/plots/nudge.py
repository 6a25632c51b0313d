"""The plots of an update's Nudge stage: the pulls at one state, and the states to choose from."""

import functools

import numpy as np
from numpy.typing import NDArray

from swingup.app import palette
from swingup.app.palette import faded
from swingup.app.plots.plot import Axis, Plot, Series, joined, point
from swingup.app.plots.shading import MOST_DOTS, evenly
from swingup.policy.explain.update_record import NEIGHBOURS, Moment, UpdateRecord
from swingup.sim.physics import Array
from swingup.sim.plant import THETA, THETA_DOT

_PULLS_ABOUT = (
    f"The curve is how likely each force is in the chosen state. Each dot is one of the {NEIGHBOURS} actions "
    "tried nearest to it, and its arrow is that action's credit. The curve after the step also feels the "
    "pulls in all other states, since they share the weights."
)
_AFTER = "after all pulls"
_STATES_ABOUT = "The states of the batch, by the lowest rod's angle and spin. The ring is the chosen one."


def _chances(record: UpdateRecord, moment: Moment, forces: Array) -> list[Array]:
    """Before and after, of each force in force limits: a density, or a softmax's probabilities."""
    pairs = zip((record.before, record.after), record.outputs, strict=True)
    return [policy.likelihoods(outputs[:, moment.step, moment.cart], forces) for policy, outputs in pairs]


def _as_bells(forces: Array, before: Array, after: Array) -> list[Series]:
    return [
        Series("before", forces, before, palette.TEXT, size=2.5, is_named=True),
        Series(_AFTER, forces, after, palette.ACCENT, size=2.5, is_named=True),
    ]


def _as_bars(forces: Array, before: Array, after: Array) -> list[Series]:
    width = 0.4 * (forces[1] - forces[0])
    tops = joined(forces[:, None] + [-width / 2, width / 2], np.column_stack([after, after]))
    return [
        Series("before", forces, before, faded(palette.MUTED, 0.4), "bars", width, is_named=True),
        Series(_AFTER, *tops, palette.ACCENT, size=3, is_named=True),
    ]


@functools.lru_cache(2)
def nudge_plots(record: UpdateRecord, moment: Moment) -> tuple[Plot, Plot]:
    pulls, policy, limit = record.pulls_at(moment), record.before, record.settings.plant.max_force
    mean, actions = float(record.means[moment]), pulls.actions.astype(float)
    if policy.network.forces:
        forces = policy.network.levels.astype(float)
        offsets = np.linspace(-0.3, 0.3, len(actions)) / (len(forces) - 1)  # or the arrows would coincide
    else:
        forces, offsets = mean + policy.sigma * np.linspace(-3.6, 3.6, 121), 0 * actions
    (before, after), heights = _chances(record, moment, forces), _chances(record, moment, actions)[0]
    top = float(max(before.max(), after.max()))
    tips = heights + 0.4 * top * pulls.credits / (np.percentile(np.abs(pulls.credits), 92) or 1)
    series = (_as_bars if policy.network.forces else _as_bells)(limit * forces, before, after)
    for name, colour, sign in (("make likelier", palette.PRAISE, 1), ("make rarer", palette.BLAME, -1)):
        which = sign * pulls.credits > 0
        tails = limit * (actions + offsets)[which], heights[which]
        series.append(Series(name, *tails, colour, "dots", 3, is_named=True))
        series.append(Series(name, tails[0], tips[which], colour, "arrow", 1.7, tails=tails))
    together = point(limit * (mean + pulls.net), -0.22 * top), point(limit * mean, -0.22 * top)
    series.append(
        Series("their net pull", *together[0], palette.WARNING, "arrow", 3, is_named=True, tails=together[1])
    )
    low, high = limit * forces[[0, -1]]
    across = Axis(
        "force (N): left is negative",
        (
            low - 0.24 * (high - low) * bool(policy.network.forces),
            high + (0.6 if policy.network.forces else 0.3) * (high - low),
        ),
    )
    up = Axis("how likely", (-0.36 * top, 1.45 * top), ticks=((0, "0"),))
    title = f"The policy here, and {len(actions)} actions tried near here"
    return Plot(title, across, up, series, legend="top", about=_PULLS_ABOUT), _states_plot(record, moment)


def _states_plot(record: UpdateRecord, moment: Moment) -> Plot:
    def place(steps: NDArray[np.int64], carts: NDArray[np.int64]) -> tuple[Array, Array]:
        states = record.batch.states[:, steps, carts].astype(float)
        return np.degrees(states[THETA]), states[THETA_DOT].copy()

    steps, carts = np.nonzero(record.batch.alive)
    some, pulls = evenly(len(steps), MOST_DOTS), record.pulls_at(moment)
    series = [
        Series("visited", *place(steps[some], carts[some]), faded(palette.GHOST, 0.45), "dots", 1.3),
        Series("near here", *place(pulls.steps, pulls.carts), palette.WARNING, "dots", 2.2),
        Series("here", *place(*np.array(moment)[:, None]), palette.TEXT, "ring", 7),
    ]
    return Plot(
        "States visited: click one", Axis("angle (°)"), Axis("spin (rad/s)"), series, about=_STATES_ABOUT
    )
