"""The conditions under which the learner's arithmetic runs."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
import torch


@contextmanager
def computing(threads: int) -> Iterator[None]:
    """Sums differ in their last bits with the thread count, so it is a setting and not the caller's.

    Overflow is quiet here: whoever computes checks that the result is finite.
    """
    before = torch.get_num_threads()
    torch.set_num_threads(threads)
    try:
        with np.errstate(all="ignore"):
            yield
    finally:
        torch.set_num_threads(before)


def keep_freed_memory() -> None:
    """Stop glibc from handing each batch's arrays back to the system, which costs a third of an iteration.

    It holds on to twice the largest block ever freed, up to 32 MB, so free one nearly that large.
    """
    np.empty(31 * 2**20, np.uint8)
