"""Settings as the command that would set them."""

from collections.abc import Mapping, Sequence

from swingup.policy.config import Config
from swingup.policy.plugins import LOADED
from swingup.policy.runtime.shell import command_line
from swingup.sim.setting import as_text


def flags_for(settings: Mapping[str, object]) -> list[str]:
    words = []
    for name, value in settings.items():
        flag = name.replace("_", "-")
        words += (
            [f"--{'' if value else 'no-'}{flag}"]
            if isinstance(value, bool)
            else [f"--{flag}", as_text(value)]
        )
    return words


def plugin_flags() -> list[str]:
    return [word for path in LOADED for word in ("--plugin", str(path))]


def preset_and_flags(config: Config) -> list[str]:
    words = ["--preset", config.nearest_preset, *flags_for(config.departures())]
    words += plugin_flags() if config.plugins else []
    for iteration, name, value in config.changes:
        words += ["--change", f"{iteration}:{name}={as_text(value)}"]
    for iteration in config.fresh_at:
        words += ["--fresh-at", str(iteration)]
    return words


def sweep_flags(sweeps: Sequence[Mapping[str, Sequence[object]]]) -> list[str]:
    words = []
    for index, sweep in enumerate(sweeps):
        words += ["--then"] if index else []
        for name, values in sweep.items():
            words += ["--vary", f"{name}={','.join(map(as_text, values))}"]
    return words


def train_command(config: Config, name: str = "") -> str:
    return command_line(
        ["swingup", "train", *preset_and_flags(config), *([f"--name={name}"] if name else [])]
    )
