"""Each stage's two plots, but for Nudge. They are kept, since only the clock moves between frames."""

import functools
import math

import numpy as np
from numpy.typing import NDArray

from swingup.app import palette
from swingup.app.names import NUDGE, SCORE, TRY
from swingup.app.palette import Colour, faded
from swingup.app.plots.plot import Axis, Image, Plot, Series, joined, point, quantity
from swingup.app.plots.shading import MOST_CARTS, MOST_DOTS, credit_reach, evenly, return_shades, shades_of
from swingup.policy.explain.update_record import Moment, UpdateRecord
from swingup.sim.physics import Array, plotted_degrees
from swingup.sim.plant import THETA

_MOST_ROWS, _MOST_COLUMNS = 512, 500
kept = functools.lru_cache(2)


def _bars(
    name: str, xs: Array, ys: Array, ramp: tuple[Colour, ...], shades: NDArray[np.int64], width: float
) -> list[Series]:
    return [
        Series(
            name,
            xs[shades == shade].astype(float),
            ys[shades == shade].astype(float),
            ramp[shade],
            "bars",
            width,
        )
        for shade in np.unique(shades)
    ]


def _clock(record: UpdateRecord) -> tuple[Array, Axis]:
    times = record.settings.step_seconds * np.arange(record.batch.lengths.max() + 1)
    return times[:-1], Axis("time (s)", (-0.5 * times[1], times[-1]))


def _of_cart(record: UpdateRecord, values: Array, cart: int) -> tuple[Array, Array, float]:
    """Times, values, and the width of a bar."""
    length = int(record.batch.lengths[cart])
    steps, dt = evenly(length, _MOST_COLUMNS), record.settings.step_seconds
    return dt * steps, values[steps, cart].astype(float), 0.8 * dt * length / len(steps)


@kept
def try_plots(record: UpdateRecord, cart: int) -> tuple[Plot, Plot]:
    (times, clock), batch, limit = _clock(record), record.batch, record.settings.plant.max_force
    steps, carts = evenly(len(times), 120), evenly(len(batch.lengths), MOST_CARTS)
    angles = np.where(batch.alive[steps], batch.states[THETA, steps], np.nan).T.astype(float)
    own_times, own_angles, _ = _of_cart(record, batch.states[THETA], cart)
    fan = [
        Series(
            "other carts",
            *joined(times[steps], plotted_degrees(angles[carts])),
            faded(palette.GHOST, 0.55),
            size=1,
        ),
        Series("this cart", own_times, plotted_degrees(own_angles), palette.ANGLE, size=2.5),
    ]
    pole = "pole" if record.settings.plant.poles == 1 else "lowest rod"
    means, actions = (limit * _of_cart(record, each, cart)[1] for each in (record.means, record.actions))
    noise = joined(own_times[:, None], np.column_stack([means, actions]))
    low, high = min(actions.min(), -0.1 * limit), max(actions.max(), 0.1 * limit)  # and room for the legend
    forces = [
        Series("noise", *noise, faded(palette.NOISE, 0.6), size=1),
        Series("the policy's mean", own_times, means, palette.FORCE, size=2.5, is_named=True),
        Series("mean + noise", own_times, actions, palette.NOISE, "dots", 2.5, is_named=True),
    ]
    return (
        Plot(f"Angle of each cart's {pole} (°)", clock, quantity("angle (°)"), fan, about=_ABOUT["angles"]),
        Plot(
            "Force on this cart (N)",
            clock,
            quantity("force (N)", (1.1 * low, high + 0.55 * (high - low))),
            forces,
            legend="top",
            about=_ABOUT["forces"],
        ),
    )


@kept
def score_plots(record: UpdateRecord, cart: int) -> tuple[Plot, Plot]:
    batch, ranking = record.batch, record.ranking
    shades, ranks = return_shades(batch), evenly(len(ranking), _MOST_ROWS)
    shown, width = ranking[ranks], 0.8 * len(ranking) / len(ranks)
    returns = _bars("return", ranks + 1.0, batch.returns[shown], palette.RETURN_RAMP, shades[shown], width)
    returns.append(
        Series(
            "this cart",
            *point(1 + np.flatnonzero(ranking == cart)[0], batch.returns[cart]),
            palette.TEXT,
            "dots",
            4,
        )
    )
    times, rewards, width = _of_cart(record, batch.rewards, cart)
    own = [Series("reward", times, rewards, palette.RETURN_RAMP[shades[cart]], "bars", width)]
    return (
        Plot(
            "Return of each cart",
            Axis("carts, from worst to best"),
            quantity("return"),
            returns,
            about=_ABOUT["returns"],
        ),
        Plot(
            f"This cart's rewards: return {batch.returns[cart]:z,.4g}",
            _clock(record)[1],
            quantity("reward"),
            own,
            about=_ABOUT["rewards"],
        ),
    )


def _as_rows(pixels: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """Sharp cells, with a gap between the rows if there are few."""
    if len(pixels) > MOST_CARTS:
        return pixels
    rows = pixels.repeat(5, 0).repeat(3, 1)
    rows[::5, :, 3] //= 3
    return rows


@kept
def credit_plots(record: UpdateRecord, cart: int, kind: str) -> tuple[Plot, Plot]:
    (times, clock), reach, ranking = _clock(record), credit_reach(record, kind), record.ranking
    steps, carts = evenly(len(times), _MOST_COLUMNS), ranking[evenly(len(ranking), _MOST_ROWS)]
    cells = np.ix_(steps, carts)
    table = np.where(record.batch.alive[cells], record.credits[kind][cells], np.nan).T
    ends = f"{-reach:z,.3g}", f"+{reach:z,.3g}"
    image = Image.of(
        "credit", table, palette.CREDIT_RAMP, (-reach, reach), *ends, blank=faded(palette.SUNKEN, 0)
    )
    rank = point(0, 1 + np.flatnonzero(ranking == cart)[0])
    rows = Axis("a row for each cart", (0.5, len(ranking) + 0.5))
    own_times, credits, width = _of_cart(record, record.credits[kind], cart)
    bars = _bars("credit", own_times, credits, palette.CREDIT_RAMP, shades_of(credits, -reach, reach), width)
    return (
        Plot(
            "Credit of every action",
            clock,
            rows,
            [Series("this cart", *rank, palette.TEXT, "dots", 5)],
            image._replace(pixels=_as_rows(image.pixels)),
            about=_ABOUT["table"],
        ),
        Plot("Credit of this cart's actions", clock, quantity("credit"), bars, about=_ABOUT["credits"]),
    )


@kept
def step_plots(record: UpdateRecord) -> tuple[Plot, Plot]:
    old, new = (each.returns.astype(float) for each in record.retried)
    carts = np.argsort(old)[evenly(len(old), _MOST_ROWS)]
    places = 1.0 + np.arange(len(carts))
    returns = [
        Series(
            "change",
            *joined(places[:, None], np.column_stack([old[carts], new[carts]])),
            faded(palette.MUTED, 0.4),
            size=1,
        ),
        Series("before", places, old[carts], palette.TEXT, "dots", 2.6, is_named=True),
        Series("after", places, new[carts], palette.ACCENT, "dots", 2.6, is_named=True),
    ]
    moved = np.flatnonzero(record.change)  # σ does not, while it is at one of its limits
    some = moved[evenly(len(moved), MOST_DOTS)]
    weights = [
        Series(
            "weight",
            record.gradient[some].astype(float),
            record.change[some].astype(float),
            palette.ACCENT,
            "dots",
            2.2,
        )
    ]
    return (
        Plot(
            "Return from each start",
            Axis("starts", (0, 1.3 * len(carts) + 1)),
            quantity("return"),
            returns,
            about=_ABOUT["retried"],
        ),
        Plot(
            f"How {len(moved):,} weights moved",
            Axis("gradient: the sum of its pulls"),
            quantity("change"),
            weights,
            about=_ABOUT["weights"],
        ),
    )


def moment_at(record: UpdateRecord, stage: str, x: float, y: float) -> Moment:
    """The action under a click, on whichever of the stage's plots takes clicks."""
    if stage == NUDGE:
        return record.moment_near(math.radians(x), y)
    batch, step = (
        record.batch,
        min(max(0, int(x / record.settings.step_seconds)), int(record.batch.lengths.max()) - 1),
    )
    if stage == TRY:
        distances = np.where(batch.alive[step], np.abs(np.degrees(batch.states[THETA, step]) - y), np.inf)
        return Moment(step, int(distances.argmin()))
    rank = min(max(0, round(x if stage == SCORE else y) - 1), len(record.ranking) - 1)
    cart = int(record.ranking[rank])
    return Moment(int(batch.lengths[cart]) // 2 if stage == SCORE else step, cart)


_ABOUT = {
    "angles": "One line for each cart of the batch. They all have the same policy, so only their starts and "
    "their noise set them apart. Click a line to pick that cart.",
    "forces": "The network gives a mean force for each state. Noise is added to it, so that the learner "
    "finds out what other forces would have done.",
    "returns": "A return is the sum of one cart's rewards, with any discount and any shaping that training "
    "adds. Click a bar to pick that cart.",
    "rewards": "What this cart earned at each step. These add up to its return.",
    "table": "One row for each cart, and one cell for each action. Green will be made likelier, and red "
    "rarer. Click a cell to pick that action.",
    "credits": "How much each of this cart's actions is praised or blamed.",
    "retried": "Both policies run from the batch's starts, with the same noise. It is new noise, so this "
    "is a fair test.",
    "weights": "One dot for each weight. Under plain ascent they lie on a line, whose slope is the step "
    "size. Other updates rescale the gradient first.",
}
