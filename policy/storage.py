"""Reading and writing users' files: whole or not at all, and with errors that name the file."""

import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from swingup.sim.errors import FileError


@contextmanager
def explained(action: str, path: Path) -> Iterator[None]:
    """Turn the system's errors into 'cannot <action> <path>: <reason>'."""
    try:
        yield
    except OSError as error:
        raise FileError(f"cannot {action} {path}: {error.strerror or error}") from None


def refuse_larger(path: Path, megabytes: int) -> None:
    if path.stat().st_size > megabytes * 2**20:
        raise FileError(f"{path} is larger than the limit of {megabytes} MB for this kind of file")


def refuse_existing(path: Path) -> None:
    if os.path.lexists(path):
        raise FileError(f"{path} already exists")


def write_atomically(path: Path, content: bytes, *, overwrite: bool) -> None:
    draft = path.parent / f".swingup-{uuid.uuid4().hex}.tmp"
    with explained("write", path):
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("xb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            if not overwrite:
                refuse_existing(path)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
