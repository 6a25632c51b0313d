"""A folder with one writer, whose files change together or not at all.

A save is first written in full to a hidden folder inside. Renaming that is the moment at which it counts, and
its files are then moved into place. Whoever next opens the folder finishes a save that was cut short after
that moment, and throws away one that was cut short before it.
"""

import itertools
import os
import shutil
import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Self

from swingup.policy.store.storage import (
    HIDDEN,
    HeldOpenError,
    explained,
    remove_drafts,
    rename,
    write_durably,
)
from swingup.sim.errors import ConflictError, FileError

if TYPE_CHECKING:
    from filelock import BaseFileLock

_LOCK, _WRITING, _SAVED = (HIDDEN.replace("*", name) for name in ("lock", "writing", "saved-*"))
_PATIENCE_SECONDS = 1.0  # a reader holds the lock for a moment too


class Writer:
    """Its lock is the system's, so a kill releases it."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.held_open: list[Path] = []  # saved, but not in place until another program lets go
        self._lock: BaseFileLock | None = None

    def __enter__(self) -> Self:
        self.hold()
        return self

    def __exit__(self, *_: object) -> None:
        self.release()

    def hold(self, patience: float = _PATIENCE_SECONDS) -> None:
        from filelock import FileLock, Timeout

        if self._lock:
            return
        lock = FileLock(self.folder / _LOCK, thread_local=False)
        with explained("write to", self.folder):
            self.folder.mkdir(parents=True, exist_ok=True)
            try:
                lock.acquire(patience)
            except Timeout:
                raise ConflictError(f"{self.folder} is being written by another swingup") from None
        self._lock = lock
        remove_drafts(self.folder, older_than=0)
        with suppress(FileError):  # the next save reports it
            self._move_in()

    def release(self) -> None:
        if self._lock:
            with suppress(OSError):  # Windows refuses, and there the library removes it
                (self.folder / _LOCK).unlink()
            self._lock.release()
            self._lock = None

    def save(self, files: Mapping[str, bytes], *, clearing: tuple[str, ...] = ()) -> None:
        """An empty content removes its file. Those named in `clearing` go before any new one comes."""
        writing, earlier = self.folder / _WRITING, _saves(self.folder)
        number = 1 + _number(earlier[-1]) if earlier else 0
        try:
            with explained("write to", self.folder):
                writing.mkdir(parents=True)
            for name, content in files.items():
                with explained("write", self.folder / name):
                    write_durably(writing / name, content)
            with explained("write to", self.folder):
                rename(writing, self.folder / _SAVED.replace("*", str(number)))
        finally:
            shutil.rmtree(writing, ignore_errors=True)
        for name in clearing:
            with suppress(OSError):
                (self.folder / name).unlink()
        self._move_in()

    def _move_in(self) -> None:
        """A file that is refused, as when another program has it open, waits and holds up no other."""
        shutil.rmtree(self.folder / _WRITING, ignore_errors=True)
        saves, refusal, self.held_open = _saves(self.folder), None, []
        versions: dict[str, list[Path]] = {}
        for file in (file for save in saves for file in save.glob("*")):
            versions.setdefault(file.name, []).append(file)
        for name, files in versions.items():
            try:
                with explained("write", self.folder / name):
                    self._move(files, self.folder / name)
            except FileError as error:
                refusal = refusal or error
        for save in saves:
            with suppress(OSError):
                save.rmdir()
        if refusal:
            raise refusal

    def _move(self, versions: list[Path], target: Path) -> None:
        *outdated, newest = versions
        for file in outdated:
            file.unlink()
        if newest.stat().st_size:
            try:
                rename(newest, target)
            except HeldOpenError:  # no failure, since `latest` finds it where it is
                self.held_open.append(target)
        else:
            target.unlink(missing_ok=True)
            newest.unlink()


def _number(save: Path) -> int:
    return int(save.name.rpartition("-")[2])


def _saves(folder: Path) -> list[Path]:
    """Those with files still to move in, from the oldest."""
    with suppress(OSError, ValueError):
        return sorted((path for path in folder.glob(_SAVED) if not path.is_symlink()), key=_number)
    return []


def tidy(folder: Path) -> bool:
    """Clear up after a writer that was killed. False if one is at work."""
    if os.path.lexists(folder / _LOCK) or _saves(folder):
        writer = Writer(folder)
        try:
            writer.hold(0)
        except FileError as error:
            return not isinstance(error, ConflictError)
        writer.release()
    return True


def _waiting(path: Path) -> Path | None:
    """The newest save of a file that is not yet in its place."""
    return next(filter(os.path.exists, (save / path.name for save in reversed(_saves(path.parent)))), None)


def latest(path: Path) -> Path:
    """Where to read a file: in its place, unless its last save cannot be moved there."""
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while not tidy(path.parent) and time.monotonic() < deadline:
        # A writer is at work. An earlier save of the file will do, but its first must be waited for.
        if not _waiting(path) or os.path.exists(path):
            return path
        time.sleep(0.005)
    return _waiting(path) or path


def new_folder(parent: Path, label: str) -> Path:
    """Make a folder, named for the time and the label, that nothing else is using."""
    stem = f"{time.strftime('%Y-%m-%d_%H%M%S')}_{label}"
    with explained("create a folder in", parent):
        parent.mkdir(parents=True, exist_ok=True)
        for lock in parent.glob(f"*/{_LOCK}"):  # a run that was killed may never be opened again
            tidy(lock.parent)
        for attempt in itertools.count(1):
            folder = parent / (stem if attempt == 1 else f"{stem}_{attempt}")
            try:
                folder.mkdir()
            except FileExistsError:
                continue
            break
    return folder
