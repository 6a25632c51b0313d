"""The command line: which command is meant, and how the program ends."""

import sys
import threading

import click

from swingup.app.cli.compare import compare
from swingup.app.cli.evaluate import evaluate
from swingup.app.cli.export import export
from swingup.app.cli.gradients import gradients
from swingup.app.cli.messages import prepare_streams
from swingup.app.cli.render import render
from swingup.app.cli.signals import INTERRUPTED
from swingup.app.cli.train import train
from swingup.app.cli.window import window
from swingup.policy.runtime.exiting import exit_at_once
from swingup.sim.errors import SwingupError

COMMANDS = {str(command.name): command for command in (train, compare, evaluate, gradients, render, export)}
window.epilog = "\b\nOther commands, each with its own --help:\n" + "\n".join(
    f"  swingup {name:10} {command.short_help}" for name, command in COMMANDS.items()
)


def run(arguments: list[str]) -> int:
    command, name = window, "swingup"
    if arguments and arguments[0] in COMMANDS:
        command, name, arguments = COMMANDS[arguments[0]], f"swingup {arguments[0]}", arguments[1:]
    try:
        return int(command.main(arguments, name, standalone_mode=False, obj=list(COMMANDS)))
    except click.Abort:
        return INTERRUPTED
    except click.ClickException as error:
        click.echo(f"{name}: {error.format_message()}", err=True)
        return 2
    except SwingupError as error:
        click.echo(f"{name}: {error}", err=True)
        return 1


def main() -> None:
    prepare_streams()
    status = run(sys.argv[1:])
    if threading.active_count() > 1:  # the worker may be inside a long call that cannot be interrupted
        exit_at_once(status)
    sys.exit(status)
