"""`swingup gradients`."""

import json
from pathlib import Path
from typing import Any

import click

from swingup.app.commands.messages import warn
from swingup.app.commands.options import CONTEXT, PATH, given, setting_options
from swingup.policy.lab.question import Brief, Question


@click.command(context_settings=CONTEXT, short_help="Compare every gradient estimator at a saved policy.")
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
    idle = (each for each in Question.settings() if each.name in flags and not brief.uses(each.name))
    warn(*(f"{setting.name} has no effect unless {setting.condition}" for setting in idle))
    from tqdm import trange

    from swingup.app import reports
    from swingup.policy.lab.experiment import Experiment

    experiment = Experiment(policy, brief, seed)
    if batches > experiment.most_batches:
        warn(f"with this network, the lab holds {experiment.most_batches} batches")
    for _ in trange(min(batches, experiment.most_batches), unit="batch", leave=False, disable=None):
        experiment.sample()
    findings = experiment.findings()
    click.echo(json.dumps(findings.as_json()) if as_json else reports.gradients(findings))
    return 0
