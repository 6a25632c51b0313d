"""One run of a comparison: how it stands on disk, and training it on from there."""

import time
from collections.abc import Generator
from contextlib import closing, suppress
from pathlib import Path
from typing import NamedTuple

from swingup.app.compare.folder import FAILURE_FILE
from swingup.app.jobs.training import Training
from swingup.app.jobs.worker import describe
from swingup.policy.config import Config
from swingup.policy.evaluation.diagnosis import diagnosis
from swingup.policy.plugins import load_plugin
from swingup.policy.runtime.imports import import_torch, import_uncollected
from swingup.policy.store.history import History
from swingup.policy.store.run_files import is_run, load_name
from swingup.policy.store.run_writer import RunWriter
from swingup.policy.store.storage import read_text, write_atomically
from swingup.sim.errors import FileError, SwingupError
from swingup.sim.physics import Array
from swingup.sim.task import Task

_REPORT_SECONDS = 0.25
_PATIENCE_SECONDS = 10.0  # for a process of a comparison that was killed, which saves its run and stops


class Result(NamedTuple):
    columns: dict[str, Array]  # by metric; empty until it has begun
    is_finished: bool = False
    error: str = ""

    @classmethod
    def of(cls, history: History, error: str = "") -> "Result":
        if not history.checkpoints:
            return cls({}, error=error)
        return cls(history.columns, history.iteration >= history.config.run.iterations and not error, error)

    @property
    def has_ended(self) -> bool:
        return self.is_finished or bool(self.error)

    def diagnosis(self, task: Task) -> str:
        """How its last policy falls short, once it has finished."""
        last = {name: column[-1] for name, column in self.columns.items()}
        return diagnosis(last, task) if self.is_finished else ""


class Member(NamedTuple):
    config: Config
    folder: Path
    plugins: tuple[Path, ...] = ()  # those that the user has named, which each process must load for itself


def _history(config: Config, writer: RunWriter) -> History:
    history = writer.read() if is_run(writer.folder) else History(config)
    if history.config != config:
        raise FileError(f"{writer.folder} holds a run with other settings than this comparison's")
    return history


def stored_result(config: Config, folder: Path) -> Result:
    try:
        failure = folder / FAILURE_FILE
        error = read_text(failure).strip() if failure.exists() else ""
        return Result.of(_history(config, RunWriter(folder)), error)
    except SwingupError as fault:
        return Result({}, error=str(fault))


def perform(member: Member) -> Generator[Result, None, None]:
    """If it is closed early, the run is saved as far as it got."""
    config, folder, plugins = member
    writer = RunWriter(folder)
    import_torch()  # not `load_learner`, which on a cold cache would start compilers from every process
    import_uncollected("swingup.policy.trainer")
    try:
        for plugin in plugins:
            load_plugin(plugin)
        writer.hold(_PATIENCE_SECONDS)
        history = _history(config, writer)
        training = Training(history if history.is_resumable else History(config), load_name(folder))
        (folder / FAILURE_FILE).unlink(missing_ok=True)
        try:
            with closing(training.work(is_loaded=True)) as work:
                reported = time.monotonic()
                for _ in work:
                    if training.has_ended:
                        break
                    if training.takes_turn_to_autosave():
                        with suppress(FileError):  # the last save reports it
                            training.save(writer)
                    if time.monotonic() > reported + _REPORT_SECONDS:
                        reported = time.monotonic()
                        yield Result.of(training.history)
        finally:
            if training.history.checkpoints:
                training.save(writer)
        result = Result.of(training.history, training.error)
    except Exception as error:
        result = stored_result(config, folder)._replace(is_finished=False, error=describe(error))
    finally:
        writer.release()
    if result.error:
        with suppress(FileError):
            write_atomically(
                folder / FAILURE_FILE, f"{result.error}\n".encode(errors="replace"), overwrite=True
            )
    yield result
