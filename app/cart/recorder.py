"""`--record`: a CSV log of the cart on screen, written as it goes."""

import csv
from collections.abc import Callable
from pathlib import Path

from swingup.app.cart.trace import Step
from swingup.policy.store.storage import explained
from swingup.sim.errors import FileError
from swingup.sim.plant import Plant


class Recorder:
    def __init__(self, path: Path | None, plant: Plant, on_error: Callable[[str], None]) -> None:
        """With no path, it records nothing."""
        self._path, self._on_error = path, on_error
        if path:
            with explained("write", path):
                # Line buffered, so that the file can be followed live and a crash loses nothing.
                self._file = path.open("w", buffering=1, newline="", encoding="utf-8")
                self._writer = csv.writer(self._file, lineterminator="\n")
                self._writer.writerow(("time", *plant.state_names, "force", "push", "controller"))

    def write(self, step: Step) -> None:
        if not self._path:
            return
        try:
            with explained("record to", self._path):
                self._writer.writerow((step.time, *step.state, step.force, step.push, step.controller))
        except FileError as error:
            self._path = None
            self._on_error(f"{error}. Recording has stopped.")

    def close(self) -> None:
        if self._path:
            with explained("record to", self._path):
                self._file.close()
