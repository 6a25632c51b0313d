"""`swingup eval`."""

import json
import math
from pathlib import Path

import click

from swingup.app.commands.options import CONTEXT, PATH
from swingup.sim.errors import SwingupError


@click.command("eval", context_settings=CONTEXT, short_help="Score a saved policy.")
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
