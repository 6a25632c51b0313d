"""Which policy is on the cart: a point on one run's timeline, or a file."""

import math
from pathlib import Path
from typing import NamedTuple

from click import format_filename

from swingup.app.state.runs import Run
from swingup.policy.config import Config
from swingup.policy.models.policy import Policy
from swingup.policy.store.history import Checkpoint
from swingup.policy.store.policy_files import policy_name


class Loaded(NamedTuple):
    path: Path
    policy: Policy


class Selection:
    def __init__(self) -> None:
        self.viewed: Run | None = None  # the run on the timeline and in the plots
        self.scrubbed: Checkpoint | None = None  # None follows the latest
        self.loaded: Loaded | None = None  # drives the cart in place of the timeline's policy
        self._held: Checkpoint | None = None

    @property
    def run(self) -> Run | None:
        """The one whose policy is on the cart."""
        return None if self.loaded else self.viewed

    @property
    def subject(self) -> Loaded | Run | None:
        return self.loaded or self.viewed

    @property
    def config(self) -> Config | None:
        """The settings of what is on the cart."""
        if self.loaded:
            return self.loaded.policy.config
        return self.viewed.history.config if self.viewed else None

    @property
    def checkpoint(self) -> Checkpoint | None:
        if not self.run or not (checkpoints := self.run.history.checkpoints):
            return None
        return self.scrubbed or checkpoints[-1]

    @property
    def policy(self) -> Policy | None:
        source = self.loaded or self.checkpoint
        return source.policy if source else None

    @property
    def name(self) -> str:
        if self.loaded:
            return format_filename(policy_name(self.loaded.path))
        return self.viewed.title if self.viewed else ""

    def view(self, run: Run | None, checkpoint: Checkpoint | None = None) -> None:
        is_latest = run and checkpoint and checkpoint is run.history.checkpoints[-1]
        self.viewed, self.scrubbed, self.loaded = run, None if is_latest else checkpoint, None

    def load(self, path: Path, policy: Policy) -> None:
        self.loaded, self.scrubbed = Loaded(path, policy), None

    def hold(self, latest: float = math.inf) -> None:
        """A policy under study must stand still while training goes on. It is from `latest` or before."""
        if not self.scrubbed and self.run and (history := self.run.history).checkpoints:
            self.scrubbed = self._held = history.checkpoints[
                history.index_near("iteration", min(latest, history.iteration))
            ]

    def let_go(self) -> None:
        """Follow the latest again, unless the user has chosen another point since."""
        if self.scrubbed is self._held:
            self.scrubbed = None
