"""A comparison's folder: its plan, and a folder for each run. docs/files.md describes it."""

import re
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from swingup.app.compare.plan import Group, Plan, Progress
from swingup.policy.config import SETTINGS
from swingup.policy.store import config_file
from swingup.policy.store.policy_files import stored_config
from swingup.policy.store.storage import read_text, write_atomically
from swingup.sim.errors import FileError

PLAN_FILE, RUNS_FOLDER, FAILURE_FILE = "comparison.json", "runs", "failure.txt"
CURVES_FILE = "curves.csv"
SUMMARY_FILE = "summary.csv"
PICTURE_FILE = "curves.png"
COMMANDS_FILE = "commands.txt"
REPORT_FILES = CURVES_FILE, SUMMARY_FILE, PICTURE_FILE, COMMANDS_FILE
COMPARISON_ENTRIES = PLAN_FILE, RUNS_FOLDER, *REPORT_FILES


class _StoredGroup(BaseModel):
    label: str
    sweep: int
    config: str


class _StoredPlan(BaseModel):
    format: Literal["swingup-comparison"]
    format_version: Literal[1, 2]
    command: str
    by: Progress | None = None  # version 1 has it only in its command
    seeds: int
    varied: list[str]
    groups: list[_StoredGroup]


def is_comparison(folder: Path) -> bool:
    return (folder / PLAN_FILE).is_file()


def run_folder(folder: Path, plan: Plan, group: int, repeat: int) -> Path:
    """By number, since a label may be no good as a file's name."""
    return folder / RUNS_FOLDER / f"group{group + 1}_seed{plan.seed_of(group, repeat)}"


def save_plan(plan: Plan, folder: Path) -> None:
    stored = _StoredPlan(
        format="swingup-comparison",
        format_version=2,
        command=plan.command,
        by=plan.by,
        seeds=plan.seeds,
        varied=list(plan.varied),
        groups=[
            _StoredGroup(label=label, sweep=sweep, config=config_file.to_toml(config))
            for label, sweep, config in plan.groups
        ],
    )
    write_atomically(folder / PLAN_FILE, stored.model_dump_json(indent=1).encode(), overwrite=True)


def load_plan(folder: Path) -> Plan:
    path = folder / PLAN_FILE
    try:
        stored = _StoredPlan.model_validate_json(read_text(path))
        groups = (Group(each.label, each.sweep, stored_config(each.config)) for each in stored.groups)
        varied = (name for name in stored.varied if name in SETTINGS)
        typed = re.findall(r" --by[ =](iteration|steps|seconds)\b", f" --by steps {stored.command.lower()}")
        return Plan(tuple(groups), stored.seeds, tuple(varied), stored.command, stored.by or typed[-1])
    except ValidationError as error:
        (first, *_) = error.errors()
        raise FileError(f"cannot load {path}: {' '.join((*map(str, first['loc']), first['msg']))}") from None
    except ValueError as error:
        raise FileError(f"cannot load {path}: {error}") from None
