"""The plots of one update, two for each stage. They are kept, since only the clock moves between frames."""

import functools
import math

import numpy as np
from numpy.typing import NDArray

from swingup.app import palette
from swingup.app.names import NUDGE, SCORE, TRY
from swingup.app.palette import Colour, faded
from swingup.app.plots.plot import Axis, Image, Plot, Series, joined, point, quantity
from swingup.policy.explain.update_record import NEIGHBOURS, Moment, Rollouts, UpdateRecord
from swingup.sim.physics import Array, plotted_degrees
from swingup.sim.plant import THETA, THETA_DOT

MOST_CARTS = 48  # in the scene and in plots of lines
_MOST_ROWS, _MOST_DOTS, _MOST_COLUMNS = 512, 1200, 500
_LAST = len(palette.CREDIT_RAMP) - 1
kept = functools.lru_cache(2)


def evenly(count: int, most: int) -> NDArray[np.int64]:
    return np.linspace(0, count - 1, min(count, most)).round().astype(np.int64)


def shades_of(values: Array, low: float, high: float) -> NDArray[np.int64]:
    """Places on a ramp."""
    shares = np.nan_to_num((values - low) / (high - low)) if high > low else np.full(values.shape, 0.5)
    return np.array(np.rint(_LAST * shares.clip(0, 1)), np.int64)


def return_shades(rollouts: Rollouts, *others: Rollouts) -> NDArray[np.int64]:
    """On a scale that the others share."""
    every = np.concatenate([each.returns for each in (rollouts, *others)])
    return shades_of(rollouts.returns, *np.percentile(every, [3, 97]).tolist())


@functools.lru_cache(4)
def credit_reach(record: UpdateRecord, kind: str) -> float:
    """Zero is always grey, so that the sign of a credit can be seen."""
    return float(np.percentile(np.abs(record.credits[kind][record.batch.alive]), 90)) or 1.0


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
    times = record.settings.plant.dt * np.arange(record.batch.lengths.max() + 1)
    return times[:-1], Axis("time (s)", (-0.5 * times[1], times[-1]))


def _of_cart(record: UpdateRecord, values: Array, cart: int) -> tuple[Array, Array, float]:
    """Times, values, and the width of a bar."""
    length = int(record.batch.lengths[cart])
    steps, dt = evenly(length, _MOST_COLUMNS), record.settings.plant.dt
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
    means, actions = (limit * _of_cart(record, each, cart)[1] for each in (record.means, record.actions))
    noise = joined(own_times[:, None], np.column_stack([means, actions]))
    low, high = min(actions.min(), -0.1 * limit), max(actions.max(), 0.1 * limit)  # and room for the legend
    forces = [
        Series("noise", *noise, faded(palette.NOISE, 0.6), size=1),
        Series("the policy's mean", own_times, means, palette.FORCE, size=2.5, is_named=True),
        Series("mean + noise", own_times, actions, palette.NOISE, "dots", 2.5, is_named=True),
    ]
    return (
        Plot("Angle of each cart's pole (°)", clock, quantity("angle (°)"), fan, about=_ABOUT["angles"]),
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


def _chances(record: UpdateRecord, moment: Moment, forces: Array) -> list[Array]:
    """Before and after, of each force in force limits: a density, or a softmax's probabilities."""
    pairs = zip((record.before, record.after), record.outputs, strict=True)
    return [policy.likelihoods(outputs[:, moment.step, moment.cart], forces) for policy, outputs in pairs]


@kept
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
    series = [
        Series("before", limit * forces, before, palette.TEXT, size=2.5, is_named=True),
        Series("after all pulls", limit * forces, after, palette.ACCENT, size=2.5, is_named=True),
    ]
    for name, colour, sign in (("make likelier", palette.PRAISE, 1), ("make rarer", palette.BLAME, -1)):
        which = sign * pulls.credits > 0
        tails = limit * (actions + offsets)[which], heights[which]
        series.append(Series(name, *tails, colour, "dots", 3, is_named=True))
        series.append(Series(name, tails[0], tips[which], colour, "arrow", 1.7, tails=tails))
    together = point(limit * (mean + pulls.net), -0.22 * top), point(limit * mean, -0.22 * top)
    series.append(
        Series("net pull", *together[0], palette.WARNING, "arrow", 3, is_named=True, tails=together[1])
    )
    low, high = limit * forces[[0, -1]]
    across = Axis(
        "force (N): left is negative",
        (low - 0.15 * (high - low) * bool(policy.network.forces), high + 0.3 * (high - low)),
    )
    up = Axis("how likely", (-0.36 * top, 1.45 * top), ticks=((0, "0"),))
    title = f"The policy here, and {len(actions)} actions tried near here"
    return Plot(title, across, up, series, legend="top", about=_ABOUT["pulls"]), _states_plot(record, moment)


def _states_plot(record: UpdateRecord, moment: Moment) -> Plot:
    def place(steps: NDArray[np.int64], carts: NDArray[np.int64]) -> tuple[Array, Array]:
        states = record.batch.states[:, steps, carts].astype(float)
        return np.degrees(states[THETA]), states[THETA_DOT].copy()

    steps, carts = np.nonzero(record.batch.alive)
    some, pulls = evenly(len(steps), _MOST_DOTS), record.pulls_at(moment)
    series = [
        Series("visited", *place(steps[some], carts[some]), faded(palette.GHOST, 0.45), "dots", 1.3),
        Series("near here", *place(pulls.steps, pulls.carts), palette.WARNING, "dots", 2.2),
        Series("here", *place(*np.array(moment)[:, None]), palette.TEXT, "ring", 7),
    ]
    return Plot(
        "States visited: click one", Axis("angle (°)"), Axis("spin (rad/s)"), series, about=_ABOUT["states"]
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
    some = moved[evenly(len(moved), _MOST_DOTS)]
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
        min(max(0, int(x / record.settings.plant.dt)), int(record.batch.lengths.max()) - 1),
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
    "pulls": "The curve is how likely each force is in the chosen state. Each dot is one of the "
    f"{NEIGHBOURS} "
    "actions tried nearest to it, and its arrow is that action's credit. The curve after the step also feels "
    "the pulls in all other states, since they share the weights.",
    "states": "Every state that the batch went through, by the pole's angle and spin. The ring is the "
    "chosen one.",
    "retried": "Both policies run from the batch's starts, with the same noise. It is new noise, so this "
    "is a fair test.",
    "weights": "One dot for each weight. Under plain ascent they lie on a line, whose slope is the step "
    "size. Other updates rescale the gradient first.",
}
