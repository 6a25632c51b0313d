"""How a setting is declared and checked. Flags, files, widgets and limits all follow from the declaration."""

import dataclasses
import functools
from collections.abc import Mapping
from itertools import starmap
from typing import Any, TypeAlias, get_args

from pydantic import TypeAdapter, ValidationError

from swingup.sim.errors import SettingError

_adapter = functools.cache(TypeAdapter)

# Any one of the mappings will do. Within one, each choice must have one of the values listed, and each key
# with no values is a fact that must hold.
Needs: TypeAlias = tuple[Mapping[str, list[str]], ...]


def when(*facts: str, **choices: str) -> Needs:
    """A condition such as when(update="adam ppo"). Add two together for either."""
    return ({choice: values.split() for choice, values in choices.items()} | {fact: [] for fact in facts},)


@dataclasses.dataclass(frozen=True)
class Setting:
    label: str
    help: str
    unit: str = ""
    limits: tuple[float, float] | None = None  # inclusive; anything else is refused
    slider: tuple[float, float] | None = None  # the useful part of the limits
    live: bool = False  # may change during a run
    primary: bool = False  # on the first screen
    needs: Needs = ({},)  # the choices that give it effect
    registry: Mapping[str, object] | None = None  # of its choices, if a user may add to them
    # From the field that it describes:
    name: str = ""
    kind: Any = None  # bool, int, float, str, or a Literal of choices

    @property
    def choices(self) -> tuple[str, ...]:
        return get_args(self.kind) if self.registry is None else tuple(self.registry)

    @property
    def is_text(self) -> bool:
        return self.kind is str and self.registry is None

    @property
    def allowed(self) -> str:
        if self.limits:
            low, high = (f"{bound:,}" if self.kind is int else f"{bound:g}" for bound in self.limits)
            return f"{'a whole number' if self.kind is int else 'a number'} from {low} to {high}"
        return "text, in quotes" if self.is_text else " or ".join(self.choices or ("true", "false"))

    @property
    def condition(self) -> str:
        def words(name: str, values: list[str]) -> str:
            return f"{name} is {' or '.join(values)}" if values else name

        return ", or ".join(" and ".join(starmap(words, way.items())) for way in self.needs)

    def has_effect(self, known: Mapping[str, Any]) -> bool:
        """`known` has the value of each choice, and whether each fact holds."""
        return any(
            all(known[name] in values if values else known[name] for name, values in way.items())
            for way in self.needs
        )

    def checked(self, given: object) -> Any:
        """The plain value of typed text, a number or a NumPy scalar."""
        try:
            value = _adapter(self.kind).validate_python(
                " ".join(given.lower().split()) if isinstance(given, str) else given
            )
            if not self.limits or (self.limits[0] <= value <= self.limits[1] and not isinstance(given, bool)):
                return value
        except ValidationError:
            pass
        raise SettingError(f"{self.name} must be {self.allowed}, not {given!r}")


def as_text(value: object) -> str:
    """As it is typed, and with no digit lost."""
    return value if isinstance(value, str) else str(value).lower().removesuffix(".0")


def field(default: object, setting: Setting, *, kw_only: bool = False) -> Any:
    return dataclasses.field(default=default, kw_only=kw_only, metadata={"setting": setting})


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
