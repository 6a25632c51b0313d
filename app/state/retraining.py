"""Retrain as you drag: each move of a slider for the plant or the task starts a new run at full speed."""

import time

from swingup.app.state.runs import Run, Runs
from swingup.policy.config import WORLD_SETTINGS, Config
from swingup.policy.evaluation.metrics import lesser_success
from swingup.policy.evaluation.standard import PASS_RATE
from swingup.policy.models.policy import Policy

# Together these keep the wait, from the last move to the new policy, under half a second.
_STILL_SECONDS = 0.1  # in mid-drag, a run that is still learning is dropped only once the slider rests
_PATIENCE_SECONDS = 0.3
_SKETCH_SECONDS = 2.0  # a run that is replaced this soon was only a point on the way, and is not kept


class Retraining:
    """Until the new run can balance, or its time is up, the policy before it stands in on the new plant."""

    def __init__(self, runs: Runs) -> None:
        self.is_on = False
        self.stand_in: Policy | None = None
        self._runs = runs
        self._run: Run | None = None
        self._moved_at: float | None = None  # of a move that no run has taken up yet
        self._began = 0.0

    def toggle(self) -> None:
        self.is_on = not self.is_on

    def follows(self, setting: str) -> bool:
        return self.is_on and setting in WORLD_SETTINGS

    def note_move(self, on_cart: Policy | None) -> None:
        self._moved_at, self.stand_in = time.monotonic(), on_cart

    def forget(self) -> None:
        """The user has chosen something else for the cart."""
        self.stand_in = self._moved_at = None

    def is_sketch(self, run: Run) -> bool:
        """Whether the next move may still throw this run away."""
        return run is self._run and time.monotonic() - self._began < _SKETCH_SECONDS

    def update(self, config: Config) -> Run | None:
        """Once a frame. Returns a run if it has just begun one, with these settings."""
        now, run = time.monotonic(), self._run if self._run is self._runs.current else None
        is_learning = False
        if run and run.history.checkpoints:
            latest = run.history.checkpoints[-1]
            can_balance = getattr(latest.metrics, lesser_success(config.task)) >= PASS_RATE
            is_learning = not can_balance and now - self._began < _PATIENCE_SECONDS
            if self.stand_in and not is_learning:
                self.stand_in = None if self._moved_at is None else latest.policy
        elif run:
            is_learning = not run.has_ended
        if self._moved_at is None or (is_learning and now - self._moved_at < _STILL_SECONDS):
            return None
        if run and self.is_sketch(run):
            self._runs.drop(run)
        self._runs.set_paced(False)
        self._run, self._began, self._moved_at = self._runs.start(config), now, None
        return self._run
