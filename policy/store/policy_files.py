"""Policy files. docs/files.md describes the format."""

import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

import numpy as np
import safetensors
import safetensors.numpy

from swingup.policy.config import SECTIONS, Config, by_section
from swingup.policy.models.network import Network
from swingup.policy.models.policy import Policy
from swingup.policy.store import config_file
from swingup.policy.store.folders import latest
from swingup.policy.store.storage import explained, refuse_larger, write_atomically
from swingup.sim.errors import FileError
from swingup.sim.physics import Array
from swingup.sim.plant import Plant

# Each version is the one before, with more kinds of policy.
FORMAT = "swingup-policy"
FORMAT_VERSIONS = ("1", "2", "3")
SUFFIX = ".safetensors"
POLICY_FILE = "policy" + SUFFIX  # in a run's folder


def _tensor_shapes(config: Config) -> dict[str, tuple[int, ...]]:
    """Every tensor in a file. All but the last are the policy's parameters, in order."""
    network: Network = config.build_network()
    last = "offsets" if network.forces else "log_sigma"
    return {**network.shapes, last: (network.outputs,), "input_scale": (config.plant.state_size,)}


def save_policy(policy: Policy, path: str | os.PathLike[str], *, overwrite: bool = False) -> None:
    write_atomically(Path(path), packed_policy(policy), overwrite=overwrite)


def packed_policy(policy: Policy) -> bytes:
    network, parameters = policy.network, policy.parameters
    arrays = [*network.tensors(parameters), parameters[-network.outputs :], policy.input_scale]
    metadata = {
        "format": FORMAT,
        "format_version": FORMAT_VERSIONS[-1],
        "iteration": str(policy.iteration),
        "config": config_file.to_toml(policy.config),
    }
    tensors = dict(zip(_tensor_shapes(policy.config), arrays, strict=True))
    return safetensors.numpy.save(tensors, metadata)


def _opened_policy(path: str | os.PathLike[str]) -> AbstractContextManager[safetensors.safe_open]:
    is_folder = os.path.isdir(path)
    source = latest(Path(path, POLICY_FILE) if is_folder else Path(path))
    if is_folder and not os.path.lexists(source):
        raise FileError(f"{path} is not a run's folder: it holds no {POLICY_FILE}")
    return opened(source, FORMAT, FORMAT_VERSIONS, 64)


def config_of_policy(path: str | os.PathLike[str]) -> Config:
    """Its settings alone, which need no plugin."""
    with _opened_policy(path) as file:
        return stored_config(file.metadata().get("config", ""))


def load_policy(path: str | os.PathLike[str]) -> Policy:
    """Read a policy file, or the policy in a run's folder."""
    with _opened_policy(path) as file:
        metadata = file.metadata()
        config = stored_config(metadata.get("config", ""))
        if not metadata.get("iteration", "").isdecimal():
            raise ValueError("its iteration is missing")
        *parts, scale = (_read_tensor(file, name, shape) for name, shape in _tensor_shapes(config).items())
        if config.learner.policy == "gaussian" and abs(parts[-1][0]) > 50:
            raise ValueError("its log_sigma is out of range")
    return Policy(config, np.concatenate(parts), scale, int(metadata["iteration"]))


@contextmanager
def opened(
    path: Path, kind: str, versions: tuple[str, ...], megabytes: int
) -> Iterator[safetensors.safe_open]:
    """One of our safetensors files. A ValueError while it is open is reported as the file's fault."""
    try:
        with explained("read", path):
            refuse_larger(path, megabytes)
            with safetensors.safe_open(path, "numpy") as file:
                metadata = file.metadata() or {}
                if metadata.get("format") != kind:
                    raise ValueError(f"it is not a {kind.replace('-', ' ')}")
                if (version := metadata.get("format_version")) not in versions:
                    raise ValueError(
                        f"its format version is {version}, and this swingup reads up to {versions[-1]}"
                    )
                yield file
    except safetensors.SafetensorError:
        raise FileError(f"cannot load {path}: it is cut short, or not a safetensors file") from None
    except ValueError as error:
        raise FileError(f"cannot load {path}: {error}") from None


def stored_config(text: str) -> Config:
    """On the plain defaults, not on the preset, which a later release may tune differently."""
    document = config_file.parse(text)
    if document.preset is None:
        raise ValueError("its settings are missing")
    sections = by_section(document.values)
    plant = Plant.as_stored(**sections.pop("plant"))
    groups = {section: SECTIONS[section](**given) for section, given in sections.items()}
    return document.scheduled(Config(document.preset, plant=plant, plugins=document.plugins, **groups))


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
