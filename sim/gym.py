"""The swing-up for other libraries: `gymnasium.make("swingup.sim.gym:SwingUp-v0")`, or `make_vec`."""

from collections.abc import Callable
from functools import cached_property, partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from swingup.sim import physics
from swingup.sim.episodes import starts_of
from swingup.sim.errors import SettingError, extra
from swingup.sim.hardware import LiveHardware
from swingup.sim.physics import Array
from swingup.sim.plant import Plant
from swingup.sim.task import Task

with extra("gym", "the Gymnasium environment"):
    import gymnasium
    from gymnasium.envs.registration import load_env_creator
    from gymnasium.vector import AutoresetMode, VectorEnv
    from gymnasium.vector.utils import batch_space

Vector = NDArray[np.float32]
Flags = NDArray[np.bool_]
Info = dict[str, Any]

_FAR = float(np.finfo(np.float32).max)
_TASK_SETTINGS = "reward", "angle_weight", "position_weight"
_EPISODE_STEPS = 500
# Drawing belongs to the application. Like an entry point, it is loaded by name, and only if it is asked for.
_PHOTOGRAPHER = "swingup.app.film.photographer:Photographer"


class Carts:
    """What both environments are made of. An action is a force, as a share of the limit."""

    def __init__(self, count: int, render_mode: str | None, settings: dict[str, Any]) -> None:
        if render_mode not in (None, "rgb_array"):
            raise SettingError(f"render_mode must be 'rgb_array' or None, not {render_mode!r}")
        known = [*_TASK_SETTINGS, *(setting.name for setting in Plant.settings())]
        for name in settings.keys() - known:
            raise SettingError.unknown("setting of the environment", name, known)
        self.task = Task(**{name: settings.pop(name) for name in _TASK_SETTINGS if name in settings})
        self.plant = plant = Plant(**settings)
        self.task.formula(plant)  # so that a mistake in it is reported now
        self.states: Array = np.zeros((count, plant.state_size))
        self.forces: Array = np.zeros(count)
        self.ages = np.zeros(count, int)
        bounds = [[1, 1] if part in plant.angles else [_FAR] for part in range(plant.state_size)]
        most = np.concatenate(bounds, dtype=np.float32)
        self.observation_space = gymnasium.spaces.Box(-most, most)
        self.action_space = gymnasium.spaces.Box(-1, 1, (1,))
        self.metadata = {"render_modes": ["rgb_array"], "render_fps": round(1 / plant.dt)}

    def restart(self, which: Flags, rng: np.random.Generator, given: ArrayLike | None = None) -> None:
        if given is None:
            self.states[which] = starts_of(self.task, self.plant, rng, int(which.sum()))
        else:
            self.states[which] = physics.as_states(self.plant, np.atleast_2d(given))
        self.forces[which] = self.ages[which] = 0
        if which.all():
            self._hardware = LiveHardware(self.plant, len(which), rng)
        self._hardware.clear(which)

    def step(self, actions: ArrayLike) -> Array:
        """Returns the rewards."""
        if not hasattr(self, "_hardware"):
            raise gymnasium.error.ResetNeeded("call reset before step")
        shares = np.asarray(actions, np.float64).reshape(len(self.states))
        if not np.isfinite(shares).all():
            raise ValueError(f"an action must be finite, not {shares}")
        self.forces = self._hardware.pass_on(self.plant.max_force * shares.clip(-1, 1))
        self.states, self.ages = self._move(self.states, self.forces), self.ages + 1
        rewards: Array = self.task.rewards(self.plant, self.states.T, self.forces)
        return rewards

    @cached_property
    def _move(self) -> Callable[[Array, Array], Array]:
        if self.plant.poles == 1:
            return partial(physics.step, self.plant)
        from swingup.sim.stepper import move  # numba is slow to load, but for a chain it soon pays

        return partial(move, physics.Coefficients.of(self.plant))

    def observations(self) -> Vector:
        """(x, ẋ, sin θ, cos θ, θ̇) of each, with the last three for every rod."""
        sensed = self._hardware.sense(self.states)
        return np.ascontiguousarray(physics.with_sines(self.plant, sensed.T).T, np.float32)

    def pictures(self) -> tuple[NDArray[np.uint8], ...]:
        moments = zip(self._photographers, self.states, self.forces, self.ages * self.plant.dt, strict=True)
        return tuple(photographer.picture(*moment) for photographer, *moment in moments)

    @cached_property
    def _photographers(self) -> list[Any]:
        return [load_env_creator(_PHOTOGRAPHER)(plant=self.plant, task=self.task) for _ in self.states]


class SwingUp(gymnasium.Env[Vector, Vector]):
    metadata = {"render_modes": ["rgb_array"], "render_fps": 50}  # noqa: RUF012

    def __init__(self, render_mode: str | None = None, **settings: Any) -> None:
        """Any setting of the plant, `reward`, or either weight of the built-in cost."""
        self._carts = carts = Carts(1, render_mode, settings)
        self.plant = carts.plant
        self.task = carts.task
        self.render_mode = render_mode
        self.metadata = carts.metadata
        self.observation_space, self.action_space = carts.observation_space, carts.action_space

    @property
    def state(self) -> Array:
        """The true (x, ẋ, θ, θ̇), with the last two for every rod."""
        state: Array = self._carts.states[0]
        return state

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Vector, Info]:
        """options={"state": [x, ẋ, θ, θ̇]} chooses the start."""
        super().reset(seed=seed)
        self._carts.restart(np.ones(1, bool), self.np_random, (options or {}).get("state"))
        return self._carts.observations()[0], {}

    def step(self, action: Vector) -> tuple[Vector, float, bool, bool, Info]:
        (reward,) = self._carts.step(action)
        return self._carts.observations()[0], float(reward), False, False, {}

    def render(self) -> Any:
        return self._carts.pictures()[0] if self.render_mode else None


class SwingUpVector(VectorEnv[Vector, Vector, NDArray[Any]]):
    """All the carts are stepped at once, under any of Gymnasium's three rules for starting again."""

    metadata = SwingUp.metadata | {"autoreset_mode": AutoresetMode.NEXT_STEP}

    def __init__(
        self,
        num_envs: int = 1,
        max_episode_steps: int = _EPISODE_STEPS,
        render_mode: str | None = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        **settings: Any,
    ) -> None:
        self._carts = carts = Carts(num_envs, render_mode, settings)
        self._limit, self._mode = max_episode_steps, AutoresetMode(autoreset_mode)
        self.num_envs, self.render_mode = num_envs, render_mode
        self.metadata = carts.metadata | {"autoreset_mode": self._mode}
        self.single_observation_space, self.single_action_space = carts.observation_space, carts.action_space
        self.observation_space = batch_space(carts.observation_space, num_envs)
        self.action_space = batch_space(carts.action_space, num_envs)

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Vector, Info]:
        """Its options are `state`, for all the carts or for each, and Gymnasium's `reset_mask`."""
        super().reset(seed=seed)
        which = (options or {}).get("reset_mask", np.ones(self.num_envs, bool))
        self._carts.restart(which, self.np_random, (options or {}).get("state"))
        return self._carts.observations(), {}

    def step(self, actions: Vector) -> tuple[Vector, Array, Flags, Flags, Info]:
        carts, info = self._carts, Info()
        had_ended = carts.ages >= self._limit
        if had_ended.any() and self._mode is AutoresetMode.DISABLED:
            raise gymnasium.error.ResetNeeded("an episode has ended, and autoreset is disabled")
        rewards = carts.step(actions)
        if had_ended.any():  # this step only starts them again
            carts.restart(had_ended, self.np_random)
            rewards[had_ended] = 0
        is_truncated, observations = carts.ages >= self._limit, carts.observations()
        if is_truncated.any() and self._mode is AutoresetMode.SAME_STEP:
            for cart in np.flatnonzero(is_truncated).tolist():
                info = self._add_info(info, {"final_obs": observations[cart], "final_info": {}}, cart)
            carts.restart(is_truncated, self.np_random)
            observations = carts.observations()
        return observations, rewards, np.zeros(self.num_envs, bool), is_truncated, info

    def render(self) -> Any:
        return self._carts.pictures() if self.render_mode else None


gymnasium.register(
    "SwingUp-v0",
    f"{__name__}:SwingUp",
    max_episode_steps=_EPISODE_STEPS,
    vector_entry_point=f"{__name__}:SwingUpVector",
)
