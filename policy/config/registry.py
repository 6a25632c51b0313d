"""The choices that a user may add to: estimators and networks. The built-in ones are added the same way."""

import hashlib
import inspect
import re
import sys
import warnings
from collections.abc import Callable, Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from swingup.policy.runtime.shell import command_line
from swingup.sim.errors import PluginWarning, SettingError


class Plugin(NamedTuple):
    """What a saved file holds of a user's code, which is never the code itself."""

    setting: str
    name: str
    file: str  # its name, without the folder
    sha256: str

    @property
    def is_loaded(self) -> bool:
        return self.name in REGISTRIES.get(self.setting, ())

    def warn_if_edited(self) -> None:
        if (now := plugin_of(self.setting, self.name)) and now.sha256 != self.sha256:
            warnings.warn(
                f"{now.file} has changed since the {self.setting} {self.name!r} was used in this run",
                PluginWarning,
                stacklevel=1,
            )

    @property
    def advice(self) -> str:
        flag = command_line(["--plugin", "".join(filter(str.isprintable, self.file))])
        return f"the {self.setting} {self.name!r} comes from a plugin: add {flag}"


@dataclass(frozen=True)
class Entry:
    function: Callable[..., Any]
    arguments: tuple[str, ...]  # which it is given by name
    path: str  # of the user's file; empty if it is built in
    sha256: str


@dataclass(frozen=True)
class Estimator(Entry):
    uses_whole_return: bool
    fits_critic_first: bool


Kind = TypeVar("Kind", bound=Entry)

ESTIMATORS: dict[str, Estimator] = {}
NETWORKS: dict[str, Entry] = {}
REGISTRIES: dict[str, dict[str, Any]] = {"estimator": ESTIMATORS, "network": NETWORKS}  # by setting


def register(table: dict[str, Kind], name: str, entry: Kind) -> None:
    if not re.fullmatch(r"[a-z][a-z0-9_-]{0,29}", name):
        raise SettingError(f"{name!r} cannot be typed as a flag; use up to 30 small letters, digits, - or _")
    if name in table:
        raise SettingError(f"the name {name!r} is registered twice")
    table[name] = entry


def arguments_of(function: Callable[..., Any], offered: Collection[str], skipped: int = 0) -> tuple[str, ...]:
    """The names that it asks for, after the first few. One with a default may be its own affair."""
    parameters = list(inspect.signature(function).parameters.values())[skipped:]
    for each in parameters:
        is_variadic = each.kind in (each.VAR_POSITIONAL, each.VAR_KEYWORD)
        if each.name not in offered and each.default is each.empty and not is_variadic:
            raise SettingError.unknown("argument", each.name, offered)
    return tuple(each.name for each in parameters if each.name in offered)


def source_of_caller(name: object) -> tuple[str, int, str]:
    """For a decorator that was given this name: the file and line where it is used, and that file's hash."""
    if not isinstance(name, str):
        raise SettingError('it needs a name in brackets, as in @estimator("mine") or @network("mine")')
    caller = sys._getframe(2)
    if caller.f_globals.get("__name__", "").startswith("swingup."):
        return "", 0, ""
    path = Path(caller.f_code.co_filename)  # a notebook's cell is no file
    digest = hashlib.sha256(path.read_bytes()).hexdigest() if path.is_file() else ""
    return caller.f_code.co_filename, caller.f_lineno, digest


def plugin_of(setting: str, name: str) -> Plugin | None:
    """None unless a user has registered it."""
    entry = REGISTRIES[setting].get(name)
    return Plugin(setting, name, Path(entry.path).name, entry.sha256) if entry and entry.path else None
