"""One frozen Config holds every setting. Flags, files and widgets are all built from SETTINGS."""

import dataclasses
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from operator import attrgetter
from typing import Any, NamedTuple

from swingup.policy.config import facts
from swingup.policy.config.combinations import refuse_senseless
from swingup.policy.config.presets import DEFAULT_PRESET, PRESET_FOR_RODS, PRESETS
from swingup.policy.config.registry import NETWORKS, REGISTRIES, Plugin, plugin_of
from swingup.policy.config.settings import Learner, Schedule
from swingup.policy.config.stride import Stride
from swingup.sim.errors import SettingError
from swingup.sim.plant import Plant
from swingup.sim.setting import Setting
from swingup.sim.task import Task

SECTIONS: dict[str, Any] = {"learner": Learner, "run": Schedule, "plant": Plant, "task": Task}
UNRECORDED = ("iterations", "pace")  # live, but with no effect on what is learned
MAX_SOLVED_WEIGHTS = 2000
MAX_BATCH_STEPS = 2_000_000
MAX_BATCH_UNITS = 400_000_000  # steps × the units or features of each: what an update holds in memory


SETTINGS: dict[str, Setting] = {
    setting.name: setting for group in SECTIONS.values() for setting in group.settings()
}
SECTION_OF = {setting.name: section for section, group in SECTIONS.items() for setting in group.settings()}
WORLD_SETTINGS = tuple(name for name, section in SECTION_OF.items() if section in ("plant", "task"))


class Change(NamedTuple):
    """A setting changed during a run, after `iteration` iterations."""

    iteration: int
    setting: str
    value: Any


def usual_preset(settings: Mapping[str, object]) -> str:
    """The one that is meant when none is named, which goes by the number of rods."""
    return PRESET_FOR_RODS[SETTINGS["poles"].checked(settings.get("poles", 1))]


def by_section(values: Mapping[str, object]) -> dict[str, dict[str, Any]]:
    grouped: dict[str, dict[str, Any]] = {section: {} for section in SECTIONS}
    for name, value in values.items():
        if name not in SETTINGS:
            raise SettingError.unknown("setting", name, SETTINGS)
        grouped[SECTION_OF[name]][name] = value
    return grouped


@dataclass(frozen=True)
class Config:
    """Build one with `Config.preset`, and vary it with `replace`."""

    name: str  # the preset it started from
    learner: Learner
    run: Schedule
    plant: Plant
    task: Task
    changes: tuple[Change, ...] = ()  # a trainer replays these
    fresh_at: tuple[int, ...] = ()  # and starts a new critic and optimiser after so many, as a branch did
    plugins: tuple[Plugin, ...] = ()  # of the choices that are a user's own; filled in if they are loaded

    def __post_init__(self) -> None:
        learner = self.learner
        object.__setattr__(self, "plugins", tuple(filter(None, map(self._plugin_for, REGISTRIES))))
        refuse_senseless(self.values() | self._facts)
        if self.uses("max_sigma") and learner.min_sigma > learner.max_sigma:
            raise SettingError(
                f"min_sigma is {learner.min_sigma:g}, above max_sigma at {learner.max_sigma:g}"
            )
        if self.uses("solver_steps") and not learner.solver_steps and self.weight_count > MAX_SOLVED_WEIGHTS:
            raise SettingError(
                "this network's Fisher matrix is too large to solve exactly; raise solver_steps above 0"
            )
        if (steps := learner.worlds * self.batch_length) > self.most_steps:
            length = "horizon" if self.uses("horizon") else "step_limit"
            raise SettingError(
                f"worlds × {length} is {steps:,} steps; with this network the limit is {self.most_steps:,}"
            )
        if self.uses("batch_steps") and learner.batch_steps > self.most_steps // 4:
            raise SettingError(f"with this network, batch_steps may be at most {self.most_steps // 4:,}")

    def _plugin_for(self, setting: str) -> Plugin | None:
        """A file's own record stands, so that the file opens even if the plugin is not loaded."""
        name, table = self[setting], REGISTRIES[setting]
        recorded = next((each for each in self.plugins if each[:2] == (setting, name)), None)
        if not recorded and name not in table:
            raise SettingError(f"{SettingError.unknown(setting, name, table)} (your own needs --plugin)")
        return recorded or plugin_of(setting, name)

    def require_plugins(self, *settings: str) -> None:
        """Those behind these settings, or else all of them, must be loaded."""
        for plugin in self.plugins:
            if plugin.setting in (settings or REGISTRIES) and not plugin.is_loaded:
                raise SettingError(plugin.advice)

    @property
    def is_mirrored(self) -> bool:
        return self.learner.mirror and self.uses("mirror")

    @cached_property
    def centre(self) -> float:
        """Where the mirror stands. A mirrored learner measures x from there."""
        return (self.task.centre(self.plant) or 0.0) if self.is_mirrored else 0.0

    @property
    def network_name(self) -> str:
        return self.learner.network if self.uses("network") else "mlp"

    @property
    def weight_count(self) -> int:
        return int(self.build_network().size)

    def build_network(self) -> Any:
        """A `models.Network`, which this layer cannot name."""
        if self.uses("network"):
            self.require_plugins("network")
        return NETWORKS[self.network_name].function(self)

    @cached_property
    def most_steps(self) -> int:
        """In one batch."""
        learner = self.learner
        units = 4 * learner.width * learner.depth if self.uses("width") else 0
        units += 8 * learner.critic_width if self.uses("critic_width") else 0
        features = learner.critic_features if self.uses("critic_features") else 0
        features *= 3 if self.holds(facts.NEEDS_Q) else 1
        return min(
            MAX_BATCH_STEPS,
            MAX_BATCH_UNITS // max(units, features, self.stride.time_steps),
        )

    @cached_property
    def stride(self) -> Stride:
        return Stride.on(self.plant, self.learner.action_time if self.uses("action_time") else 0)

    @property
    def step_seconds(self) -> float:
        """Of one step of the learner."""
        return self.stride.time_steps * self.plant.dt

    @cached_property
    def grown_worlds(self) -> int:
        """Where the batch's growth ends, which is never past the limit."""
        learner = self.learner
        most = learner.most_worlds if learner.worlds_growth else 0
        return max(learner.worlds, min(most, self.most_steps // self.batch_length))

    @property
    def batch_length(self) -> int:
        """Steps of each world in a batch. Whole episodes may take up to the step limit."""
        return self.learner.horizon if self.uses("horizon") else self.task.step_limit

    @classmethod
    def preset(cls, name: str = DEFAULT_PRESET, /, **settings: object) -> "Config":
        """A preset, with any settings overridden by name."""
        key = name.strip().lower()
        if key not in PRESETS:
            raise SettingError.unknown("preset", name, PRESETS)
        return cls.of(key, {**PRESETS[key].settings, **settings})

    @classmethod
    def of(cls, name: str, values: Mapping[str, object]) -> "Config":
        """The plain defaults, with these values."""
        return cls(
            name, **{section: SECTIONS[section](**given) for section, given in by_section(values).items()}
        )

    def __getitem__(self, name: str) -> Any:
        return getattr(getattr(self, SECTION_OF[name]), name)

    def values(self) -> dict[str, Any]:
        return {name: self[name] for name in SETTINGS}

    def differences(self, other: "Config") -> dict[str, Any]:
        """This one's values, where the other's are not the same."""
        return {name: value for name, value in self.values().items() if value != other[name]}

    @property
    def nearest_preset(self) -> str:
        """A stored policy may name one that this version does not have."""
        return self.name if self.name in PRESETS else DEFAULT_PRESET

    def departures(self) -> dict[str, Any]:
        """What must be set on top of its preset to make it."""
        return self.differences(Config.preset(self.nearest_preset))

    def replace(self, **settings: object) -> "Config":
        return self._with(settings).with_changes(self.changes)

    def _with(self, settings: Mapping[str, object]) -> "Config":
        """With these values and no changes, and with the plugins as they are now."""
        groups = {
            section: dataclasses.replace(getattr(self, section), **given)
            for section, given in by_section(settings).items()
            if given
        }
        absent = tuple(each for each in self.plugins if not each.is_loaded)
        return dataclasses.replace(self, changes=(), plugins=absent, **groups)

    def under_preset(self, name: str) -> "Config":
        """Another learner on the same plant, task and seed, but for what either preset fixes of those."""
        fixed = {key for each in (self.name, name) if each in PRESETS for key in PRESETS[each].settings}
        kept = {key: self[key] for key in (*WORLD_SETTINGS, "seed") if key not in fixed}
        if kept.get("poles", Config.preset(name).plant.poles) != self.plant.poles:
            kept["reward"] = ""  # it names the angles of other rods
        return Config.preset(name, **kept)

    def with_rods(self, poles: int) -> "Config":
        """Under the preset for so many, as `under_preset`."""
        if poles == self.plant.poles:
            return self
        return self.replace(reward="").under_preset(PRESET_FOR_RODS[poles]).replace(poles=poles)

    def with_changes(self, changes: Iterable[Change]) -> "Config":
        """The same start, followed by these changes. Each is checked now, not when its turn comes."""
        checked, then = [], self
        when = attrgetter("iteration")
        for iteration, together in groupby(sorted(changes, key=when), when):
            changed = {change.setting: change.value for change in together}
            then = then._with(changed)
            for name in changed:
                if name in UNRECORDED:
                    raise SettingError(f"{name} cannot be scheduled in [[changes]]; set it under [run]")
                if not SETTINGS[name].live:
                    raise SettingError(f"{name} cannot change during a run; it needs a restart")
                checked.append(Change(iteration, name, then[name]))
        return dataclasses.replace(self, changes=tuple(checked))

    def with_fresh_starts(self, iterations: Iterable[object]) -> "Config":
        try:
            checked = {SETTINGS["iterations"].checked(iteration) for iteration in iterations}
        except (SettingError, TypeError):
            raise SettingError("fresh_at must be a list of iterations") from None
        return dataclasses.replace(self, fresh_at=tuple(sorted(checked - {0})))

    def changed_at(self, iteration: int, /, **settings: object) -> "Config":
        """With live settings changed after so many iterations. A run's length and pace need no record."""
        unrecorded = {name: settings.pop(name) for name in UNRECORDED if name in settings}
        kept = [old for old in self.changes if old.iteration != iteration or old.setting not in settings]
        new = [Change(iteration, name, value) for name, value in settings.items()]
        return self.replace(**unrecorded).with_changes(kept + new)

    def from_now_on(self, iteration: int, /, **settings: object) -> "Config":
        """As `changed_at`, and in place of any later changes that were scheduled for those settings."""
        kept = (old for old in self.changes if old.iteration < iteration or old.setting not in settings)
        return self.with_changes(kept).changed_at(iteration, **settings)

    def after(self, iterations: int) -> "Config":
        """The settings in force once so many iterations are done."""
        changed = {change.setting: change.value for change in self.changes if change.iteration <= iterations}
        return self._with(changed) if self.changes or self.plugins else self

    def value_after(self, iterations: int, name: str) -> Any:
        """One setting of `after`."""
        changed = (
            each.value for each in self.changes[::-1] if each.setting == name and each.iteration <= iterations
        )
        return next(changed, self[name])

    def uses(self, name: str) -> bool:
        """Whether a setting belongs to the present choices. effects.py has the whole rule."""
        return name in self._in_use

    def holds(self, fact: str) -> bool:
        return self._facts[fact]

    @cached_property
    def _facts(self) -> dict[str, bool]:
        return facts.facts_about(self.learner, self.plant, self.task)

    @cached_property
    def _in_use(self) -> frozenset[str]:
        known = self.values() | self._facts
        in_use = {name for name, setting in SETTINGS.items() if setting.has_effect(known)}
        for plugin in self.plugins:  # it uses whichever settings it names, such as width or gae_lambda
            if plugin.setting in in_use and (entry := REGISTRIES[plugin.setting].get(plugin.name)):
                in_use |= (SETTINGS.keys() & entry.arguments) - {"discount"}  # which the objective governs
        return frozenset(in_use)
