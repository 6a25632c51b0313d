"""The folders that the window saves to by itself. Nothing leaves them unless the user asks."""

import re
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np
from platformdirs import user_data_path

from swingup.app.compare.folder import COMPARISON_ENTRIES, is_comparison
from swingup.policy.store.config_file import to_toml
from swingup.policy.store.folders import Writer
from swingup.policy.store.history import History
from swingup.policy.store.run_files import RUN_ENTRIES, has_settings, is_run, load_name, load_run
from swingup.policy.store.storage import explained
from swingup.sim.errors import SwingupError


class Kept(NamedTuple):
    folder: Path
    name: str
    size: int  # in bytes
    is_comparison: bool

    @property
    def is_unnamed_run(self) -> bool:
        """A folder that the user has named counts as a name."""
        is_ours = re.fullmatch(r"\d{4}-\d\d-\d\d_\d{6}_[\w-]+_seed\d+(_\d+)?", self.folder.name)
        return bool(is_ours) and not self.name


def kept_runs_folder() -> Path:
    return user_data_path("swingup", appauthor=False) / "runs"


def kept_comparisons_folder() -> Path:
    return kept_runs_folder().with_name("comparisons")


def find_kept() -> list[Kept]:
    """The named ones first, and otherwise from the newest."""
    found = []
    for folder in (*kept_runs_folder().glob("*"), *kept_comparisons_folder().glob("*")):
        with suppress(OSError, SwingupError):  # one that cannot be read must not hide the rest
            if is_run(folder) or is_comparison(folder):
                size = sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())
                found.append(Kept(folder, load_name(folder), size, is_comparison(folder)))
    return sorted(found, key=lambda kept: (bool(kept.name), kept.folder.name), reverse=True)


def twin_of(history: History, *, is_final: bool) -> Path | None:
    """A kept run that this one repeats bit for bit, and that holds its last policy if that is final."""
    settings = to_toml(history.config)
    checkpoints = [each for each in history.checkpoints if is_final or history.keeps(each.policy.iteration)]
    ours = checkpoints[-1].policy
    for folder in kept_runs_folder().glob(f"*_{history.label}*"):
        with suppress(SwingupError):
            if has_settings(folder, settings):
                twin = load_run(folder)
                theirs = twin.checkpoints[twin.index_near("iteration", ours.iteration)].policy
                if theirs.iteration == ours.iteration and np.array_equal(theirs.parameters, ours.parameters):
                    return folder
    return None


def trash(folder: Path) -> None:
    """To the system's trash: the folder or, if the user has put anything else in it, only what is ours."""
    from send2trash import send2trash

    if not folder.exists():
        return
    with Writer(folder), explained("read", folder):  # which refuses one that is being written
        ours = COMPARISON_ENTRIES if is_comparison(folder) else RUN_ENTRIES
        visible = [path for path in folder.iterdir() if not path.name.startswith(".")]
    own = [path for path in visible if path.name in ours]
    with explained("move to the trash", folder):
        send2trash([str(path) for path in ([folder] if own == visible else own)])
