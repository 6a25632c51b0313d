"""What the window is asked to start with, and what a path that it is given may be."""

import stat
from collections.abc import Mapping
from pathlib import Path
from typing import Literal, NamedTuple

from swingup.app.compare.folder import PLAN_FILE, is_comparison
from swingup.app.lessons.files import is_lesson
from swingup.app.lessons.lesson import Lesson
from swingup.policy.config import Config
from swingup.policy.control import user_controller
from swingup.policy.control.user_controller import UserController
from swingup.policy.models.policy import Policy
from swingup.policy.store.run_files import RUN_FILE, is_run
from swingup.policy.store.storage import explained


class Launch(NamedTuple):
    config: Config
    file: Path | None = None
    control: str = "policy"
    record: Path | None = None
    is_presenting: bool = False
    is_assisted: bool = False
    weights: Mapping[str, object] = {}  # those of LQR that flags chose
    named: tuple[str, ...] = ()  # the settings that flags or a settings file chose
    controller: Policy | UserController | None = None  # one that a program hands over, in place of a file
    lesson: Lesson | None = None


def kind_of(
    path: Path,
) -> tuple[Literal["settings", "lesson", "comparison", "run", "controller", "policy"], Path]:
    """The main file of a run or of a comparison stands for its folder."""
    with explained("read", path):
        if path.name in (RUN_FILE, PLAN_FILE) and path.is_file():
            path = path.parent
        if stat.S_ISDIR(path.stat().st_mode):
            return "comparison" if is_comparison(path) else "run" if is_run(path) else "policy", path
    if path.suffix.lower() == user_controller.SUFFIX:
        return "controller", path
    if path.name.lower().endswith((".toml", ".toml.txt")):  # Notepad adds the last by itself
        return "lesson" if is_lesson(path) else "settings", path
    return "policy", path
