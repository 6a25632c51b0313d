"""Everything that picks or learns a force."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from swingup.policy.config import Config
from swingup.sim.errors import DivergedError, FileError, SettingError, SwingupError

if TYPE_CHECKING:
    from swingup.policy.store.policy_files import load_policy, save_policy
    from swingup.policy.trainer import Trainer

__all__ = [
    "Config",
    "DivergedError",
    "FileError",
    "SettingError",
    "SwingupError",
    "Trainer",
    "load_policy",
    "save_policy",
]

# On demand: only training needs torch, and `swingup --help` needs not even numpy.
_HOMES = {"load_policy": "store.policy_files", "save_policy": "store.policy_files", "Trainer": "trainer"}


def __getattr__(name: str) -> Any:
    if name in _HOMES:
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
