"""Background work. A job is a generator, and one thread advances the most urgent job a slice at a time."""

import enum
import queue
import threading
import time
from collections.abc import Callable, Generator, Hashable
from dataclasses import dataclass
from typing import TypeAlias

from swingup.sim.errors import SwingupError

# Each yield ends a slice, and gives the seconds to rest before the next.
Work: TypeAlias = Generator[float, None, None]
POLL_SECONDS = 0.02
STOP_SECONDS = 0.4  # how long closing waits for a slice; the last published policy is kept either way


class Priority(enum.IntEnum):
    SAVING = 0
    SCREEN = 1  # someone is looking at an empty plot
    TRAINING = 2


@dataclass
class _Job:
    work: Work
    priority: Priority
    due: float = 0.0


def describe(error: Exception) -> str:
    return str(error) if isinstance(error, SwingupError) else f"unexpected {type(error).__name__}: {error}"


class Worker:
    def __init__(self, *, is_held: bool = False) -> None:
        """A held worker takes jobs, but begins none until it is released."""
        self._released = threading.Event()
        if not is_held:
            self.release()
        self.failures: queue.SimpleQueue[str] = queue.SimpleQueue()
        self._inbox: queue.SimpleQueue[tuple[Hashable, _Job] | None] = queue.SimpleQueue()
        self._jobs: dict[Hashable, _Job] = {}  # only the thread touches these
        self._thread = threading.Thread(target=self._serve, name="swingup-worker", daemon=True)
        self._thread.start()

    def release(self) -> None:
        self._released.set()

    def submit(self, key: Hashable, work: Work, priority: Priority) -> None:
        """Start a job. One with the same key is stale, and is cancelled at its next yield."""
        self._inbox.put((key, _Job(work, priority)))

    def run(self, key: Hashable, call: Callable[[], object], priority: Priority) -> None:
        """A job of one slice."""

        def work() -> Work:
            call()
            yield 0

        self.submit(key, work(), priority)

    def cancel(self, key: Hashable) -> None:
        self.submit(key, (0.0 for _ in range(0)), Priority.SAVING)

    def stop(self, patience: float) -> None:
        """Cancel every job, and wait at most so many seconds for the present slice to end."""
        self._inbox.put(None)
        self.release()
        self._thread.join(patience)

    def _serve(self) -> None:
        self._released.wait()
        while True:
            soonest = min((job.due for job in self._jobs.values()), default=None)
            try:
                order = self._inbox.get(
                    timeout=None if soonest is None else max(0, soonest - time.monotonic())
                )
            except queue.Empty:
                self._advance_most_urgent()
                continue
            if order is None:
                break
            key, job = order
            self._cancel(key)
            self._jobs[key] = job
        for key in list(self._jobs):
            self._cancel(key)

    def _advance_most_urgent(self) -> None:
        now = time.monotonic()
        # Jobs that are due and equally urgent take turns.
        key, job = min(
            self._jobs.items(), key=lambda item: (max(now, item[1].due), item[1].priority, item[1].due)
        )
        try:
            rest = next(job.work)
            job.due = time.monotonic() + rest
        except StopIteration:
            del self._jobs[key]
        except Exception as error:
            del self._jobs[key]
            self.failures.put(describe(error))

    def _cancel(self, key: Hashable) -> None:
        try:
            if key in self._jobs:
                self._jobs.pop(key).work.close()
        except Exception as error:
            self.failures.put(describe(error))
