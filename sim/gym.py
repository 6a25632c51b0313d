"""The swing-up for other libraries: `gymnasium.make("swingup.sim.gym:SwingUp-v0")`."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from swingup.sim import physics
from swingup.sim.errors import extra
from swingup.sim.hardware import LiveHardware
from swingup.sim.plant import Plant, Task
from swingup.sim.task import GOALS

with extra("gym", "the Gymnasium environment"):
    import gymnasium

Vector = NDArray[np.float32]
_FAR = float(np.finfo(np.float32).max)


class SwingUp(gymnasium.Env[Vector, Vector]):
    """It observes (x, ẋ, sin θ, cos θ, θ̇), and an action is a force as a share of the limit."""

    def __init__(self, render_mode: None = None, **settings: Any) -> None:
        """Any setting of the plant, or either weight of the cost."""
        self.task = Task(
            **{name: settings.pop(name) for name in ("angle_weight", "position_weight") if name in settings}
        )
        self.plant = Plant(**settings)
        self.state = np.zeros(4)  # x, ẋ, θ, θ̇
        most = np.array([_FAR, _FAR, 1, 1, _FAR], np.float32)
        self.observation_space = gymnasium.spaces.Box(-most, most)
        self.action_space = gymnasium.spaces.Box(-1, 1, (1,))

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Vector, dict[str, Any]]:
        """options={"state": [x, ẋ, θ, θ̇]} chooses the start."""
        super().reset(seed=seed)
        given = (options or {}).get("state")
        starts = (
            GOALS[self.task.goal].starts(self.np_random, 1, self.plant)
            if given is None
            else physics.as_states([given])
        )
        self.state, self._hardware = starts[0], LiveHardware(self.plant, 1, self.np_random)
        return self._observation(), {}

    def step(self, action: Vector) -> tuple[Vector, float, bool, bool, dict[str, Any]]:
        force = self.plant.max_force * np.asarray(action, np.float64).reshape(1)
        if not np.isfinite(force).all():
            raise ValueError(f"an action must be finite, not {action}")
        heard = self._hardware.pass_on(force.clip(-self.plant.max_force, self.plant.max_force))
        self.state = physics.step(self.plant, self.state[None], heard)[0]
        reward = GOALS[self.task.goal].rewards(self.task, self.state[0], self.state[2])
        return self._observation(), float(reward), False, False, {}

    def _observation(self) -> Vector:
        x, speed, theta, spin = self._hardware.sense(self.state[None])[0]
        return np.array([x, speed, np.sin(theta), np.cos(theta), spin], np.float32)


gymnasium.register("SwingUp-v0", f"{__name__}:SwingUp", max_episode_steps=500)
