"""The state of the file dialog. Native ones are missing on many Linux desktops, so a panel draws it."""

import os
from dataclasses import dataclass, field
from pathlib import Path

from swingup.policy.files import SUFFIX
from swingup.policy.gaussian import GaussianPolicy
from swingup.policy.storage import explained


@dataclass
class Picker:
    to_save: GaussianPolicy | None  # as it was when Save was pressed; None when loading
    name: str = ""
    folder: Path = Path()
    folders: list[Path] = field(default_factory=list)
    files: list[Path] = field(default_factory=list)
    error: str = ""
    replacing: Path | None = None  # the existing file that the user is being asked about

    @property
    def typed(self) -> Path:
        """The name may be a whole path, as pasted from a file manager."""
        return self.folder / Path(os.path.expanduser(self.name.strip().strip('"')))

    def enter(self, folder: Path) -> None:
        with explained("open", folder):
            entries = sorted(folder.iterdir(), key=lambda entry: entry.name.lower())
            visible = [entry for entry in entries if entry.name.isprintable() and entry.name[0] != "."]
            self.folders = [entry for entry in visible if os.path.isdir(entry)]
        self.files = [entry for entry in visible if entry.suffix.lower() == SUFFIX]
        self.folder, self.error, self.replacing = folder.resolve(), "", None
