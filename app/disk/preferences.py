"""What the window remembers between days. None of it affects training."""

import json
import os
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any

from click import format_filename
from platformdirs import user_config_path
from pydantic import BaseModel, Field, ValidationError, model_validator

from swingup.app.compare.plan import Progress
from swingup.app.names import MAPS, RETURN
from swingup.policy.store.storage import read_text, write_atomically
from swingup.sim.errors import FileError

Pixels = Annotated[int, Field(ge=100, le=20_000)]  # at a display scale of 1
MAX_RECENT = 8


def _path() -> Path:
    return user_config_path("swingup", appauthor=False) / "preferences.json"


def is_storable(path: Path) -> bool:
    """JSON cannot hold a name whose bytes are not valid text."""
    return format_filename(path) == str(path)


class Preferences(BaseModel):
    window_size: tuple[Pixels, Pixels] = (1280, 720)
    sidebar_width: float = Field(default=350, gt=0, le=20_000)
    plots_share: float = Field(default=0.34, gt=0, lt=1)  # of the window's height
    interface_zoom: float = Field(default=1, ge=0.5, le=3)
    scene_zoom: float = Field(default=1, ge=0.01, le=10)
    is_light: bool = False
    show_swarm: bool = True
    show_trail: bool = True
    x_axis: Progress = "iteration"
    log_x: bool = True
    lower_view: str = RETURN
    best_rounds: dict[str, float] = {}  # the user's best return against a policy, by plant and task
    unfolded: frozenset[str] = frozenset()
    recent: list[Path] = []
    folder: Path | None = None  # where the file dialog was last used
    _complaint: str = ""

    @model_validator(mode="before")
    @classmethod
    def _from_earlier_versions(cls, stored: Any) -> Any:
        if isinstance(stored, dict) and stored.get("shows_maps"):
            return stored | {"lower_view": MAPS}
        if isinstance(stored, dict) and stored.get("lower_view", "Progress") == "Progress":
            return stored | {"lower_view": stored.get("plot_tab") or RETURN}
        return stored

    @classmethod
    def load(cls) -> "Preferences":
        """What is wrong in the file goes back to its default, and the file as it was is set aside."""
        path, stored = _path(), {}
        if not os.path.exists(path):
            return cls()
        try:
            stored = dict(json.loads(read_text(path)))
            return cls.model_validate(stored)
        except ValidationError as error:
            wrong = {problem["loc"][0] for problem in error.errors()}
        except (FileError, ValueError, TypeError, RecursionError):
            wrong = set()
        mended = cls.model_validate({key: value for key, value in stored.items() if key not in wrong})
        mended._complaint = f"{path} was damaged, so some of the layout is back to its default."
        with suppress(OSError):
            mended._complaint += f" The old file is now {path.replace(path.with_suffix('.damaged')).name}."
        return mended

    @property
    def complaint(self) -> str:
        return self._complaint

    def save(self) -> None:
        write_atomically(_path(), self.model_dump_json(indent=2).encode(), overwrite=True)

    def set(self, **values: object) -> None:
        for name, value in values.items():
            setattr(self, name, value)

    def forget(self, path: Path | None) -> None:
        self.recent = [other for other in self.recent if other != path]

    def remember(self, path: Path) -> None:
        path = path.absolute()
        if is_storable(path):
            self.recent = [path, *(other for other in self.recent if other != path)][:MAX_RECENT]
