"""One run of a comparison: how it stands on disk, and training it on from there."""

import time
from collections.abc import Generator
from contextlib import closing, suppress
from pathlib import Path
from typing import NamedTuple

from swingup.app.compare.folder import FAILURE_FILE
from swingup.app.work.jobs import describe
from swingup.app.work.training import Training
from swingup.policy.config import Config
from swingup.policy.history import History
from swingup.policy.run_files import RUN_FILE, load_name, load_run
from swingup.policy.storage import read_text, write_atomically
from swingup.sim.errors import FileError, SwingupError
from swingup.sim.physics import Array

_REPORT_SECONDS = 0.25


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


def _history(config: Config, folder: Path) -> History:
    history = load_run(folder) if (folder / RUN_FILE).exists() else History(config)
    if history.config != config:
        raise FileError(f"{folder} holds a run with other settings than this comparison's")
    return history


def stored_result(config: Config, folder: Path) -> Result:
    try:
        failure = folder / FAILURE_FILE
        return Result.of(_history(config, folder), read_text(failure).strip() if failure.exists() else "")
    except SwingupError as error:
        return Result({}, error=str(error))


def perform(task: tuple[Config, Path]) -> Generator[Result, None, None]:
    """If it is closed early, the run is saved as far as it got."""
    config, folder = task
    try:
        history = _history(config, folder)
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
                            training.save(folder, overwrite=True)
                    if time.monotonic() > reported + _REPORT_SECONDS:
                        reported = time.monotonic()
                        yield Result.of(training.history)
        finally:
            if training.history.checkpoints:
                training.save(folder, overwrite=True)
        result = Result.of(training.history, training.error)
    except Exception as error:
        result = stored_result(config, folder)._replace(is_finished=False, error=describe(error))
    if result.error:
        with suppress(FileError):
            write_atomically(
                folder / FAILURE_FILE, f"{result.error}\n".encode(errors="replace"), overwrite=True
            )
    yield result
