"""Reading and writing users' files: whole or not at all, and with errors that name the file."""

import csv
import io
import itertools
import os
import shutil
import time
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from swingup.sim.errors import FileError

DRAFTS = ".swingup-*.tmp"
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
    return folder / DRAFTS.replace("*", uuid.uuid4().hex)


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


def new_folder(parent: Path, label: str) -> Path:
    """Make a folder, named for the time and the label, that nothing else is using."""
    stem = f"{time.strftime('%Y-%m-%d_%H%M%S')}_{label}"
    with explained("create a folder in", parent):
        parent.mkdir(parents=True, exist_ok=True)
        for attempt in itertools.count(1):
            folder = parent / (stem if attempt == 1 else f"{stem}_{attempt}")
            try:
                folder.mkdir()
            except FileExistsError:
                continue
            break
    return folder


def copy_folder(source: Path, target: Path) -> None:
    with explained("copy to", target):
        if source.exists():
            shutil.copytree(source, target, ignore=shutil.ignore_patterns(DRAFTS))


def _cell(value: object) -> object:
    """NaN is left empty, and an apostrophe keeps a spreadsheet from taking text for a formula."""
    if isinstance(value, str):
        return "'" + value if value.startswith(_FORMULA_STARTS) else value
    return value if value == value else ""


def write_table(path: Path, rows: Iterable[Iterable[object]], *, overwrite: bool) -> None:
    table = io.StringIO()
    csv.writer(table, lineterminator="\n").writerows(map(_cell, row) for row in rows)
    write_atomically(path, table.getvalue().encode(), overwrite=overwrite)


def write_atomically(path: Path, content: bytes, *, overwrite: bool) -> None:
    draft = _draft_in(path.parent)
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
