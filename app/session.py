"""Everything that the window shows, and the commands that panels and keys give. It draws nothing."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from click import format_filename

from swingup.app import loading
from swingup.app.inside import Inside
from swingup.app.jobs import STOP_SECONDS, Priority, Worker
from swingup.app.lab import Lab
from swingup.app.notices import Notices
from swingup.app.picker import Picker
from swingup.app.preferences import Preferences, is_storable
from swingup.app.preview import Preview
from swingup.app.recorder import Recorder
from swingup.app.retraining import Retraining
from swingup.app.runs import Runs
from swingup.app.stage import Control, Stage, Step
from swingup.app.training import Phase, Training
from swingup.policy.config import WORLD_SETTINGS, Config
from swingup.policy.config_file import load_config
from swingup.policy.files import POLICY_FILE, SUFFIX, load_policy, save_policy
from swingup.policy.history import Checkpoint, History
from swingup.policy.snapshot import Policy
from swingup.sim.errors import SwingupError


class Launch(NamedTuple):
    config: Config
    file: Path | None = None
    control: str = Control.POLICY
    record: Path | None = None


class Loaded(NamedTuple):
    path: Path
    policy: Policy


class Session:
    def __init__(self, launch: Launch, preferences: Preferences, worker: Worker | None = None) -> None:
        self._recorder = Recorder(launch.record) if launch.record else None
        self.preferences = preferences
        self.worker = worker or Worker()
        self.runs = Runs(self.worker, launch.config)
        self.retraining = Retraining(self.runs)
        self.preview = Preview(self.worker)
        self.inside, self.lab = Inside(self.worker), Lab(self.worker)
        self.stage = Stage(launch.config, Control(launch.control), self._record)
        self.viewed: Training | None = None  # the run on the timeline and in the plots
        self.scrubbed: Checkpoint | None = None  # None follows the latest
        self.loaded: Loaded | None = None  # drives the cart in place of the timeline's policy
        self.notices = Notices()
        self.picker: Picker | None = None
        self.shows_help = False
        self._ending: tuple[History, str] | None = None  # the last one dealt with
        self._held_for_lab: Checkpoint | None = None
        self._remembered: set[Path] = set()
        if launch.file:
            self.open(launch.file)
            self.worker.submit(
                "loading", loading.load_learner(), Priority.TRAINING
            )  # for the lab and the maps
            if self.loaded and self.loaded.policy.config.plant != launch.config.plant:
                self.notices.tell(
                    "A saved policy runs on its own plant. Press Start to train on the one asked for."
                )
        else:
            self.restart()

    @property
    def checkpoint(self) -> Checkpoint | None:
        """The point of the timeline whose policy drives the cart."""
        if self.loaded or not self.viewed or not self.viewed.history.checkpoints:
            return None
        return self.scrubbed or self.viewed.history.checkpoints[-1]

    @property
    def is_moving(self) -> bool:
        return not (self.stage.paused or self.lab.is_open)

    def news(self) -> tuple[object, ...]:
        """All that can change with no input. Each is replaced whole when it does."""
        run = self.runs.current
        progress = (
            (run.history, run.phase, run.folder, self.retraining.is_sketch(run)) if run else (None,) * 4
        )
        pictures = self.preview.paths, self.inside.pictures, self.lab.findings, self.lab.error
        return *progress, *pictures, self.loaded, self.notices.shown, self.worker.failures.empty()

    def update(self, seconds: float) -> None:
        """Once a frame: take in what the worker has done, and move the cart on."""
        if run := self.retraining.update():
            self.viewed, self.scrubbed, self.loaded = run, None, None
            self.notices.dismiss("training")
        self._follow_training()
        while not self.worker.failures.empty():
            self.notices.tell(self.worker.failures.get(), "job")

        if self.lab.is_open and not self.scrubbed:
            self.scrubbed = self._held_for_lab = self.checkpoint  # the lab's policy must stand still
        checkpoint = self.checkpoint
        source = self.loaded or checkpoint
        policy = source.policy if source else None
        if self.retraining.stand_in:
            self.stage.plant = self.runs.draft.plant  # under the cart as it moves, with no reset
            self.stage.show(self.retraining.stand_in, self.runs.draft)
        else:
            self.stage.show(policy, policy.config if policy else self.runs.draft)
        live = self.runs.live
        self.stage.replaying = live is not None and live.phase is Phase.RUNNING and not self.loaded
        if self.is_moving:
            self.stage.advance(seconds)
        if policy and self.lab.is_open:
            self.lab.follow(policy)
        elif policy and self.preferences.shows_maps:
            self.inside.follow(policy, checkpoint.value_function if checkpoint else None)
        else:
            self.preview.follow(policy)

    def _follow_training(self) -> None:
        current = self.runs.current
        if current and current.has_ended and not self.retraining.is_sketch(current):
            ending = current.history, current.error
            if ending != self._ending:
                self._ending = ending
                self.runs.keep(current)
                if current.error:
                    where = " It has stopped at its last good policy." if current.history.checkpoints else ""
                    self.notices.tell(f"{current.error}.{where}", "training")
        self._remember_kept_runs()

    def _remember_kept_runs(self) -> None:
        for run in self.runs.all:
            if run.folder and run.folder not in self._remembered:
                self._remembered.add(run.folder)
                self.preferences.remember(run.folder / POLICY_FILE)

    def _record(self, step: Step) -> None:
        if self._recorder:
            try:
                self._recorder.write(step)
            except SwingupError as error:
                self._recorder = None
                self.notices.tell(f"{error}. Recording has stopped.", "recording")

    def show_help(self) -> None:
        self.shows_help = True

    @contextmanager
    def _reporting(self, topic: str) -> Iterator[None]:
        """Show a command's error where the user is looking, and carry on."""
        try:
            self.notices.dismiss(topic)
            yield
        except SwingupError as error:
            if self.picker:
                self.picker.error = format_filename(str(error))
            else:
                self.notices.tell(str(error), topic)

    # Training

    def restart(self, *, paused: bool = False) -> None:
        self.view(self.runs.restart(paused=paused))
        self.stage.replay()
        self.notices.dismiss("training")

    def choose_preset(self, name: str) -> None:
        with self._reporting("setting"):
            self.runs.draft = self.runs.draft.under_preset(name)
            self.restart()

    def edit(self, name: str, value: object) -> None:
        with self._reporting("setting"):
            before = self.runs.draft
            self.runs.edit(name, value)
            if self.retrains_on(name) and self.runs.draft != before:
                self.retraining.note_move(self.stage.policy)
                self.stage.touched = True

    def retrains_on(self, name: str) -> bool:
        return self.retraining.is_on and name in WORLD_SETTINGS

    def resume(self) -> None:
        """Train on. A finished run goes on to twice its length."""
        if not (run := self.runs.live):
            self.restart()
            return
        if run.phase is Phase.FINISHED:
            self.edit("iterations", max(2 * run.history.iteration, 1))
        run.paused = False
        self.view(run)

    def iterate_once(self) -> None:
        if not self.runs.live:
            self.restart(paused=True)
        if run := self.runs.live:
            run.step_once()
            self.view(run)

    def view(self, run: Training, checkpoint: Checkpoint | None = None) -> None:
        self.retraining.forget()
        is_latest = checkpoint is not None and checkpoint is run.history.checkpoints[-1]
        self.viewed, self.scrubbed, self.loaded = run, None if is_latest else checkpoint, None

    # The gradient lab

    def show_lab(self, is_open: bool) -> None:
        if self.lab.is_open and not is_open:
            self.lab.close()
            self.notices.dismiss("lab")
            if self.scrubbed is self._held_for_lab:
                self.scrubbed = None
        self.lab.is_open = is_open

    def ask_lab(self, name: str, value: object) -> None:
        with self._reporting("lab"):
            self.lab.edit(name, value)

    # Files

    def open(self, path: Path) -> None:
        """Load a policy or a settings file. If that fails, what was loaded stays."""
        with self._reporting("file"):
            if path.suffix.lower() == ".toml":
                self.runs.draft = load_config(path)
                self.restart()
            else:
                self.loaded = Loaded(path, load_policy(path))
                self.retraining.forget()
                self.preferences.remember(path)
                self.stage.replay()
                if self.stage.control is not Control.POLICY:
                    self.notices.tell(f"Loaded {path.name}. Choose Policy to let it drive.")
            self.picker = None

    def pick_to_load(self) -> None:
        self._pick(Picker(None))

    def pick_to_save(self) -> None:
        if policy := self.stage.policy:
            name = f"{policy.config.name}-seed{policy.config.run.seed}-iteration{policy.iteration}"
            self._pick(Picker(policy, name + SUFFIX))

    def _pick(self, picker: Picker) -> None:
        self.picker, last = picker, self.preferences.folder
        self.browse(last if last and os.path.isdir(last) else Path())

    def browse(self, folder: Path) -> None:
        if self.picker:
            with self._reporting("file"):
                self.picker.enter(folder)

    def confirm_picker(self, *, replace: bool = False) -> None:
        with self._reporting("file"):
            if not (picker := self.picker) or not (path := picker.confirm(replace=replace)):
                return
            self.preferences.folder = path.parent if is_storable(path) else None
            if picker.to_save:
                save_policy(picker.to_save, path, overwrite=replace)
                self.preferences.remember(path)
                self.picker = None
                self.notices.tell(f"Saved {path}")
            else:
                self.open(path)

    def close(self) -> list[str]:
        """Stop training and keep every run. Returns what the user should be told."""
        self.worker.stop(STOP_SECONDS)
        lines: list[str] = []
        closers = [run.keep for run in self.runs.all] + [self._remember_kept_runs, self.preferences.save]
        for close in closers + ([self._recorder.close] if self._recorder else []):
            try:
                close()
            except SwingupError as error:
                lines.append(str(error))
        return lines + [f"Kept the run in {run.folder}" for run in self.runs.all if run.folder]
