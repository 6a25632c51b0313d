"""How a setting is declared. Flags, files, widgets and limits all follow from the declaration."""

import dataclasses
from collections.abc import Mapping
from typing import Any

from pydantic import ConfigDict

STRICT = ConfigDict(extra="forbid", allow_inf_nan=False)


@dataclasses.dataclass(frozen=True)
class About:
    label: str
    help: str
    unit: str = ""
    limits: tuple[float, float] | None = None  # inclusive; anything else is refused
    slider: tuple[float, float] | None = None  # the useful part of the limits
    live: bool = False  # may change during a run
    primary: bool = False  # shown before the fold
    needs: Mapping[str, str] = dataclasses.field(default_factory=dict)  # the choices that give it effect


def setting(default: object, about: About) -> Any:
    """A dataclass field. pydantic reads its bounds from the metadata."""
    bounds = dict(zip(("ge", "le"), about.limits, strict=True)) if about.limits else {}
    return dataclasses.field(default=default, metadata={"about": about, **bounds})
