"""Trials in the window: what the user has chosen, and the findings on show."""

import numpy as np

from swingup.app.plots.plot import Plot
from swingup.app.trial import report
from swingup.app.trial.trial import VARIABLE, Entrant, Findings, Question, Trial, Variation
from swingup.app.work import loading
from swingup.app.work.jobs import Priority, Work, Worker
from swingup.sim.errors import SettingError
from swingup.sim.plant import Plant, Task

START_COUNTS = 256, 1024, 10_000
_VALUES = 11


def usual_values(name: str, plant: Plant) -> str:
    """A fault from nothing up; anything else from a third of what it is to three times that."""
    setting, now = VARIABLE[name], getattr(plant, name)
    assert setting.slider
    assert setting.limits
    low, high = setting.slider
    is_fault = not low or setting.kind is int
    values = np.linspace(low, high, _VALUES) if is_fault else now * np.geomspace(1 / 3, 3, _VALUES)
    values = values[1:] if name == "rail_limit" else values.clip(*setting.limits)
    return ", ".join(
        dict.fromkeys(f"{round(value) if setting.kind is int else value:.3g}" for value in values)
    )


class Jury:
    def __init__(self, worker: Worker) -> None:
        self.chosen: set[object] = {"cart", "lqr"}  # by the keys of `Session.candidates`
        self.starts = START_COUNTS[1]
        self.varied = "delay", usual_values("delay", Plant())
        self.error = ""
        self._worker = worker
        self._asked: object = None
        self._trial: Trial | None = None
        self._settled: Findings | None = None
        self._plotted: tuple[Findings | None, list[Plot], Plot | None] = None, [], None

    @property
    def findings(self) -> Findings | None:
        """The last complete ones stay up until the next are, so that a drag does not flicker."""
        latest = self._trial.findings if self._trial else None
        if latest and latest.is_complete:
            self._settled = latest
        return self._settled or latest

    @property
    def is_current(self) -> bool:
        return bool(self._trial and self._trial.findings.is_complete)

    def plots(self, findings: Findings) -> tuple[list[Plot], Plot | None]:
        if findings is not self._plotted[0]:
            self._plotted = findings, report.maps(findings), report.sweep(findings)
        return self._plotted[1:]

    def follow(self, entrants: tuple[Entrant, ...], plant: Plant, task: Task) -> None:
        if (asked := (entrants, plant, task, self.starts, self.varied)) == self._asked:
            return
        self._asked, self.error = asked, ""
        try:
            variation = Variation.parsed(*self.varied)
        except SettingError as error:
            variation, self.error = None, str(error)
        try:
            self._trial = Trial(Question(entrants, plant, task, self.starts, True, variation))
            self._worker.submit("trial", self._work(self._trial), Priority.SCREEN)
        except SettingError as error:
            self._trial, self._settled, self.error = None, None, str(error)

    def close(self) -> None:
        if not self.is_current:
            self._asked = None
            self._worker.cancel("trial")

    def _work(self, trial: Trial) -> Work:
        yield from loading.wait_for_compiler()
        yield from trial.work()
