"""`swingup compare`."""

import dataclasses
import threading
import time
from contextlib import closing
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from swingup.app.cli.messages import warn
from swingup.app.cli.options import CONTEXT, config_options, read_request, unpaced
from swingup.app.cli.paths import SOURCE, TARGET
from swingup.app.cli.signals import INTERRUPTED, catch_interrupts
from swingup.app.compare.plan import MAX_RUNS, Plan, Progress, parse_sweep
from swingup.policy.runtime.shell import command_line
from swingup.sim.errors import FileError, SettingError

if TYPE_CHECKING:
    from swingup.app.compare.comparison import Comparison

_THEN = "--then"


class _Command(click.Command):
    """click has no flags that take any number of words, and forgets the order of different flags."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        ctx.meta["typed"], words = command_line(["swingup", "compare", *args]), list[str]()
        for word in args:
            if word == _THEN:
                words.append(f"--vary={_THEN}")
            elif words[-2:-1] in (["--presets"], ["--vary"]) and not word.startswith("-"):
                words[-1] += f" {word}"
            else:
                words.append(word)
        return super().parse_args(ctx, words)


@click.command(
    cls=_Command,
    context_settings=CONTEXT,
    short_help="Train presets or settings over several seeds, and plot them together.",
    epilog="Every flag of `swingup train` that names a setting works here, and applies to all the runs.",
)
@click.option("--presets", multiple=True, metavar="NAME…", help="Compare these presets.")
@click.option(
    "--vary",
    multiple=True,
    metavar="SETTING=A,B,…",
    help="Try each value. Repeat it for every combination, and put --then before another sweep.",
)
@click.option(
    "--seeds", type=click.IntRange(1, MAX_RUNS), default=5, metavar="N", help="Runs of each; 5 if not given."
)
@click.option(
    "--by",
    type=click.Choice(["steps", "iteration", "seconds"], case_sensitive=False),
    help="What curves.png plots against: steps, unless the comparison was given another before.",
)
@click.option(
    "--out", type=TARGET, metavar="DIR", help="Where to write. The default is a new folder in runs/."
)
@click.option("--resume", type=SOURCE, metavar="DIR", help="Carry on with the comparison in DIR.")
@click.option("--jobs", type=click.IntRange(1), metavar="N", help="Processes, in place of one for each core.")
@config_options(hidden=True)
@click.pass_context
def compare(
    context: click.Context,
    /,
    by: Progress | None,
    out: Path | None,
    resume: Path | None,
    jobs: int | None,
    **options: Any,
) -> int:
    """Train groups of runs on every core, and write curves.csv, summary.csv and curves.png.

    After an interruption, the same command with the same --out carries on where it stopped.
    """
    asked = (context.get_parameter_source(name) for name in ("out", *options))
    if resume and click.core.ParameterSource.COMMANDLINE in asked:
        raise SettingError(
            "a comparison that is resumed has its own settings and folder; give --resume alone"
        )
    plan, interrupted = None if resume else _plan(options, context.meta["typed"]), catch_interrupts()
    from swingup.app import reports
    from swingup.app.compare import folder, report
    from swingup.app.compare.comparison import Comparison
    from swingup.policy.store.folders import Writer, new_folder

    if resume:
        folder.load_plan(resume)  # so that no folder is made for a name that is mistyped
    out = resume or out or new_folder(Path("runs"), "comparison")
    with Writer(out):
        if plan:
            plan = _settled(plan, out, by)
        else:
            plan = folder.load_plan(out)
            plan = plan.plotted_by(by or plan.by)
        folder.save_plan(plan, out)
        comparison = Comparison(plan, out)
        _train(comparison, jobs, interrupted)
        report.write_report(plan, summaries := comparison.summaries, out)
    rows = [
        (group.label, *report.cells(plan, each, plan.by))
        for group, each in zip(plan.groups, summaries, strict=True)
    ]
    click.echo(reports.table([("group", *report.headings(plan, summaries, plan.by)), *rows]))
    click.echo(f"Medians over the seeds, with 95% intervals. Saved in {out}")
    for index, (group, summary) in enumerate(zip(plan.groups, summaries, strict=True)):
        if shortfall := report.shortfall(plan, index, summary):
            click.echo(f"{group.label}: {shortfall}")
    if plan.caution:
        click.echo(f"swingup compare: {plan.caution}", err=True)
    for group, summary in zip(plan.groups, summaries, strict=True):
        for error in summary.errors[:1]:
            click.echo(f"swingup compare: {group.label}: {error}", err=True)
    if interrupted.is_set():
        click.echo(f"Interrupted. To carry on: {command_line(['swingup', 'compare', f'--resume={out}'])}")
        return INTERRUPTED
    return int(any(summary.errors for summary in summaries))


def _plan(options: dict[str, Any], command: str) -> Plan:
    presets = dict.fromkeys(" ".join(options["presets"]).replace(",", " ").lower().split())
    if presets and options["preset"]:
        raise SettingError("give either --preset or --presets")
    requests = [read_request(options | {"preset": name}) for name in presets or [options["preset"]]]
    sweeps = []
    for is_then, variations in groupby(options["vary"], _THEN.__eq__):
        pairs = [text.partition("=") for text in variations]
        if not is_then:
            if any(not equals or "=" in values for _, equals, values in pairs):
                raise SettingError(
                    "each --vary takes one setting and its values, as in --vary gae_lambda=0,0.9,1"
                )
            sweeps.append(parse_sweep([(name, values) for name, _, values in pairs]))
    plan = Plan.of([each.config for each in requests], sweeps, options["seeds"], command)
    named = requests[0].named
    warn(*plan.objections(named), *unpaced(named))
    return plan


def _settled(plan: Plan, out: Path, by: Progress | None) -> Plan:
    """A folder may hold the same comparison already, with no more seeds than these."""
    from swingup.app.compare import folder
    from swingup.policy.store.run_files import is_run
    from swingup.policy.store.storage import refuse_existing

    if folder.is_comparison(out):
        before = folder.load_plan(out)
        if before.groups != plan.groups or before.seeds > plan.seeds:
            raise FileError(f"{out} holds another comparison; choose another place")
        plan = plan if by else plan.plotted_by(before.by)
    elif is_run(out):
        raise FileError(f"{out} holds a run; choose another place")
    else:
        for name in folder.REPORT_FILES:
            refuse_existing(out / name)
    return dataclasses.replace(plan, by=by) if by else plan


def _train(comparison: "Comparison", jobs: int | None, interrupted: threading.Event) -> None:
    from swingup.app.cli.headless import progress_bar

    list(comparison.read())
    bar = progress_bar(len(comparison.plan.runs), comparison.ended, "run")
    with bar, closing(comparison.train(jobs, is_polite=False)) as work:
        for rest in work:
            if interrupted.is_set():
                break
            time.sleep(rest)
            bar.update(comparison.ended - bar.n)
        bar.update(comparison.ended - bar.n)
    if interrupted.is_set():
        list(comparison.read())  # each run has saved a little more than it last reported
