"""The cart on screen and the swarm behind it, stepped in real time. Nothing here reaches training."""

import enum
from collections import deque
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from swingup.app.spring import Spring
from swingup.policy.config import Config
from swingup.policy.snapshot import Policy
from swingup.sim.physics import Array, Coefficients, advance, limit_force, plotted_degrees, wrap
from swingup.sim.task import GOALS, HANGING, UPRIGHT_ANGLE, cost_parts, random_starts

SWARM_SIZE = 24
SWARM_SECONDS = 8.0  # each ghost's life; their ages are staggered, so some are always swinging
REPLAY_SECONDS = 5.0
TRAIL_SECONDS = 1.2
PHASE_STEPS = 200  # of the path on the maps
FALLING_SECONDS = 0.5  # after an episode fails, the fall is shown before the next begins
ARROW_SECONDS = 0.05
SHOVE_SECONDS = 0.1  # the least, so that a tap counts
LONGEST_FRAME = 1.0  # after a longer stall, skip the time and do not race to catch up

# A fall doubles in 0.17 s, faster than a person reacts, so manual play starts slowed down.
MANUAL_SPEED = 0.3
MANUAL_FORCE = 0.4  # of the force limit


class Control(enum.StrEnum):
    POLICY = "policy"
    MANUAL = "manual"
    NONE = "none"


class Start(enum.StrEnum):
    HANGING = "hanging"
    UPRIGHT = "upright"
    RANDOM = "random"


class Step(NamedTuple):
    """A state, and what acted on it until the next. The fields are the columns of `--record`."""

    time: float
    x: float
    x_dot: float
    theta: float
    theta_dot: float
    force: float
    push: float
    controller: str


class Pose(NamedTuple):
    """The user's cart, as it is drawn."""

    x: float
    theta: float
    pole_length: float


class Stage:
    """Row 0 of `states` is the cart that the user handles; the others are the swarm."""

    def __init__(
        self,
        config: Config,
        control: Control,
        on_step: Callable[[Step], None] = lambda _: None,
        rng: np.random.Generator | None = None,
    ) -> None:
        self.plant, self.task, self.goal = config.plant, config.task, GOALS[config.task.goal]
        self.policy: Policy | None = None
        self.control = control
        self.sampled: bool | None = None  # None until the user chooses
        self.paused = False
        self.speeds = {Control.POLICY: 1.0, Control.MANUAL: MANUAL_SPEED, Control.NONE: 1.0}
        self.manual_force = MANUAL_FORCE
        self.replaying = False  # start again from hanging every few seconds, unless touched
        self.touched = False
        self.spring: Spring | None = None
        self.force = self.push = self.time = 0.0
        self.placements = 0  # how often the user's cart has been put somewhere
        self.cost = 0.0  # since the last time
        self.upright_after: float | None = None  # seconds from then until it came up to stay
        self.steady_force = 0.0  # for the arrow, which sampled forces would turn into a flicker
        self.trail: deque[tuple[float, float, float]] = deque()  # time, x, θ
        self.swarm_ages = np.linspace(0, SWARM_SECONDS, SWARM_SIZE, endpoint=False)
        self._phases: deque[tuple[float, float]] = deque(maxlen=PHASE_STEPS)  # θ, θ̇
        self._fallen_seconds = np.zeros(1 + SWARM_SIZE)
        self._on_step = on_step
        self._rng = rng or np.random.default_rng()
        self._key = self._direction = 0
        self._release_at = self._owed = self._reset_at = 0.0
        self.states = self._previous = self.goal.starts(self._rng, 1 + SWARM_SIZE)
        self.start = self._usual_start
        self._place(self.start)

    @property
    def speed(self) -> float:
        return self.speeds[self.control]

    @property
    def is_replaying(self) -> bool:
        return self.replaying and not self.touched and self.control is Control.POLICY

    @property
    def is_sampled(self) -> bool:
        """While it replays, the cart explores as in training: a newborn policy's mean barely moves it."""
        return self.is_replaying if self.sampled is None else self.sampled

    @property
    def _usual_start(self) -> Start:
        return Start.UPRIGHT if self.control is Control.MANUAL or self.goal.fails else Start.HANGING

    def show(self, policy: Policy | None, config: Config) -> None:
        self.policy, self.task = policy, config.task
        if (goal := GOALS[config.task.goal]) is not self.goal:
            self.goal = goal
            self.states = self._previous = goal.starts(self._rng, len(self.states))
            self.start = self._usual_start
            self._place(self.start)
        if config.plant != self.plant:
            self.plant = config.plant
            self._place(self.start)

    def replay(self) -> None:
        """Back to the start, as if never touched: a new policy is about to show what it can do."""
        if self.control is Control.POLICY:
            self.touched = False
            self._place(self._usual_start)

    def set_control(self, control: Control) -> None:
        self.control, self.touched = control, True
        self.start = self._usual_start

    def switch_driver(self) -> None:
        self.set_control(Control.POLICY if self.control is Control.MANUAL else Control.MANUAL)

    def toggle_pause(self) -> None:
        self.paused = not self.paused

    def reset(self, start: Start | None = None) -> None:
        self.start, self.touched = start or self.start, True
        self._place(self.start)

    def start_with(self, other: "Stage") -> None:
        """From the other's state, and in step with it."""
        self._put(other.states[0])
        self._owed = other._owed

    def press(self, direction: int) -> None:
        """Which way the keys point now: −1, 0 or 1."""
        if direction and direction != self._key:
            least = SHOVE_SECONDS if self.control is not Control.MANUAL else self.plant.dt
            self._direction, self._release_at, self.touched = direction, self.time + least, True
        self._key = direction

    def grab(self, spring: Spring) -> None:
        self.spring, self.touched = spring, True

    def advance(self, seconds: float) -> None:
        """Catch up with the clock, in whole steps of the plant."""
        if not self.paused:
            self._owed += min(seconds, LONGEST_FRAME) * self.speed
            while self._owed >= self.plant.dt:
                self._owed -= self.plant.dt
                self._step()

    def step_once(self) -> None:
        self.paused = True
        self._step()

    def poses(self) -> tuple[Array, Array]:
        """x and θ of every cart, blended between the last two steps so that motion is smooth."""
        behind = 0 if self.paused else max(0, 1 - self._owed / self.plant.dt)
        change = self.states - self._previous
        return self.states[:, 0] - behind * change[:, 0], self.states[:, 2] - behind * wrap(change[:, 2])

    def pose(self) -> Pose:
        xs, thetas = self.poses()
        return Pose(float(xs[0]), float(thetas[0]), self.plant.pole_length)

    def phase_path(self) -> tuple[Array, Array]:
        """The user's cart over its last few seconds: θ in degrees, and θ̇."""
        angles, spins = np.array([*self._phases, self.states[0, 2:]]).T.copy()
        return plotted_degrees(angles), spins

    def _place(self, start: Start) -> None:
        state = HANGING
        if start is Start.RANDOM:
            state = random_starts(self._rng, 1)[0]
        elif start is Start.UPRIGHT:
            state = np.array([0, 0, self._rng.choice([-0.01, 0.01]), 0])  # exactly upright never falls
        self._put(state)

    def _put(self, state: Array) -> None:
        self.states[0] = self._previous[0] = state
        self.placements, self.cost, self.upright_after = self.placements + 1, 0.0, None
        self.spring = None
        self.force = self.steady_force = self.push = 0.0
        self._reset_at = self.time
        self._fallen_seconds[0] = 0
        self.trail.clear()
        self._phases.clear()

    @np.errstate(all="ignore")
    def _step(self) -> None:
        c, dt = Coefficients.of(self.plant), self.plant.dt
        forces, torques = np.zeros((2, len(self.states)))
        if self.policy:
            asked = self.policy.act(self.states, self._rng if self.is_sampled else None)
            forces[:] = limit_force(c, asked)  # the policy may be another plant's
        keys = self._direction if self._key or self.time < self._release_at - dt / 2 else 0
        self.push, torques[0] = self.spring.pull(self.plant, self.states[0]) if self.spring else (0.0, 0.0)
        if self.control is Control.MANUAL:
            self.force = keys * self.manual_force * self.plant.max_force
        else:
            self.force = float(forces[0]) if self.control is Control.POLICY else 0.0
            self.push += keys * self.plant.max_force
        forces[0] = self.force + self.push
        self.steady_force += (self.force - self.steady_force) * min(1, dt / ARROW_SECONDS)

        x, speed, theta, spin = self.states[0].tolist()
        self._on_step(Step(round(self.time, 9), x, speed, theta, spin, self.force, self.push, self.control))
        self._phases.append((theta, spin))
        self.trail.append((self.time, x, theta))
        while self.trail[0][0] < self.time - TRAIL_SECONDS:
            self.trail.popleft()

        self._previous = self.states
        xs, speeds, thetas, spins = self.states.T
        self.states = np.stack(advance(c, xs, speeds, thetas, spins, forces, torques), 1)
        self.time += dt
        x, _, theta, _ = self.states[0].tolist()
        self.cost += sum(cost_parts(self.task, x, theta))
        is_upright = abs(theta) < UPRIGHT_ANGLE
        self.upright_after = (self.upright_after or self.time - self._reset_at) if is_upright else None
        self._renew(dt)

    def _renew(self, dt: float) -> None:
        """Restart the carts whose time is up or that have failed, and any that a coarse time step blew up."""
        self.swarm_ages += dt
        if self.goal.fails:
            has_failed = self.goal.fails(self.states[:, 0], self.states[:, 2]) | (self._fallen_seconds > 0)
            has_failed[0] &= self.control is Control.POLICY and not self.spring
            self._fallen_seconds = (self._fallen_seconds + dt) * has_failed
        is_over = ~(np.abs(self.states).max(axis=1) < 1e9) | (self._fallen_seconds >= FALLING_SECONDS)
        old = np.flatnonzero((self.swarm_ages >= SWARM_SECONDS) | is_over[1:])
        if len(old):
            self.swarm_ages[old] %= SWARM_SECONDS
            self.states[1 + old] = self._previous[1 + old] = self.goal.starts(self._rng, len(old))
            self._fallen_seconds[1 + old] = 0
        if is_over[0] or (self.is_replaying and self.time - self._reset_at >= REPLAY_SECONDS):
            self._place(self._usual_start)
