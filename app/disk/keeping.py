"""The folders that the window saves to by itself, and how they are kept from growing without end."""

import shutil
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from platformdirs import user_data_path

from swingup.app.compare.folder import COMPARISON_FILES
from swingup.policy.run_files import NAME_FILE, RUN_FILES
from swingup.policy.storage import DRAFTS, explained, new_folder, write_atomically
from swingup.sim.errors import FileError

MOST_FOLDERS, MOST_MEGABYTES = 200, 500  # of runs, and again of comparisons
_MARK = ".autosave"  # holds its folder's name, so that a copy or a renamed folder is the user's own
_OURS = {_MARK, *RUN_FILES, *COMPARISON_FILES}


def kept_runs_folder() -> Path:
    return user_data_path("swingup", appauthor=False) / "runs"


def kept_comparisons_folder() -> Path:
    return kept_runs_folder().with_name("comparisons")


def new_autosave(parent: Path, label: str) -> Path:
    folder = new_folder(parent, label)
    try:
        write_atomically(folder / _MARK, folder.name.encode(), overwrite=True)
    except FileError:
        shutil.rmtree(folder, ignore_errors=True)  # or each retry on a full disk would leave one more
        raise
    return folder


def claim(folder: Path) -> None:
    """The user has saved something here, so it is never pruned."""
    with explained("write to", folder):
        (folder / _MARK).unlink(missing_ok=True)


def _prunable_bytes(folder: Path) -> int | None:
    """None unless it is an autosave with nothing of the user's in it. A run's name is such a thing."""
    with suppress(OSError):
        if (folder / _MARK).read_bytes() == folder.name.encode() and not folder.is_symlink():
            files = [path for path in folder.rglob("*") if not path.is_dir()]
            if all(path.name in _OURS or path.match(DRAFTS) for path in files):
                return sum(path.stat().st_size for path in files)
    return None


def newest_first(parent: Path) -> list[Path]:
    with suppress(OSError):  # it may not exist yet, and another window may be pruning it
        return sorted(filter(Path.is_dir, parent.iterdir()), key=lambda path: -path.stat().st_mtime)
    return []


def prune(parent: Path, in_use: Collection[Path | None]) -> None:
    """Delete the oldest autosaves past either limit."""
    count, size, spared = 0, 0, {folder.resolve() for folder in in_use if folder}
    for folder in newest_first(parent):
        if (used := _prunable_bytes(folder)) is not None:
            count, size = count + 1, size + used
            if (count > MOST_FOLDERS or size > MOST_MEGABYTES * 2**20) and folder.resolve() not in spared:
                shutil.rmtree(folder, ignore_errors=True)


def delete_run(folder: Path) -> None:
    """Its own files, and the folder too unless the user has put others there."""
    with explained("delete", folder):
        for name in (*RUN_FILES, NAME_FILE, _MARK):
            (folder / name).unlink(missing_ok=True)
    with suppress(OSError):
        folder.rmdir()
