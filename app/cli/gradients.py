"""`swingup gradients`."""

import json
from pathlib import Path
from typing import Any

import click

from swingup.app.cli.messages import warn
from swingup.app.cli.options import CONTEXT, given, plugin_option, setting_options
from swingup.app.cli.paths import SOURCE
from swingup.policy.lab.question import Question, Setup
from swingup.policy.runtime.imports import import_torch, import_uncollected


@click.command(context_settings=CONTEXT, short_help="Compare every gradient estimator at a saved policy.")
@click.argument("file", type=SOURCE)
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
@click.option("--batches", type=click.IntRange(8, 10_000), default=100, metavar="N", help="How many to draw.")
@click.option("--seed", type=click.IntRange(0, 2**31 - 1), default=0, metavar="N", help="Fixes the batches.")
@plugin_option
@setting_options(Question.settings())
def gradients(file: Path, as_json: bool, batches: int, seed: int, **options: Any) -> int:
    """Freeze the policy FILE, and score the same batches with every gradient estimator.

    The objective, γ and λ are those that it was trained with, unless flags say otherwise.
    """
    from swingup.policy.store.policy_files import load_policy

    policy, flags = load_policy(file), given(Question.settings(), options)
    setup = Setup.about(policy.settings, policy.iteration, **flags)
    idle = (each for each in Question.settings() if each.name in flags and not setup.uses(each.name))
    warn(*(f"{setting.name} has no effect unless {setting.condition}" for setting in idle))
    from tqdm import trange

    from swingup.app import reports

    import_torch()
    import_uncollected("swingup.policy.lab.experiment")
    from swingup.policy.lab.experiment import Experiment

    experiment = Experiment(policy, setup, seed)
    if batches > experiment.most_batches:
        warn(f"with this network, the lab holds {experiment.most_batches} batches")
    for _ in trange(min(batches, experiment.most_batches), unit="batch", leave=False, disable=None):
        experiment.sample()
    findings = experiment.findings()
    click.echo(json.dumps(findings.as_json()) if as_json else reports.gradients(findings))
    return 0
