"""Processes that each take one task at a time, and report as they go.

joblib and concurrent.futures give nothing until a task ends, and one killed process fails all their tasks.
"""

import multiprocessing
import os
import signal
import time
from collections.abc import Callable, Generator, Iterator
from contextlib import closing, suppress
from importlib import import_module
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from typing import Any

from swingup.policy.runtime.exiting import exit_at_once
from swingup.policy.runtime.parallel import use_cores

_MOST_PROCESSES = 61  # Windows can wait on no more pipes at once
_PATIENCE_SECONDS = 3.0  # for a task to tidy up once it is told to stop


class Died:
    """What a task reports if its process was killed, as when memory runs out."""


def _serve(pipe: Connection, module: str, cores: int, is_polite: bool) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent hears it too, and closes the pipe
    if is_polite and hasattr(os, "nice"):
        os.nice(10)
    use_cores(cores)
    perform: Callable[[Any], Generator[Any, None, None]] = import_module(module).perform
    with suppress(EOFError, ConnectionError):
        while True:
            with closing(perform(pipe.recv())) as reports:
                for report in reports:
                    pipe.send(report)
            pipe.send(None)
    exit_at_once(0)  # tearing torch down would only keep the parent waiting


class Pool:
    def __init__(
        self, module: str, tasks: Iterator[tuple[Any, Any]], count: int, cores: int, *, is_polite: bool
    ) -> None:
        """For each (key, task), the module's `perform(task)` yields reports. Only the children import it."""
        self._size = min(cores, count, _MOST_PROCESSES)
        self._arguments, self._tasks = (module, cores // max(1, self._size), is_polite), tasks
        self._processes: dict[Any, BaseProcess] = {}  # by pipe
        self._busy: dict[Any, Any] = {}  # the key that each pipe is working on
        self._has_more = True

    @property
    def is_working(self) -> bool:
        return self._has_more or bool(self._busy)

    def reports(self) -> Iterator[tuple[Any, Any]]:
        """The (key, report) pairs that have come in. It never waits."""
        if self._has_more and len(self._busy) < max(1, self._size):
            self._hand_on(None)
        pipe: Any
        dead = [pipe for pipe in self._busy if not self._processes[pipe].is_alive()]
        while ready := wait(list(self._busy), 0):
            for pipe in ready:
                try:
                    report = pipe.recv()
                except (EOFError, ConnectionError):
                    yield self._busy.pop(pipe), Died()
                    continue
                if report is None:
                    del self._busy[pipe]
                    self._hand_on(pipe)
                else:
                    yield self._busy[pipe], report
        for pipe in self._busy.keys() & dead:  # on Windows, one that dies early never closes its pipe
            yield self._busy.pop(pipe), Died()

    def _hand_on(self, pipe: Connection | None) -> None:
        """Give the next task to an idle process, or to a new one."""
        if (keyed := next(self._tasks, None)) is None:
            self._has_more = False
            if pipe:
                pipe.close()
            return
        pipe = pipe or self._start()
        self._busy[pipe], task = keyed
        with suppress(ConnectionError):  # the next read reports the death
            pipe.send(task)

    def _start(self) -> Connection:
        context = multiprocessing.get_context("spawn")  # a fork would copy threads' locks, and GL
        ours, theirs = context.Pipe()
        process = context.Process(target=_serve, args=(theirs, *self._arguments), daemon=True)
        with theirs:
            process.start()
        self._processes[ours] = process
        return ours

    def close(self) -> None:
        """A child stops at its next report, as it does if this process is killed."""
        for pipe in self._busy:
            pipe.close()
        deadline = time.monotonic() + _PATIENCE_SECONDS
        for process in self._processes.values():
            process.join(max(0, deadline - time.monotonic()))
            process.kill()
