"""95% intervals that assume nothing about the shape of a distribution."""

import math
import statistics
from collections.abc import Iterable
from itertools import accumulate
from typing import NamedTuple

_TAIL = 0.025
_Z = statistics.NormalDist().inv_cdf(1 - _TAIL)


class Interval(NamedTuple):
    value: float = math.nan
    low: float = math.nan
    high: float = math.nan


def share_of(successes: int, count: int) -> Interval:
    """Wilson's score interval, which holds near 0 and 1 too."""
    if not count:
        return Interval()
    middle = (successes + _Z**2 / 2) / (count + _Z**2)
    reach = _Z * math.sqrt(successes * (count - successes) / count + _Z**2 / 4) / (count + _Z**2)
    return Interval(
        successes / count, middle - reach if successes else 0.0, middle + reach if successes < count else 1.0
    )


def median_of(values: Iterable[float]) -> Interval:
    """Between two order statistics, so infinity may stand for 'never'.

    Five values or fewer cannot reach 95%, and give their whole range.
    """
    if not (ordered := sorted(values)):
        return Interval()
    count = len(ordered)
    # How many fall below the true median is binomial.
    chances = accumulate(math.comb(count, below) / 2**count for below in range(count // 2))
    left_out = max(0, sum(chance <= _TAIL for chance in chances) - 1)
    return Interval(statistics.median(ordered), ordered[left_out], ordered[-1 - left_out])
