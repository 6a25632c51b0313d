"""A Config as TOML: a user's settings file, a run's config.toml, and the copy inside a policy file."""

import tomllib
from pathlib import Path
from typing import Any, NamedTuple

import tomli_w
from pydantic import TypeAdapter, ValidationError

from swingup.policy.config import SECTION_OF, SECTIONS, SETTINGS, Change, Config, usual_preset
from swingup.policy.config.registry import Plugin
from swingup.policy.store.folders import latest
from swingup.policy.store.storage import read_text
from swingup.sim.errors import SettingError

FORMAT_VERSION = 5
_MOST_TYPED = 32  # settings; even the first version's own files list more
# By the version that brought them: aids that presets have gained, and that earlier runs repeat without.
_NEW_AIDS: dict[int, dict[str, Any]] = {
    2: {"thinning": 1, "solver_steps": 10, "worlds_growth": 0, "most_worlds": 512, "critic_ridge": 1e-4},
    3: {"stop_penalty": 0},
    5: {"action_time": 0, "hanging_share": 0, "inputs": "tailored"},
}
_RETIRED_AIDS = "wild_starts", "weight_clip", "upright_focus"  # up to version 4; such a run goes on without


class Document(NamedTuple):
    version: int
    preset: str | None
    values: dict[str, Any]
    named: list[str]  # those of the values that the text holds
    changes: list[Change]
    fresh_at: Any
    plugins: tuple[Plugin, ...]

    def scheduled(self, config: Config) -> Config:
        return config.with_changes(self.changes).with_fresh_starts(self.fresh_at)

    def config(self, preset: str | None = None) -> Config:
        """On top of the preset that it or the caller names."""
        for plugin in self.plugins:
            if self.values.get(plugin.setting) == plugin.name and not plugin.is_loaded:
                raise SettingError(plugin.advice)
        config = Config.preset(self.preset or preset or usual_preset(self.values), **self.values)
        if preset and Config.preset(preset).name != config.name:
            raise SettingError(f"it names the preset {config.name}, but {preset} was asked for")
        return self.scheduled(config)


class SettingsFile(NamedTuple):
    config: Config
    named: list[str]  # the settings that its author chose


def to_toml(config: Config) -> str:
    document: dict[str, Any] = {"format_version": FORMAT_VERSION, "preset": config.name}
    if config.fresh_at:
        document["fresh_at"] = config.fresh_at
    for name, section in SECTION_OF.items():
        document.setdefault(section, {})[name] = config[name]
    if config.changes:
        document["changes"] = [change._asdict() for change in config.changes]
    if config.plugins:
        document["plugins"] = [plugin._asdict() for plugin in config.plugins]
    return tomli_w.dumps(document)


def as_table(config: Config) -> dict[str, Any]:
    """Only what departs from its preset, for a file that people edit."""
    schedule = {"fresh_at": config.fresh_at, "changes": [change._asdict() for change in config.changes]}
    listed = {name: entries for name, entries in schedule.items() if entries}
    return {"preset": config.nearest_preset} | config.departures() | listed


def read_toml(text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise SettingError(f"not valid TOML: {error}") from None


def parse(text: str) -> Document:
    return document_of(read_toml(text))


def document_of(table: dict[str, Any]) -> Document:
    """Names are unique, so a setting means the same under any section or none."""
    document = dict(table)
    if (version := document.pop("format_version", FORMAT_VERSION)) not in range(1, FORMAT_VERSION + 1):
        raise SettingError(f"format_version is {version!r}, and this swingup reads 1 to {FORMAT_VERSION}")
    changes, fresh_at = _changes(document.pop("changes", [])), document.pop("fresh_at", [])
    plugins = _plugins(document.pop("plugins", []))
    values: dict[str, Any] = {}
    for key, entry in document.items():
        if isinstance(entry, dict) and key not in SECTIONS:
            raise SettingError.unknown("section", key, SECTIONS)
        for name, value in entry.items() if isinstance(entry, dict) else [(key, entry)]:
            if name in values:
                raise SettingError(f"{name} is set twice")
            values[name] = value
    preset = values.pop("preset", None)
    if version < 5:
        values = {name: value for name, value in values.items() if name not in _RETIRED_AIDS}
        changes = [change for change in changes if change.setting not in _RETIRED_AIDS]
    named = list(values)
    if len(named) > _MOST_TYPED:  # a few typed settings are meant to go on top of the preset as it is now
        for since, turned_off in _NEW_AIDS.items():
            values = turned_off | values if version < since else values
    return Document(
        version, None if preset is None else str(preset), values, named, changes, fresh_at, plugins
    )


def _changes(entries: Any) -> list[Change]:
    try:
        changes = [Change(**entry) for entry in entries]
        if all(type(change.setting) is str for change in changes):
            return [
                change._replace(iteration=SETTINGS["iterations"].checked(change.iteration))
                for change in changes
            ]
    except (TypeError, SettingError):
        pass
    raise SettingError("each of [[changes]] needs exactly an iteration (0 or more), a setting and a value")


def _plugins(entries: Any) -> tuple[Plugin, ...]:
    try:
        plugins = TypeAdapter(tuple[Plugin, ...]).validate_python(entries) if entries else ()
    except ValidationError:
        raise SettingError(
            "each of [[plugins]] needs exactly a setting, a name, a file and a sha256"
        ) from None
    for plugin in plugins:
        plugin.warn_if_edited()
    return plugins


def read_settings(path: Path, preset: str | None = None) -> SettingsFile:
    """The file's settings, on top of the preset that it or the caller names."""
    text = read_text(latest(path))
    try:
        if not text.strip():
            raise SettingError("the file is empty")
        document = parse(text.replace("\N{NO-BREAK SPACE}", " "))  # as text pasted from a page has
        config = document.config(preset)
    except SettingError as error:
        raise SettingError(f"{path}: {error}") from None
    named = document.named
    if len(named) > _MOST_TYPED:  # a run's own file lists them all, whether or not anyone chose them
        # An earlier version's preset had other values, so nothing tells which of its settings were chosen.
        chosen = config.departures() if document.version == FORMAT_VERSION else {}
        named = [name for name in named if name in chosen]
    return SettingsFile(config, named)
