"""The kept runs and comparisons as the window lists them, read and deleted in the background."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from swingup.app.disk import kept
from swingup.app.jobs.worker import Priority, Worker


class KeptList:
    def __init__(self, worker: Worker) -> None:
        self.all: tuple[kept.Kept, ...] = ()  # replaced whole
        self._worker = worker
        self._followed: object = None

    def follow(self, state: object) -> None:
        """Read the disk again whenever this state of the window changes. None is out of sight."""
        if state is not None and state != self._followed:
            self.refresh()
        self._followed = state

    def refresh(self) -> None:
        self._worker.run("kept", lambda: setattr(self, "all", tuple(kept.find_kept())), Priority.SCREEN)

    def trash(self, folders: Sequence[Path]) -> None:
        for folder in folders:
            self._worker.run(("trash", folder), partial(kept.trash, folder), Priority.SAVING)
        self.refresh()
