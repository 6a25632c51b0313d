"""One run of training as a background job: the same under the window and the command line."""

import dataclasses
import enum
import queue
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from platformdirs import user_data_path

from swingup.app import loading
from swingup.app.jobs import POLL_SECONDS, Work, describe
from swingup.policy.config import Config
from swingup.policy.files import new_run_folder, save_run
from swingup.policy.history import Checkpoint, History, is_milestone

if TYPE_CHECKING:
    from swingup.policy.trainer import Trainer

PACED_SECONDS = 20.0
_STALE_SECONDS = 0.2  # between milestones, how old the published policy may get


class Phase(enum.Enum):
    LOADING = "Loading PyTorch"
    COMPILING = "Compiling the simulator"
    PREPARING = "Preparing the learner"
    RUNNING = "Training"
    PAUSED = "Paused"
    FINISHED = "Finished"
    STOPPED = "Stopped"  # by an error, or for another run


def kept_runs_folder() -> Path:
    return user_data_path("swingup", appauthor=False) / "runs"


def paced_seconds(iteration: int, pace: int) -> float:
    """How long the eye gets for one iteration: `pace` of them in 20 s, and all the rest in 20 s more."""
    return PACED_SECONDS / pace / max(1, iteration / pace) ** 2


class Training:
    """Other threads read `history`, `phase` and `error`, set `paused` and `paced`, and call the methods."""

    def __init__(self, config: Config, *, paced: bool = False, paused: bool = False) -> None:
        self.history = History(config)  # replaced whole, never changed
        self.phase = Phase.LOADING
        self.error = ""
        self.paced, self.paused = paced, paused
        self.folder: Path | None = None  # where `keep` put it
        self._commands: queue.SimpleQueue[Callable[[Trainer], object]] = queue.SimpleQueue()
        self._kept: History | None = None
        self._keeping = threading.Lock()

    @property
    def has_ended(self) -> bool:
        return self.phase in (Phase.FINISHED, Phase.STOPPED)

    def change(self, **settings: object) -> None:
        self._commands.put(lambda trainer: trainer.change(**settings))

    def step_once(self) -> None:
        self.paused = True
        self._commands.put(lambda trainer: trainer.step())

    def keep(self) -> None:
        """Save what has been learned so far among the user's runs, unless that is done already."""
        with self._keeping:
            history = self.history
            if history is not self._kept and history.iteration:
                folder = self.folder or new_run_folder(kept_runs_folder(), history.config)
                save_run(history, folder, overwrite=True)
                self.folder, self._kept = folder, history

    def work(self) -> Work:
        try:
            loading.start_compiler()
            loading.load_torch()
            self.phase = Phase.COMPILING
            yield from loading.wait_for_compiler()
            self.phase = Phase.PREPARING
            yield from loading.load_learner()
            from swingup.policy.trainer import Trainer

            trainer = Trainer(self.history.config)
            try:
                yield from self._train(trainer)
            finally:
                self._publish(trainer)
        except Exception as error:
            self.error = describe(error)
        finally:
            self.phase = Phase.STOPPED

    def _train(self, trainer: "Trainer") -> Work:
        self._publish(trainer)
        stepped = published = time.monotonic()
        while True:
            now, done, schedule = time.monotonic(), trainer.stats.iteration, trainer.config.run
            due = stepped + (paced_seconds(done, schedule.pace) if self.paced else 0)
            if not self._commands.empty():
                self._commands.get()(trainer)
                self._publish(trainer)
                yield 0
            elif done >= schedule.iterations or self.paused:
                self._publish(trainer)
                self.phase = Phase.FINISHED if done >= schedule.iterations else Phase.PAUSED
                yield POLL_SECONDS
            elif now < due:
                self.phase = Phase.RUNNING
                yield min(POLL_SECONDS, due - now)
            else:
                self.phase, stepped = Phase.RUNNING, now
                if is_milestone(trainer.step().iteration) or now - published > _STALE_SECONDS:
                    self._publish(trainer)
                    published = now
                yield 0

    def _publish(self, trainer: "Trainer") -> None:
        from swingup.policy.evaluation import score

        history = self.history
        if not history.checkpoints or history.iteration != trainer.stats.iteration:
            policy = trainer.policy
            history = history.extended(
                Checkpoint(policy, trainer.stats, score(policy), trainer.value_function)
            )
        if history.config is not trainer.config:
            history = dataclasses.replace(history, config=trainer.config)
        self.history = history
