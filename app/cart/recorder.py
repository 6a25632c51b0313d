"""`--record`: a CSV log of the cart on screen, written as it goes."""

import csv
import itertools
import os
from collections.abc import Callable
from pathlib import Path
from typing import TextIO

from swingup.app.cart.trace import Step
from swingup.policy.store.storage import explained
from swingup.sim.errors import FileError
from swingup.sim.plant import Plant, rods_in_words


class Recorder:
    """Another number of rods has other columns, so it gets a file of its own beside the first."""

    def __init__(self, path: Path | None, plant: Plant, tell: Callable[[str], None]) -> None:
        """With no path, it records nothing."""
        self._path, self._tell = path, tell
        self._files: dict[int, TextIO] = {}  # by the number of rods
        if path:
            self._open(path, plant)

    def _open(self, path: Path, plant: Plant) -> None:
        with explained("write", path):
            # Line buffered, so that the file can be followed live and a crash loses nothing.
            file = self._files[plant.poles] = path.open("w", buffering=1, newline="", encoding="utf-8")
            _add_row(file, "time", *plant.state_names, "force", "push", "controller")

    def write(self, step: Step) -> None:
        if not (path := self._path):
            return
        try:
            if (poles := len(step.state) // 2 - 1) not in self._files:
                stem = f"{path.stem}-{rods_in_words(poles).replace(' ', '-')}"
                names = (
                    path.with_stem(f"{stem}-{count}" if count > 1 else stem) for count in itertools.count(1)
                )
                self._open(free := next(itertools.filterfalse(os.path.lexists, names)), Plant(poles=poles))
                self._tell(f"The cart with {rods_in_words(poles)} is recorded in {free.name}.")
            with explained("record to", path):
                _add_row(self._files[poles], step.time, *step.state, step.force, step.push, step.controller)
        except FileError as error:
            self._path = None
            self._tell(f"{error}. Recording has stopped.")

    def close(self) -> None:
        if self._path:
            with explained("record to", self._path):
                for file in self._files.values():
                    file.close()


def _add_row(file: TextIO, *cells: object) -> None:
    csv.writer(file, lineterminator="\n").writerow(cells)
