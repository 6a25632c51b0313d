"""How a setting is declared and checked. Flags, files, widgets and limits all follow from the declaration."""

import dataclasses
import functools
from collections.abc import Mapping
from typing import Any, TypeAlias, get_args

from pydantic import TypeAdapter, ValidationError

from swingup.sim.errors import SettingError

_adapter = functools.cache(TypeAdapter)

# Any one of the mappings will do. Within one, each choice must have one of the values listed.
Needs: TypeAlias = tuple[Mapping[str, list[str]], ...]


def when(**choices: str) -> Needs:
    """A condition such as when(update="adam ppo"). Add two together for either."""
    return ({choice: values.split() for choice, values in choices.items()},)


@dataclasses.dataclass(frozen=True)
class Setting:
    label: str
    help: str
    unit: str = ""
    limits: tuple[float, float] | None = None  # inclusive; anything else is refused
    slider: tuple[float, float] | None = None  # the useful part of the limits
    live: bool = False  # may change during a run
    primary: bool = False  # shown before the fold
    needs: Needs = ({},)  # the choices that give it effect
    # From the field that it describes:
    name: str = ""
    kind: Any = None  # bool, int, float, or a Literal of choices

    @property
    def choices(self) -> tuple[str, ...]:
        return get_args(self.kind)

    @property
    def allowed(self) -> str:
        if self.limits:
            low, high = (f"{bound:,}" if self.kind is int else f"{bound:g}" for bound in self.limits)
            return f"{'a whole number' if self.kind is int else 'a number'} from {low} to {high}"
        return " or ".join(self.choices or ("true", "false"))

    @property
    def condition(self) -> str:
        return ", or ".join(
            " and ".join(f"{choice} is {' or '.join(values)}" for choice, values in way.items())
            for way in self.needs
        )

    def has_effect(self, choices: Mapping[str, Any]) -> bool:
        return any(all(choices[name] in way[name] for name in way) for way in self.needs)

    def checked(self, given: object) -> Any:
        """The plain value of typed text, a number or a NumPy scalar."""
        try:
            value = _adapter(self.kind).validate_python(
                given.strip().lower() if isinstance(given, str) else given
            )
            if not self.limits or (self.limits[0] <= value <= self.limits[1] and not isinstance(given, bool)):
                return value
        except ValidationError:
            pass
        raise SettingError(f"{self.name} must be {self.allowed}, not {given!r}")


def as_text(value: object) -> str:
    """As it is typed, and with no digit lost."""
    return str(value).lower().removesuffix(".0")


def field(default: object, setting: Setting) -> Any:
    return dataclasses.field(default=default, metadata={"setting": setting})


@dataclasses.dataclass(frozen=True)
class Group:
    """A dataclass of settings, which checks them however it is built."""

    @classmethod
    @functools.cache
    def settings(cls) -> tuple[Setting, ...]:
        return tuple(
            dataclasses.replace(field.metadata["setting"], name=field.name, kind=field.type)
            for field in dataclasses.fields(cls)
        )

    def __post_init__(self) -> None:
        for setting in self.settings():
            object.__setattr__(self, setting.name, setting.checked(getattr(self, setting.name)))
