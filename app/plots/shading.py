"""Which of a batch's carts are drawn, and in what shade. The scene and the plots share this."""

import functools

import numpy as np
from numpy.typing import NDArray

from swingup.app import palette
from swingup.policy.explain.update_record import Rollouts, UpdateRecord
from swingup.sim.physics import Array

MOST_CARTS, MOST_DOTS = 48, 1200
_LAST = len(palette.CREDIT_RAMP) - 1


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
