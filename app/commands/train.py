"""`swingup train`."""

import dataclasses
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from swingup.app.commands.options import (
    CONTEXT,
    PATH,
    build_config,
    config_options,
    given,
    refuse_without_force,
)
from swingup.app.commands.signals import INTERRUPTED, catch_interrupts
from swingup.policy.config import SETTINGS
from swingup.sim.errors import SettingError, SwingupError

if TYPE_CHECKING:
    from swingup.policy.history import History


@click.command(context_settings=CONTEXT, short_help="Train with no display. Its flags work here too.")
@click.option("--out", type=PATH, metavar="DIR", help="Where to write. The default is a new folder in runs/.")
@click.option("--force", is_flag=True, help="Replace a run that is already in DIR.")
@click.option("--resume", type=PATH, metavar="DIR", help="Train the run in DIR on, there unless --out says.")
@click.option("--name", metavar="TEXT", help="What the window calls the run.")
@config_options(hidden=False)
def train(out: Path | None, force: bool, resume: Path | None, name: str | None, **options: Any) -> int:
    """Train with no display, and save the run as it goes."""
    config, interrupted = None if resume else build_config(options), catch_interrupts()
    from swingup.app.commands.headless import train_to_folder
    from swingup.app.compare.folder import is_comparison
    from swingup.app.disk.launch import kind_of
    from swingup.app.work.training import Training
    from swingup.policy.history import History
    from swingup.policy.run_files import NAME_FILE, RUN_FILES, checked_name, load_name, load_run

    if config:
        history = History(config)
    elif resume:
        kind, resume = kind_of(resume)
        if kind != "run":
            raise SwingupError(f"{resume} is not a run's folder, and a policy alone cannot be trained on")
        history, name = _carried_on(load_run(resume), options), load_name(resume) if name is None else name
        out = out or resume
        force = force or out.resolve() == resume.resolve()
    if out and (is_comparison(out) or is_comparison(out.resolve().parent.parent)):
        raise SwingupError(f"{out} belongs to a comparison; give another folder with --out")
    if out and not force:
        refuse_without_force(*(out / file for file in (*RUN_FILES, NAME_FILE)))
    train_to_folder(
        Training(history, checked_name(name or "")), out, overwrite=force, interrupted=interrupted
    )
    return INTERRUPTED if interrupted.is_set() else 0


def _carried_on(history: "History", options: dict[str, Any]) -> "History":
    """With the flags as changes from here on."""
    from swingup.policy.history import NOT_RESUMABLE

    if not history.is_resumable:
        raise SwingupError(NOT_RESUMABLE)
    if options["preset"] or options["config"] or options["change"]:
        raise SettingError(
            "a run that is resumed has its own settings; change live ones with their own flags"
        )
    now = history.config.after(history.iteration)
    asked, flags = build_config(options, now), given(SETTINGS.values(), options)
    changed = {name: asked[name] for name in flags if SETTINGS[name].live or asked[name] != now[name]}
    config = history.config.from_now_on(history.iteration, **changed)
    if config.run.iterations <= history.iteration:
        raise SettingError(
            f"the run is at iteration {history.iteration:,} already; give more with --iterations"
        )
    return dataclasses.replace(history, config=config)
