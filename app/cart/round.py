"""You against the policy: ten seconds each, from one start, scored by one return."""

from functools import cached_property

import numpy as np

from swingup.app.cart.simulation import Control, LiveSimulation
from swingup.policy.config import WORLD_SETTINGS, Config
from swingup.policy.evaluation.standard import RETURN_SECONDS
from swingup.policy.models.policy import Policy


class Contestant(LiveSimulation):
    """A cart that gets one episode. Nothing puts it back, and it stops when that is over."""

    def __init__(self, policy: Policy, control: Control) -> None:
        super().__init__(policy.config, control)
        self.show(policy, policy.config)
        self.steps = round(RETURN_SECONDS / self.plant.dt)
        if self.task.can_fail:
            self.steps = min(self.steps, self.task.step_limit)
        self.totals = [0.0]  # the return after each step
        self.has_failed = False

    @property
    def has_swarm(self) -> bool:
        return False

    @property
    def is_over(self) -> bool:
        return self.has_failed or len(self.totals) > self.steps or bool(self.background.error)

    def _step(self, deadline: float) -> bool:
        return not self.is_over and super()._step(deadline)

    def _renew(self, dt: float) -> None:
        self.totals.append(self.trace.reward)
        has_overflowed = not np.abs(self.states[0]).max() < 1e9
        self.has_failed = has_overflowed or (
            self.task.can_fail and bool(self.task.has_failed(self.states[0]))
        )
        if has_overflowed:
            self.states = self._previous


class Round:
    def __init__(self, policy: Policy) -> None:
        self.policy = policy
        self.you, self.rival = Contestant(policy, Control.MANUAL), Contestant(policy, Control.POLICY)
        self.rival.set_sampled(policy.config.task.can_fail)  # as for the curve of the return
        self.you.start_with(self.rival)
        self.has_begun = False

    @property
    def is_over(self) -> bool:
        return self.you.is_over and self.rival.is_over

    @cached_property
    def rules(self) -> str:
        """Returns compare only where these are the same."""
        differences = self.policy.config.differences(Config.preset())
        return ", ".join(f"{name} {value}" for name, value in differences.items() if name in WORLD_SETTINGS)

    def press(self, direction: int) -> None:
        """The first press starts the clock."""
        self.has_begun |= bool(direction)
        self.you.press(direction)

    def advance(self, seconds: float, speed: float) -> None:
        """Once you have fallen, there is no need to wait in slow motion."""
        for cart in (self.you, self.rival):
            cart.set_speed(1 if self.you.is_over else speed)
            cart.advance(seconds)

    def close(self) -> None:
        self.rival.background.close()
