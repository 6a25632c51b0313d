"""What an evaluation asks, and the job that answers it: the same under the window and the command line."""

import dataclasses
from collections.abc import Generator, Iterator
from typing import Any, NamedTuple, TypeVar

from swingup.app.compare.plan import parse_sweep
from swingup.policy.control.controller import Controller, refuse_other_rods
from swingup.policy.evaluation.intervals import Interval, share_of
from swingup.policy.evaluation.metrics import Metrics
from swingup.policy.evaluation.outcomes import Outcomes
from swingup.policy.evaluation.phase_plane import phase_grid, phase_limits
from swingup.policy.evaluation.standard import Standard
from swingup.sim.errors import SettingError
from swingup.sim.physics import Array
from swingup.sim.plant import Plant
from swingup.sim.task import Task

MAX_CONTROLLERS, MAX_VALUES = 16, 100
CELLS, _SWEEP_STARTS = 48, 512
_SLICE_WORK = 1_000_000_000  # in multiplications, roughly: some 30 ms

Answer = TypeVar("Answer")
Slices = Generator[float, None, Answer]


class NamedController(NamedTuple):
    name: str
    controller: Controller


class Variation(NamedTuple):
    setting: str
    values: tuple[float, ...]

    @classmethod
    def parsed(cls, name: str, text: str) -> "Variation":
        ((name, values),) = parse_sweep([(name, text)]).items()
        if name not in VARIABLE:
            raise SettingError(
                f"{name} is not a number of the plant's that can vary; choose from {', '.join(VARIABLE)}"
            )
        if len(values) > MAX_VALUES:
            raise SettingError(f"{name} is given {len(values)} values, and the limit is {MAX_VALUES}")
        return cls(name, tuple(sorted(values)))


VARIABLE = {
    setting.name: setting for setting in Plant.settings() if setting.limits and setting.name != "poles"
}


class Question(NamedTuple):
    controllers: tuple[NamedController, ...]
    plant: Plant
    task: Task
    starts: int
    has_maps: bool = True
    variation: Variation | None = None

    @property
    def standard(self) -> Standard:
        return Standard(self.plant, self.task)


class Findings(NamedTuple):
    """Each tuple has an entry for each controller, once that is known."""

    question: Question
    metrics: tuple[Metrics, ...] = ()
    maps: tuple[Outcomes, ...] = ()  # for each of `map_starts`
    curves: tuple[tuple[Interval, ...], ...] = ()  # success at each value of the variation
    is_complete: bool = False

    @property
    def map_limits(self) -> tuple[float, float]:
        return phase_limits(self.question.plant, self.question.task)

    @property
    def map_starts(self) -> Array:
        return phase_grid(self.question.plant, self.question.task, CELLS)

    def beside(self, other: "Findings") -> "Findings":
        """With those of more controllers, which were asked the same."""
        question = self.question._replace(controllers=self.question.controllers + other.question.controllers)
        joined = self.metrics + other.metrics, self.maps + other.maps, self.curves + other.curves
        return Findings(question, *joined, other.is_complete)


def refuse_too_many(count: int) -> None:
    if count > MAX_CONTROLLERS:
        raise SettingError(f"at most {MAX_CONTROLLERS} controllers can be evaluated together")


class Evaluation:
    """Other threads read `findings`, which is replaced whole."""

    def __init__(self, question: Question) -> None:
        refuse_too_many(len(question.controllers))
        for name, controller in question.controllers:
            refuse_other_rods(controller, question.plant, name)
        self.findings, self._varied = Findings(question), []
        if variation := question.variation:  # now, so that one that is too stiff is refused before any work
            changes: Iterator[dict[str, Any]] = ({variation.setting: value} for value in variation.values)
            self._varied = [
                Standard(dataclasses.replace(question.plant, **each), question.task) for each in changes
            ]

    def work(self) -> Slices[None]:
        question = self.findings.question
        standard, controllers = question.standard, [controller for _, controller in question.controllers]
        for controller in controllers:
            outcomes = yield from _try_out(controller, standard, standard.starts(question.starts))
            self.findings = self.findings._replace(
                metrics=(*self.findings.metrics, Metrics.of(outcomes, standard))
            )
        for controller in controllers if question.has_maps else ():
            outcomes = yield from _try_out(controller, standard, self.findings.map_starts)
            self.findings = self.findings._replace(maps=(*self.findings.maps, outcomes))
        for controller in controllers if question.variation else ():
            curve = yield from self._curve(controller)
            self.findings = self.findings._replace(curves=(*self.findings.curves, curve))
        self.findings = self.findings._replace(is_complete=True)

    def _curve(self, controller: Controller) -> Slices[tuple[Interval, ...]]:
        """The controller stays as it was made, whatever the plant becomes."""
        curve, count = [], min(self.findings.question.starts, _SWEEP_STARTS)
        for standard in self._varied:
            outcomes = yield from _try_out(controller, standard, standard.starts(count))
            curve.append(share_of(int(outcomes.success.sum()), count))
        return tuple(curve)


def _try_out(controller: Controller, standard: Standard, starts: Array) -> Slices[Outcomes]:
    from swingup.policy.evaluation.evaluator import part_size, try_out
    from swingup.policy.rollout.trajectories import work_of_step

    # In whole parts, so that how it is sliced does not change the sensors' errors.
    part, pieces = part_size(standard), []
    many = part * max(2, _SLICE_WORK // (part * standard.steps * work_of_step(standard.plant, controller)))
    for first in range(0, len(starts), many):
        pieces.append(try_out(controller, standard, starts[first : first + many], first))
        yield 0
    return Outcomes.joined(pieces)
