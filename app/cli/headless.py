"""A run with a progress bar in place of a window."""

import sys
import threading
import time
from contextlib import suppress
from typing import Any

from tqdm import tqdm

from swingup.app import reports
from swingup.app.disk import kept
from swingup.app.jobs.training import Training
from swingup.app.jobs.worker import STOP_SECONDS, Priority, Worker
from swingup.policy.evaluation.diagnosis import diagnosis
from swingup.policy.evaluation.metrics import lesser_success
from swingup.policy.evaluation.standard import CURVE_STARTS, PASS_RATE
from swingup.policy.runtime.shell import command_line
from swingup.policy.store.folders import new_folder
from swingup.policy.store.history import History
from swingup.policy.store.run_files import is_run
from swingup.policy.store.run_writer import RunWriter, save_run
from swingup.sim.errors import FileError, SwingupError

_LATER = "It will be brought up to date when swingup next opens the run."


def progress_bar(total: int, initial: int, unit: str) -> "tqdm[Any]":
    every = 0.1 if sys.stderr.isatty() else 1.0
    return tqdm(total=total, initial=initial, unit=unit, miniters=0, mininterval=every, dynamic_ncols=True)


def train_to_folder(training: Training, writer: RunWriter, interrupted: threading.Event) -> None:
    before, worker = training.history, Worker()
    worker.submit("training", training.work(), Priority.TRAINING)
    try:
        _follow(training, writer, interrupted)
    finally:  # whatever became of the terminal
        worker.stop(STOP_SECONDS)
        history = training.history
        # One that never got going is not worth the run that it would replace, or mark with its changes.
        is_unstarted = history.iteration == before.iteration < history.config.run.iterations
        is_stillborn = is_unstarted and is_run(writer.folder)
        if is_saved := bool(history.checkpoints) and not is_stillborn:
            _save_somewhere(training, writer)
    if is_saved:
        ending = "Interrupted at" if interrupted.is_set() else "Reached"
        standing = (
            f"{_standing(history)} {'over' if history.config.task.reward else 'of'} {CURVE_STARTS} starts"
        )
        print(f"{ending} iteration {history.iteration}: {standing}. Saved in {writer.folder}")
        remarks = (
            diagnosis(vars(history.checkpoints[-1].metrics), history.config.task, history.config.plant),
            _way_back(before, history, writer),
            *(f"{path} is open in another program. {_LATER}" for path in writer.held_open),
        )
        for line in filter(None, remarks):
            print(line)
    else:
        print("Stopped before the first iteration; nothing was saved.")
    if training.error:
        raise SwingupError(training.error)


def _follow(training: Training, writer: RunWriter, interrupted: threading.Event) -> None:
    history, first, is_last = training.history, training.history.iteration, False
    with progress_bar(history.config.run.iterations, history.iteration, "it") as bar:
        while not is_last:
            time.sleep(0.05)  # not Event.wait, whose lock the signal handler would need
            is_last, history = interrupted.is_set() or training.has_ended, training.history
            if history.iteration > first and training.takes_turn_to_autosave():
                with suppress(FileError):  # the last save reports it
                    training.save(writer)
            bar.set_description(training.phase.value, refresh=False)
            if history.checkpoints:
                bar.set_postfix_str(_standing(history), refresh=False)
            bar.update(history.iteration - bar.n)


def _standing(history: History) -> str:
    metrics, task = history.checkpoints[-1].metrics, history.config.task
    return f"return {metrics.reward:.1f}" + ("" if task.reward else f", {reports.standing(metrics, task)}")


def _way_back(before: History, after: History, writer: RunWriter) -> str:
    """For a resume that has spoilt a policy that was good."""
    if not before.checkpoints or before.config.task.reward:
        return ""
    then, now = before.checkpoints[-1].metrics, after.checkpoints[-1].metrics
    metric = "success" if then.success >= PASS_RATE else lesser_success(before.config.task)
    if not getattr(then, metric) >= PASS_RATE > getattr(now, metric):
        return ""
    at = str(before.iteration)
    command = ["swingup", "train", f"--resume={writer.folder}", "--from", at, "--iterations", at]
    return f"It did better at iteration {at}. To go back: {command_line(command)}"


def _save_somewhere(training: Training, writer: RunWriter) -> None:
    try:
        training.save(writer)
    except FileError as error:
        raise FileError(f"{error}{_rescued(training)}") from None


def _rescued(training: Training) -> str:
    with suppress(FileError, OSError):
        elsewhere = new_folder(kept.kept_runs_folder(), training.history.label)
        try:
            save_run(training.history, elsewhere, training.name)
            return f"; the run is kept in {elsewhere}"
        except FileError:
            elsewhere.rmdir()
    return ""
