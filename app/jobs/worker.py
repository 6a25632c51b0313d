"""Background work. A job is a generator, and one thread advances the most urgent job a slice at a time."""

import enum
import queue
import threading
import time
from collections.abc import Callable, Generator, Hashable
from dataclasses import dataclass
from typing import TypeAlias

from swingup.policy.runtime import user_code
from swingup.sim.errors import SwingupError

# Each yield ends a slice, and gives the seconds to rest before the next.
Work: TypeAlias = Generator[float, None, None]
POLL_SECONDS = 0.02
STUCK_SECONDS = 5.0  # in one call into a user's code
STOP_SECONDS = 0.4  # how long closing waits for a slice; the last published policy is kept either way


class Priority(enum.IntEnum):
    SAVING = 0
    SCREEN = 1  # someone is looking at an empty plot
    TRAINING = 2


@dataclass
class _Job:
    work: Work
    priority: Priority
    on_left_behind: Callable[[str], None]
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
        self._jobs: dict[Hashable, _Job] = {}  # only the thread touches these, unless it is stuck
        self._at_work: Hashable = None
        self._interrupted_at: float | None = None
        self._start_thread()

    def _start_thread(self) -> None:
        self._thread = threading.Thread(target=self._serve, name="swingup-worker", daemon=True)
        self._thread.start()

    def rescue(self) -> None:
        """Call this often, so that a user's code that hangs does not hold up saves and other jobs."""
        if user_code.stuck_for(self._thread) < STUCK_SECONDS:
            self._interrupted_at = None
        elif self._interrupted_at is None:
            self._interrupted_at = time.monotonic()
            user_code.interrupt(self._thread)
        elif time.monotonic() > self._interrupted_at + STOP_SECONDS:  # it is asleep, so leave it behind
            job = self._jobs.pop(self._at_work)
            job.on_left_behind(f"{user_code.where_stuck(self._thread)}: {user_code.NO_ANSWER}")
            self._start_thread()

    def release(self) -> None:
        self._released.set()

    def submit(
        self,
        key: Hashable,
        work: Work,
        priority: Priority,
        on_left_behind: Callable[[str], None] | None = None,
    ) -> None:
        """Start a job. One with the same key is stale, and is cancelled at its next yield.

        A job that `rescue` leaves behind cannot tidy up after itself, so its owner is told why instead.
        """
        self._inbox.put((key, _Job(work, priority, on_left_behind or self.failures.put)))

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

    def abandon(self) -> None:
        """Stop with no waiting, even in the middle of a user's code."""
        self.stop(0)
        user_code.interrupt(self._thread)

    def _serve(self) -> None:
        self._released.wait()
        while threading.current_thread() is self._thread:
            soonest = min((job.due for job in self._jobs.values()), default=None)
            try:
                order = self._inbox.get(
                    timeout=None if soonest is None else max(0, soonest - time.monotonic())
                )
            except queue.Empty:
                self._advance_most_urgent()
                continue
            if order is None:
                for key in list(self._jobs):
                    self._cancel(key)
                return
            key, job = order
            self._cancel(key)
            self._jobs[key] = job

    def _advance_most_urgent(self) -> None:
        now = time.monotonic()
        # Jobs that are due and equally urgent take turns.
        key, job = min(
            self._jobs.items(), key=lambda item: (max(now, item[1].due), item[1].priority, item[1].due)
        )
        self._at_work = key
        try:
            rest = next(job.work)
            job.due = time.monotonic() + rest
        except Exception as error:
            if threading.current_thread() is self._thread:  # and has not been left behind meanwhile
                del self._jobs[key]
                if not isinstance(error, StopIteration):
                    self.failures.put(describe(error))

    def _cancel(self, key: Hashable) -> None:
        try:
            if key in self._jobs:
                self._jobs.pop(key).work.close()
        except Exception as error:
            self.failures.put(describe(error))
