"""The tuning of the process: the allocator and threads. Each piece gives its measured reason."""

import ctypes
import itertools
import sys
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from swingup.policy.runtime.parallel import THREADS

_TIDY_EVERY = 200
_computations = itertools.count()


@contextmanager
def computing(threads: int = 0) -> Iterator[None]:
    """Around the learner's arithmetic. `parallel` alone shares it among so many threads, or every core if 0.

    torch's own threads would change the last bits of its sums, and they spin while the window needs a core.
    Overflow is quiet here: whoever computes checks that the result is finite.
    """
    import torch

    if (count := next(_computations)) == 0:
        _keep_freed_memory()
    elif count % _TIDY_EVERY == 0:
        _release_idle_memory()
    before, token = torch.get_num_threads(), THREADS.set(threads)
    torch.set_num_threads(1)
    try:
        with np.errstate(all="ignore"), torch.inference_mode(False):  # whatever the caller has turned off
            yield
    finally:
        torch.set_num_threads(before)
        THREADS.reset(token)


def _keep_freed_memory() -> None:
    """Stop glibc from handing each batch's arrays back to the system, which costs a third of an iteration.

    It holds on to twice the largest block ever freed, up to 32 MB, so free one nearly that large.
    """
    np.empty(31 * 2**20, np.uint8)


def _release_idle_memory() -> None:
    """Over minutes, batches wander through that kept memory and leave holes. glibc can hand those back."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)


@contextmanager
def switching_threads_quickly() -> Iterator[None]:
    """The usual 5 ms would be paid at every GL call while another thread is running Python."""
    before = sys.getswitchinterval()
    # Windows waits in whole milliseconds. Less is no wait at all, and the thread would spin.
    sys.setswitchinterval(0.001 if sys.platform == "win32" else 0.0002)
    try:
        yield
    finally:
        sys.setswitchinterval(before)
