"""`swingup eval`."""

import dataclasses
import json
import math
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from swingup.app.cli.options import CONTEXT, given, plugin_option, refuse_without_force, setting_options
from swingup.app.cli.paths import TARGET, matches
from swingup.policy.config import Config, usual_preset
from swingup.policy.config.tuning import LQR, Tuning
from swingup.sim.errors import OVERFLOW, SettingError, SwingupError
from swingup.sim.plant import Plant
from swingup.sim.task import Task

if TYPE_CHECKING:
    from swingup.app.evaluate.evaluation import Findings, NamedController, Question

_TASK_SETTINGS = [setting for setting in Task.settings() if setting.name in ("goal", "reward")]
_STUCK_SECONDS = 60.0  # longer than the window waits, since a first call may have something to compile


@click.command("eval", context_settings=CONTEXT, short_help="Score policies, LQR and your own controllers.")
@click.argument("names", nargs=-1, required=True, metavar="FILE|lqr…")
@click.option("--json", "as_json", is_flag=True, help="Print a JSON object; for several controllers, a list.")
@click.option(
    "--starts", type=click.IntRange(4, 1_000_000), default=1024, metavar="N", help="1,024 if not given."
)
@click.option(
    "--vary",
    multiple=True,
    metavar="SETTING=A,B,…",
    help="Also find the success at these values of a plant setting.",
)
@click.option(
    "--out", type=TARGET, metavar="DIR", help="Write CSV files and pictures, with a map of the starts."
)
@click.option("--force", is_flag=True, help="Replace those that are already in DIR.")
@click.option("--preset", metavar="NAME", help="Use this preset's plant and task.")
@plugin_option
@setting_options([*Plant.settings(), *_TASK_SETTINGS, *Tuning.settings()])
def evaluate(
    names: tuple[str, ...],
    as_json: bool,
    starts: int,
    vary: tuple[str, ...],
    out: Path | None,
    force: bool,
    **options: Any,
) -> int:
    """Score each FILE, which is a policy or a .py file with act(states), and LQR if one of the names is lqr.

    All run on the first policy's plant and task, with any changes that the flags make. LQR is designed for
    the plant that this policy was trained on, so that both meet the same surprises. With no policy, it is
    designed for the plant asked for. One that fails is named and left out, and the others are still scored.
    """
    from swingup.app.evaluate import report
    from swingup.app.evaluate.evaluation import Question, Variation, refuse_too_many

    names = tuple(match for name in names for match in matches(name))
    refuse_too_many(len(names))
    if len(vary) > 1:
        raise SettingError("--vary takes one setting at a time here")
    name, _, values = "".join(vary).partition("=")
    variation = Variation.parsed(name, values) if vary else None
    if out and not force:
        refuse_without_force(*(out / file for file in report.FILES))
    with redirect_stdout(sys.stderr):  # a user's code may print
        question = Question(*_field(names, options), starts, out is not None, variation)
        findings = _scored(question, is_alone=len(names) == 1)
        if not findings.metrics:
            return 1
        answer = _as_json(findings, as_list=len(names) > 1) if as_json else _as_text(findings)
    if not findings.question.task.can_fail and not any(math.isfinite(each.cost) for each in findings.metrics):
        raise SwingupError(OVERFLOW)
    for line in report.mismatches(findings.question):
        click.echo(f"swingup eval: {line}", err=True)
    click.echo(answer)
    if out:
        report.write_report(findings, out, overwrite=force)
        click.echo(f"Saved in {out}", err=as_json)
    return 0 if len(findings.metrics) == len(names) else 1


@contextmanager
def _left_out_if_it_fails(name: str, *, is_alone: bool) -> Iterator[None]:
    """One student's mistake must not keep a whole class from being scored."""
    from swingup.policy.runtime.user_code import interrupted_if_stuck

    if is_alone:  # its author may be stepping through it in a debugger
        yield
        return
    try:
        with interrupted_if_stuck(_STUCK_SECONDS):
            yield
    except SwingupError as error:
        click.echo(f"swingup eval: {click.format_filename(name)} is left out: {error}", err=True)


def _scored(question: "Question", *, is_alone: bool) -> "Findings":
    from swingup.app.evaluate.evaluation import Evaluation

    findings = Evaluation(question._replace(controllers=())).findings  # which refuses a fault of them all
    for named in question.controllers:
        with _left_out_if_it_fails(named.name, is_alone=is_alone):
            evaluation = Evaluation(question._replace(controllers=(named,)))
            list(evaluation.work())
            findings = findings.beside(evaluation.findings)
    return findings


def _field(
    names: tuple[str, ...], options: dict[str, Any]
) -> tuple[tuple["NamedController", ...], Plant, Task]:
    from swingup.app.evaluate.evaluation import NamedController
    from swingup.policy.store.controllers import is_policy, load_controller
    from swingup.policy.store.policy_files import load_policy

    policies, controllers, is_alone = {}, [], len(names) == 1
    for name in filter(is_policy, names):
        with _left_out_if_it_fails(name, is_alone=is_alone):
            policies[name] = load_policy(name)
    first = next((policy.config for policy in policies.values()), None)
    flags = given(Plant.settings(), options)
    world = (
        Config.preset(options["preset"]) if options["preset"] else first or Config.preset(usual_preset(flags))
    )
    plant = dataclasses.replace(world.plant, **flags)
    task = dataclasses.replace(world.task, **given(_TASK_SETTINGS, options))
    task.formula(plant)  # so that a mistake in it is reported now
    if (tuning := given(Tuning.settings(), options)) and LQR not in map(str.lower, names):
        raise SettingError(f"{', '.join(tuning)} has no effect unless {LQR} is evaluated")
    made_for = first.plant if first else plant
    suited = Tuning.suited_to(made_for, **tuning)
    for name in (name for name in names if name in policies or not is_policy(name)):
        with _left_out_if_it_fails(name, is_alone=is_alone):
            controller = policies.get(name) or load_controller(name, made_for, suited)
            controllers.append(NamedController(click.format_filename(name), controller))
    return tuple(controllers), plant, task


def _figures(findings: "Findings", index: int) -> dict[str, float]:
    from swingup.app.evaluate import report
    from swingup.policy.evaluation.evaluator import try_out

    question, standard = findings.question, findings.question.standard
    figures = report.figures(findings.metrics[index], question)
    if "steps" in figures:
        controller = question.controllers[index].controller
        sampled = try_out(controller, standard, standard.starts(question.starts), is_sampled=True)
        figures = {"steps": figures["steps"], "sampled_steps": float(sampled.steps.mean())} | figures
    return figures


def _as_json(findings: "Findings", *, as_list: bool) -> str:
    from swingup.app.evaluate import report

    objects, question = [], findings.question
    for index, (name, _) in enumerate(question.controllers):
        figures = _figures(findings, index).items()
        entry: dict[str, object] = {key: value if math.isfinite(value) else None for key, value in figures}
        if question.variation:
            entry["sweep"] = report.sweep_points(findings, index)
        objects.append(entry | {"diagnosis": report.diagnosis_of(findings, index), "controller": name})
    return json.dumps(objects if as_list else objects[0])


def _as_text(findings: "Findings") -> str:
    from swingup.app import reports
    from swingup.app.evaluate import report

    question, columns = findings.question, report.columns(findings.question)
    names = [name for name, _ in question.controllers]
    if len(names) > 1:
        rows = [(column.heading, *map(column.cell, findings.metrics)) for column in columns]
        tables = [reports.table([("", *names), *rows])]
    else:
        rows = report.headline_rows(_figures(findings, 0), question)
        listed = [row[0] for row in rows]
        rows += [
            (each.heading, each.cell(findings.metrics[0]), each.meaning)
            for each in columns
            if each.heading not in listed
        ]
        tables = [reports.table(rows)]
    if diagnoses := report.diagnoses(findings):
        tables.append("\n".join(diagnoses))
    if variation := question.variation:
        points = zip(variation.values, *findings.curves, strict=True)
        rows = [(f"{value:g}", *map(report.percentages, shares)) for value, *shares in points]
        tables.append(reports.table([(f"success at {variation.setting}", *names), *rows]))
    return "\n\n".join(tables)
