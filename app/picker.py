"""The state of the file dialog. Native ones are missing on many Linux desktops, so a panel draws it."""

import os
from dataclasses import dataclass, field
from pathlib import Path

from swingup.app.training import kept_runs_folder
from swingup.policy.files import SUFFIX
from swingup.policy.snapshot import Policy
from swingup.policy.storage import explained


@dataclass
class Picker:
    to_save: Policy | None  # as it was when Save was pressed; None when loading
    name: str = ""
    folder: Path = Path()
    folders: list[Path] = field(default_factory=list)
    files: list[Path] = field(default_factory=list)
    has_kept_runs: bool = field(default_factory=lambda: os.path.isdir(kept_runs_folder()))
    error: str = ""
    replacing: Path | None = None  # the existing file that the user is being asked about

    def set_name(self, name: str) -> None:
        self.name, self.error, self.replacing = name, "", None

    def confirm(self, *, replace: bool) -> Path | None:
        """The file to load or save. None if the name was a folder, or the user must first be asked."""
        name = self.name.strip().strip('"')  # it may be a whole path, pasted from a file manager
        path = self.folder / os.path.expanduser(name)
        if os.path.isdir(path) or name.endswith(("/", os.sep)):
            self.enter(path)
            self.name = ""
            return None
        if self.to_save:
            path = path if path.suffix.lower() == SUFFIX else path.with_name(path.name + SUFFIX)
            if os.path.lexists(path) and not (replace and path == self.replacing):
                self.replacing = path
                return None
        return path

    def enter(self, folder: Path) -> None:
        with explained("open", folder):
            entries = sorted(folder.iterdir(), key=lambda entry: entry.name.lower())
            visible = [entry for entry in entries if entry.name.isprintable() and entry.name[0] != "."]
            self.folders = [entry for entry in visible if os.path.isdir(entry)]
        self.files = [entry for entry in visible if entry.suffix.lower() == SUFFIX]
        self.folder, self.error, self.replacing = folder.resolve(), "", None
