"""An update's recorded carts at any moment, coloured for each stage."""

import functools

import numpy as np
from numpy.typing import NDArray

from swingup.app import palette
from swingup.app.palette import Colour
from swingup.app.plots.shading import MOST_CARTS, credit_reach, evenly, return_shades, shades_of
from swingup.app.scene.fan import Fan, Picked
from swingup.policy.explain.update_record import Moment, Rollouts, UpdateRecord
from swingup.sim.physics import Array, wrap
from swingup.sim.plant import ANGLES, X

_FALLEN_OPACITY = 0.2
_WIDEST = 4  # pole lengths either way, in a whole scene; a cart that runs further leaves the picture


@functools.lru_cache(2)
def span(record: UpdateRecord, *, is_retried: bool) -> tuple[float, float]:
    """The stretch of track that nearly all the carts keep to."""
    shown = record.retried if is_retried else (record.batch,)
    xs = np.concatenate([each.states[X, :-1][each.alive] for each in shown])
    low, middle, high = np.percentile(np.nan_to_num(xs), [3, 50, 97]).tolist()
    most = _WIDEST * record.settings.plant.length / len(shown)
    return max(low, middle - most), min(high, middle + most)


def _poses(rollouts: Rollouts, carts: NDArray[np.int64], step: float) -> tuple[Array, Array]:
    """A cart that has failed stays as it last was."""
    last = rollouts.lengths[carts] - 1
    before, after = (rollouts.states[:, np.minimum(int(step) + later, last), carts] for later in (0, 1))
    share = step % 1
    return before[X] + share * (after[X] - before[X]), before[ANGLES] + share * wrap(
        after[ANGLES] - before[ANGLES]
    )


def _fan(rollouts: Rollouts, step: float, ramp: tuple[Colour, ...], shades: NDArray[np.int64]) -> Fan:
    carts = evenly(len(rollouts.lengths), MOST_CARTS)
    opacities = np.where(rollouts.are_going(step)[carts], 1, _FALLEN_OPACITY)
    return Fan(*_poses(rollouts, carts, step), opacities, ramp, shades[carts])


def _picked(record: UpdateRecord, cart: int, step: float, colour: Colour | None = None) -> Picked:
    (x,), thetas = _poses(record.batch, np.array([cart]), step)
    if step >= record.batch.lengths[cart]:
        return Picked(x, thetas[:, 0], colour)
    mean, action = (float(each[int(step), cart]) for each in (record.means, record.actions))
    return Picked(x, thetas[:, 0], colour, mean, action - mean)


def tried(record: UpdateRecord, cart: int, step: float) -> Fan:
    fan = _fan(record.batch, step, (palette.GHOST,), np.zeros_like(record.batch.lengths))
    return fan._replace(picked=_picked(record, cart, step))


def _coloured(
    record: UpdateRecord, cart: int, step: float, ramp: tuple[Colour, ...], shades: NDArray[np.int64]
) -> Fan:
    return _fan(record.batch, step, ramp, shades)._replace(
        picked=_picked(record, cart, step, ramp[shades[cart]])
    )


def scored(record: UpdateRecord, cart: int, step: float) -> Fan:
    return _coloured(record, cart, step, palette.RETURN_RAMP, return_shades(record.batch))


def credited(record: UpdateRecord, cart: int, step: float, kind: str) -> Fan:
    lengths, reach = record.batch.lengths, credit_reach(record, kind)
    credits = record.credits[kind][np.minimum(int(step), lengths - 1), np.arange(len(lengths))]
    return _coloured(record, cart, step, palette.CREDIT_RAMP, shades_of(credits, -reach, reach))


@functools.lru_cache(1)
def near(record: UpdateRecord, moment: Moment) -> Fan:
    """All are drawn at the chosen one's place, since it is their poles that are alike."""
    pulls, picked = record.pulls_at(moment), _picked(record, moment.cart, moment.step)._replace(noise=0)
    reach = float(np.abs(pulls.credits).max()) or 1.0
    thetas = record.batch.states[ANGLES, pulls.steps, pulls.carts]
    xs = np.full(len(pulls.steps), picked.x)
    return Fan(
        xs,
        thetas,
        np.ones(len(pulls.steps)),
        palette.CREDIT_RAMP,
        shades_of(pulls.credits, -reach, reach),
        picked,
    )


def retried(record: UpdateRecord, which: int, step: float) -> Fan:
    rollouts = record.retried[which]
    return _fan(rollouts, step, palette.RETURN_RAMP, return_shades(rollouts, record.retried[1 - which]))
