"""The flags that several commands share."""

import os
import re
from collections.abc import Callable, Collection, Iterable
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import click

from swingup.app.cli.paths import SOURCE
from swingup.policy.config import SETTINGS, Change, Config, usual_preset
from swingup.policy.config.presets import DEFAULT_PRESET, PRESETS
from swingup.policy.plugins import load_plugin
from swingup.policy.store.config_file import read_settings
from swingup.sim.errors import FileError, SettingError
from swingup.sim.setting import Setting

Command = TypeVar("Command", bound=Callable[..., Any])
CONTEXT = {"help_option_names": ["-h", "--help"], "max_content_width": 110}


def setting_options(settings: Iterable[Setting], *, hidden: bool = False) -> Callable[[Command], Command]:
    """A flag for each setting. Values stay text: their declarations check them all one way."""

    def decorate(command: Command) -> Command:
        for setting in reversed(list(settings)):
            flag = setting.name.replace("_", "-")
            command = click.option(
                f"--{flag}/--no-{flag}" if setting.kind is bool else f"--{flag}",
                default=None,
                metavar="|".join(setting.choices) or {int: "N", str: "FORMULA"}.get(setting.kind, "X"),
                help=f"{setting.help} [{setting.unit}]" if setting.unit else setting.help,
                hidden=hidden,
            )(command)
        return command

    return decorate


def _load_plugins(context: click.Context, option: click.Parameter, paths: tuple[Path, ...]) -> None:
    for path in paths:
        load_plugin(path)


plugin_option = click.option(
    "--plugin",
    type=SOURCE,
    multiple=True,
    metavar="FILE.py",
    callback=_load_plugins,
    expose_value=False,
    help="Run this file, which registers estimators or networks.",
)


def config_options(*, hidden: bool) -> Callable[[Command], Command]:
    """--preset, --config, --plugin and a flag for each setting."""

    def decorate(command: Command) -> Command:
        command = setting_options(SETTINGS.values(), hidden=hidden)(command)
        command = click.option(
            "--change",
            multiple=True,
            metavar="N:SETTING=X",
            help="Change a live setting after N iterations.",
            hidden=hidden,
        )(command)
        command = click.option(
            "--fresh-at",
            multiple=True,
            metavar="N",
            help="Start a new critic and optimiser after N iterations, as a branch did.",
            hidden=hidden,
        )(command)
        command = plugin_option(command)
        presets = (
            f"One of {', '.join(PRESETS)}. The default is {DEFAULT_PRESET}, or with --poles a chain's own."
        )
        command = click.option("--config", type=SOURCE, metavar="FILE.toml", help="Settings to use.")(command)
        return click.option("--preset", metavar="NAME", help=presets)(command)

    return decorate


def given(settings: Iterable[Setting], options: dict[str, Any]) -> dict[str, Any]:
    return {each.name: options[each.name] for each in settings if options[each.name] is not None}


class Request(NamedTuple):
    config: Config
    named: list[str]  # the settings that a flag or the settings file chose
    changes: list[Change]  # and the changes


def read_request(options: dict[str, Any], otherwise: Config | None = None) -> Request:
    """Flags win over the settings file, and the file over the preset."""
    preset, file, named = options["preset"], options["config"], list[str]()
    flags, changes = given(SETTINGS.values(), options), list(map(_change, options["change"]))
    if file:
        base, named = read_settings(file, preset)
    else:
        base = Config.preset(preset) if preset else otherwise or Config.preset(usual_preset(flags))
    config = base.replace(**flags).with_changes([*base.changes, *changes])
    config = config.with_fresh_starts([*base.fresh_at, *options["fresh_at"]])
    return Request(config, list(dict.fromkeys([*named, *flags])), [*(base.changes if file else ()), *changes])


def unpaced(named: Collection[str]) -> list[str]:
    """The objection that a command with no window adds."""
    return ["pace has no effect without a window"] if "pace" in named else []


def _change(text: str) -> Change:
    if not (parts := re.fullmatch(r"\s*(\d{1,9})\s*:\s*([\w-]+)\s*=(.*)", text)):
        raise SettingError(
            f"--change takes an iteration, a setting and a value, as in 40:kl_radius=0.01, not {text!r}"
        )
    return Change(int(parts[1]), parts[2].lower().replace("-", "_"), parts[3])


def refuse_without_force(*paths: Path) -> None:
    for path in filter(os.path.lexists, paths):
        raise FileError(f"{path} already exists; choose another place, or add --force to replace it")
