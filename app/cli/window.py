"""`swingup`: the window."""

import difflib
import os
from pathlib import Path
from typing import Any

import click

from swingup.app.cli.messages import warn
from swingup.app.cli.options import (
    CONTEXT,
    config_options,
    given,
    read_request,
    refuse_without_force,
    setting_options,
)
from swingup.app.cli.paths import SOURCE, TARGET, from_home
from swingup.app.cli.signals import catch_interrupts
from swingup.assets import LESSONS
from swingup.policy.config.effects import objections
from swingup.policy.config.tuning import Tuning
from swingup.policy.runtime.imports import import_uncollected
from swingup.sim.errors import SettingError


@click.command(context_settings=CONTEXT)
@click.argument("file", required=False, type=SOURCE)
@config_options(hidden=True)
@click.option(
    "--control",
    type=click.Choice(["policy", "lqr", "manual", "none"], case_sensitive=False),
    default="policy",
    help="Who drives the cart at first.",
)
@setting_options(Tuning.settings(), hidden=True)
@click.option("--lesson", metavar="NAME", help=f"Begin with a lesson: {', '.join(LESSONS)}, or a file.")
@click.option("--assist", is_flag=True, help="The keys and the mouse move a target for the controller.")
@click.option("--present", is_flag=True, help="Large type and a light theme, for a projector.")
@click.option("--record", type=TARGET, metavar="FILE.csv", help="Log each step of the cart on screen.")
@click.option("--force", is_flag=True, help="Let --record replace an existing file.")
@click.version_option(package_name="swingup")
@click.pass_obj
def window(
    commands: list[str],
    /,
    file: Path | None,
    control: str,
    lesson: str | None,
    assist: bool,
    present: bool,
    record: Path | None,
    force: bool,
    **options: Any,
) -> int:
    """Watch a policy learn to swing up a cart-pole, or open FILE.

    FILE is a policy, a run, a comparison, a lesson, or a .py file with act(states), which drives the cart.
    """
    interrupted = catch_interrupts()
    import_uncollected("swingup.app.window.loop")
    from swingup.app.compare.folder import load_plan
    from swingup.app.disk.launch import Launch, kind_of
    from swingup.app.lessons.files import find_lesson
    from swingup.app.window.loop import run_window
    from swingup.policy.store.policy_files import load_policy
    from swingup.policy.store.run_files import load_run

    if file and not os.path.exists(file) and difflib.get_close_matches(str(file), commands):
        raise SettingError.unknown("command", str(file), commands)
    own = None
    if file:  # read now, so that a bad one is reported before any window opens
        kind, file = kind_of(file)
        if kind == "settings" and not options["config"]:
            file, options["config"] = None, file
        elif kind == "lesson":
            if lesson is not None:
                raise SettingError(f"{file} is a lesson, and so is --lesson; give only one")
            file, lesson = None, str(file)
        elif kind == "comparison":
            own = load_plan(file).groups[0].config
        elif kind != "controller":
            own = (load_run if kind == "run" else load_policy)(file).config
    request = read_request(options, own)
    warn(*objections(*request))
    if record and not force:
        refuse_without_force(record)
    weights = given(Tuning.settings(), options)
    Tuning(**weights)  # so that a mistake is reported now
    launch = Launch(request.config, file, control, record, present, assist, weights, tuple(request.named))
    run_window(
        launch if lesson is None else launch._replace(lesson=find_lesson(from_home(lesson))), interrupted
    )
    return 0
