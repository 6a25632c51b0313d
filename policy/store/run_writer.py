"""Saving a run: whole or not at all, by one writer, and never over work that the writer has not seen."""

import hashlib
from pathlib import Path
from typing import Self

from swingup.policy.store.folders import Writer, tidy
from swingup.policy.store.history import History
from swingup.policy.store.run_files import NAME_FILE, RUN_ENTRIES, RUN_FILE, files_of, load_run
from swingup.policy.store.storage import explained, refuse_existing
from swingup.sim.errors import ConflictError, FileError


def _fingerprint(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


class RunWriter(Writer):
    def __init__(self, folder: Path, *, overwrite: bool = False) -> None:
        """It may write over the run that it has read or, with `overwrite`, over any that it first finds."""
        super().__init__(folder)
        self._overwrites = overwrite
        self._known: set[str] = set()  # the fingerprints of what it has read or written there

    def read(self) -> History:
        self._known = {self._stored()}  # first, so that a change in between is noticed
        return load_run(self.folder)

    @property
    def has_changed(self) -> bool:
        """Whether the folder holds a run that this writer neither read nor wrote."""
        return self._stored() not in ("", *self._known)

    def __enter__(self) -> Self:
        """It refuses now what it would refuse at the first save."""
        self.hold()
        try:
            self._refuse_anothers()
        except FileError:
            self.release()
            raise
        return self

    def _refuse_anothers(self) -> None:
        if self._known and self.has_changed:
            raise ConflictError(f"{self.folder} has changed since it was read")
        for file in () if self._known or self._overwrites else RUN_ENTRIES:
            refuse_existing(self.folder / file)

    def save_run(self, history: History | None, name: str | None) -> None:
        """What is None stays as it is. The lock is taken, and held until `release`."""
        self.hold()
        self._refuse_anothers()
        files = files_of(history) if history else {}
        if name is not None:
            files[NAME_FILE] = f"{name}\n".encode() if name else b""
        # Even a save that reports a failure may count, and be moved in later.
        self._known |= {self._stored(), _fingerprint(files.get(RUN_FILE, b""))}
        # So that no kill can leave one run's file beside another's.
        self.save(files, clearing=RUN_ENTRIES if self._overwrites else ())
        self._overwrites = False
        if history and not self.held_open:
            self._known = {_fingerprint(files[RUN_FILE])}

    def _stored(self) -> str:
        tidy(self.folder)
        with explained("read", path := self.folder / RUN_FILE):
            return _fingerprint(path.read_bytes()) if path.is_file() else ""


def save_run(history: History, folder: Path, name: str = "", *, overwrite: bool = False) -> None:
    with RunWriter(folder, overwrite=overwrite) as writer:
        writer.save_run(history, name)
