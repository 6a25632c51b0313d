"""All that the window shows, as small parts. `commands/` changes them, and `pages/` draws them."""

from typing import Any

from swingup.app.cart.race import Race
from swingup.app.cart.recorder import Recorder
from swingup.app.cart.simulation import Control, LiveSimulation
from swingup.app.disk.launch import Launch
from swingup.app.disk.preferences import Preferences
from swingup.app.evaluate.evaluation import NamedController
from swingup.app.jobs.worker import Worker
from swingup.app.names import LANDSCAPE, PHASE, PLAY, PLOTS, RETURN, TRAIN, UPDATE
from swingup.app.state.autosave import Autosave
from swingup.app.state.draft import Draft
from swingup.app.state.files import FileState
from swingup.app.state.lesson import LessonState, StepWords
from swingup.app.state.notices import Notices
from swingup.app.state.pages.comparison import ComparisonState
from swingup.app.state.pages.evaluation import EvaluationState
from swingup.app.state.pages.kept_list import KeptList
from swingup.app.state.pages.lab import Lab
from swingup.app.state.pages.landscape import Landscape, TerrainMap
from swingup.app.state.pages.lqr import LqrDesign
from swingup.app.state.pages.maps import PolicyMaps
from swingup.app.state.pages.play import Play
from swingup.app.state.pages.preview import Preview
from swingup.app.state.pages.slow_motion import SlowMotion
from swingup.app.state.retraining import Retraining
from swingup.app.state.runs import Run, Runs
from swingup.app.state.selection import Selection
from swingup.app.state.user_code import UserCode
from swingup.app.state.view import View
from swingup.policy.control.controller import suits


class Session:
    """A lesson has one of its own, in front of the user's, and so it cannot touch the user's work."""

    def __init__(
        self, launch: Launch, preferences: Preferences, worker: Worker, behind: "Session | None" = None
    ) -> None:
        self.preferences, self.worker = preferences, worker
        self.users: Session = behind or self
        self.front = self
        self.lesson: LessonState | None = None
        self.step_words: StepWords | None = None
        self.view = View(is_presenting=launch.is_presenting)
        self.notices: Notices = behind.notices if behind else Notices()
        self.files: FileState = behind.files if behind else FileState(worker, self.notices, preferences)
        # The cart.
        self.recorder = Recorder(
            launch.record, launch.config.plant, lambda text: self.notices.tell(text, "recording")
        )
        self.simulation = LiveSimulation(launch.config, Control(launch.control), self.recorder.write)
        self.race: Race | None = None
        self.has_shown_chain = False
        self.code = UserCode()
        # Training.
        self.runs = Runs(worker, are_kept=not behind)
        self.selection = Selection()
        self.draft = Draft(self.selection, launch.config)
        self.retraining = Retraining(self.runs)
        self.autosave = Autosave(self.runs, self.notices, preferences)
        # The pages.
        self.preview, self.maps, self.lab = Preview(worker), PolicyMaps(worker), Lab(worker)
        self.comparing, self.evaluating = ComparisonState(worker), EvaluationState(worker)
        self.lqr, self.kept = LqrDesign(worker, launch.config.plant, launch.weights), KeptList(worker)
        self.play, self.slow_motion = Play(preferences), SlowMotion(worker)
        self.landscape: Landscape = Landscape(worker, behind.landscape.map if behind else TerrainMap(worker))

    @property
    def simulations(self) -> list[LiveSimulation]:
        """The carts that are in sight, and that the keys shove."""
        if self.view.page == LANDSCAPE:
            return [self.landscape.simulation]
        if not self.view.shows_scene:
            return []
        return [self.simulation, self.race.simulation] if self.race else [self.simulation]

    @property
    def has_dialog(self) -> bool:
        return bool(self.files.picker or self.step_words or self.view.shows_help)

    @property
    def lower_view(self) -> str:
        """What is under the scene. All but one need a policy."""
        if self.code.name and not self.selection.subject:
            return PHASE
        return self.preferences.lower_view if self.preferences.lower_view in PLOTS else RETURN

    @property
    def pending_edits(self) -> dict[str, Any]:
        """The live settings that the next iteration of the run on the cart would take up."""
        return (self.selection.run.waiting if self.selection.run else {}) | self.draft.live_edits

    def offers(self, control: str) -> bool:
        """A lesson shows only the controls that its step needs."""
        return not self.lesson or control in self.lesson.slide.step.controls

    @property
    def is_only_loading(self) -> bool:
        """The cart just hangs there, so the cores are better spent on the libraries than on frames."""
        current, simulation = self.runs.current, self.simulation
        is_loading = current is not None and current.phase.is_waiting and not simulation.controller
        return is_loading and self.view.page == TRAIN and not simulation.touched

    @property
    def is_moving(self) -> bool:
        if self.view.page in (PLAY, UPDATE):
            return (self.play if self.view.page == PLAY else self.slow_motion).is_moving
        return any(not simulation.paused for simulation in self.simulations[:1])

    @property
    def to_resume(self) -> Run | None:
        """The run on the cart, if Start would carry it on and not begin a new one."""
        run = self.selection.run
        can_go_on = run and run.history.iteration and run.history.is_resumable and not run.error
        return run if can_go_on or run is self.runs.live else None

    @property
    def candidates(self) -> dict[object, NamedController]:
        """The controllers that could be evaluated on the plant on screen, each under a key that lasts."""
        found: dict[object, NamedController] = {}
        if policy := self.selection.policy:
            found["cart"] = NamedController(f"{self.selection.name}, iteration {policy.iteration:,}", policy)
        if classical := self.lqr.classical:
            found["lqr"] = NamedController("LQR", classical)
        if code := self.code.controller:
            found["code"] = NamedController(self.code.name, code)
        for run in self.runs.all:
            if run.has_ended and run.history.checkpoints and run is not self.selection.run:
                found[run.number] = NamedController(run.title, run.history.checkpoints[-1].policy)
        return {key: each for key, each in found.items() if suits(each.controller, self.simulation.plant)}

    @property
    def news(self) -> tuple[object, ...]:
        """All that can change with no input. Each is replaced whole when it does."""
        run, comparison = self.runs.current, self.comparing.comparison
        return (
            run and run.history,
            run and run.phase,
            run and run.kept_in,
            run and self.retraining.is_sketch(run),
            comparison and comparison.summaries,
            self.comparing.is_training,
            self.preview.plots,
            self.maps.pictures,
            self.slow_motion.record,
            self.slow_motion.error,
            self.slow_motion.is_current,
            self.landscape.map.terrain,
            self.landscape.survey,
            self.lab.findings,
            self.lab.error,
            self.kept.all,
            self.lqr.classical,
            self.evaluating.findings,
            self.evaluating.error,
            self.selection.loaded,
            self.code.stamp,
            self.code.controller,
            self.code.error,
            self.notices.shown,
            self.worker.failures.empty(),
            *(each.history for each in self.runs.all),
        )
