"""One update in slow motion: the record of the run's next update, and where the user is in it."""

import dataclasses
from typing import Any

from swingup.app.jobs import loading
from swingup.app.jobs.worker import Priority, Work, Worker, describe
from swingup.app.names import NUDGE, STAGES, STEP, TRY
from swingup.app.state.runs import Run
from swingup.policy.explain.update_record import Moment, UpdateRecord
from swingup.policy.store.history import History

_LEAST_SECONDS, _REST_SECONDS = 4.0, 1.2  # that a batch takes to play, and before it plays again


class SlowMotion:
    def __init__(self, worker: Worker) -> None:
        self.record: UpdateRecord | None = None
        self.error = ""
        self.stage = TRY
        self.is_paused = False
        self.suspended: Run | None = None  # the run that was training until this page was opened
        self._worker = worker
        self._asked: tuple[History, dict[str, Any]] | None = None
        self._answered: tuple[History, dict[str, Any]] | None = None
        self._credit: str | None = None
        self._picked: Moment | None = None
        self._seconds = 0.0  # of playing

    @property
    def is_moving(self) -> bool:
        return self.record is not None and not self.is_paused and self.stage != NUDGE

    @property
    def is_current(self) -> bool:
        """The last record stays up until the next is ready."""
        return self.record is not None and self._answered == self._asked

    def credit_in(self, record: UpdateRecord) -> str:
        """The kind that is shown."""
        return self._credit if self._credit and self._credit in record.credits else record.used

    def moment_in(self, record: UpdateRecord) -> Moment:
        if not self._picked:
            return record.telling_moment if self.stage == NUDGE else Moment(0, int(record.ranking[-1]))
        cart = min(self._picked.cart, len(record.batch.lengths) - 1)
        return Moment(min(self._picked.step, int(record.batch.lengths[cart]) - 1), cart)

    def speed_in(self, record: UpdateRecord) -> float:
        return min(1, self._steps_in(record) * record.settings.step_seconds / _LEAST_SECONDS)

    def step_in(self, record: UpdateRecord) -> float:
        """How far the carts have been played."""
        rate, steps = self.speed_in(record) / record.settings.step_seconds, self._steps_in(record)
        return min(steps, self._seconds % (steps / rate + _REST_SECONDS) * rate)

    def _steps_in(self, record: UpdateRecord) -> int:
        shown = record.retried if self.stage == STEP else (record.batch,)
        return max(int(each.lengths.max()) for each in shown)

    def follow(self, history: History | None, edits: dict[str, Any]) -> None:
        """The edits are live settings that the update would take up."""
        if not history:
            self.close()
        elif (history, edits) != self._asked:
            self._asked = history, edits
            self._worker.submit(self, self._work(history, edits), Priority.SCREEN)

    def advance(self, seconds: float) -> None:
        self._seconds += seconds * self.is_moving

    def show(self, stage: str) -> None:
        self.stage, self._seconds = stage, 0.0

    def set_up(self, stage: str, credit: str, moment: Moment | None) -> None:
        self._credit, self._picked, self.is_paused = credit, moment, False
        self.show(stage)

    def turn(self, stages: int) -> None:
        if 0 <= (index := STAGES.index(self.stage) + stages) < len(STAGES):
            self.show(STAGES[index])

    def choose_credit(self, kind: str) -> None:
        self._credit = kind

    def pick(self, moment: Moment | None) -> None:
        self._picked = moment

    def toggle_pause(self) -> None:
        self.is_paused = not self.is_paused

    def close(self) -> None:
        if self._asked:
            self._worker.cancel(self)
        self._asked, self.record, self.error = None, None, ""

    def _work(self, history: History, edits: dict[str, Any]) -> Work:
        try:
            yield from loading.load_learner(history.config)
            from swingup.policy.explain.recording import record_update

            config = history.config.from_now_on(history.iteration, **edits)
            record = record_update(dataclasses.replace(history, config=config))
            _ = record.telling_moment  # found here, and not on the window's thread
            self.record, self.error, self._seconds = record, "", 0.0
            self._answered = history, edits
        except Exception as error:
            self.record, self.error = None, describe(error)
