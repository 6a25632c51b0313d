"""A run's folder: its curves, its timeline, and all that it needs to train on. See docs/files.md."""

import csv
import math
import unicodedata
import zlib
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
import safetensors
import safetensors.numpy

from swingup.policy.config import Config
from swingup.policy.evaluation.metrics import lesser_success
from swingup.policy.models.policy import Policy
from swingup.policy.runtime.state_dicts import StateDict, under
from swingup.policy.store import config_file
from swingup.policy.store.folders import latest
from swingup.policy.store.history import METRICS, Checkpoint, History
from swingup.policy.store.policy_files import POLICY_FILE, load_policy, opened, packed_policy, stored_config
from swingup.policy.store.storage import as_csv, read_text
from swingup.sim.errors import FileError, SettingError

FORMAT, FORMAT_VERSIONS = "swingup-run", ("1", "2")
RUN_FILE, METRICS_FILE, CONFIG_FILE, NAME_FILE = "run.safetensors", "metrics.csv", "config.toml", "name.txt"
RUN_FILES = RUN_FILE, POLICY_FILE, METRICS_FILE, CONFIG_FILE
RUN_ENTRIES = (*RUN_FILES, NAME_FILE)  # only a named run has the last
MAX_NAME = 80
_TIMELINE_BYTES = 32 * 2**20  # past this, only some of the timeline's policies are stored
_MOST_MEGABYTES = 1024
_POLICY_ALONE = f"; {POLICY_FILE} still opens by itself"
_OLD_METRICS = (
    "iteration steps seconds sigma entropy kl gradient_norm "
    "reward reward_p10 reward_p90 angle_cost position_cost success"
)


def is_run(folder: Path) -> bool:
    return latest(folder / RUN_FILE).is_file() or all((folder / name).is_file() for name in RUN_FILES[1:])


def _is_text(letter: str) -> bool:
    return unicodedata.category(letter) not in ("Cc", "Cs")


def checked_name(text: str) -> str:
    name = " ".join(text.split())
    if len(name) > MAX_NAME or not all(map(_is_text, name)):
        raise SettingError(f"a run's name is one line of text, of at most {MAX_NAME} characters")
    return name


def load_name(folder: Path) -> str:
    text = read_text(path) if (path := latest(folder / NAME_FILE)).exists() else ""
    return "".join(filter(_is_text, " ".join(text.split())))[:MAX_NAME]


def files_of(history: History) -> dict[str, bytes]:
    """The content of each of `RUN_FILES`."""
    return {
        RUN_FILE: _packed(history),
        POLICY_FILE: packed_policy(history.checkpoints[-1].policy),
        METRICS_FILE: as_csv([METRICS, *history.rows]),
        CONFIG_FILE: config_file.to_toml(history.config.replace(iterations=history.iteration)).encode(),
    }


def _packed(history: History) -> bytes:
    policies = [checkpoint.policy for checkpoint in history.checkpoints]
    stride = math.ceil(len(policies) * policies[0].parameters.nbytes / _TIMELINE_BYTES)
    needed = {history.iteration, *history.turning_points}
    policies = [
        each for index, each in enumerate(policies) if index % stride == 0 or each.iteration in needed
    ]
    tensors = {
        "metrics": np.array(history.rows, np.float64),
        "iterations": np.array([policy.iteration for policy in policies], np.int64),
        "parameters": np.stack([policy.parameters for policy in policies]),
        "input_scale": policies[-1].input_scale,
        "resumed_at": np.array(sorted(history.resumed_at), np.int64),
        **{f"learner.{key}": array for key, array in history.learner_state.items()},
    }
    config, columns = config_file.to_toml(history.config), " ".join(METRICS)
    metadata = {
        "format": FORMAT,
        "format_version": FORMAT_VERSIONS[-1],
        "config": config,
        "columns": columns,
        "checksum": _checksum(config + columns, tensors),
    }
    return safetensors.numpy.save(tensors, metadata)


def _checksum(text: str, tensors: StateDict) -> str:
    total = zlib.crc32(text.encode())
    for name, array in sorted(tensors.items()):
        total = zlib.crc32(array.tobytes(), zlib.crc32(f"{name} {array.shape}".encode(), total))
    return f"{total:08x}"


def _rows(columns: Sequence[str], table: Iterable[Sequence[float]]) -> list[tuple[float, ...]]:
    """In the order of `METRICS`, with NaN for those that were not measured."""
    records = (dict(zip(columns, row, strict=True)) for row in table)
    rows = ([record.get(metric, math.nan) for metric in METRICS] for record in records)
    return [(int(iteration), int(steps), *rest) for iteration, steps, *rest in rows]


def _old_columns(config: Config) -> list[str]:
    """Those of 0.3.0 and earlier, named for what they were."""
    return _OLD_METRICS.replace("success", lesser_success(config.task)).split()


def has_settings(folder: Path, settings: str) -> bool:
    """Whether the run there has this TOML, which is much quicker to find out than to load it."""
    with opened(folder / RUN_FILE, FORMAT, FORMAT_VERSIONS, _MOST_MEGABYTES) as file:
        return bool(file.metadata().get("config") == settings)


def load_run(folder: Path) -> History:
    if not (path := latest(folder / RUN_FILE)).exists():
        return _without_run_file(folder)
    with opened(path, FORMAT, FORMAT_VERSIONS, _MOST_MEGABYTES) as file:
        metadata, names = file.metadata(), file.keys()
        config = stored_config(metadata.get("config", ""))
        tensors = {name: file.get_tensor(name) for name in names}
        columns = metadata.get("columns", "")
        if metadata.get("checksum") != _checksum(metadata["config"] + columns, tensors):
            raise ValueError("it is damaged: its checksum does not match")
        iterations, parameters = tensors["iterations"].tolist(), tensors["parameters"]
        if parameters.shape != (len(iterations), config.weight_count) or not np.isfinite(parameters).all():
            raise ValueError("its weights are not finite, or not those that its settings call for")
        table = _rows(columns.split() or _old_columns(config), tensors["metrics"].tolist())
        rows = {row[0]: row for row in table}
        checkpoints = tuple(
            Checkpoint.of(Policy(config, weights, tensors["input_scale"], iteration), rows.pop(iteration))
            for iteration, weights in zip(iterations, parameters, strict=True)
        )
    resumed_at = frozenset(map(int, tensors.get("resumed_at", ())))
    return History(config, checkpoints, tuple(rows.values()), under("learner", tensors), resumed_at)


def _without_run_file(folder: Path) -> History:
    """As 0.2.0 saved it: every curve, but only the last policy, and nothing to train on from."""
    policy, path = load_policy(folder), folder / METRICS_FILE
    try:
        table = csv.DictReader(read_text(path).splitlines())
        # A later run that has lost its run file opens this way too.
        is_old = "upright" not in (table.fieldnames or ())
        stored = _OLD_METRICS.split() if is_old else METRICS
        rows = [[float(row[metric] or "nan") for metric in stored] for row in table]
        *bare, last = _rows(_old_columns(policy.config) if is_old else METRICS, rows)
    except (KeyError, ValueError, OverflowError, csv.Error):
        raise FileError(f"cannot load {path}: it is not a run's table of metrics{_POLICY_ALONE}") from None
    if last[0] != policy.iteration:
        raise FileError(f"cannot load {path}: it does not end at the iteration of the policy{_POLICY_ALONE}")
    return History(
        policy.config.replace(iterations=policy.iteration), (Checkpoint.of(policy, last),), tuple(bare)
    )
