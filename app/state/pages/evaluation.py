"""Evaluations in the window: what the user has chosen, and the findings on show."""

from collections.abc import Mapping

import numpy as np

from swingup.app.evaluate import report
from swingup.app.evaluate.evaluation import (
    VARIABLE,
    Evaluation,
    Findings,
    NamedController,
    Question,
    Variation,
)
from swingup.app.jobs import loading
from swingup.app.jobs.worker import Priority, Work, Worker
from swingup.app.plots.plot import Plot
from swingup.sim.errors import SettingError, UserCodeError
from swingup.sim.plant import Plant
from swingup.sim.task import Task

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


class EvaluationState:
    def __init__(self, worker: Worker) -> None:
        self.chosen: set[object] = {"cart", "lqr", "code"}  # by the keys of `Session.candidates`
        self.starts = START_COUNTS[1]
        self.varied = "delay", usual_values("delay", Plant())
        self.error = ""
        self._worker = worker
        self._asked: object = None
        self._evaluation: Evaluation | None = None
        self._settled: Findings | None = None
        self._plotted: tuple[Findings | None, list[Plot], Plot | None] = None, [], None

    @property
    def findings(self) -> Findings | None:
        """The last complete ones stay up until the next are, so that a drag does not flicker."""
        latest = self._evaluation.findings if self._evaluation else None
        if latest and latest.is_complete:
            self._settled = latest
        return self._settled or latest

    @property
    def is_current(self) -> bool:
        return bool(self._evaluation and self._evaluation.findings.is_complete)

    def plots(self, findings: Findings) -> tuple[list[Plot], Plot | None]:
        if findings is not self._plotted[0]:
            self._plotted = findings, report.maps(findings), report.sweep(findings)
        return self._plotted[1:]

    def toggle(self, key: object) -> None:
        self.chosen ^= {key}

    def set_starts(self, count: int) -> None:
        self.starts = count

    def vary(self, name: str, values: str) -> None:
        self.varied = name, values

    def follow(self, candidates: Mapping[object, NamedController], plant: Plant, task: Task) -> None:
        controllers = tuple(each for key, each in candidates.items() if key in self.chosen)
        if (asked := (controllers, plant, task, self.starts, self.varied)) == self._asked:
            return
        self._asked, self.error = asked, ""
        try:
            variation = Variation.parsed(*self.varied)
        except SettingError as error:
            variation, self.error = None, str(error)
        try:
            self._evaluation = Evaluation(Question(controllers, plant, task, self.starts, True, variation))
            self._worker.submit(self, self._work(self._evaluation), Priority.SCREEN)
        except SettingError as error:
            self._evaluation, self._settled, self.error = None, None, str(error)

    def close(self) -> None:
        if not self.is_current:
            self._asked = None
            self._worker.cancel(self)

    def _work(self, evaluation: Evaluation) -> Work:
        yield from loading.load_simulator()
        try:
            yield from evaluation.work()
        except (SettingError, UserCodeError) as error:  # of the user's reward, or the user's controller
            if evaluation is self._evaluation:
                self._evaluation, self._settled, self.error = None, None, str(error)
