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
from typing import Any, TypeVar

import click

from swingup.policy.config import SETTINGS, Config, unknown
from swingup.policy.config_file import load_config
from swingup.policy.presets import DEFAULT_PRESET, PRESETS
from swingup.policy.storage import refuse_existing
from swingup.sim.errors import FileError, SwingupError

Command = TypeVar("Command", bound=Callable[..., Any])
_PATH = click.Path(path_type=Path, readable=False)
_CONTEXT = {"help_option_names": ["-h", "--help"], "max_content_width": 110}


def config_options(*, hidden: bool) -> Callable[[Command], Command]:
    """--preset, --config and a flag for each setting. Values stay text: Config checks them all one way."""

    def decorate(command: Command) -> Command:
        for name, setting in reversed(SETTINGS.items()):
            flag = name.replace("_", "-")
            command = click.option(
                f"--{flag}/--no-{flag}" if setting.kind is bool else f"--{flag}",
                default=None,
                metavar="|".join(setting.choices) or ("N" if setting.kind is int else "X"),
                help=f"{setting.help} [{setting.unit}]" if setting.unit else setting.help,
                hidden=hidden,
            )(command)
        presets = f"One of {', '.join(PRESETS)}. The default is {DEFAULT_PRESET}."
        command = click.option("--config", type=_PATH, metavar="FILE.toml", help="Settings to use.")(command)
        return click.option("--preset", metavar="NAME", help=presets)(command)

    return decorate


def build_config(options: dict[str, Any], otherwise: Config | None = None) -> Config:
    """Flags win over the settings file, and the file over the preset."""
    preset, file = options["preset"], options["config"]
    if file:
        base = load_config(file, preset)
    else:
        base = Config.preset(preset) if preset else otherwise or Config.preset()
    flags = {name: options[name] for name in SETTINGS if options[name] is not None}
    config = base.replace(**flags)
    for name in flags:
        if not config.uses(name):
            needs = " and ".join(f"{choice} is {value}" for choice, value in SETTINGS[name].needs.items())
            click.echo(f"swingup: {name} has no effect unless {needs}", err=True)
    return config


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
    "  swingup train      Train with no display. Its flags work here too.\n"
    "  swingup eval FILE  Score a saved policy.",
)
@click.argument("file", required=False, type=_PATH)
@config_options(hidden=True)
@click.option(
    "--control",
    type=click.Choice(["policy", "manual", "none"], case_sensitive=False),
    default="policy",
    help="Who drives the cart at first.",
)
@click.option("--record", type=_PATH, metavar="FILE.csv", help="Log each step of the cart on screen.")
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
@click.option(
    "--out", type=_PATH, metavar="DIR", help="Where to write. The default is a new folder in runs/."
)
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
@click.argument("file", type=_PATH)
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object: upright, parked and cost.")
def evaluate(file: Path, as_json: bool) -> int:
    """Score the policy FILE over 1,024 starts, on the plant that it was trained on."""
    from swingup.policy.files import load_policy

    policy = load_policy(file)
    from swingup.policy import evaluation

    verdict = evaluation.evaluate(policy)
    if not math.isfinite(verdict.cost):
        raise SwingupError(f"the simulation of {file} overflowed; its time step is too long for its plant")
    click.echo(
        json.dumps(verdict._asdict())
        if as_json
        else f"upright {verdict.upright:7.1%}  of starts stay within 0.2 rad of vertical from 7 s to 10 s\n"
        f"parked  {verdict.parked:7.1%}  also stay within 1 m of the origin from 15 s to 20 s\n"
        f"cost    {verdict.cost:7.1f}  mean over the first 500 steps"
    )
    return 0


def _refuse_without_force(refuse: Callable[[Path], None], path: Path) -> None:
    try:
        refuse(path)
    except FileError as error:
        raise FileError(f"{error}; choose another place, or add --force to replace it") from None


COMMANDS = {"train": train, "eval": evaluate}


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
