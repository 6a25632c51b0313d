"""`--record`: a CSV log of the cart on screen, written as it goes."""

import csv
from pathlib import Path

from swingup.app.cart.trace import Step
from swingup.policy.storage import explained


class Recorder:
    def __init__(self, path: Path) -> None:
        self._path = path
        with explained("write", path):
            # Line buffered, so that the file can be followed live and a crash loses nothing.
            self._file = path.open("w", buffering=1, newline="", encoding="utf-8")
            self._writer = csv.writer(self._file, lineterminator="\n")
            self._writer.writerow(Step._fields)

    def write(self, step: Step) -> None:
        with explained("record to", self._path):
            self._writer.writerow(step)

    def close(self) -> None:
        with explained("record to", self._path):
            self._file.close()
