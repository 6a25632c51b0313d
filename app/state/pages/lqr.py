"""The classical controller for the plant in hand, designed in the background: scipy is slow to load."""

import dataclasses

from swingup.app.jobs.worker import Priority, Worker
from swingup.policy.config.tuning import Tuning
from swingup.policy.control.classical import Classical, design
from swingup.sim.errors import SettingError
from swingup.sim.plant import Plant


class LqrDesign:
    def __init__(self, worker: Worker, tuning: Tuning) -> None:
        self.tuning = tuning
        self.classical: Classical | None = None  # the last, which stays until the next is ready
        self.error = ""
        self._worker = worker
        self._asked: tuple[Plant, Tuning] | None = None

    def edit(self, name: str, value: object) -> None:
        self.tuning = dataclasses.replace(self.tuning, **{name: value})  # type: ignore[arg-type]

    def follow(self, plant: Plant) -> None:
        if (asked := (plant, self.tuning)) != self._asked:
            self._asked = asked
            self._worker.run(self, lambda: self._design(*asked), Priority.SAVING)

    def _design(self, plant: Plant, tuning: Tuning) -> None:
        try:
            self.classical, self.error = design(plant, tuning), ""
        except SettingError as error:
            self.classical, self.error = None, str(error)
