"""The settings in the sidebar: those of whatever is on the cart, with the user's edits on top."""

import dataclasses
from typing import Any

from swingup.app.selection import Selection
from swingup.policy.config import SETTINGS, Config


class Draft:
    """Edits belong to what they were made on, and end when something else is put on the cart."""

    def __init__(self, selection: Selection, config: Config) -> None:
        self._selection, self._subject = selection, selection.subject
        self._base = self._config = config
        self._edits: dict[str, Any] = {}
        self._proposed: Config | None = None

    @property
    def config(self) -> Config:
        """What Restart would train."""
        self._follow()
        return self._config

    @property
    def base(self) -> Config:
        """With no edits."""
        self._follow()
        return self._base

    @property
    def live_edits(self) -> dict[str, Any]:
        """Those that the run on the cart can take up as it goes on."""
        self._follow()
        return {name: value for name, value in self._edits.items() if self.applies_live(name)}

    def value(self, name: str) -> Any:
        """As edited, or else the one that made the policy on the cart."""
        base, scrubbed, policy = self.base, self._selection.scrubbed, self._selection.policy
        if name in self._edits:
            return self._edits[name]
        if not policy:
            return base[name]
        return base.value_after(policy.iteration - bool(scrubbed and policy.iteration), name)

    def awaits_restart(self, name: str) -> bool:
        base = self.base
        if name not in self._edits or not self._subject or self.applies_live(name):
            return False
        return bool(self._edits[name] != base[name])

    def awaits_training(self, name: str) -> bool:
        """Whether the run on the cart has yet to take up an edit."""
        base, run = self.base, self._selection.run
        if not (run and name in self._edits and self.applies_live(name)):
            return False
        return bool(self._edits[name] != base.value_after(run.history.iteration, name))

    def propose(self, config: Config) -> None:
        """Settings that were asked for along with a file. They count as edits of its own."""
        edits = config.differences(self.base)
        self._proposed, self._config, self._edits = config, config, edits

    def edit(self, **settings: object) -> None:
        """A bad value changes nothing."""
        self._follow()
        edits = self._edits | settings
        self._config = _edited(self._proposed or self._base, edits)
        self._edits = {name: self._config[name] for name in edits}

    def withdraw(self, name: str) -> None:
        self._follow()
        self._edits.pop(name, None)
        self._proposed, self._config = None, _edited(self._base, self._edits)

    def applies_live(self, name: str) -> bool:
        return bool(self._selection.run) and SETTINGS[name].live and self.base.uses(name)

    def _follow(self) -> None:
        subject, base = self._selection.subject, self._selection.config or self._base
        if subject is not self._subject:
            self._subject, self._edits, self._proposed = subject, {}, None
            self._base = self._config = base
        elif base is not self._base:  # its run has taken up a change
            self._base, self._config = base, _edited(base, self._edits)


def _edited(base: Config, edits: dict[str, Any]) -> Config:
    """An edit takes the place of any changes that were made to its setting on the way."""
    others = tuple(change for change in base.changes if change.setting not in edits)
    return dataclasses.replace(base, changes=others).replace(**edits)
