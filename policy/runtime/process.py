"""The conditions under which the learner's arithmetic runs."""

import ctypes
import sys
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
import torch

from swingup.policy.runtime.parallel import THREADS


@contextmanager
def computing(threads: int = 0) -> Iterator[None]:
    """Work is shared among so many threads, or all the cores if 0, by `parallel` alone.

    torch's own threads would change the last bits of its sums, and they spin while the window needs a core.
    Overflow is quiet here: whoever computes checks that the result is finite.
    """
    before, token = torch.get_num_threads(), THREADS.set(threads)
    torch.set_num_threads(1)
    try:
        with np.errstate(all="ignore"):
            yield
    finally:
        torch.set_num_threads(before)
        THREADS.reset(token)


def keep_freed_memory() -> None:
    """Stop glibc from handing each batch's arrays back to the system, which costs a third of an iteration.

    It holds on to twice the largest block ever freed, up to 32 MB, so free one nearly that large.
    """
    np.empty(31 * 2**20, np.uint8)


def release_idle_memory() -> None:
    """Over minutes, batches wander through that kept memory and leave holes. glibc can hand those back."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
