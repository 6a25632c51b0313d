"""The Landscape page: the point that is chosen, and the jobs that measure around it."""

import dataclasses
import time
from typing import NamedTuple

import numpy as np

from swingup.app.cart.simulation import Control, LiveSimulation
from swingup.app.jobs import loading
from swingup.app.jobs.worker import Priority, Work, Worker
from swingup.app.names import LAYERS
from swingup.app.plots.landscape import Terrain, terrain_of
from swingup.policy.explain.landscape import (
    CONFIG,
    FIRST_POINT,
    LIMITS,
    MAP_CARTS,
    Ascent,
    Gains,
    Survey,
    policy_at,
)

# A rough one, and then a fine one: rows and columns, and the carts in each cell.
_MAPS = ((8, 20), 32), ((32, 50), MAP_CARTS)
_SLICE_SECONDS = 0.01


class TerrainMap:
    """It is the same for everyone, so it is measured once, when it is first wanted."""

    def __init__(self, worker: Worker) -> None:
        self.terrain: Terrain | None = None
        self._worker, self._is_asked = worker, False

    def ask(self) -> None:
        if not self._is_asked:
            self._is_asked = True
            self._worker.submit(self, self._work(), Priority.SCREEN)

    def _work(self) -> Work:
        yield from loading.load_learner()
        from swingup.policy.explain.climbing import map_cells

        for shape, carts in _MAPS:
            cells, due = [], time.monotonic() + _SLICE_SECONDS
            for cell in map_cells(shape, carts):
                cells.append(cell)
                if self.terrain and time.monotonic() > due:  # the first waits for nothing
                    yield 0
                    due = time.monotonic() + _SLICE_SECONDS
            self.terrain = terrain_of(np.reshape(cells, shape))


class Question(NamedTuple):
    point: Gains
    ascent: Ascent


class Landscape:
    def __init__(self, worker: Worker, terrain_map: TerrainMap) -> None:
        self.map = terrain_map
        self.question = Question(FIRST_POINT, Ascent())
        self.layers = frozenset(LAYERS)
        self.survey: Survey | None = None  # the last, which stays up until a newer one comes
        self.simulation = LiveSimulation(CONFIG, Control.POLICY)
        self.simulation.replaying = True
        self.simulation.replay_seconds = CONFIG.task.step_limit * CONFIG.plant.dt
        self.simulation.set_sampled(True)
        self.move_to(FIRST_POINT)
        self._worker = worker
        self._asked: Question | None = None
        self._is_answered = True

    def move_to(self, point: Gains) -> None:
        across, up = (
            round(min(max(gain, low), high), 1) for gain, (low, high) in zip(point, LIMITS, strict=True)
        )
        self.question = self.question._replace(point=(across, up))
        self.simulation.show(policy_at(self.question.point), CONFIG)
        self.simulation.touched = False

    def edit(self, name: str, value: object) -> None:
        """A bad value changes nothing."""
        ascent = dataclasses.replace(self.question.ascent, **{name: value})  # type: ignore[arg-type]
        self.question = self.question._replace(ascent=ascent)

    def set_up(self, point: Gains, ascent: Ascent, layers: frozenset[str]) -> None:
        self.question, self.layers = Question(point, ascent), layers
        self.move_to(point)
        self.simulation.paused = False
        self.simulation.replay()

    def toggle(self, layer: str) -> None:
        self.layers ^= {layer}

    def follow(self) -> None:
        """A drag asks anew at every frame, so each question gets its first answer before the next is put."""
        self.map.ask()
        if self.question != self._asked and self._is_answered:
            self._asked, self._is_answered = self.question, False
            self._worker.submit(self, self._survey(self.question), Priority.SCREEN)

    def close(self) -> None:
        self._asked, self._is_answered = None, True
        self._worker.cancel(self)

    def _survey(self, question: Question) -> Work:
        yield from loading.load_learner()
        from swingup.policy.explain.climbing import surveys

        for self.survey in surveys(*question):
            self._is_answered = True
            yield 0
