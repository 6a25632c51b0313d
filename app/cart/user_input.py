"""What the user is doing to the cart: the keys, the mouse's spring, and the target of assisted control."""

import numpy as np

from swingup.app.cart.spring import Spring
from swingup.policy.control.controller import Controller
from swingup.policy.models.policy import Policy
from swingup.sim.plant import Plant

_TARGET_SPEED = 0.6  # pole lengths in the time 1/swing_rate
_CLEARANCE = 0.75  # of the rail, which leaves room to overshoot
_MOST_ERROR = 2.0  # pole lengths


class UserInput:
    def __init__(self) -> None:
        self.spring: Spring | None = None
        self.wants_assistance = False
        self.target = 0.0  # where the controller is told that home is
        self._key = self._direction = 0
        self._release_at = 0.0

    def press(self, direction: int, until: float) -> bool:
        """A press counts until then even if it is let go. Returns whether this is a new one."""
        is_new = bool(direction) and direction != self._key
        if is_new:
            self._direction, self._release_at = direction, until
        self._key = direction
        return is_new

    def keys_at(self, time: float) -> int:
        return self._direction if self._key or time < self._release_at else 0

    def pull_to(self, point: tuple[float, float]) -> None:
        if self.spring:
            self.spring.target = point

    def let_go(self) -> None:
        self.spring = None

    def steer(self, keys: int, plant: Plant) -> None:
        self.aim(self.target + keys * _TARGET_SPEED * plant.length * plant.swing_rate * plant.dt, plant)

    def aim(self, x: float, plant: Plant) -> None:
        reach = _CLEARANCE * plant.rail_limit or np.inf
        self.target = min(max(x, -reach), reach)

    def distance_shown(self, x: float, controller: Controller, plant: Plant) -> float:
        """What the controller is told in place of x. It is capped, so that it is a distance that it knows."""
        plant = controller.plant or plant
        home = controller.config.centre if isinstance(controller, Policy) else 0.0
        most = min(_MOST_ERROR * plant.length, plant.rail_limit / 3 or np.inf)
        return home + min(max(x - self.target, -most), most)
