"""Everything that picks or learns a force."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from swingup.policy.config import Config
from swingup.policy.learn.estimators import estimator
from swingup.policy.learn.returns import discounted_sums
from swingup.policy.models.networks import network
from swingup.policy.plugins import load_plugin
from swingup.sim.errors import DivergedError, FileError, SettingError, SwingupError, UserCodeError

if TYPE_CHECKING:
    from swingup.policy.api import evaluate
    from swingup.policy.store.policy_files import load_policy, save_policy
    from swingup.policy.trainer import Trainer

__all__ = [
    "Config",
    "DivergedError",
    "FileError",
    "SettingError",
    "SwingupError",
    "Trainer",
    "UserCodeError",
    "discounted_sums",
    "estimator",
    "evaluate",
    "load_plugin",
    "load_policy",
    "network",
    "save_policy",
]

# On demand: only training needs torch, and `swingup --help` needs not even numpy.
_HOMES = {
    "evaluate": "api",
    "load_policy": "store.policy_files",
    "save_policy": "store.policy_files",
    "Trainer": "trainer",
}


def __getattr__(name: str) -> Any:
    if name in _HOMES:
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
