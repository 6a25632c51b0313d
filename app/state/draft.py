"""The settings in the sidebar: those of whatever is on the cart, with the user's edits on top."""

import dataclasses
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from swingup.app.state.selection import Selection
from swingup.policy.config import SETTINGS, Config
from swingup.sim.errors import SettingError


class Draft:
    """An edit lasts until a run takes it up, or something else is put on the cart."""

    def __init__(self, selection: Selection, config: Config) -> None:
        self._selection, self._subject, self._base = selection, selection.subject, config
        self._edits: dict[str, Any] = {}
        self._proposed: Config | None = None
        self._typed_reward: str | None = None
        self._built: tuple[Config, dict[str, Any], Config] = config, {}, config  # from what, and the result

    @property
    def base(self) -> Config:
        """With no edits."""
        if (subject := self._selection.subject) is not self._subject:
            self._subject, self._edits, self._proposed = subject, {}, None
            self._typed_reward = None
        self._base = self._selection.config or self._base
        return self._base

    @property
    def edits(self) -> dict[str, Any]:
        return self._edits if self._selection.subject is self._subject else {}

    @property
    def live_edits(self) -> dict[str, Any]:
        """Those that the run on the cart can take up as it goes on."""
        return {name: value for name, value in self.edits.items() if self.applies_live(name)}

    @property
    def config(self) -> Config:
        """What Restart would train."""
        with suppress(SettingError):  # an edit may not suit the values at another point of the timeline
            self._with(self.edits)
        return self._built[2]

    @property
    def reward(self) -> str:
        """As it stands in its field."""
        return self.config.task.reward if self._typed_reward is None else self._typed_reward

    def type_reward(self, text: str) -> None:
        self._typed_reward = text

    def value(self, name: str) -> Any:
        """As edited, or else the one that made the policy on the cart."""
        base, selection = self.base, self._selection
        if name in self._edits:
            return self._edits[name]
        if selection.scrubbed:
            return base.value_after(max(0, selection.scrubbed.stats.iteration - 1), name)
        waiting, policy = selection.run.waiting if selection.run else {}, selection.policy
        return waiting.get(name, base.value_after(policy.iteration if policy else 0, name))

    def applies_live(self, name: str) -> bool:
        return bool(self._selection.run) and SETTINGS[name].live and self.base.uses(name)

    def awaits_restart(self, name: str) -> bool:
        is_edited = name in self.edits and self._subject and not self.applies_live(name)
        return bool(is_edited and self._edits[name] != self.base[name])

    def awaits_training(self, name: str) -> bool:
        return name in self.edits and self.applies_live(name)

    def propose(self, config: Config, named: Iterable[str]) -> None:
        """Settings that were asked for along with a file. They count as edits of its own."""
        edits = config.differences(self.base) | {name: config[name] for name in named}
        self._proposed, self._edits = config, edits

    def edit(self, **settings: object) -> None:
        """A bad value changes nothing."""
        config = self._with(edits := self.edits | settings)
        self._edits = {name: config[name] for name in edits}

    def hand_over(self) -> None:
        """The run has been given the live edits."""
        self._edits = {name: value for name, value in self.edits.items() if not self.applies_live(name)}
        self._proposed = None

    def _with(self, edits: dict[str, Any]) -> Config:
        """A new run replays changes that were scheduled, but starts at the values that were set by hand."""
        base, run = self.base, self._selection.run
        base = self._proposed or base
        values = {name: self.value(name) for name in (run.set_by_hand if run else ())} | edits
        if base is not self._built[0] or values != self._built[1]:
            scheduled = tuple(change for change in base.changes if change.setting not in values)
            config = dataclasses.replace(base, changes=scheduled, fresh_at=()).replace(**values)
            self._built = base, values, config
        return self._built[2]
