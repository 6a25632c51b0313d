"""The cart on screen and the swarm behind it, stepped in real time. Nothing here reaches training."""

import enum
from collections import deque
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from swingup.app.spring import Spring
from swingup.policy.gaussian import GaussianPolicy
from swingup.sim.physics import Array, Coefficients, advance, wrap
from swingup.sim.plant import Plant
from swingup.sim.task import HANGING, random_starts

SWARM_SIZE = 24
SWARM_SECONDS = 8.0  # each ghost's life; their ages are staggered, so some are always swinging
REPLAY_SECONDS = 5.0
TRAIL_SECONDS = 1.2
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


def _usual_start(control: Control) -> Start:
    return Start.UPRIGHT if control is Control.MANUAL else Start.HANGING


class Stage:
    """Row 0 of `states` is the cart that the user handles; the others are the swarm."""

    def __init__(self, plant: Plant, control: Control, on_step: Callable[[Step], None]) -> None:
        self.plant = plant
        self.policy: GaussianPolicy | None = None
        self.control = control
        self.sampled: bool | None = None  # None until the user chooses
        self.paused = False
        self.speeds = {Control.POLICY: 1.0, Control.MANUAL: MANUAL_SPEED, Control.NONE: 1.0}
        self.manual_force = MANUAL_FORCE
        self.replaying = False  # start again from hanging every few seconds, unless touched
        self.touched = False
        self.spring: Spring | None = None
        self.force = self.push = self.time = 0.0
        self.steady_force = 0.0  # for the arrow, which sampled forces would turn into a flicker
        self.trail: deque[tuple[float, float, float]] = deque()  # time, x, θ
        self.swarm_ages = np.linspace(0, SWARM_SECONDS, SWARM_SIZE, endpoint=False)
        self._on_step = on_step
        self._rng = np.random.default_rng()
        self._key = self._direction = 0
        self._release_at = self._owed = self._reset_at = 0.0
        self.states = self._previous = random_starts(self._rng, 1 + SWARM_SIZE)
        self.start = _usual_start(control)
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

    def show(self, policy: GaussianPolicy | None, plant: Plant) -> None:
        self.policy = policy
        if plant != self.plant:
            self.plant = plant
            self._place(self.start)

    def replay(self) -> None:
        """Back to the bottom, as if never touched: a new policy is about to show what it can do."""
        if self.control is Control.POLICY:
            self.touched = False
            self._place(Start.HANGING)

    def set_control(self, control: Control) -> None:
        self.control, self.touched = control, True
        self.start = _usual_start(control)

    def switch_driver(self) -> None:
        self.set_control(Control.POLICY if self.control is Control.MANUAL else Control.MANUAL)

    def toggle_pause(self) -> None:
        self.paused = not self.paused

    def reset(self, start: Start | None = None) -> None:
        self.start, self.touched = start or self.start, True
        self._place(self.start)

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

    def _place(self, start: Start) -> None:
        state = HANGING
        if start is Start.RANDOM:
            state = random_starts(self._rng, 1)[0]
        elif start is Start.UPRIGHT:
            state = np.array([0, 0, self._rng.choice([-0.01, 0.01]), 0])  # exactly upright never falls
        self.states[0] = self._previous[0] = state
        self.spring = None
        self.force = self.steady_force = self.push = 0.0
        self._reset_at = self.time
        self.trail.clear()

    @np.errstate(all="ignore")
    def _step(self) -> None:
        dt = self.plant.dt
        forces, torques = np.zeros((2, len(self.states)))
        if self.policy:
            forces[:] = self.policy.act(self.states, self._rng if self.is_sampled else None)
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
        self.trail.append((self.time, x, theta))
        while self.trail[0][0] < self.time - TRAIL_SECONDS:
            self.trail.popleft()

        self._previous = self.states
        xs, speeds, thetas, spins = self.states.T
        self.states = np.stack(
            advance(Coefficients.of(self.plant), xs, speeds, thetas, spins, forces, torques), 1
        )
        self.time += dt
        self._renew(dt)

    def _renew(self, dt: float) -> None:
        """Restart the carts whose time is up, and any that a too coarse time step has blown up."""
        self.swarm_ages += dt
        blown = ~(np.abs(self.states).max(axis=1) < 1e9)
        old = np.flatnonzero((self.swarm_ages >= SWARM_SECONDS) | blown[1:])
        if len(old):
            self.swarm_ages[old] %= SWARM_SECONDS
            self.states[1 + old] = self._previous[1 + old] = random_starts(self._rng, len(old))
        if blown[0] or (self.is_replaying and self.time - self._reset_at >= REPLAY_SECONDS):
            self._place(Start.HANGING)
