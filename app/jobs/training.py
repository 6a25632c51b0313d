"""One run of training as a job: the same under the window, the command line and a comparison."""

import dataclasses
import queue
import threading
import time
from pathlib import Path
from typing import TYPE_CHECKING, Any

from swingup.app.jobs import loading
from swingup.app.jobs.phase import Phase
from swingup.app.jobs.worker import POLL_SECONDS, Work, describe
from swingup.policy.config import UNRECORDED
from swingup.policy.store.history import Checkpoint, History
from swingup.policy.store.run_writer import RunWriter

if TYPE_CHECKING:
    from swingup.policy.trainer import Trainer

PACED_SECONDS = 20.0
_STALE_SECONDS = 0.2  # between milestones, how old the published policy may get
_SHARE_SCORING = 0.1  # of the time there, at most: a user's network is slow to score
_AUTOSAVE_SECONDS, _RETRY_SECONDS = 2.0, 20.0
_SHARE_SAVING = 0.05  # of the time, at most: a wide network's timeline is slow to write


def paced_seconds(iteration: int, pace: int) -> float:
    """How long the eye gets for one iteration: `pace` of them in 20 s, and all the rest in 20 s more."""
    return PACED_SECONDS / pace / max(1, iteration / pace) ** 2


class Training:
    """Other threads read `history`, `phase` and `error`, set `paused` and `paced`, and call the methods."""

    def __init__(self, history: History, name: str = "") -> None:
        """A history that has begun is carried on."""
        self.history = history  # replaced whole, never changed
        self.name = name
        self.phase = Phase.STOPPED
        self.error = ""
        self.paced = self.paused = False
        self.waiting: dict[str, Any] = {}  # changes that no iteration has yet used; replaced whole
        self._changing = threading.Lock()
        self._steps_asked: queue.SimpleQueue[dict[str, Any]] = queue.SimpleQueue()  # with their changes
        self._is_resuming = False
        self.folder: Path | None = None  # where it was last saved
        self._saved = history, name
        self._save_due = time.monotonic() + _AUTOSAVE_SECONDS
        self._saving = threading.RLock()

    @property
    def has_ended(self) -> bool:
        return self.phase in (Phase.FINISHED, Phase.STOPPED)

    @property
    def is_unsaved(self) -> bool:
        return (self.history, self.name) != self._saved and bool(self.history.iteration or self.name)

    def takes_turn_to_autosave(self) -> bool:
        """True every few seconds while there is something new. If no save then succeeds, less often."""
        is_due = self.is_unsaved and time.monotonic() > self._save_due
        if is_due:
            self._save_due = time.monotonic() + _RETRY_SECONDS
        return is_due

    def change(self, **settings: object) -> None:
        """From the next iteration on. If none comes, the run never had them."""
        with self._changing:
            self.waiting = self.waiting | settings

    def give_up(self, error: str) -> None:
        self.error, self.phase = error, Phase.STOPPED

    def step_once(self) -> None:
        self.paused = True
        self._steps_asked.put(self.waiting)

    def save(self, writer: RunWriter) -> None:
        with self._saving:
            began, history, name = time.monotonic(), self.history, self.name
            is_new, (saved_history, saved_name) = writer.folder != self.folder, self._saved
            # Only what has changed, so that a name given in another window stays.
            writer.save_run(
                history if is_new or history is not saved_history else None,
                name if is_new or name != saved_name else None,
            )
            self._saved, self.folder = (history, name), writer.folder
            self._save_due = began + max(_AUTOSAVE_SECONDS, (time.monotonic() - began) / _SHARE_SAVING)

    def work(self, *, is_loaded: bool = False) -> Work:
        """It never ends by itself: a finished run may be given more iterations."""
        self.phase, self.error = Phase.LOADING, ""
        work = self._work(is_loaded)
        next(work)  # so that even a job that is cancelled before its first turn ends as stopped
        return work

    def _work(self, is_loaded: bool) -> Work:
        try:
            yield 0
            if not is_loaded:
                yield from loading.load_learner(
                    self.history.config, lambda phase: setattr(self, "phase", phase)
                )
            from swingup.policy.trainer import Trainer

            trainer, self._is_resuming = Trainer.resuming(self.history), True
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
        stepped = stale = time.monotonic()
        while True:
            self._take(trainer, {name: value for name, value in self.waiting.items() if name in UNRECORDED})
            now, done, schedule = time.monotonic(), trainer.stats.iteration, trainer.config.run
            due = stepped + (paced_seconds(done, schedule.pace) if self.paced else 0)
            if not self._steps_asked.empty():
                self._step(trainer, self._steps_asked.get())
                self._publish(trainer)
                yield 0
            elif done >= schedule.iterations or self.paused:
                self._publish(trainer)
                self._is_resuming |= done >= schedule.iterations
                self.phase = Phase.FINISHED if done >= schedule.iterations else Phase.PAUSED
                yield POLL_SECONDS
            elif now < due:
                self.phase = Phase.RUNNING
                yield min(POLL_SECONDS, due - now)
            else:
                self.phase, stepped = Phase.RUNNING, now
                self._step(trainer, self.waiting)
                if self.history.keeps(done + 1) or now > stale:
                    began = time.monotonic()
                    self._publish(trainer)
                    stale = began + max(_STALE_SECONDS, (time.monotonic() - began) / _SHARE_SCORING)
                yield 0

    def _take(self, trainer: "Trainer", settings: dict[str, Any]) -> None:
        """Apply some of the waiting changes from here on."""
        done, config = trainer.stats.iteration, trainer.config
        if changed := {
            name: value for name, value in settings.items() if value != config.value_after(done, name)
        }:
            trainer.config = config.from_now_on(done, **changed)
            self._publish(trainer)
        with self._changing:
            self.waiting = {
                name: value for name, value in self.waiting.items() if settings.get(name) != value
            }

    def _step(self, trainer: "Trainer", changes: dict[str, Any]) -> None:
        """One iteration. If it is the first after a change or a resume, the policy before it is kept."""
        self._take(trainer, changes)
        if self._is_resuming and trainer.stats.iteration:
            self.history = self.history.resumed()
        self._is_resuming = False
        trainer.step()

    def _publish(self, trainer: "Trainer") -> None:
        from swingup.policy.evaluation.evaluator import curve_metrics

        history = self.history
        if not history.checkpoints or history.iteration != trainer.stats.iteration:
            policy = trainer.policy
            checkpoint = Checkpoint(policy, trainer.stats, curve_metrics(policy), trainer.value_function)
            history = history.extended(checkpoint, trainer.state_dict())
        if history.config is not trainer.config:
            history = dataclasses.replace(history, config=trainer.config)
        self.history = history
