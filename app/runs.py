"""The window's runs: the one in training, all the others, and the settings for the next."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from swingup.app.disk import keeping
from swingup.app.work.jobs import Priority, Worker
from swingup.app.work.phase import Phase
from swingup.app.work.training import Training
from swingup.policy.config import SETTINGS, Config
from swingup.policy.history import NOT_RESUMABLE, History
from swingup.policy.run_files import checked_name, is_run, load_name, load_run
from swingup.policy.settings import MAX_ITERATIONS
from swingup.sim.errors import SwingupError


class Run(Training):
    """It is saved among the kept runs. A folder of the user's that it came from is never written to."""

    def __init__(self, history: History, number: int, name: str = "") -> None:
        super().__init__(history, name)
        self.number = number
        self._home: Path | None = None  # made for it, even if no save there has yet succeeded
        self.source: Path | None = None  # where it was opened from
        self.waiting_edits: dict[str, object] = {}  # of live settings, made while it was in view but stopped
        self.is_hidden = self._is_deleted = False

    @property
    def title(self) -> str:
        config = self.history.config
        return self.name or f"{self.number}. {config.name}, seed {config.run.seed}"

    def keep(self) -> None:
        with self._saving:
            if self.is_unsaved and self.history.checkpoints and not self._is_deleted:
                self._home = (
                    self.folder
                    or self._home
                    or keeping.new_autosave(keeping.kept_runs_folder(), self.history.label)
                )
                self.save(self._home, overwrite=True)

    def delete(self) -> None:
        with self._saving:
            self._is_deleted = True
            if self.folder:
                keeping.delete_run(self.folder)


class Kept(NamedTuple):
    folder: Path
    name: str


def _applies_live(config: Config, name: str) -> bool:
    return SETTINGS[name].live and config.uses(name)


class Runs:
    def __init__(self, worker: Worker, config: Config) -> None:
        self.all: list[Run] = []
        self.current: Run | None = None  # the last one that was set training
        self.earlier: tuple[Kept, ...] = ()  # on disk from other days, with the named ones first
        self.draft = config  # what the panel shows, and what the next run starts from
        self.paced = True
        self._worker = worker
        worker.run("earlier runs", self._find_earlier, Priority.SCREEN)

    @property
    def live(self) -> Run | None:
        """The current run, if it can still train."""
        return self.current if self.current and self.current.phase is not Phase.STOPPED else None

    def restart(self, *, paused: bool = False) -> Run:
        """Begin a run from the draft. The one before stays in the list, and is kept on disk."""
        if self.current and not self.current.history.iteration and not self.current.name:
            self.drop(self.current)  # it never began
        run = self._add(History(self.draft))
        self._set_going(run, paused)
        return run

    def train_on(self, run: Run) -> None:
        """From where it stopped. One that had finished goes on to twice its length."""
        length = run.history.config.run.iterations if run is self.live else self.take_up(run).run.iterations
        if (done := run.history.iteration) >= length:
            doubled = min(max(2 * done, 1), MAX_ITERATIONS)
            self.draft = self.draft.replace(iterations=doubled)
            run.change(iterations=doubled)
        run.paused = False

    def take_up(self, run: Run, *, paused: bool = False) -> Config:
        """Make a stopped run the one in training, with the edits that were waiting for it."""
        if not (history := run.history).is_resumable:
            raise SwingupError(NOT_RESUMABLE)
        edits, run.waiting_edits = run.waiting_edits, {}
        self.draft = history.config.changed_at(history.iteration, **edits).after(history.iteration)
        run.change(**edits)
        self._set_going(run, paused)
        return self.draft

    def open(self, folder: Path) -> Run:
        folder, history = folder.resolve(), load_run(folder)
        for run in self.all:
            is_same = run.source == folder and run.history.rows[-1][:3] == history.rows[-1][:3]
            if is_same or (run.folder and run.folder.resolve() == folder):
                return run
        run = self._add(history, load_name(folder))
        run.source = folder
        if folder.parent == keeping.kept_runs_folder().resolve():
            run.folder = folder
        return run

    def rename(self, run: Run, name: str) -> None:
        run.name = checked_name(name)
        self.keep(run)

    def drop(self, run: Run) -> None:
        """Out of the list, and out of the kept runs."""
        self.all.remove(run)
        if run is self.current:
            self.current = None
            self._worker.cancel("training")
        self._on_disk(("delete", run), run.delete)

    def keep(self, run: Run) -> None:
        self._on_disk(("keep", run), run.keep)

    def _on_disk(self, key: object, change: Callable[[], None]) -> None:
        def work() -> None:
            before = {run.folder for run in self.all}
            change()
            if (after := {run.folder for run in self.all}) != before:
                keeping.prune(keeping.kept_runs_folder(), after)
            self.earlier = tuple(kept for kept in self.earlier if kept.folder.exists())

        self._worker.run(key, work, Priority.SAVING)

    def _add(self, history: History, name: str = "") -> Run:
        self.all.append(Run(history, 1 + max((run.number for run in self.all), default=0), name))
        return self.all[-1]

    def _set_going(self, run: Run, paused: bool) -> None:
        run.paced, run.paused = self.paced, paused
        self._worker.submit("training", run.work(), Priority.TRAINING)
        if self.current:
            self.keep(self.current)
        self.current = run

    def _find_earlier(self) -> None:
        found = []
        for folder in keeping.newest_first(keeping.kept_runs_folder()):
            with suppress(OSError, SwingupError):  # one that cannot be read must not hide the rest
                found += [Kept(folder.resolve(), load_name(folder))] if is_run(folder) else []
        self.earlier = tuple(sorted(found, key=lambda kept: not kept.name))

    def set_paced(self, paced: bool) -> None:
        self.paced = paced
        if self.current:
            self.current.paced = paced

    def edit(self, name: str, value: object, viewed: Run | None = None) -> None:
        """Change the draft and, if the setting is live, the run too. A bad value changes neither."""
        draft = self.draft.replace(**{name: value})
        if draft[name] == self.draft[name]:
            return
        if self.live and _applies_live(self.live.history.config, name):
            history = self.live.history
            history.config.changed_at(history.iteration, **{name: value})  # refuses here, not in the worker
            self.live.change(**{name: value})
        if viewed and viewed is not self.live and _applies_live(viewed.history.config, name):
            viewed.waiting_edits[name] = draft[name]
        # The user's value takes the place of any that a settings file had scheduled.
        self.draft = draft.with_changes(change for change in draft.changes if change.setting != name)

    def awaits_restart(self, name: str) -> bool:
        """Whether the draft holds a value that the current run cannot take up."""
        if self.current is None:
            return False
        config = self.current.history.config
        return (
            config is not self.draft and self.draft[name] != config[name] and not _applies_live(config, name)
        )
