"""Comparisons in the window: the form that asks for one, and the one on show."""

import shlex
from dataclasses import dataclass, field
from pathlib import Path

from swingup.app.compare import report
from swingup.app.compare.comparison import Comparison
from swingup.app.compare.folder import load_plan, save_plan
from swingup.app.compare.plan import Plan, Progress, parse_sweep
from swingup.app.disk import keeping
from swingup.app.flags import flags_for, preset_and_flags, sweep_flags
from swingup.app.plots.plot import Plot
from swingup.app.work.jobs import Priority, Work, Worker
from swingup.policy.config import WORLD_SETTINGS, Config
from swingup.policy.folders import Writer, new_folder
from swingup.sim.errors import ConflictError, SettingError


@dataclass
class Form:
    presets: list[str] = field(default_factory=list)  # none means the Train page's own settings
    sweeps: list[list[tuple[str, str]]] = field(default_factory=lambda: [[]])  # of a name, and typed values
    seeds: int = 5
    iterations: int = 0  # 0 leaves each its own
    example: Config | None = None  # in place of the Train page's settings

    def plan(self, draft: Config) -> Plan:
        draft = self.example or draft
        length = {"iterations": self.iterations} if self.iterations else {}
        if self.presets:
            own = draft.differences(Config.preset())
            shared = {name: own[name] for name in (*WORLD_SETTINGS, "seed") if name in own} | length
            bases = [Config.preset(name, **shared) for name in self.presets]
            words = ["--presets", *self.presets, *flags_for(shared)]
        else:
            bases = [draft.replace(**length)]
            words = preset_and_flags(bases[0])
        sweeps = [parse_sweep(rows) for rows in self.sweeps if rows]
        words += ["--seeds", str(self.seeds), *sweep_flags(sweeps)]
        return Plan.of(bases, sweeps, self.seeds, shlex.join(["swingup", "compare", *words]))


def homework() -> Form:
    """The worked example of docs/compare.md."""
    sweeps = [
        [
            ("batch_steps", "1000, 4000"),
            ("estimator", "reinforce, rewards-to-go"),
            ("normalise", "false, true"),
        ],
        [("estimator", "gae"), ("gae_lambda", "0, 0.95, 0.98, 0.99, 1")],
    ]
    return Form(
        [], sweeps, example=Config.preset("cartpole-v1", step_limit=200, batch_steps=1000, iterations=100)
    )


class Desk:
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

    def start(self, plan: Plan) -> None:
        folder = new_folder(keeping.kept_comparisons_folder(), "comparison")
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
