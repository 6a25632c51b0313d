"""The Play page: the round in hand, and the user's best."""

import math

from swingup.app.cart.round import Round
from swingup.app.cart.simulation import MANUAL_FORCE
from swingup.app.disk.preferences import Preferences
from swingup.policy.models.policy import Policy


class Play:
    def __init__(self, preferences: Preferences) -> None:
        self.round: Round | None = None
        self.speed, self.force = 1.0, MANUAL_FORCE
        self.is_paused = False
        self._subject: object = None
        self._bests = preferences.best_rounds

    @property
    def best(self) -> float | None:
        return self._bests.get(self.round.rules) if self.round else None

    @property
    def is_moving(self) -> bool:
        return bool(self.round and self.round.has_begun and not self.round.is_over and not self.is_paused)

    def follow(self, policy: Policy | None, subject: object) -> None:
        """The rival is whatever is on the cart, until the round begins. Another run or file ends a round."""
        is_stale = self.round and not self.round.has_begun and policy is not self.round.policy
        if not self.round or is_stale or subject is not self._subject:
            self.close()
            self.round, self._subject = Round(policy) if policy else None, subject

    def advance(self, seconds: float) -> None:
        if self.round and self.is_moving:
            you = self.round.you
            you.set_manual_force(self.force)
            self.round.advance(seconds, self.speed)
            if you.is_over and math.isfinite(you.totals[-1]):
                self._bests[self.round.rules] = max(
                    you.totals[-1], self._bests.get(self.round.rules, -math.inf)
                )

    def set_handling(self, speed: float, force: float) -> None:
        self.speed, self.force = speed, force

    def toggle_pause(self) -> None:
        self.is_paused = not self.is_paused and self.is_moving

    def close(self) -> None:
        """The next frame sets up another."""
        if self.round:
            self.round.close()
        self.round, self.is_paused = None, False
