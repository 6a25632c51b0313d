"""Everything that the window shows, and the commands that panels and keys give. It draws nothing."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from swingup.app import reports
from swingup.app.autosave import Autosave
from swingup.app.cart.race import Race
from swingup.app.cart.recorder import Recorder
from swingup.app.cart.stage import Control, Stage
from swingup.app.cart.trace import Step
from swingup.app.compare.desk import Desk
from swingup.app.compare.plan import Plan
from swingup.app.disk.filing import Filing
from swingup.app.disk.kept_list import KeptList
from swingup.app.disk.launch import Launch, kind_of
from swingup.app.disk.picker import Picker
from swingup.app.disk.preferences import Preferences
from swingup.app.draft import Draft
from swingup.app.notices import Notices
from swingup.app.retraining import Retraining
from swingup.app.runs import Run, Runs
from swingup.app.selection import Selection
from swingup.app.trial.jury import Jury
from swingup.app.trial.trial import Entrant
from swingup.app.work import loading
from swingup.app.work.designer import Designer
from swingup.app.work.inside import Inside
from swingup.app.work.jobs import STOP_SECONDS, Priority, Worker
from swingup.app.work.lab import Lab
from swingup.app.work.preview import Preview
from swingup.policy.config import SETTINGS, WORLD_SETTINGS, Config
from swingup.policy.config_file import read_settings
from swingup.policy.effects import objections
from swingup.policy.files import load_policy, policy_name
from swingup.policy.history import Checkpoint
from swingup.policy.snapshot import Policy
from swingup.sim.errors import SwingupError
from swingup.sim.substeps import refuse_too_stiff

# The pages that commands turn to, or that need work done for them.
TRAIN, LAB, COMPARE = "Train", "Gradient lab", "Compare"
CONTROL, EVALUATE, POLICIES = "Control", "Evaluate", "Policies"


class Session:
    def __init__(self, launch: Launch, preferences: Preferences, worker: Worker | None = None) -> None:
        self._recorder = Recorder(launch.record) if launch.record else None
        self.preferences = preferences
        self.worker = worker or Worker()
        self.notices = Notices()
        self.filing = Filing(self.worker, self.notices, preferences)
        self.runs = Runs(self.worker)
        self.kept = KeptList(self.worker)
        self.retraining = Retraining(self.runs)
        self.preview = Preview(self.worker)
        self.inside, self.lab, self.desk = Inside(self.worker), Lab(self.worker), Desk(self.worker)
        self.stage = Stage(launch.config, Control(launch.control), self._record)
        self.stage.hands.wants_assistance = self.stage.touched = launch.is_assisted
        self.designer, self.jury = Designer(self.worker, launch.tuning), Jury(self.worker)
        self.race: Race | None = None
        self.selection = Selection()
        self.draft = Draft(self.selection, launch.config)
        self.page: str = TRAIN
        self.shows_scene = True  # the interface says, since some pages take its place
        self.is_presenting, self.shows_drawer, self.shows_help = launch.is_presenting, False, False
        self._autosave = Autosave(self.runs, self.notices, preferences)
        if preferences.complaint:
            self.notices.tell(preferences.complaint, "preferences")
        if launch.file:
            self.open(launch.file)
            self.draft.propose(launch.config, launch.named)
            # For the lab and the maps.
            self.worker.submit("loading", loading.load_learner(), Priority.TRAINING)
            if (policy := self.selection.policy) and policy.plant != launch.config.plant:
                self.notices.tell(
                    "A saved policy runs on its own plant. Restart trains on the one asked for."
                )
        else:
            self.restart(launch.config)

    @property
    def stages(self) -> list[Stage]:
        return [self.stage, self.race.stage] if self.race else [self.stage]

    @property
    def is_loading(self) -> bool:
        return not self.stage.controller and bool(self.runs.current and self.runs.current.phase.is_waiting)

    @property
    def is_moving(self) -> bool:
        return self.shows_scene and not self.stage.paused

    def candidates(self) -> dict[object, Entrant]:
        """The controllers that could be evaluated, each under a key that lasts."""
        found: dict[object, Entrant] = {}
        if policy := self.selection.policy:
            found["cart"] = Entrant(f"{self.selection.name}, iteration {policy.iteration:,}", policy)
        if classical := self.designer.classical:
            found["lqr"] = Entrant("LQR", classical)
        for run in self.runs.all:
            if run.has_ended and run.history.checkpoints and run is not self.selection.run:
                found[run.number] = Entrant(run.title, run.history.checkpoints[-1].policy)
        return found

    def news(self) -> tuple[object, ...]:
        """All that can change with no input. Each is replaced whole when it does."""
        run, comparison = self.runs.current, self.desk.comparison
        progress = (
            (run.history, run.phase, run.kept_in, self.retraining.is_sketch(run)) if run else (None,) * 4
        )
        pictures = self.preview.plots, self.inside.pictures, self.lab.findings, self.lab.error
        others = (
            comparison and comparison.summaries,
            self.desk.is_training,
            self.kept.all,
            self.designer.classical,
            self.jury.findings,
        )
        return (
            *progress,
            *pictures,
            *others,
            self.selection.loaded,
            self.notices.shown,
            self.worker.failures.empty(),
        )

    def update(self, seconds: float) -> None:
        """Once a frame: take in what the worker has done, and move the cart on."""
        if run := self.retraining.update(self.draft.config):
            self.selection.view(run)
            self.notices.dismiss("training")
        if (current := self.runs.current) and not self.retraining.is_sketch(current):
            self._autosave.follow(current)
        self._autosave.remember()
        self._pass_on_edits()
        while not self.worker.failures.empty():
            self.notices.tell(self.worker.failures.get(), "job")

        self.kept.follow(self._on_disk() if self.page == POLICIES else None)
        if self.page in (LAB, EVALUATE):
            self.selection.hold()
        policy, checkpoint = self.selection.policy, self.selection.checkpoint
        self._move_carts(policy, seconds)
        if self.stage.control is Control.LQR or self.page in (CONTROL, EVALUATE):
            self.designer.follow(self.stage.nominal)
        if self.page == EVALUATE:
            entrants = (each for key, each in self.candidates().items() if key in self.jury.chosen)
            self.jury.follow(tuple(entrants), self.stage.plant, self.stage.task)
        elif policy and self.page == LAB:
            self.lab.follow(policy)
        elif policy and self.preferences.lower_view == "Inside the policy":
            self.inside.follow(policy, checkpoint.value_function if checkpoint else None)
        else:
            self.preview.follow(policy)

    def _on_disk(self) -> object:
        """What changes when the kept runs do."""
        return [
            (run.folder, run.is_at_rest and not run.is_unsaved) for run in self.runs.all
        ], self.desk.is_training

    def _move_carts(self, policy: Policy | None, seconds: float) -> None:
        if self.retraining.stand_in:
            self.stage.show(self.retraining.stand_in, self.draft.config, keeps_place=True)
        else:
            self.stage.show(policy, policy.config if policy else self.draft.base)
        self.stage.classical, live = self.designer.classical, self.runs.live
        self.stage.replaying = live is not None and live is self.selection.run and not live.has_ended
        if self.race:
            self.race.keep_up_with(self.stage)
        if self.is_moving:
            for stage in self.stages:
                stage.advance(seconds)

    def _record(self, step: Step) -> None:
        if self._recorder:
            try:
                self._recorder.write(step)
            except SwingupError as error:
                self._recorder = None
                self.notices.tell(f"{error}. Recording has stopped.", "recording")

    # The view

    def show_help(self) -> None:
        self.shows_help = True

    def toggle_presenting(self) -> None:
        self.is_presenting, self.shows_drawer = not self.is_presenting, False

    def toggle_drawer(self) -> None:
        self.shows_drawer = self.is_presenting and not self.shows_drawer

    def turn_to(self, page: str) -> None:
        if self.page in (LAB, EVALUATE) and page != self.page:
            self.lab.close()
            self.jury.close()
            self.notices.dismiss("lab")
            self.selection.let_go()
        self.page = page

    def view(self, run: Run, checkpoint: Checkpoint | None = None) -> None:
        self.retraining.forget()
        self.selection.view(run, checkpoint)

    def start_race(self, name: str, policy: Policy) -> None:
        self.race = Race(name, policy)
        self.stage.reset()

    def race_file(self, path: Path) -> None:
        with self.filing.reporting("file"):
            self.start_race(policy_name(path), load_policy(path))

    def step_carts(self) -> None:
        for stage in self.stages:
            stage.step_once()

    # Training

    def restart(self, config: Config | None = None, *, paused: bool = False) -> None:
        self.view(self.runs.start(config or self.draft.config, paused=paused))
        self.stage.replay()
        self.notices.dismiss("training")

    def choose_preset(self, name: str) -> None:
        with self.filing.reporting("setting"):
            self.restart(self.draft.config.under_preset(name))

    def edit(self, name: str, value: object) -> None:
        with self.filing.reporting("setting"):
            value, run, draft = SETTINGS[name].checked(value), self.selection.run, self.draft
            if value == draft.value(name) == draft.config[name]:
                return
            if run and draft.applies_live(name):  # so that it is refused here, and not in the worker
                run.history.config.from_now_on(
                    run.history.iteration, **run.waiting | draft.live_edits | {name: value}
                )
            draft.edit(**{name: value})
            self._pass_on_edits()
            if self.retrains_on(name):
                self.retraining.note_move(self.stage.policy)
                self.stage.touched = True

    def _pass_on_edits(self) -> None:
        """To the run that is training, unless they were made on an earlier policy, perhaps for a branch."""
        run = self.selection.run
        if run and self.draft.live_edits and self.is_training(run) and not self.selection.scrubbed:
            run.change(**self.draft.live_edits)
            self.draft.hand_over()

    def is_training(self, run: Run | None) -> bool:
        return run is not None and run is self.runs.live and not run.paused and not run.has_ended

    def retrains_on(self, name: str) -> bool:
        return self.retraining.is_on and name in WORLD_SETTINGS

    @property
    def to_resume(self) -> Run | None:
        """The run on the cart, if Start would carry it on and not begin a new one."""
        run = self.selection.run
        can_go_on = run and run.history.iteration and run.history.is_resumable and not run.error
        return run if can_go_on or run is self.runs.live else None

    def resume(self, run: Run | None = None, *, paused: bool = False) -> None:
        if not (run := run or self.to_resume):
            self.restart(paused=paused)
            return
        with self.filing.reporting("training"):
            self.view(run)
            self.runs.train_on(run, self.draft.live_edits, paused=paused)
            self.draft.hand_over()

    def iterate_once(self) -> None:
        self.resume(paused=True)
        if (run := self.runs.live) and run is self.selection.run:
            run.step_once()

    def branch(self) -> None:
        """A new run goes on from the policy on the timeline, and the one that it came from stays as it is."""
        if (parent := self.selection.run) and (point := self.selection.checkpoint):
            edits, run = self.draft.edits, self.runs.branch(parent, point)
            self.notices.tell(" ".join(reports.branching(parent.title, parent.history, run.history)))
            self.view(run)
            with self.filing.reporting("setting"):
                self.draft.edit(**edits)
            self.resume(run)
            self.stage.replay()

    def rename(self, run: Run, name: str) -> None:
        with self.filing.reporting("name"):
            self.runs.rename(run, name)

    def delete(self, run: Run) -> None:
        self.runs.drop(run, from_disk=True)
        self.kept.refresh()
        self.preferences.forget(run.folder)
        if run is (selection := self.selection).viewed:
            self.retraining.forget()
            selection.viewed, selection.scrubbed = self.runs.all[-1] if self.runs.all else None, None

    def trash(self, folders: Sequence[Path]) -> None:
        self.kept.trash(folders)
        for folder in folders:
            self.preferences.forget(folder)
        if self.desk.comparison and self.desk.comparison.folder in folders and not self.desk.is_training:
            self.desk.comparison = None

    def compare(self, plan: Plan) -> None:
        with self.filing.reporting("comparison"):
            self.desk.start(plan)

    def tune(self, name: str, value: object) -> None:
        with self.filing.reporting("setting"):
            self.designer.edit(name, value)

    def alter_plant(self, name: str, value: object) -> None:
        with self.filing.reporting("setting"):
            self.stage.alter(self.stage.alterations | {name: value})

    def ask_lab(self, name: str, value: object) -> None:
        with self.filing.reporting("lab"):
            self.lab.edit(name, value)

    # Files

    def open(self, path: Path) -> None:
        """Load a policy, a run, a comparison or a settings file. If that fails, what was loaded stays."""
        with self.filing.reporting("file"):
            self._open(path)
            self.filing.picker = None

    def _open(self, path: Path) -> None:
        kind, path = kind_of(path)
        if kind == "settings":
            config, named = read_settings(path)
            self.restart(config)
            if lines := objections(config, named, config.changes):
                self.notices.tell(f"In {path.name}, {'; '.join(lines)}.", "setting")
            return
        if kind == "comparison":
            self.desk.open(path)
            self.turn_to(COMPARE)
        else:
            if kind == "run":
                self.view(self.runs.open(path))
            else:
                refuse_too_stiff((policy := load_policy(path)).plant)
                self.selection.load(path, policy)
                self.retraining.forget()
            self.stage.replay()
            if self.page == COMPARE:
                self.turn_to(POLICIES)
            if self.stage.control is not Control.POLICY:
                self.notices.tell(f"Loaded {path.name}. Choose Policy to let it drive.")
        self.preferences.remember(path)

    def pick_to_load(self) -> None:
        self.filing.pick(Picker("Load a policy, a run or a comparison", lambda path, _: self._open(path)))

    def pick_to_save(self) -> None:
        if policy := self.stage.policy:
            self.filing.save_policy(policy)

    def close(self) -> list[str]:
        """Stop training and keep every run. Returns what the user should be told."""
        self.worker.stop(STOP_SECONDS)
        lines: list[str] = []
        closers: list[Callable[[], None]] = [partial(run.keep, is_last=True) for run in self.runs.all]
        closers += [self.filing.finish, self._autosave.remember, self.preferences.save]
        for close in closers + ([self._recorder.close] if self._recorder else []):
            try:
                close()
            except SwingupError as error:
                lines.append(str(error))
        lines += [f"Kept the run in {run.kept_in}" for run in self.runs.all if run.kept_in]
        if comparison := self.desk.comparison:
            lines.append(f"The comparison is in {comparison.folder}")
        return lines
