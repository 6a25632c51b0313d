"""Large batches are worked on in parts, on every core.

Where a batch is cut depends only on its size, and the parts' results are combined in order. So the
number of threads never changes a result.
"""

import functools
import os
import sys
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextvars import ContextVar
from typing import TypeVar

Part = TypeVar("Part")
Result = TypeVar("Result")

THREADS = ContextVar("threads", default=0)  # 0 is one for each core
# Those that this process may use, which on a shared machine are fewer than it has.
CORES = _cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def use_cores(count: int) -> None:
    """For a process that shares the machine with others of its kind."""
    global _cores
    _cores = count


@functools.cache
def _pool(threads: int, process: int) -> ThreadPoolExecutor:
    """One for each process, since a fork leaves its parent's threads behind. A part is never shared again."""
    return ThreadPoolExecutor(threads, "swingup-part", lambda: THREADS.set(1))


def parts(count: int, most: int, multiple: int = 1) -> list[slice]:
    """range(count) in even parts of about `most` at most, each starting on a multiple."""
    pieces = -(-count // max(1, most))
    pieces += pieces % 2 if pieces > 1 else 0
    size = multiple * -(-count // (multiple * max(1, pieces)))
    return [slice(first, min(count, first + size)) for first in range(0, count, max(1, size))]


def each(work: Callable[[Part], Result], items: Sequence[Part], *, in_turn: bool = False) -> list[Result]:
    """A user's code needs `in_turn`, since it may not be safe on several threads at once."""
    threads = 1 if in_turn else THREADS.get() or _cores
    mapping = map if len(items) == 1 or threads == 1 else _pool(threads, os.getpid()).map
    return list(mapping(work, items))


def meanwhile(work: Callable[[], Result]) -> Callable[[], Result]:
    """Begin it on another core, if there is one. Calling what this returns waits for it."""
    threads = THREADS.get() or _cores
    return work if threads == 1 else _pool(threads, os.getpid()).submit(work).result
