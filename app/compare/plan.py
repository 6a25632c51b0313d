"""Which runs a comparison holds."""

import dataclasses
import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import Any, Literal, NamedTuple, TypeAlias

from swingup.policy.config import SETTINGS, Config
from swingup.policy.config.effects import OVERRIDDEN, objection, objections
from swingup.sim.errors import SettingError
from swingup.sim.setting import as_text
from swingup.sim.task import Task

MAX_GROUPS, MAX_RUNS = 200, 2000
_VARIED = "has no effect as it was given, since it is varied"

Progress: TypeAlias = Literal["iteration", "steps", "seconds"]
Sweep: TypeAlias = Mapping[str, Sequence[Any]]  # every combination of these settings' values


class Group(NamedTuple):
    """Runs that differ only in their seeds, which count up from the config's."""

    label: str
    sweep: int
    config: Config


def parse_sweep(variations: Sequence[tuple[str, str]]) -> Sweep:
    """From names, and their values as typed: with commas or spaces between."""
    sweep = {}
    for typed, text in variations:
        if (name := typed.strip().lower().replace("-", "_")) not in SETTINGS:
            raise SettingError.unknown("setting", typed, SETTINGS)
        if name == "seed":
            raise SettingError("seed cannot be varied; give a number of seeds")
        if name == "reward":
            raise SettingError("different rewards give different returns, so compare each apart")
        if name in ("pace", "threads"):
            raise SettingError(f"{name} makes no difference to what is learned")
        if name in sweep:
            raise SettingError(f"{name} is varied twice in one sweep")
        sweep[name] = list(dict.fromkeys(map(SETTINGS[name].checked, text.replace(",", " ").split())))
        if not sweep[name]:
            raise SettingError(f"{name} is given no values to take")
    return sweep


@dataclass(frozen=True)
class Plan:
    groups: tuple[Group, ...]
    seeds: int
    varied: tuple[str, ...]
    command: str  # that makes this comparison
    by: Progress = "steps"  # what its picture plots against

    def __post_init__(self) -> None:
        _refuse_too_many(len(self.groups), self.seeds)
        if len({group.config.task.goal for group in self.groups}) > 1:
            raise SettingError("different goals have different returns, so compare each apart")
        for index in range(len(self.groups)):
            self.config_of(index, self.seeds - 1)  # the last seed may be past the limit

    @classmethod
    def of(cls, bases: Sequence[Config], sweeps: Sequence[Sweep], seeds: int, command: str) -> "Plan":
        sweeps = [sweep for sweep in sweeps if sweep] or [{}]
        _refuse_too_many(len(bases) * sum(math.prod(map(len, sweep.values())) for sweep in sweeps), seeds)
        groups = []
        for index, sweep in enumerate(sweeps):
            for base, values in product(bases, product(*sweep.values())):
                settings = dict(zip(sweep, values, strict=True))
                words = [base.name] if len(bases) > 1 or not sweep else []
                words += [f"{name}={as_text(value)}" for name, value in settings.items()]
                groups.append(Group(", ".join(words), index, base.replace(**settings)))
            for name in sweep:
                reasons = [objection(group.config, name) for group in groups if group.sweep == index]
                # A group that another setting overrides would bear a false label.
                overrides = [reason for reason in reasons if reason.startswith(OVERRIDDEN)]
                if overrides or all(reasons):
                    raise SettingError(f"{name} {(overrides or reasons)[0]}")
        varied = dict.fromkeys(name for sweep in sweeps for name in sweep)
        return cls(tuple(groups), seeds, tuple(varied), command)

    def plotted_by(self, by: Progress) -> "Plan":
        """Of two such flags, the later counts."""
        return (
            self if by == self.by else dataclasses.replace(self, by=by, command=f"{self.command} --by {by}")
        )

    def objections(self, named: Iterable[str] = ()) -> list[str]:
        """Which of these settings, the varied ones and the changes will not be obeyed, and where."""
        named, found = list(named), dict[str, list[str]]()
        for label, _, config in self.groups:
            varied = [name for name in self.varied if f" {name}=" in f" {label}"]
            overridden = [name for name in varied if name in named]
            lines = objections(config, dict.fromkeys([*named, *varied]), config.changes)
            for line in [*lines, *(f"{name} {_VARIED}" for name in overridden)]:
                found.setdefault(line, []).append(label)
        return [
            line if len(labels) == len(self.groups) else f"{line} ({_some_of(labels)})"
            for line, labels in found.items()
            if len(labels) == len(self.groups) or _VARIED not in line
        ]

    @property
    def task(self) -> Task:
        return self.groups[0].config.task

    @cached_property
    def caution(self) -> str:
        if all(group.config.task == self.task for group in self.groups):
            return ""
        return "The groups' tasks differ, so their costs and returns are on different scales."

    @property
    def runs(self) -> list[tuple[int, int]]:
        """(group, repeat), with every group's first seed first, so that all the curves appear soon."""
        return [(group, repeat) for repeat in range(self.seeds) for group in range(len(self.groups))]

    def seed_of(self, group: int, repeat: int) -> int:
        return self.groups[group].config.run.seed + repeat

    def config_of(self, group: int, repeat: int) -> Config:
        return self.groups[group].config.replace(seed=self.seed_of(group, repeat))


def _some_of(labels: Sequence[str]) -> str:
    return f"in {labels[0]}" + (f", and {len(labels) - 1} more" if len(labels) > 1 else "")


def _refuse_too_many(groups: int, seeds: int) -> None:
    if not (1 <= groups <= MAX_GROUPS and 1 <= groups * seeds <= MAX_RUNS):
        raise SettingError(
            f"that is {groups:,} groups and {groups * seeds:,} runs; "
            f"a comparison holds 1 to {MAX_GROUPS} groups, and at most {MAX_RUNS:,} runs"
        )
