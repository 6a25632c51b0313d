"""The cart on screen and the swarm behind it, stepped in real time. Nothing here reaches training."""

import dataclasses
import enum
import time
from collections.abc import Callable

import numpy as np

from swingup.app.cart.background import BackgroundControl
from swingup.app.cart.pose import Pose
from swingup.app.cart.runaway import RunawayGuard
from swingup.app.cart.spring import Spring
from swingup.app.cart.trace import Step, Trace
from swingup.app.cart.user_input import UserInput
from swingup.app.jobs.loading import Stepper
from swingup.policy.config import Config
from swingup.policy.control.classical import Classical
from swingup.policy.control.controller import Controller, suits
from swingup.policy.control.user_controller import UserController
from swingup.policy.models.policy import Policy
from swingup.sim.episodes import hanging, random_starts, starts_of, upright_starts
from swingup.sim.errors import SettingError
from swingup.sim.extent import start_scale
from swingup.sim.hardware import LiveHardware
from swingup.sim.physics import Array, Coefficients, limit_force, move, wrap
from swingup.sim.plant import ANGLES, X
from swingup.sim.task import is_upright

SWARM_SIZE = 24
SWARM_SECONDS = 8.0  # each ghost's life; their ages are staggered, so some are always swinging
REPLAY_SECONDS = 5.0
FALLING_SECONDS = 0.5  # after an episode fails, the fall is shown before the next begins
ARROW_SECONDS = 0.05
SHOVE_SECONDS = 0.1  # the least, so that a tap counts
LONGEST_FRAME = 1.0  # after a longer stall, skip the time and do not race to catch up
_PATIENCE = 0.008  # seconds of each frame that it waits for a user's code
_MOST_SUBSTEPS = 2000  # of one rod, in a second

# A fall doubles in 0.17 s, faster than a person reacts, so manual play starts slowed down.
MANUAL_SPEED = 0.3
MANUAL_FORCE = 0.4  # of the force limit


class Control(enum.StrEnum):
    POLICY = "policy"
    LQR = "lqr"
    CODE = "code"  # the user's own controller
    MANUAL = "manual"
    NONE = "none"

    @property
    def is_automatic(self) -> bool:
        return self in (Control.POLICY, Control.LQR, Control.CODE)


class Start(enum.StrEnum):
    HANGING = "hanging"
    UPRIGHT = "upright"
    RANDOM = "random"


class LiveSimulation:
    """Row 0 of `states` is the cart that the user handles; the others are the swarm."""

    def __init__(
        self,
        config: Config,
        control: Control,
        on_step: Callable[[Step], None] = lambda _: None,
        rng: np.random.Generator | None = None,
    ) -> None:
        self.task = config.task
        self.policy: Policy | None = None
        self.classical: Classical | None = None
        self.code: UserController | None = None
        self.background = BackgroundControl()
        self.control = self._automatic = control
        self.sampled: bool | None = None  # None until the user chooses
        self.paused = False
        self.speeds = dict.fromkeys(Control, 1.0) | {Control.MANUAL: MANUAL_SPEED}
        self.manual_force = MANUAL_FORCE
        self.replaying = False  # start again from hanging every few seconds, unless touched
        self.replay_seconds = REPLAY_SECONDS
        self.touched = False
        self.user_input = UserInput()
        self.force = self.push = self.time = 0.0
        self.steady_force = 0.0  # for the arrow, which sampled forces would turn into a flicker
        self.swarm_ages = np.linspace(0, SWARM_SECONDS, SWARM_SIZE, endpoint=False)
        self._fallen_seconds = np.zeros(1 + SWARM_SIZE)
        self._on_step, self._rng, self._owed = on_step, rng or np.random.default_rng(), 0.0
        self.nominal = config.plant  # what the controllers are made for
        self.alter({})
        self.states = self._previous = self._starts(1 + SWARM_SIZE)
        self.start = self._usual_start
        self._place(self.start)

    @property
    def speed(self) -> float:
        """As chosen, or slower if the plant needs more substeps than the window has time for."""
        most = _MOST_SUBSTEPS / self.plant.poles * float(Coefficients.of(self.plant).substep)
        return min(self.speeds[self.control], most)

    @property
    def controller(self) -> Controller | None:
        drivers = {Control.POLICY: self.policy, Control.LQR: self.classical, Control.CODE: self.code}
        driver = drivers.get(self.control)
        return driver if driver and suits(driver, self.plant) else None  # LQR is designed a moment late

    @property
    def has_swarm(self) -> bool:
        """A controller with a memory could not forget one cart alone, so it drives only the user's."""
        has_memory = self.control is Control.CODE and self.code is not None and self.code.has_memory
        is_quick = self.plant.poles == 1 or Stepper.move is not None
        return self.controller is not None and not has_memory and not self.background.error and is_quick

    @property
    def is_assisted(self) -> bool:
        return self.user_input.wants_assistance and self.control.is_automatic

    @property
    def is_replaying(self) -> bool:
        return self.replaying and not self.touched and self.control is Control.POLICY

    @property
    def is_sampled(self) -> bool:
        """While it replays, the cart explores as in training: a newborn policy's mean barely moves it."""
        return self.is_replaying if self.sampled is None else self.sampled

    @property
    def _is_lqr_on_chain(self) -> bool:
        """Which can only balance it."""
        return self.control is Control.LQR and self.plant.poles > 1

    @property
    def _usual_start(self) -> Start:
        only_balances = self.control is Control.MANUAL or self._is_lqr_on_chain
        return Start.UPRIGHT if only_balances or self.task.can_fail else Start.HANGING

    def alter(self, alterations: dict[str, object]) -> None:
        """Make the plant on screen differ from the nominal one, under the cart as it moves."""
        plant = dataclasses.replace(self.nominal, **alterations)  # type: ignore[arg-type]
        if plant.poles != self.nominal.poles:
            raise SettingError("a cart cannot gain or lose a rod as it moves")
        self.plant = plant
        self.alterations, self._hardware = alterations, LiveHardware(self.plant, 1 + SWARM_SIZE, self._rng)

    def alter_if_possible(self, alterations: dict[str, object]) -> None:
        """Those that suited another plant may make this one too stiff, and are then left out."""
        try:
            self.alter(alterations)
        except SettingError:
            self.alter({})

    def show(self, policy: Policy | None, config: Config, *, keeps_place: bool = False) -> None:
        is_new, has_new_rods = policy is not self.policy, config.plant.poles != self.nominal.poles
        has_new_goal, has_new_plant = config.task.goal != self.task.goal, config.plant != self.nominal
        self.policy, self.task = policy if policy and suits(policy, config.plant) else None, config.task
        can_stray = is_new and self.control is Control.POLICY and not self.task.reward  # which may ask for it
        is_astray = can_stray and self._runaway.is_astray(
            self.plant, self.states[0], self.user_input.target, self.time
        )
        if has_new_plant:
            self.nominal = config.plant
            self.alter_if_possible({} if has_new_rods else self.alterations)
        if has_new_goal or has_new_rods:
            self.states = self._previous = self._starts(len(self.states))
            self.start = self._usual_start
        if has_new_goal or has_new_rods or is_astray or (has_new_plant and not keeps_place):
            self._place(self.start)

    def show_moment(self, state: Array, force: float, time: float) -> None:
        """The cart as something else has moved it."""
        if time <= 0 or time < self.time:
            self.trace = Trace(time)
        self.states[0] = state
        self.force = force
        self.steady_force = force
        self.time = time
        self.paused = True
        self.trace.add(time, state)

    def replay(self) -> None:
        """Back to the start, as if never touched: a new policy is about to show what it can do."""
        if self.control is Control.POLICY:
            self.touched = self.is_assisted
            self._place(self._usual_start)

    def set_control(self, control: Control) -> None:
        self._automatic = self.control if self.control.is_automatic else self._automatic
        self.control, self.touched = control, True
        self.start = self._usual_start
        if self._is_lqr_on_chain and not is_upright(self.states[0]):
            self._place(self.start)  # it could never get there by itself

    def switch_driver(self) -> None:
        before = self._automatic if self._automatic.is_automatic else Control.POLICY
        self.set_control(before if self.control is Control.MANUAL else Control.MANUAL)

    def toggle_assistance(self) -> None:
        self.user_input.wants_assistance = not self.is_assisted
        self.user_input.target = 0.0
        self.touched = True
        if self.control is Control.MANUAL:
            self.switch_driver()

    def set_sampled(self, is_sampled: bool) -> None:
        self.sampled = is_sampled

    def set_speed(self, speed: float) -> None:
        self.speeds[self.control] = speed

    def set_manual_force(self, share: float) -> None:
        self.manual_force = share

    def toggle_pause(self) -> None:
        self.paused = not self.paused

    def reset(self, start: Start | None = None) -> None:
        self.start, self.touched = start or self.start, True
        self.background.follow(None)  # code that has failed gets another try
        self._place(self.start)

    def start_with(self, other: "LiveSimulation") -> None:
        """From the other's state, and in step with it."""
        self._put(other.states[0])
        self._owed = other._owed

    def press(self, direction: int) -> None:
        """Which way the keys point now: −1, 0 or 1."""
        least = SHOVE_SECONDS if self.control is not Control.MANUAL else self.plant.dt
        self.touched |= self.user_input.press(direction, self.time + least - self.plant.dt / 2)

    def grab(self, spring: Spring) -> None:
        self.user_input.spring, self.touched = spring, True

    def advance(self, seconds: float, patience: float = _PATIENCE) -> None:
        """Catch up with the clock, in whole steps of the plant, or as far as a user's code allows."""
        if self.paused:
            return
        self._owed += min(seconds, LONGEST_FRAME) * self.speed
        deadline = time.monotonic() + patience
        while self._owed >= self.plant.dt:
            if not self._step(deadline):
                self._owed = self.plant.dt
                return
            self._owed -= self.plant.dt

    def step_once(self) -> None:
        self.paused = True
        self._step(time.monotonic() + 10 * _PATIENCE)

    def pose(self, carts: int | slice = 0) -> Pose:
        """Of the user's cart or of others, blended between the last two steps so that motion is smooth."""
        behind = 0 if self.paused else max(0, 1 - self._owed / self.plant.dt)
        now, change = self.states[carts].T, (self.states - self._previous)[carts].T
        thetas = now[ANGLES] - behind * wrap(change[ANGLES])
        return Pose(now[X] - behind * change[X], thetas, self.plant.pole_length)

    def path(self, seconds: float) -> tuple[Array, Array]:
        return self.trace.until(self.time, self.states[0], seconds)

    def _starts(self, count: int) -> Array:
        if self._is_lqr_on_chain:
            return upright_starts(self.plant, self._rng, count)
        return starts_of(self.task, self.plant, self._rng, count)

    def _place(self, start: Start) -> None:
        state = hanging(self.plant)
        if start is Start.RANDOM:
            state = random_starts(self.plant, self._rng, 1)[0] * start_scale(self.plant)
        elif start is Start.UPRIGHT:
            state = np.zeros(self.plant.state_size)
            state[ANGLES] = self._rng.choice([-0.01, 0.01])  # exactly upright never falls
        self._put(state)

    def _put(self, state: Array) -> None:
        self.states[0] = self._previous[0] = state
        self.trace, self._runaway = Trace(self.time), RunawayGuard()
        self.user_input.spring, self.user_input.target = None, 0.0
        self.force = self.steady_force = self.push = self._fallen_seconds[0] = 0.0
        self._hardware.clear(0)
        self.background.forget()

    def _sensed(self, controller: Controller, keys: int) -> Array:
        sensed = self._hardware.sense(self.states).copy()
        if self.is_assisted:
            self.user_input.steer(keys, self.plant)
            if not isinstance(controller, Classical):  # which is told the target, and minds the rail
                sensed[0, X] = self.user_input.distance_shown(sensed[0, X], controller, self.plant)
        return sensed if self.has_swarm else sensed[:1]

    def _commands(self, keys: int, deadline: float) -> Array | None:
        """None while a user's code has not answered."""
        controller, commands = self.controller, np.zeros(len(self.states))
        rng = self._rng if self.is_sampled else None
        self.background.follow(controller)
        if self.control is Control.MANUAL:
            commands[0] = keys * self.manual_force * self.plant.max_force
        elif isinstance(controller, Classical):
            sensed = self._sensed(controller, keys)
            targets = np.zeros(len(sensed))
            targets[0] = self.user_input.target if self.is_assisted else 0
            commands[:] = controller.act(sensed, target=targets)
        elif controller and not controller.users_file:
            commands[:] = controller.act(self._sensed(controller, keys), rng)
        elif controller and not self.background.error:
            if (
                forces := self.background.forces(lambda: self._sensed(controller, keys), rng, deadline)
            ) is None:
                return None
            commands[: len(forces)] = forces
        return commands

    @np.errstate(all="ignore")
    def _step(self, deadline: float) -> bool:
        """Returns whether it could be taken."""
        c, dt, spring = Coefficients.of(self.plant), self.plant.dt, self.user_input.spring
        keys, torques = self.user_input.keys_at(self.time), np.zeros((self.plant.poles, len(self.states)))
        if (commands := self._commands(keys, deadline)) is None:
            return False
        forces = self._hardware.pass_on(limit_force(c, commands))
        self.push, torques[:, 0] = spring.pull(self.plant, self.states[0]) if spring else (0.0, 0.0)
        if self.control is not Control.MANUAL and not self.is_assisted:
            self.push += keys * self.plant.max_force
        if keys or spring:
            self._runaway.excuse(self.time)
        self.force = float(forces[0])
        self.steady_force += (self.force - self.steady_force) * min(1, dt / ARROW_SECONDS)
        forces[0] += self.push

        self._on_step(
            Step(round(self.time, 9), tuple(self.states[0].tolist()), self.force, self.push, self.control)
        )
        self.trace.add(self.time, self.states[0])
        moved = self._moved(c, forces, torques if spring else torques[:0])
        self._previous, self.states = self.states, moved
        if not self._fallen_seconds[0]:
            self.trace.earn(self.task, self.plant, self.states[0], self.force)
        self.time += dt
        self._renew(dt)
        return True

    def _moved(self, c: Coefficients, forces: Array, torques: Array) -> Array:
        if self.plant.poles == 1:
            return move(c, self.states, forces, [*torques])
        if Stepper.move:
            return Stepper.move(c, self.states, forces, [*torques])
        # By numpy, a swarm of chains would make the window stutter. So it waits, unseen.
        return np.vstack([move(c, self.states[:1], forces[:1], [*torques[:, :1]]), self.states[1:]])

    def _renew(self, dt: float) -> None:
        """Restart the carts whose time is up, and any that have failed, overflowed or been lost."""
        self.swarm_ages += dt
        if self.task.can_fail:
            has_failed = self.task.has_failed(self.states.T) | (self._fallen_seconds > 0)
            has_failed[0] &= self.control.is_automatic and not self.user_input.spring
            self._fallen_seconds = (self._fallen_seconds + dt) * has_failed
        is_over = ~(np.abs(self.states).max(axis=1) < 1e9) | (self._fallen_seconds >= FALLING_SECONDS)
        old = 1 + np.flatnonzero((self.swarm_ages >= SWARM_SECONDS) | is_over[1:])
        if len(old):
            self.swarm_ages[old - 1] %= SWARM_SECONDS
            self.states[old] = self._previous[old] = self._starts(len(old))
            self._fallen_seconds[old] = 0
            self._hardware.clear(old)
        home = self.user_input.target if self.is_assisted else self.task.wanted_x(self.plant)
        is_lost = home is not None and self._runaway.has_lost(self.plant, self.states[0], home, self.time)
        if is_lost and self.control.is_automatic:
            self._place(self.start)
        elif is_over[0] or (self.is_replaying and self.time - self.trace.began >= self.replay_seconds):
            self._place(self._usual_start)
