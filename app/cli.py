"""The command line. It imports nothing heavy until a command runs."""

import atexit
import difflib
import json
import math
import os
import signal
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import click

from swingup.app.flags import PATH, build_config, config_options, given, setting_options, warn_of_idle
from swingup.policy.config import unknown
from swingup.policy.lab.question import Brief, Question
from swingup.policy.storage import refuse_existing
from swingup.sim.errors import FileError, SwingupError

_CONTEXT = {"help_option_names": ["-h", "--help"], "max_content_width": 110}


def catch_interrupts() -> threading.Event:
    """Ctrl-C, a polite kill and a closed terminal set the event, so that the run can be kept."""
    interrupted = threading.Event()
    for number in signal.Signals:
        is_under_nohup = number.name == "SIGHUP" and signal.getsignal(number) is signal.SIG_IGN
        if number.name in ("SIGINT", "SIGTERM", "SIGHUP") and not is_under_nohup:
            signal.signal(number, lambda *_: interrupted.set())
    return interrupted


@click.command(
    context_settings=_CONTEXT,
    epilog="\b\nOther commands, each with its own --help:\n"
    "  swingup train           Train with no display. Its flags work here too.\n"
    "  swingup eval FILE       Score a saved policy.\n"
    "  swingup gradients FILE  Compare every gradient estimator at a saved policy.",
)
@click.argument("file", required=False, type=PATH)
@config_options(hidden=True)
@click.option(
    "--control",
    type=click.Choice(["policy", "manual", "none"], case_sensitive=False),
    default="policy",
    help="Who drives the cart at first.",
)
@click.option("--record", type=PATH, metavar="FILE.csv", help="Log each step of the cart on screen.")
@click.option("--force", is_flag=True, help="Let --record replace an existing file.")
@click.version_option(package_name="swingup")
def window(file: Path | None, control: str, record: Path | None, force: bool, **options: Any) -> int:
    """Watch a policy learn to swing up a cart-pole, or watch the saved policy FILE."""
    interrupted = catch_interrupts()
    from swingup.app.session import Launch
    from swingup.app.window import run_window
    from swingup.policy.files import load_policy

    if file and not os.path.exists(file) and difflib.get_close_matches(str(file), COMMANDS):
        raise unknown("command", str(file), COMMANDS)
    if file and file.suffix.lower() == ".toml" and not options["config"]:
        file, options["config"] = None, file
    config = build_config(options, load_policy(file).config if file else None)
    if record and not force:
        _refuse_without_force(refuse_existing, record)
    run_window(Launch(config, file, control, record), interrupted)
    return 0


@click.command(context_settings=_CONTEXT)
@click.option("--out", type=PATH, metavar="DIR", help="Where to write. The default is a new folder in runs/.")
@click.option("--force", is_flag=True, help="Replace a run that is already in DIR.")
@config_options(hidden=False)
def train(out: Path | None, force: bool, **options: Any) -> int:
    """Train with no display, and write policy.safetensors, metrics.csv and config.toml."""
    config, interrupted = build_config(options), catch_interrupts()
    from swingup.app.headless import train_to_folder
    from swingup.policy.files import refuse_existing_run

    if out and not force:
        _refuse_without_force(refuse_existing_run, out)
    train_to_folder(config, out, overwrite=force, interrupted=interrupted)
    return 130 if interrupted.is_set() else 0


@click.command("eval", context_settings=_CONTEXT)
@click.argument("file", type=PATH)
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
def evaluate(file: Path, as_json: bool) -> int:
    """Score the policy FILE over 1,024 starts, on the plant that it was trained on."""
    from swingup.policy.files import load_policy

    policy = load_policy(file)
    from swingup.app import reports
    from swingup.policy import evaluation

    if policy.config.task.goal == "balance":
        lengths = evaluation.evaluate_balance(policy)
        click.echo(json.dumps(lengths._asdict()) if as_json else reports.balance(lengths, policy.config.task))
        return 0
    verdict = evaluation.evaluate(policy)
    if not math.isfinite(verdict.cost):
        raise SwingupError(f"the simulation of {file} overflowed; its time step is too long for its plant")
    click.echo(json.dumps(verdict._asdict()) if as_json else reports.swing_up(verdict))
    return 0


@click.command(context_settings=_CONTEXT)
@click.argument("file", type=PATH)
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
@click.option("--batches", type=click.IntRange(8, 10_000), default=100, metavar="N", help="How many to draw.")
@click.option("--seed", type=click.IntRange(0, 2**31 - 1), default=0, metavar="N", help="Fixes the batches.")
@setting_options(Question.settings())
def gradients(file: Path, as_json: bool, batches: int, seed: int, **options: Any) -> int:
    """Freeze the policy FILE, and score the same batches with every gradient estimator.

    The objective, γ and λ are those that it was trained with, unless flags say otherwise.
    """
    from swingup.policy.files import load_policy

    policy, flags = load_policy(file), given(Question.settings(), options)
    brief = Brief.about(policy.settings, **flags)
    warn_of_idle(Question.settings(), flags, brief.uses)
    from tqdm import trange

    from swingup.app import reports
    from swingup.policy.lab.experiment import Experiment

    experiment = Experiment(policy, brief, seed)
    if batches > experiment.most_batches:
        click.echo(f"swingup: with this network, the lab holds {experiment.most_batches} batches", err=True)
    for _ in trange(min(batches, experiment.most_batches), unit="batch", leave=False, disable=None):
        experiment.sample()
    findings = experiment.findings()
    click.echo(json.dumps(findings.as_json()) if as_json else reports.gradients(findings))
    return 0


def _refuse_without_force(refuse: Callable[[Path], None], path: Path) -> None:
    try:
        refuse(path)
    except FileError as error:
        raise FileError(f"{error}; choose another place, or add --force to replace it") from None


COMMANDS = {"train": train, "eval": evaluate, "gradients": gradients}


def run(arguments: list[str]) -> int:
    command, name = window, "swingup"
    if arguments and arguments[0] in COMMANDS:
        command, name, arguments = COMMANDS[arguments[0]], f"swingup {arguments[0]}", arguments[1:]
    try:
        return int(command.main(arguments, name, standalone_mode=False))
    except click.Abort:
        return 130
    except click.ClickException as error:
        click.echo(f"{name}: {error.format_message()}", err=True)
        return 2
    except SwingupError as error:
        click.echo(f"{name}: {error}", err=True)
        return 1


def main() -> None:
    status = run(sys.argv[1:])
    if threading.active_count() > 1:
        # The worker may be inside a long call that cannot be interrupted, and a normal exit would abort.
        atexit._run_exitfuncs()
        with suppress(OSError):
            sys.stdout.flush()
        os._exit(status)
    sys.exit(status)
