"""A controller from its name: lqr, a user's Python file, or a saved policy."""

import os
from pathlib import Path

from swingup.policy.config.tuning import LQR, Tuning
from swingup.policy.control.classical import design
from swingup.policy.control.controller import Controller
from swingup.policy.control.user_controller import SUFFIX, UserController
from swingup.policy.store.policy_files import load_policy
from swingup.sim.plant import Plant


def is_lqr(name: object) -> bool:
    return isinstance(name, str) and name.lower() == LQR


def is_policy(name: str | os.PathLike[str]) -> bool:
    return not is_lqr(name) and Path(name).suffix.lower() != SUFFIX


def load_controller(name: str | os.PathLike[str], plant: Plant, tuning: Tuning | None = None) -> Controller:
    """LQR is designed for this plant. A Python file is run, so its name must have come from the user."""
    if is_policy(name):
        return load_policy(name)
    return design(plant, tuning) if is_lqr(name) else UserController.from_file(Path(name))
