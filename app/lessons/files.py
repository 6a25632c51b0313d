"""Reading a lesson's file, and adding a step to one."""

import dataclasses
import functools
import os
import re
from pathlib import Path, PureWindowsPath
from typing import Any

import tomli_w
from click import format_filename
from pydantic import ValidationError

from swingup.app import names
from swingup.app.lessons.lesson import BUTTONS, FORMAT_VERSION, KEYS, Lesson, Script, Slide, Step, Table
from swingup.assets import EXAMPLES, LESSONS
from swingup.policy.config import SETTINGS, Config
from swingup.policy.explain.landscape import FIRST_POINT, LIMITS, Ascent, is_on_map
from swingup.policy.lab.question import Question, Setup, variants
from swingup.policy.store.config_file import document_of, read_toml
from swingup.policy.store.policy_files import load_policy
from swingup.policy.store.storage import read_text, write_atomically
from swingup.sim.errors import SettingError, SwingupError
from swingup.sim.plant import Plant
from swingup.sim.setting import Group
from swingup.sim.substeps import refuse_too_stiff

SUFFIX = ".toml"
# TOML would silently take the first letter of these for a tab, a new line or the like.
_LATEX = re.compile(r"(?<!\\)\\(bar|beta|frac|nabla|nu|rho|right|tau|text|theta|times)\b")


def is_lesson(path: Path) -> bool:
    """And not a file of settings."""
    return bool(re.search(r"(?m)^[^\S\n]*(\[+\s*steps\b|steps\s*=)", read_text(path)))


@functools.cache
def contents() -> list[tuple[str, str, str]]:
    """The name, title and summary of each lesson that ships."""
    tables = {name: read_toml(read_text(path)) for name, path in LESSONS.items()}
    return [(name, table["title"], table["summary"]) for name, table in tables.items()]


def find_lesson(name: str) -> Lesson:
    """One that ships, or else a file."""
    if shipped := LESSONS.get(name.strip().lower()):
        return read_lesson(shipped)
    if os.path.isfile(name) or Path(name).suffix:
        return read_lesson(Path(name))
    if os.path.isfile(name + SUFFIX):
        return read_lesson(Path(name + SUFFIX))
    raise SettingError.unknown("lesson", name, LESSONS)


def read_lesson(path: Path) -> Lesson:
    """Every step is checked now, and not in front of a class."""
    return _parse(read_text(path), path)


def add_step(path: Path, step: Table) -> Lesson:
    """At the end, leaving the rest of the file as its author wrote it. If need be, a file is begun."""
    if is_new := not os.path.lexists(path):
        text = tomli_w.dumps({"format_version": FORMAT_VERSION, "title": format_filename(path.stem)[:80]})
    else:
        text = read_text(path)
    policy = Path(step.get("policy", ""))
    if policy.anchor == path.absolute().anchor:  # so that the two can be moved together
        step = step | {"policy": Path(os.path.relpath(policy.resolve(), path.parent.resolve())).as_posix()}
    text = text.rstrip("\n") + "\n\n" + tomli_w.dumps({"steps": step}).replace("[steps]", "[[steps]]", 1)
    lesson = _parse(text, path)
    write_atomically(Path(os.path.realpath(path)), text.encode(), overwrite=not is_new)
    return lesson


def _parse(text: str, path: Path) -> Lesson:
    where = ""
    try:
        if command := _LATEX.search(text):
            raise SettingError(
                f"{command[0]} is LaTeX, which is not drawn; type the symbol itself, such as θ"
            )
        script = Script.model_validate(read_toml(text.replace("\N{NO-BREAK SPACE}", " ")))
        slides = []
        for number, step in enumerate(script.steps, 1):
            where = f"step {number}: "
            slides.append(_slide(step, script.settings, path.parent))
    except ValidationError as error:
        raise SettingError(f"{path}: {_complaint(error)}") from None
    except SwingupError as error:
        raise SettingError(f"{path}: {where}{error}") from None
    return Lesson(path, script.title or format_filename(path.stem), tuple(slides))


def _complaint(error: ValidationError) -> str:
    problem = error.errors()[0]
    place, where, model = problem["loc"], "", Script.model_fields
    if place[0] == "steps" and len(place) > 2:
        place, where, model = place[2:], f"step {int(place[1]) + 1}: ", Step.model_fields
    if problem["type"] == "extra_forbidden" and place[0] in SETTINGS:
        return f"{where}{place[0]} is a setting, so in a lesson it goes under settings"
    if problem["type"] == "extra_forbidden":
        keys = (field.alias or name for name, field in model.items())
        return f"{where}{SettingError.unknown('key', place[0], keys)}"
    if place[0] == "format_version":
        return f"format_version is {problem['input']!r}, and this swingup reads {FORMAT_VERSION}"
    if place[0] == "steps" and problem["type"] != "too_long":
        return "a lesson needs steps, each of which begins with the line [[steps]]"
    if problem["type"] == "value_error":
        return f"{where}{problem['ctx']['error']}"
    return f"{where}{place[0]}: {problem['msg'].lower().replace('tuple', 'list')}"


def _on_top(lower: Table, upper: Table) -> Table:
    """Settings that name a preset stand alone."""
    return upper if "preset" in upper else lower | upper


def _config(table: Table) -> Config:
    return document_of(table).config()


def _only_of(group: type[Group], table: Table) -> Table:
    known = [setting.name for setting in group.settings()]
    for name in table.keys() - known:
        raise SettingError.unknown("setting", name, known)
    return table


def _slide(step: Step, shared: Table, folder: Path) -> Slide:
    for key in sorted(step.model_fields_set - KEYS[step.page]):
        hint = (
            "; it shows the update after settings.iterations"
            if key == "iteration" and step.page == names.UPDATE
            else ""
        )
        raise SettingError(f"{key} has no effect on the page {step.page}{hint}")
    own = _on_top(shared, step.settings)
    if step.page == names.UPDATE and "iterations" not in document_of(own).values:
        own = own | {"iterations": 0}
    configs, loaded = tuple(_config(_on_top(own, each)) for each in ({}, *step.beside)), None
    if step.policy:
        # Windows would give the user's login to any computer that a stranger's lesson names.
        drive = PureWindowsPath(step.policy).drive
        if drive.startswith("\\\\") and drive != folder.absolute().drive:
            raise SettingError("its policy is on another computer; put that beside the lesson")
        path = next(
            (each for each in EXAMPLES if each.stem == step.policy),
            Path(os.path.realpath(folder / step.policy)),
        )
        refuse_too_stiff((policy := load_policy(path)).plant)
        loaded = path, policy
    on_cart = loaded[1].config if loaded else configs[0]
    if step.race and not step.beside:
        raise SettingError("race needs a run beside this one")
    if step.iteration is not None and step.iteration > configs[0].run.iterations:
        raise SettingError(
            f"iteration is {step.iteration:,}, but the run has only {configs[0].run.iterations:,}"
        )
    dataclasses.replace(on_cart.plant, **_only_of(Plant, step.altered))
    if step.page == names.LAB:
        Setup.about(on_cart, **_only_of(Question, step.lab))
    for name in set(step.estimators) - variants().keys():
        raise SettingError.unknown("estimator", name, variants())
    _check_controls(step)
    point = step.point or FIRST_POINT
    if not is_on_map(point):
        across, up = (f"{low:g} to {high:g}" for low, high in LIMITS)
        raise SettingError(f"point must be on the map, which runs from {across} and from {up}")
    return Slide(step, configs, loaded, Ascent(**_only_of(Ascent, step.landscape)), point)


def _check_controls(step: Step) -> None:
    groups: dict[str, Any] = {names.LANDSCAPE: Ascent, names.LAB: Question}
    settings = groups[step.page].settings() if step.page in groups else SETTINGS.values()
    known = [*BUTTONS[step.page], *(setting.name for setting in settings if not setting.is_text)]
    for name in step.controls:
        if name not in known:
            if labelled := [each.name for each in settings if each.label.casefold() == name.casefold()]:
                raise SettingError(
                    f"a control goes by its setting's name: {' or '.join(labelled)}, not {name!r}"
                )
            raise SettingError(f"on the page {step.page}, {SettingError.unknown('control', name, known)}")
