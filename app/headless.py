"""`swingup train`: a run with a progress bar in place of a window."""

import tempfile
import threading
import time
from pathlib import Path

from tqdm import tqdm

from swingup.app.jobs import STOP_SECONDS, Priority, Worker
from swingup.app.training import Training
from swingup.policy.config import Config
from swingup.policy.files import POLICY_FILE, new_run_folder, save_run
from swingup.policy.storage import explained
from swingup.sim.errors import FileError, SwingupError


def train_to_folder(
    config: Config, out: Path | None, *, overwrite: bool, interrupted: threading.Event
) -> None:
    folder = out or new_run_folder(Path("runs"), config)
    with explained("write to", folder):  # found out now, not after an hour of training
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()

    training, worker = Training(config), Worker()
    worker.submit("training", training.work(), Priority.TRAINING)
    try:
        _show_progress(training, interrupted)
    except OSError:  # the terminal or the pipe has gone, and the run must not go with it
        while not _is_over_after_a_moment(training, interrupted):
            pass
    worker.stop(STOP_SECONDS)

    history = training.history
    # Random weights from a run that never got going are not worth the policy that they would replace.
    is_stillborn = history.iteration == 0 < config.run.iterations and (folder / POLICY_FILE).exists()
    if history.checkpoints and not is_stillborn:
        try:
            save_run(history, folder, overwrite=overwrite)
        except FileError as error:
            training.keep()
            rescue = f"; the run is kept in {training.folder}" if training.folder else ""
            raise FileError(f"{error}{rescue}") from None
        score = history.checkpoints[-1].score
        print(
            f"{'Interrupted at' if interrupted.is_set() else 'Reached'} iteration {history.iteration}: "
            f"reward {score.reward:.1f}, success {score.success:.0%}. Saved in {folder}"
        )
    else:
        print("Stopped before the first iteration; nothing was saved.")
        if out is None:
            folder.rmdir()
    if training.error:
        raise SwingupError(training.error)


def _is_over_after_a_moment(training: Training, interrupted: threading.Event) -> bool:
    time.sleep(0.05)  # not Event.wait, whose lock the signal handler would need
    return interrupted.is_set() or training.has_ended


def _show_progress(training: Training, interrupted: threading.Event) -> None:
    with tqdm(total=training.history.config.run.iterations, miniters=0, dynamic_ncols=True) as bar:
        is_last = False
        while not is_last:
            is_last = _is_over_after_a_moment(training, interrupted)
            history = training.history
            bar.set_description(training.phase.value, refresh=False)
            if history.checkpoints:
                score = history.checkpoints[-1].score
                bar.set_postfix_str(f"reward {score.reward:.1f}, success {score.success:.0%}", refresh=False)
            bar.update(history.iteration - bar.n)
