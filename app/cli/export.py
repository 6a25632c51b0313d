"""`swingup export`."""

from pathlib import Path

import click

from swingup.app.cli.options import CONTEXT, plugin_option, refuse_without_force
from swingup.app.cli.paths import SOURCE, TARGET
from swingup.sim.errors import SettingError


@click.command(context_settings=CONTEXT, short_help="Write a policy as a C function or an ONNX model.")
@click.argument("file", type=SOURCE)
@click.option("--out", type=TARGET, required=True, metavar="NAME", help="A .c or an .onnx file.")
@click.option("--force", is_flag=True, help="Replace NAME if it exists.")
@plugin_option
def export(file: Path, out: Path, force: bool) -> int:
    """Write the policy or run FILE as one function, from a state in SI units to a force in newtons."""
    from swingup.policy.export.files import export_policy, refuse_users_network
    from swingup.policy.store.controllers import is_policy
    from swingup.policy.store.policy_files import config_of_policy, load_policy, policy_name
    from swingup.policy.store.run_files import load_name

    if not is_policy(str(file)):
        raise SettingError(
            f"only a trained policy or a run can be exported, and {file} is another controller"
        )
    if not force:
        refuse_without_force(out)
    refuse_users_network(config_of_policy(file))  # loading it would first ask for the plugin, in vain
    name = load_name(file) if file.is_dir() else ""
    export_policy(load_policy(file), name or policy_name(file.resolve()), out, overwrite=force)
    click.echo(f"Saved {out}")
    return 0
