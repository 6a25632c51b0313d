"""The state of the file dialog. Native ones are missing on many Linux desktops, so a panel draws it."""

import os
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from swingup.app.disk.kept import kept_comparisons_folder, kept_runs_folder
from swingup.app.disk.launch import kind_of
from swingup.policy.control import user_controller
from swingup.policy.store.policy_files import SUFFIX
from swingup.policy.store.storage import explained


def as_file_name(text: str) -> str:
    """Letters and digits, with nothing that any system takes for a path."""
    name = re.sub(r"\W+", "-", text).strip("-")[:60] or "untitled"
    return f"{name}-" if re.fullmatch(r"(?i)con|prn|aux|nul|(com|lpt)\d", name) else name  # Windows's devices


def _places() -> dict[str, Path]:
    places = {"Kept runs": kept_runs_folder(), "Kept comparisons": kept_comparisons_folder()}
    return {name: folder for name, folder in places.items() if os.path.isdir(folder)}


@dataclass
class Picker:
    title: str
    act: Callable[[Path, bool], None]  # on the path, and whether it may be replaced
    suffix: str | None = None  # of what is saved, and empty for a new folder; None when loading
    name: str = ""
    adds: bool = False  # to a file that exists, so nothing is replaced
    folder: Path = Path()
    folders: list[Path] = field(default_factory=list)
    files: list[Path] = field(default_factory=list)
    holds: str = ""  # "run" or "comparison", if this folder is one
    places: dict[str, Path] = field(default_factory=_places)
    error: str = ""
    replacing: Path | None = None  # the existing file that the user is being asked about

    @property
    def is_saving(self) -> bool:
        return self.suffix is not None

    def set_name(self, name: str) -> None:
        self.name, self.error, self.replacing = name, "", None

    def confirm(self, *, replace: bool) -> Path | None:
        """What to load or save. None if the name was a folder to enter, or the user must first be asked."""
        name = self.name.strip().strip('"')  # it may be a whole path, pasted from a file manager
        path = self.folder / os.path.expanduser(name)
        if not name and self.holds and not self.is_saving:
            return self.folder
        if os.path.isdir(path) and self.suffix == "" and name and not os.path.isabs(name):
            self.error = f"{name} already exists. Choose another name, or click on it to go inside."
            return None
        if os.path.isdir(path) or (name.endswith(("/", os.sep)) and self.suffix != ""):
            self.enter(path)
            self.name = ""
            return None
        if self.suffix:
            path = path if path.suffix.lower() == self.suffix else path.with_name(path.name + self.suffix)
            if os.path.lexists(path) and not self.adds and not (replace and path == self.replacing):
                self.replacing = path
                return None
        return path

    def enter(self, folder: Path) -> None:
        with explained("open", folder):
            entries = sorted(folder.iterdir(), key=lambda entry: entry.name.lower())
            visible = [entry for entry in entries if entry.name.isprintable() and entry.name[0] != "."]
            self.folders = [entry for entry in visible if os.path.isdir(entry)]
        kind, _ = kind_of(folder)
        suffixes = (self.suffix,) if self.is_saving else (SUFFIX, ".toml", user_controller.SUFFIX)
        self.files = [
            each for each in visible if each.suffix.lower() in suffixes and each not in self.folders
        ]
        self.holds = kind if kind in ("run", "comparison") else ""
        self.folder, self.error, self.replacing = folder.resolve(), "", None
