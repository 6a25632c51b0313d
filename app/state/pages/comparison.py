"""Comparisons in the window: the form that asks for one, and the one on show."""

from pathlib import Path

from swingup.app.compare import report
from swingup.app.compare.comparison import Comparison
from swingup.app.compare.folder import load_plan, save_plan
from swingup.app.compare.form import Form, homework
from swingup.app.compare.plan import Plan, Progress
from swingup.app.disk import kept
from swingup.app.jobs.worker import Priority, Work, Worker
from swingup.app.plots.plot import Plot
from swingup.policy.config import Config
from swingup.policy.store.folders import Writer, new_folder
from swingup.sim.errors import ConflictError, SettingError


class ComparisonState:
    def __init__(self, worker: Worker) -> None:
        self.form = Form()
        self.comparison: Comparison | None = None
        self.hidden: frozenset[int] = frozenset()
        self.shows_seeds = self.is_log = False
        self.metric: Progress = "steps"
        self._worker = worker
        self._trainer: object = None  # stands for the job that is training, while one is
        self._planned: tuple[object, Plan | str] = None, ""
        self.objections: list[str] = []  # to what the form asks for
        self._plotted: tuple[object, object, list[Plot]] = None, None, []

    @property
    def is_training(self) -> bool:
        return self._trainer is not None

    def plan(self, draft: Config) -> Plan | str:
        """What the form asks for, or what is wrong with it."""
        if (asked := (repr(self.form), draft)) != self._planned[0]:
            try:
                self._planned = asked, (plan := self.form.plan(draft))
                self.objections = plan.objections()
            except SettingError as error:
                self._planned, self.objections = (asked, str(error)), []
        return self._planned[1]

    def plots(self, comparison: Comparison) -> list[Plot]:
        summaries, view = comparison.summaries, (self.metric, self.is_log, self.hidden, self.shows_seeds)
        if summaries is not self._plotted[0] or view != self._plotted[1]:
            plots = report.curves(
                comparison.plan, summaries, *view[:2], hidden=self.hidden, shows_seeds=self.shows_seeds
            )
            self._plotted = summaries, view, plots
        return self._plotted[2]

    def fill_in_homework(self) -> None:
        self.form = homework()

    def plot_by(self, metric: Progress, is_log: bool) -> None:
        self.metric, self.is_log = metric, is_log

    def toggle_seeds(self) -> None:
        self.shows_seeds = not self.shows_seeds

    def toggle_group(self, index: int) -> None:
        self.hidden ^= {index}

    def start(self, plan: Plan) -> None:
        folder = new_folder(kept.kept_comparisons_folder(), "comparison")
        plan = plan.plotted_by(self.metric)
        save_plan(plan, folder)
        self.comparison, self.hidden = Comparison(plan, folder), frozenset()
        self.carry_on()

    def open(self, folder: Path) -> None:
        self.comparison, self.hidden = Comparison(load_plan(folder), folder), frozenset()
        self._trainer, self.metric = None, self.comparison.plan.by
        self._worker.submit("comparison", self.comparison.read(), Priority.SCREEN)

    def carry_on(self) -> None:
        if self.comparison:
            self._trainer = object()
            self._worker.submit("comparison", self._work(self.comparison, self._trainer), Priority.SCREEN)

    def stop(self) -> None:
        self._trainer = None
        self._worker.cancel("comparison")

    def _work(self, comparison: Comparison, token: object) -> Work:
        try:
            with Writer(comparison.folder):
                if load_plan(comparison.folder) != comparison.plan:
                    raise ConflictError(f"{comparison.folder} has changed since it was read; open it again")
                yield from comparison.read()
                yield from comparison.train(is_polite=True)
                report.write_report(comparison.plan, comparison.summaries, comparison.folder)
        finally:
            if self._trainer is token:
                self._trainer = None
