"""Loading a file that registers estimators and networks. Only a user who names the file makes it run."""

import os
from pathlib import Path

from swingup.policy.config.registry import REGISTRIES
from swingup.policy.runtime.user_code import run_file
from swingup.sim.errors import UserCodeError

LOADED: list[Path] = []


def load_plugin(path: str | os.PathLike[str]) -> None:
    """A file that is loaded already is left as it is."""
    if (file := Path(path).resolve()) in LOADED:
        return
    before = sum(map(len, REGISTRIES.values()))
    run_file(file)
    if sum(map(len, REGISTRIES.values())) == before:
        raise UserCodeError(f"{file.name} registers nothing with @estimator or @network")
    LOADED.append(file)
