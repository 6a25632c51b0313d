"""A run with a progress bar in place of a window."""

import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

from tqdm import tqdm

from swingup.app.disk import keeping
from swingup.app.work.jobs import STOP_SECONDS, Priority, Worker
from swingup.app.work.training import Training
from swingup.policy.files import POLICY_FILE
from swingup.policy.storage import new_folder, refuse_unwritable
from swingup.sim.errors import FileError, SwingupError


class Progress(tqdm):  # type: ignore[type-arg]
    """A terminal or a pipe may go away, and the work must not go with it."""

    def __init__(self, total: int, initial: int, unit: str) -> None:
        every = 0.1 if sys.stderr.isatty() else 1.0
        super().__init__(
            total=total, initial=initial, unit=unit, miniters=0, mininterval=every, dynamic_ncols=True
        )

    def display(self, msg: str | None = None, pos: int | None = None) -> None:
        with suppress(OSError):
            super().display(msg, pos)

    def close(self) -> None:
        with suppress(OSError):
            super().close()


def train_to_folder(
    training: Training, out: Path | None, *, overwrite: bool, interrupted: threading.Event
) -> None:
    folder = out or new_folder(Path("runs"), training.history.label)
    refuse_unwritable(folder)  # found out now, not after an hour of training
    keeping.claim(folder)

    worker, history, is_last = Worker(), training.history, False
    worker.submit("training", training.work(), Priority.TRAINING)
    with Progress(history.config.run.iterations, history.iteration, "it") as bar:
        while not is_last:
            time.sleep(0.05)  # not Event.wait, whose lock the signal handler would need
            is_last, history = interrupted.is_set() or training.has_ended, training.history
            if history.iteration and training.takes_turn_to_autosave():
                with suppress(FileError):  # the last save reports it
                    training.save(folder, overwrite=overwrite)
            bar.set_description(training.phase.value, refresh=False)
            if history.checkpoints:
                bar.set_postfix_str(_standing(training), refresh=False)
            bar.update(history.iteration - bar.n)
    worker.stop(STOP_SECONDS)

    history = training.history
    # Random weights from a run that never got going are not worth the policy that they would replace.
    is_stillborn = history.iteration == 0 < history.config.run.iterations and (folder / POLICY_FILE).exists()
    if history.checkpoints and not is_stillborn:
        _save_somewhere(training, folder, overwrite)
        ending = "Interrupted at" if interrupted.is_set() else "Reached"
        print(f"{ending} iteration {history.iteration}: {_standing(training)}. Saved in {folder}")
    else:
        print("Stopped before the first iteration; nothing was saved.")
        if out is None:
            folder.rmdir()
    if training.error:
        raise SwingupError(training.error)


def _standing(training: Training) -> str:
    score = training.history.checkpoints[-1].score
    return f"reward {score.reward:.1f}, success {score.success:.0%}"


def _save_somewhere(training: Training, folder: Path, overwrite: bool) -> None:
    try:
        training.save(folder, overwrite=overwrite)
    except FileError as error:
        rescue = ""
        with suppress(FileError):
            elsewhere = new_folder(keeping.kept_runs_folder(), training.history.label)
            training.save(elsewhere, overwrite=False)
            rescue = f"; the run is kept in {elsewhere}"
        raise FileError(f"{error}{rescue}") from None
