"""The files of policies and runs. docs/files.md describes the formats."""

import csv
import io
import itertools
import math
import os
import time
from pathlib import Path

import numpy as np
import safetensors
import safetensors.numpy

from swingup.policy import config_file
from swingup.policy.config import Config
from swingup.policy.history import METRICS, History
from swingup.policy.snapshot import Policy, network_of
from swingup.policy.storage import explained, refuse_existing, refuse_larger, write_atomically
from swingup.sim.errors import FileError
from swingup.sim.physics import Array

FORMAT, FORMAT_VERSION = "swingup-policy", "2"  # 1 is the same, with Gaussian policies only
SUFFIX = ".safetensors"
POLICY_FILE, METRICS_FILE, CONFIG_FILE = RUN_FILES = ("policy" + SUFFIX, "metrics.csv", "config.toml")


def _tensor_shapes(config: Config) -> dict[str, tuple[int, ...]]:
    """Every tensor in a file. All but the last are the policy's parameters, in order."""
    network = network_of(config)
    layers = {f"layer{index}": shape for index, shape in enumerate(network.shapes)}
    return {**layers, "offsets" if network.forces else "log_sigma": (network.outputs,), "input_scale": (4,)}


def save_policy(policy: Policy, path: str | os.PathLike[str], *, overwrite: bool = False) -> None:
    network, parameters = policy.network, policy.parameters
    arrays = [*network.layers(parameters), network.tail(parameters).ravel(), policy.input_scale]
    metadata = {
        "format": FORMAT,
        "format_version": FORMAT_VERSION,
        "iteration": str(policy.iteration),
        "config": config_file.to_toml(policy.config),
    }
    tensors = dict(zip(_tensor_shapes(policy.config), arrays, strict=True))
    write_atomically(Path(path), safetensors.numpy.save(tensors, metadata), overwrite=overwrite)


def load_policy(path: str | os.PathLike[str]) -> Policy:
    """Read a policy file, or the policy in a run's folder."""
    source = Path(path)
    with explained("read", source):
        if source.is_dir():
            source /= POLICY_FILE
    try:
        with explained("read", source):
            refuse_larger(source, 64)
            with safetensors.safe_open(source, "numpy") as file:
                return _read_policy(file)
    except safetensors.SafetensorError:
        raise FileError(f"cannot load {source}: it is cut short, or not a safetensors file") from None
    except ValueError as error:
        raise FileError(f"cannot load {source}: {error}") from None


def _read_policy(file: safetensors.safe_open) -> Policy:
    metadata = file.metadata() or {}
    if metadata.get("format") != FORMAT:
        raise ValueError("it is not a swingup policy")
    if (version := metadata.get("format_version")) not in ("1", FORMAT_VERSION):
        raise ValueError(f"its format version is {version}, and this swingup reads 1 to {FORMAT_VERSION}")
    document = config_file.parse(metadata.get("config", ""))
    if document.preset is None or not metadata.get("iteration", "").isdecimal():
        raise ValueError("its settings are missing")
    # On the plain defaults, not on the preset, which a later release may tune differently.
    config = Config.of(document.preset, document.values).with_changes(document.changes)
    *parts, scale = (_read_tensor(file, name, shape) for name, shape in _tensor_shapes(config).items())
    if config.learner.policy == "gaussian" and abs(parts[-1][0]) > 50:
        raise ValueError("its log_sigma is out of range")
    return Policy(config, np.concatenate(parts), scale, int(metadata["iteration"]))


def _read_tensor(file: safetensors.safe_open, name: str, shape: tuple[int, ...]) -> Array:
    stored = file.get_slice(name) if name in set(file.keys()) else None
    if stored is None or stored.get_dtype() != "F32" or tuple(stored.get_shape()) != shape:
        raise ValueError(f"its settings call for a float32 tensor {name} of shape {list(shape)}")
    values: Array = file.get_tensor(name).flatten()
    if not np.isfinite(values).all():
        raise ValueError(f"its tensor {name} holds values that are not finite")
    return values


def policy_name(path: Path) -> str:
    """What to call a policy: its file's name, or its run's."""
    return path.absolute().parent.name if path.name == POLICY_FILE else path.name.removesuffix(SUFFIX)


def new_run_folder(parent: Path, config: Config) -> Path:
    """Make a folder, named for the time and the run, that nothing else is using."""
    stem = f"{time.strftime('%Y-%m-%d_%H%M%S')}_{config.name}_seed{config.run.seed}"
    with explained("create a folder in", parent):
        parent.mkdir(parents=True, exist_ok=True)
        for attempt in itertools.count(1):
            folder = parent / (stem if attempt == 1 else f"{stem}_{attempt}")
            try:
                folder.mkdir()
            except FileExistsError:
                continue
            break
    return folder


def refuse_existing_run(folder: Path) -> None:
    for name in RUN_FILES:
        refuse_existing(folder / name)


def save_run(history: History, folder: Path, *, overwrite: bool = False) -> None:
    """Write the last policy, the metrics, and the config that trains up to that policy again."""
    last = history.checkpoints[-1]
    table = io.StringIO()
    writer = csv.writer(table, lineterminator="\n")
    writer.writerow(METRICS)
    for checkpoint in history.checkpoints:
        writer.writerow("" if math.isnan(value) else value for value in checkpoint.metrics)
    settings = config_file.to_toml(history.config.replace(iterations=last.stats.iteration))
    if not overwrite:
        refuse_existing_run(folder)
    save_policy(last.policy, folder / POLICY_FILE, overwrite=overwrite)
    write_atomically(folder / METRICS_FILE, table.getvalue().encode(), overwrite=overwrite)
    write_atomically(folder / CONFIG_FILE, settings.encode(), overwrite=overwrite)
