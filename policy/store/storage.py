"""Reading and writing users' files: whole or not at all, and with errors that name the file."""

import csv
import io
import os
import shutil
import sys
import time
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from swingup.sim.errors import FileError

HIDDEN = ".swingup-*"  # all that is ours only while it is being written
_DRAFTS = f"{HIDDEN}.tmp"
_ABANDONED_SECONDS = 60
_REFUSES_OPEN_FILES = sys.platform == "win32"
_PAUSES = 0, 0.01, 0.03, 0.1, 0.3  # seconds
_FORMULA_STARTS = tuple("=+-@\t\r")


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


def _draft_in(folder: Path) -> Path:
    return folder / _DRAFTS.replace("*", uuid.uuid4().hex)


def remove_drafts(folder: Path, older_than: float = _ABANDONED_SECONDS) -> None:
    """Those that a kill left behind."""
    with suppress(OSError):
        for draft in folder.glob(_DRAFTS):
            if draft.stat().st_mtime <= time.time() - older_than:
                draft.unlink()


def refuse_unwritable(folder: Path) -> None:
    with explained("write to", folder):
        folder.mkdir(parents=True, exist_ok=True)
        # Not tempfile, which on Windows would try for hours.
        (draft := _draft_in(folder)).touch(exist_ok=False)
        draft.unlink()


def read_text(path: Path) -> str:
    with explained("read", path):
        refuse_larger(path, 1)
        try:
            return path.read_text(encoding="utf-8-sig")
        except UnicodeDecodeError:
            raise FileError(f"{path} is not UTF-8 text; save it as UTF-8") from None


def copy_folder(source: Path, target: Path) -> None:
    def copy(file: str, place: str) -> None:
        write_atomically(Path(place), Path(file).read_bytes(), overwrite=False)

    with explained("copy to", target):
        if source.exists():
            shutil.copytree(source, target, ignore=shutil.ignore_patterns(HIDDEN), copy_function=copy)


def _cell(value: object) -> object:
    """NaN is left empty, and an apostrophe keeps a spreadsheet from taking text for a formula."""
    if isinstance(value, str):
        return "'" + value if value.startswith(_FORMULA_STARTS) else value
    return value if value == value else ""


def as_csv(rows: Iterable[Iterable[object]]) -> bytes:
    table = io.StringIO()
    csv.writer(table, lineterminator="\n").writerows(map(_cell, row) for row in rows)
    return table.getvalue().encode()


def write_table(path: Path, rows: Iterable[Iterable[object]], *, overwrite: bool) -> None:
    write_atomically(path, as_csv(rows), overwrite=overwrite)


def write_durably(path: Path, content: bytes) -> None:
    with path.open("wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())


class HeldOpenError(PermissionError):
    """Windows renames nothing that another program has open, nor over it."""


def rename(source: Path, target: Path) -> None:
    """Over any file that is there. It waits a little for a scanner or a backup to let go."""
    if not _REFUSES_OPEN_FILES:
        source.replace(target)
        return
    for pause in _PAUSES:
        time.sleep(pause)
        with suppress(PermissionError):
            source.replace(target)
            return
    raise HeldOpenError("it is open in another program, or read-only")


def write_atomically(path: Path, content: bytes, *, overwrite: bool) -> None:
    draft = _draft_in(path.parent)
    with explained("write", path):
        path.parent.mkdir(parents=True, exist_ok=True)
        remove_drafts(path.parent)
        try:
            write_durably(draft, content)
            if not overwrite:
                refuse_existing(path)
            rename(draft, path)
        finally:
            draft.unlink(missing_ok=True)
