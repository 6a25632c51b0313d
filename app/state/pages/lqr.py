"""The classical controller for the plant in hand, designed in the background: scipy is slow to load."""

from collections.abc import Mapping

from swingup.app.jobs.worker import Priority, Worker
from swingup.policy.config.tuning import Tuning
from swingup.policy.control.classical import Classical, design
from swingup.sim.errors import SettingError
from swingup.sim.plant import Plant


class LqrDesign:
    def __init__(self, worker: Worker, plant: Plant, weights: Mapping[str, object]) -> None:
        self.chosen = weights  # by the user. The other weights follow the plant
        self.tuning = Tuning.suited_to(plant, **weights)
        self.classical: Classical | None = None  # the last, which stays until the next is ready
        self.error = ""
        self._worker, self._plant = worker, plant
        self._asked: tuple[Plant, Tuning] | None = None

    def edit(self, name: str, value: object) -> None:
        self.choose({**self.chosen, name: value})

    def choose(self, weights: Mapping[str, object]) -> None:
        self.tuning, self.chosen = Tuning.suited_to(self._plant, **weights), weights

    def follow(self, plant: Plant) -> None:
        if plant != self._plant:
            self._plant = plant
            self.choose(self.chosen)
        if (asked := (plant, self.tuning)) != self._asked:
            self._asked = asked
            self._worker.run(self, lambda: self._design(*asked), Priority.SAVING)

    def _design(self, plant: Plant, tuning: Tuning) -> None:
        try:
            self.classical, self.error = design(plant, tuning), ""
        except SettingError as error:
            self.classical, self.error = None, str(error)
