"""Keeps the run in training on disk, and says if it ends badly."""

from pathlib import Path

from swingup.app.disk.preferences import Preferences
from swingup.app.state.notices import Notices
from swingup.app.state.runs import Run, Runs
from swingup.policy.store.history import History


class Autosave:
    def __init__(self, runs: Runs, notices: Notices, preferences: Preferences) -> None:
        self._runs, self._notices, self._preferences = runs, notices, preferences
        self._ending: tuple[History, str] | None = None  # the last one dealt with
        self._remembered: set[Path] = set()

    def follow(self, run: Run) -> None:
        if run.is_at_rest and (ending := (run.history, run.error)) != self._ending:
            self._ending = ending
            self._runs.keep(run)
            if run.error:
                where = " It has stopped at its last good policy." if run.history.checkpoints else ""
                self._notices.tell(f"{run.error}.{where}", "training")
        elif not run.is_at_rest and self._ending:
            self._ending = None
        elif run.takes_turn_to_autosave():
            self._runs.keep(run)

    def remember(self) -> None:
        """Each run goes on the recent list once, when it first has a folder."""
        for run in self._runs.all:
            if run.folder and run.folder not in self._remembered:
                self._remembered.add(run.folder)
                self._preferences.remember(run.folder)
