"""The window's runs: the one in training, and all the others."""

from pathlib import Path
from typing import Any

from swingup.app.disk import kept
from swingup.app.jobs.phase import Phase
from swingup.app.jobs.training import Training
from swingup.app.jobs.worker import Priority, Worker
from swingup.app.state.labels import labels
from swingup.policy.config import Config
from swingup.policy.config.settings import MAX_ITERATIONS
from swingup.policy.store.folders import new_folder
from swingup.policy.store.history import NOT_RESUMABLE, Checkpoint, History
from swingup.policy.store.run_files import checked_name, is_run, load_name
from swingup.policy.store.run_writer import RunWriter
from swingup.sim.errors import ConflictError, SwingupError
from swingup.sim.substeps import refuse_too_stiff


class Run(Training):
    """It is saved among the kept runs. A folder of the user's that it came from is never written to."""

    def __init__(self, history: History, number: int, name: str = "") -> None:
        super().__init__(history, name)
        self.number = number
        self.label = history.config.name  # how it differs from the others
        self.writer: RunWriter | None = None  # of its folder, even if no save there has yet succeeded
        self.source: Path | None = None  # where it was opened from
        self.twin: Path | None = None  # a kept run that it repeats, and that is kept in its place
        self.set_by_hand: set[str] = set()  # the live settings that were changed in this window
        self.is_hidden = self._is_deleted = False

    @property
    def title(self) -> str:
        return self.name or self.label

    @property
    def kept_in(self) -> Path | None:
        return self.folder or self.twin

    @property
    def is_at_rest(self) -> bool:
        return self.has_ended or self.phase is Phase.PAUSED

    def change(self, **settings: object) -> None:
        self.set_by_hand |= settings.keys()
        super().change(**settings)

    def pause(self) -> None:
        self.paused = True

    def toggle_hidden(self) -> None:
        self.is_hidden = not self.is_hidden

    def keep(self, *, is_last: bool = False) -> None:
        """Its folder stays locked while it trains, and is free for others while it rests."""
        with self._saving:
            is_final = is_last or self.is_at_rest
            try:
                if self.folder and self.writer and not is_run(self.folder):  # deleted or moved, from outside
                    self.writer.release()
                    self.folder, self.writer, self._saved = None, None, (History(self.history.config), "")
                if self.is_unsaved and self.history.checkpoints and not self._is_deleted:
                    is_new = not (self.writer or self.name)
                    self.twin = kept.twin_of(self.history, is_final=is_final) if is_new else None
                    if not self.twin:
                        self._save_somewhere()
            finally:
                if self.writer and is_final:
                    self.writer.release()

    def _save_somewhere(self) -> None:
        self.writer = self.writer or self._new_writer()
        try:
            self.save(self.writer)
        except ConflictError as conflict:
            if self.history is self._saved[0]:  # a name alone is not worth a copy
                raise
            self.writer.release()
            self.writer, self.folder = self._new_writer(), None
            self.save(self.writer)
            raise ConflictError(f"{conflict}, so this window's run is now kept in {self.folder}") from None

    def _new_writer(self) -> RunWriter:
        return RunWriter(new_folder(kept.kept_runs_folder(), self.history.label))

    def discard(self, *, from_disk: bool) -> None:
        """A folder that now holds someone else's work is left alone."""
        with self._saving:
            self._is_deleted = True
            if self.writer:
                self.writer.release()
                if from_disk and not self.writer.has_changed:
                    kept.trash(self.writer.folder)


class Runs:
    def __init__(self, worker: Worker, *, are_kept: bool = True) -> None:
        self.all: list[Run] = []
        self.current: Run | None = None  # the last one that was set training
        self.paced = True
        self._worker, self._are_kept = worker, are_kept
        self._labelled: list[Config] = []

    @property
    def live(self) -> Run | None:
        """The current run, if it can still train."""
        return self.current if self.current and self.current.phase is not Phase.STOPPED else None

    @property
    def on_disk(self) -> list[tuple[Path | None, bool]]:
        """It changes whenever the kept runs do."""
        return [(run.folder, run.is_at_rest and not run.is_unsaved) for run in self.all]

    def is_training(self, run: Run) -> bool:
        return run is self.live and not run.paused and not run.has_ended

    def start(self, config: Config, *, paused: bool = False) -> Run:
        """Begin a run. The one before stays in the list, and is kept on disk."""
        if self.current and not self.current.history.iteration and not self.current.name:
            self.drop(self.current)  # it never began
        run = self._add(History(config))
        self._set_going(run, paused)
        return run

    def start_beside(self, config: Config) -> Run:
        """One more, which trains in turn with the current run."""
        run = self._add(History(config))
        run.paced = self.paced
        self._worker.submit(run, run.work(), Priority.TRAINING, run.give_up)
        return run

    def suspend(self) -> Run | None:
        """Pause whatever is training, and return it for `release`."""
        run = self.live if self.live and self.is_training(self.live) else None
        if run:
            run.pause()
        return run

    def release(self, run: Run | None) -> None:
        if run and run is self.live:
            run.paused = False

    def relabel(self) -> None:
        """A live change gives a run new settings, so this is asked every frame."""
        configs = [run.history.config for run in self.all]
        if configs != self._labelled:
            self._labelled = configs
            for run, label in zip(self.all, labels(configs), strict=True):
                run.label = label

    def branch(self, run: Run, point: Checkpoint) -> Run:
        """A new run, not yet training, that is another as it stood then."""
        return self._add(run.history.including(point).branch(point.stats.iteration))

    def train_on(self, run: Run, settings: dict[str, Any], *, paused: bool = False) -> None:
        """From where it stopped, with these live settings. A finished one goes on to twice its length."""
        if run is not self.live and not run.history.is_resumable:
            raise SwingupError(NOT_RESUMABLE)
        done = run.history.iteration
        length = (run.waiting | settings).get("iterations", run.history.config.run.iterations)
        if not paused and done >= length:
            settings = settings | {"iterations": min(max(2 * done, 1), MAX_ITERATIONS)}
        run.change(**settings)
        if run is not self.live:
            self._set_going(run, paused)
        run.paused = paused

    def open(self, folder: Path) -> Run:
        is_kept = folder.resolve().parent == kept.kept_runs_folder().resolve()
        folder = kept.kept_runs_folder() / folder.resolve().name if is_kept else folder.resolve()
        writer = RunWriter(folder)
        refuse_too_stiff((history := writer.read()).config.plant)
        for run in self.all:
            is_same = run.source == folder and run.history.rows[-1][:3] == history.rows[-1][:3]
            if is_same or (run.folder == folder and run.writer and not run.writer.has_changed):
                return run
        run = self._add(history, load_name(folder))
        run.source = folder
        if is_kept:
            run.folder, run.writer = folder, writer
        return run

    def rename(self, run: Run, name: str) -> None:
        run.name = checked_name(name)
        self.keep(run)

    def drop(self, run: Run, *, from_disk: bool = False) -> None:
        self.all.remove(run)
        if run is self.current:
            self.current = None
            self._worker.cancel(self)
        self._worker.cancel(run)
        self._worker.run(("discard", run), lambda: run.discard(from_disk=from_disk), Priority.SAVING)

    def keep(self, run: Run) -> None:
        if self._are_kept:
            self._worker.run(("keep", run), run.keep, Priority.SAVING)

    def set_paced(self, paced: bool) -> None:
        self.paced = paced
        if self.current:
            self.current.paced = paced

    def _add(self, history: History, name: str = "") -> Run:
        self.all.append(Run(history, 1 + max((run.number for run in self.all), default=0), name))
        self._labelled = []
        self.relabel()
        return self.all[-1]

    def _set_going(self, run: Run, paused: bool) -> None:
        run.paced, run.paused = self.paced, paused
        self._worker.submit(self, run.work(), Priority.TRAINING, run.give_up)
        if self.current and self.current is not run:
            self.current.waiting = {}
            self.keep(self.current)
        self.current = run
