"""A run's folder: its curves, its timeline, and all that it needs to train on. See docs/files.md."""

import csv
import math
import unicodedata
import zlib
from pathlib import Path

import numpy as np
import safetensors
import safetensors.numpy

from swingup.policy import config_file
from swingup.policy.files import POLICY_FILE, load_policy, opened, save_policy, stored_config
from swingup.policy.history import METRICS, Checkpoint, History
from swingup.policy.resumable import State, under
from swingup.policy.snapshot import Policy, network_of
from swingup.policy.storage import explained, read_text, refuse_existing, write_atomically, write_table
from swingup.sim.errors import FileError, SettingError

FORMAT, FORMAT_VERSIONS = "swingup-run", ("1",)
RUN_FILE, METRICS_FILE, CONFIG_FILE, NAME_FILE = "run.safetensors", "metrics.csv", "config.toml", "name.txt"
RUN_FILES = RUN_FILE, POLICY_FILE, METRICS_FILE, CONFIG_FILE
MAX_NAME = 80
_TIMELINE_BYTES = 32 * 2**20  # past this, only some of the timeline's policies are stored
_MOST_MEGABYTES = 1024
_POLICY_ALONE = f"; {POLICY_FILE} still opens by itself"


def is_run(folder: Path) -> bool:
    return (folder / RUN_FILE).is_file() or all((folder / name).is_file() for name in RUN_FILES[1:])


def refuse_existing_run(folder: Path) -> None:
    for name in RUN_FILES:
        refuse_existing(folder / name)


def _is_text(letter: str) -> bool:
    return unicodedata.category(letter) not in ("Cc", "Cs")


def checked_name(text: str) -> str:
    name = " ".join(text.split())
    if len(name) > MAX_NAME or not all(map(_is_text, name)):
        raise SettingError(f"a run's name is one line of text, of at most {MAX_NAME} characters")
    return name


def save_name(name: str, folder: Path) -> None:
    if name:
        write_atomically(folder / NAME_FILE, f"{name}\n".encode(), overwrite=True)
    else:
        with explained("write to", folder):
            (folder / NAME_FILE).unlink(missing_ok=True)


def load_name(folder: Path) -> str:
    text = read_text(folder / NAME_FILE) if (folder / NAME_FILE).exists() else ""
    return "".join(filter(_is_text, " ".join(text.split())))[:MAX_NAME]


def save_run(history: History, folder: Path, *, overwrite: bool = False) -> None:
    """The run file alone is read back, so a kill between two of these writes leaves a whole run."""
    if not overwrite:
        refuse_existing_run(folder)
    last = history.checkpoints[-1]
    write_atomically(folder / RUN_FILE, _packed(history), overwrite=overwrite)
    save_policy(last.policy, folder / POLICY_FILE, overwrite=overwrite)
    write_table(folder / METRICS_FILE, [METRICS, *history.rows], overwrite=overwrite)
    settings = config_file.to_toml(history.config.replace(iterations=last.stats.iteration))
    write_atomically(folder / CONFIG_FILE, settings.encode(), overwrite=overwrite)


def _packed(history: History) -> bytes:
    policies = [checkpoint.policy for checkpoint in history.checkpoints]
    stride = math.ceil(len(policies) * policies[0].parameters.nbytes / _TIMELINE_BYTES)
    policies = [*policies[:-1:stride], policies[-1]]
    tensors = {
        "metrics": np.array(history.rows, np.float64),
        "iterations": np.array([policy.iteration for policy in policies], np.int64),
        "parameters": np.stack([policy.parameters for policy in policies]),
        "input_scale": policies[-1].input_scale,
        **{f"learner.{key}": array for key, array in history.learner_state.items()},
    }
    config = config_file.to_toml(history.config)
    metadata = {
        "format": FORMAT,
        "format_version": FORMAT_VERSIONS[-1],
        "config": config,
        "checksum": _checksum(config, tensors),
    }
    return safetensors.numpy.save(tensors, metadata)


def _checksum(config: str, tensors: State) -> str:
    total = zlib.crc32(config.encode())
    for name, array in sorted(tensors.items()):
        total = zlib.crc32(array.tobytes(), zlib.crc32(f"{name} {array.shape}".encode(), total))
    return f"{total:08x}"


def load_run(folder: Path) -> History:
    if not (folder / RUN_FILE).exists():
        return _without_run_file(folder)
    with opened(folder / RUN_FILE, FORMAT, FORMAT_VERSIONS, _MOST_MEGABYTES) as file:
        metadata, names = file.metadata(), file.keys()
        config = stored_config(metadata.get("config", ""))
        tensors = {name: file.get_tensor(name) for name in names}
        if metadata.get("checksum") != _checksum(metadata["config"], tensors):
            raise ValueError("it is damaged: its checksum does not match")
        iterations, parameters = tensors["iterations"].tolist(), tensors["parameters"]
        if (
            parameters.shape != (len(iterations), network_of(config).size)
            or not np.isfinite(parameters).all()
        ):
            raise ValueError("its weights are not finite, or not those that its settings call for")
        rows = {int(row[0]): row for row in tensors["metrics"].tolist()}
        checkpoints = tuple(
            Checkpoint.of(Policy(config, weights, tensors["input_scale"], iteration), rows.pop(iteration))
            for iteration, weights in zip(iterations, parameters, strict=True)
        )
    bare = tuple((iteration, int(steps), *rest) for iteration, (_, steps, *rest) in rows.items())
    return History(config, checkpoints, bare, under("learner", tensors))


def _without_run_file(folder: Path) -> History:
    """As 0.2.0 saved it: every curve, but only the last policy, and nothing to train on from."""
    policy, path = load_policy(folder), folder / METRICS_FILE
    try:
        table = csv.DictReader(read_text(path).splitlines())
        rows = [[float(row[metric] or "nan") for metric in METRICS] for row in table]
        *bare, last = ((int(iteration), int(steps), *rest) for iteration, steps, *rest in rows)
    except (KeyError, ValueError, OverflowError, csv.Error):
        raise FileError(f"cannot load {path}: it is not a run's table of metrics{_POLICY_ALONE}") from None
    if last[0] != policy.iteration:
        raise FileError(f"cannot load {path}: it does not end at the iteration of the policy{_POLICY_ALONE}")
    return History(
        policy.config.replace(iterations=policy.iteration), (Checkpoint.of(policy, last),), tuple(bare)
    )
