"""A lesson is a few steps, and each step says what the window shows. docs/lessons.md describes every key."""

import re
from functools import partial
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, FiniteFloat

from swingup.app import names
from swingup.policy.config import Config
from swingup.policy.explain.landscape import Ascent, Gains
from swingup.policy.explain.update_record import ADVANTAGE, OWN, REWARDS_TO_GO, WHOLE_RETURN
from swingup.policy.models.policy import Policy
from swingup.sim.errors import SettingError

FORMAT_VERSION = 1
MOST_STEPS, MOST_BESIDE, LONGEST_TITLE, LONGEST_TEXT = 100, 4, 80, 600
PAGES = names.TRAIN, names.PLAY, names.UPDATE, names.LANDSCAPE, names.NETWORK, names.LAB
# Beside the settings, which are controls too.
BUTTONS = {
    names.TRAIN: ("timeline", "driver"),
    names.NETWORK: ("timeline",),
    names.PLAY: ("timeline", "handling"),
    names.UPDATE: ("stages", "credit", "apply"),
    names.LANDSCAPE: ("layers",),
    names.LAB: ("timeline",),
}
_EVERYWHERE = {"title", "text", "to_try", "page", "controls"}
_OF_A_POLICY = _EVERYWHERE | {"settings", "policy", "iteration", "paced"}
_OF_THE_SCENE = _OF_A_POLICY | {"beside", "labels", "race", "driver", "sampled", "swarm", "altered"}
# Those that have an effect on each page.
KEYS = {
    names.TRAIN: _OF_THE_SCENE | {"plots"},
    names.NETWORK: _OF_THE_SCENE,
    names.PLAY: _OF_A_POLICY,
    names.UPDATE: _EVERYWHERE | {"settings", "stage", "credit", "action"},
    names.LANDSCAPE: _EVERYWHERE | {"point", "layers", "landscape"},
    names.LAB: _OF_A_POLICY | {"lab", "estimators"},
}


def known_as(kind: str, known: tuple[str, ...], given: str) -> str:
    """In any case."""
    for name in known:
        if name.casefold() == " ".join(given.split()).casefold():
            return name
    raise SettingError.unknown(kind, given, known)


def _one_of(kind: str, *known: str) -> AfterValidator:
    return AfterValidator(partial(known_as, kind, known))


def _on_one_line(text: str) -> str:
    return " ".join(text.split())


def _in_paragraphs(text: str) -> str:
    """As in Markdown, a line runs on unless a blank one or a bullet follows."""
    return "\n".join(map(_on_one_line, re.split(r"\n\s*\n|\n(?=\s*(?:[-*•]|\d\.) )", text.strip())))


Title = Annotated[str, Field(max_length=LONGEST_TITLE), AfterValidator(_on_one_line)]
Text = Annotated[str, Field(max_length=LONGEST_TEXT), AfterValidator(_in_paragraphs)]
Count = Annotated[int, Field(ge=0, lt=2**31)]
Table = dict[str, Any]


class Step(BaseModel):
    """As it is written."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    title: Title = ""
    text: Text = ""
    to_try: Text = Field(default="", alias="try")
    page: Annotated[str, _one_of("page", *PAGES)] = names.TRAIN
    controls: tuple[str, ...] = ()
    # What is trained, and what is on the cart.
    settings: Table = {}
    beside: tuple[Table, ...] = Field(default=(), max_length=MOST_BESIDE)
    labels: tuple[Title, ...] = ()  # of the run and those beside it
    paced: bool = False
    iteration: Count | None = None
    policy: str = Field(default="", pattern=r"^[^\x00]*$")
    race: bool = False
    driver: Annotated[str, _one_of("driver", "policy", "lqr", "manual", "none")] = "policy"
    sampled: bool = False
    swarm: bool = False
    altered: Table = {}
    # What each page shows.
    plots: Annotated[str, _one_of("plots", *names.PLOTS)] = names.RETURN
    stage: Annotated[str, _one_of("stage", *names.STAGES)] = names.TRY
    credit: Annotated[str, _one_of("credit", WHOLE_RETURN, REWARDS_TO_GO, ADVANTAGE, OWN)] = OWN
    action: tuple[Count, Count] | None = None
    point: tuple[FiniteFloat, FiniteFloat] | None = None
    layers: tuple[Annotated[str, _one_of("layer", *names.LAYERS)], ...] = names.LAYERS
    landscape: Table = {}
    lab: Table = {}
    estimators: tuple[str, ...] = ()


class Script(BaseModel):
    """A whole file, as it is written."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    format_version: Literal[1] = 1
    title: Title = ""
    summary: Text = ""
    settings: Table = {}
    steps: tuple[Step, ...] = Field(min_length=1, max_length=MOST_STEPS)


class Slide(NamedTuple):
    """A step, with all that it names checked and at hand."""

    step: Step
    configs: tuple[Config, ...]  # of its run, and of those beside it
    loaded: tuple[Path, Policy] | None  # on the cart in place of a run
    ascent: Ascent
    point: Gains


class Lesson(NamedTuple):
    path: Path
    title: str
    slides: tuple[Slide, ...]
