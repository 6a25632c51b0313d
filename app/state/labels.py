"""What to call each of several runs: by how it differs from the others."""

import functools
from collections import Counter

from swingup.policy.config import SETTINGS, UNRECORDED, Config
from swingup.sim.setting import as_text

_MOST_PARTS = 3
_SELF_EXPLAINING = "estimator", "objective", "policy", "goal", "reward"


def described(name: str, value: object) -> str:
    if name in _SELF_EXPLAINING:
        return as_text(value) or "built-in reward"
    label = SETTINGS[name].label
    if label[-1] in "γλ":
        return f"{label[-1]} {as_text(value)}"
    if isinstance(value, bool):
        return label.lower() if value else f"{label.lower()} off"
    return f"{label[0].lower()}{label[1:]} {as_text(value)}"


@functools.lru_cache(512)
def _departures(config: Config) -> dict[str, str]:
    """From its preset, each in words."""
    own = {name: value for name, value in config.departures().items() if config.uses(name)}
    parts = {name: described(name, value) for name, value in own.items() if name not in UNRECORDED}
    for at, name, value in config.changes:
        parts[f"{name} at {at}"] = f"{described(name, value)} from iteration {at:,}"
    return parts | {f"branch at {at}": f"branched at iteration {at:,}" for at in config.fresh_at}


def labels(configs: list[Config]) -> list[str]:
    """What they all share goes unsaid."""
    departures = list(map(_departures, configs))
    keys = {key for each in departures for key in each}
    varied = {key for key in keys if len({each.get(key) for each in departures}) > 1}
    is_one_preset = len({config.name for config in configs}) == 1
    found, seen = [], Counter[str]()
    for config, own in zip(configs, departures, strict=True):
        parts = [words for key, words in own.items() if key in varied]
        if not parts and is_one_preset and len(varied) == 1 and varied <= SETTINGS.keys():
            parts = [described(name, config[name]) for name in varied]
        if not parts or not is_one_preset:
            parts.insert(0, config.name)
        label = ", ".join(parts[:_MOST_PARTS]) + (", …" if parts[_MOST_PARTS:] else "")
        seen[label] += 1
        found.append(label if seen[label] == 1 else f"{label} ({seen[label]})")
    return found
