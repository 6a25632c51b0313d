"""`swingup train`."""

import dataclasses
import os
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from swingup.app.cli.messages import warn
from swingup.app.cli.options import (
    CONTEXT,
    config_options,
    read_request,
    refuse_without_force,
    unpaced,
)
from swingup.app.cli.paths import SOURCE, TARGET
from swingup.app.cli.signals import INTERRUPTED, catch_interrupts
from swingup.policy.config import SETTINGS
from swingup.policy.config.effects import objections
from swingup.sim.errors import SettingError, SwingupError

if TYPE_CHECKING:
    from swingup.policy.store.history import History
    from swingup.policy.store.run_writer import RunWriter


@click.command(context_settings=CONTEXT, short_help="Train with no display. Its flags work here too.")
@click.option(
    "--out", type=TARGET, metavar="DIR", help="Where to write. The default is a new folder in runs/."
)
@click.option("--force", is_flag=True, help="Replace a run that is already in DIR.")
@click.option(
    "--resume", type=SOURCE, metavar="DIR", help="Train the run in DIR on, there unless --out says."
)
@click.option(
    "--from",
    "origin",
    type=click.IntRange(0),
    metavar="N",
    help="With --resume: branch from this iteration of its timeline, and leave DIR as it is.",
)
@click.option("--name", metavar="TEXT", help="What the window calls the run.")
@config_options(hidden=False)
def train(
    out: Path | None, force: bool, resume: Path | None, origin: int | None, name: str | None, **options: Any
) -> int:
    """Train with no display, and save the run as it goes."""
    if origin is not None and not resume:
        raise SettingError("--from branches from a run; name it with --resume")
    request, interrupted = None if resume else read_request(options), catch_interrupts()
    from swingup.app import reports
    from swingup.app.cli.headless import train_to_folder
    from swingup.app.jobs.training import Training
    from swingup.policy.store.history import History
    from swingup.policy.store.run_files import checked_name, load_name

    writer, name = None, name and checked_name(name)
    if request:
        history = History(request.config)
        warn(*objections(*request), *unpaced(request.named))
    elif resume:
        source = _source(resume)
        parent = source.read()
        is_in_place = (out or source.folder).resolve() == source.folder.resolve()
        if origin is not None:
            if out and is_in_place:
                raise SettingError(f"a branch leaves {out} as it is; give another folder with --out")
            history = _carried_on(branch := parent.branch(origin), options, is_branch=True)
            warn(*reports.branching(str(source.folder), parent, branch))
        else:
            history = _carried_on(parent, options, is_branch=False)
            name = load_name(source.folder) if name is None else name
            if is_in_place:
                writer, out = source, source.folder
    _refuse_comparisons(out)
    is_new_folder = not (out and os.path.lexists(out))
    writer = writer or _new_writer(out, history.label, force)
    try:
        with writer:  # locked now, not after an hour
            train_to_folder(Training(history, name or ""), writer, interrupted)
    finally:
        if is_new_folder:
            with suppress(OSError):  # which spares it unless nothing was saved
                writer.folder.rmdir()
    return INTERRUPTED if interrupted.is_set() else 0


def _source(path: Path) -> "RunWriter":
    from swingup.app.disk.launch import kind_of
    from swingup.policy.store.run_writer import RunWriter

    kind, folder = kind_of(path)
    if kind != "run":
        raise SwingupError(f"{folder} is not a run's folder, and a policy alone cannot be trained on")
    return RunWriter(folder)


def _refuse_comparisons(out: Path | None) -> None:
    from swingup.app.compare.folder import RUNS_FOLDER, is_comparison

    places = [out.resolve(), *out.resolve().parents] if out else []
    if any(
        map(is_comparison, [*places[:1], *(place.parent for place in places if place.name == RUNS_FOLDER)])
    ):
        raise SwingupError(f"{out} belongs to a comparison; give another folder with --out")


def _new_writer(out: Path | None, label: str, force: bool) -> "RunWriter":
    from swingup.policy.store.folders import latest, new_folder
    from swingup.policy.store.run_files import RUN_ENTRIES
    from swingup.policy.store.run_writer import RunWriter

    if out and not force:
        refuse_without_force(*(latest(out / file) for file in RUN_ENTRIES))
    return RunWriter(out or new_folder(Path("runs"), label), overwrite=force)


def _carried_on(history: "History", options: dict[str, Any], *, is_branch: bool) -> "History":
    """With the flags as changes from here on. A branch may stop at once, which just goes back."""
    from swingup.policy.store.history import NOT_RESUMABLE

    if not history.is_resumable:
        raise SwingupError(f"{NOT_RESUMABLE}, as with --from {history.iteration}")
    if any(options[name] for name in ("preset", "config", "change", "fresh_at")):
        raise SettingError(
            "a run that is resumed has its own settings; change live ones with their own flags"
        )
    done, now = history.iteration, history.config.after(history.iteration)
    asked, named, _ = read_request(options, now)
    changed = {name: asked[name] for name in named if SETTINGS[name].live or asked[name] != now[name]}
    config = history.config.from_now_on(done, **changed)
    if config.run.iterations < done or (config.run.iterations == done and not is_branch):
        raise SettingError(f"the run is at iteration {done:,} already; give more with --iterations")
    added = [change for change in config.changes if change not in history.config.changes]
    replaced = (change for change in history.config.changes if change not in config.changes)
    warn(
        *objections(dataclasses.replace(config, fresh_at=()), [], added),
        *(f"the change of {name} that was due at iteration {at:,} is dropped" for at, name, _ in replaced),
        *unpaced(named),
    )
    return dataclasses.replace(history, config=config)
