"""Which policies can be exported, and writing one in the form that a file's suffix asks for."""

from collections.abc import Callable
from pathlib import Path

from swingup.policy.config import Config
from swingup.policy.export.c_source import c_source
from swingup.policy.export.head import head
from swingup.policy.export.law import Law
from swingup.policy.models.policy import Policy
from swingup.policy.store.storage import write_atomically
from swingup.sim.errors import SettingError

C, ONNX = ".c", ".onnx"


def refuse_users_network(config: Config) -> None:
    if config.uses("network") and any(plugin.setting == "network" for plugin in config.plugins):
        raise SettingError(
            f"only the built-in network can be exported, and {config.network_name!r} comes from a plugin"
        )


def export_policy(policy: Policy, name: str, path: Path, *, overwrite: bool) -> None:
    """The file's head calls the policy by this name."""
    write = _writer_for(path)
    refuse_users_network(policy.config)
    write_atomically(path, write(Law.of(policy), head(policy, name)), overwrite=overwrite)


def _writer_for(path: Path) -> Callable[[Law, str], bytes]:
    if path.suffix.lower() == C:
        return c_source
    if path.suffix.lower() == ONNX:
        from swingup.policy.export.onnx_model import onnx_model  # it needs an extra

        return onnx_model
    raise SettingError(f"{path} must end in {C} or {ONNX}")
