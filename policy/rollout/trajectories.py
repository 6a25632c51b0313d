"""Running carts under any controller."""

from collections.abc import Callable
from contextlib import nullcontext
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from swingup.policy.control.controller import Controller, refuse_other_rods
from swingup.policy.models.policy import Policy
from swingup.policy.rollout.compiled import Faults, simulate
from swingup.policy.rollout.compiled_controller import compiled_form, narrowed
from swingup.policy.runtime.parallel import each, parts
from swingup.policy.runtime.process import computing
from swingup.sim.hardware import Hardware
from swingup.sim.lanes import LANES
from swingup.sim.physics import Array, Coefficients
from swingup.sim.plant import Plant

# In multiplications, roughly. The first takes half a millisecond.
_PART_WORK, _SUBSTEP_WORK, _PYTHON_WORK = 12_000_000, 400, 10_000


class Trajectories(NamedTuple):
    states: Array  # [state size, steps + 1, worlds]
    actions: Array  # [steps, worlds], in force limits, before clipping
    forces: Array  # [steps, worlds], in newtons, as the motor gave them
    sensed: Array  # the states as the controller saw them
    commands: Array  # [memory + time steps, worlds] in newtons, if the motor hears late or seldom; else empty
    touches: NDArray[np.bool_]  # [steps, worlds]: where the cart met an end stop; empty with no rail


class Restarts(NamedTuple):
    """Steps that end at a new start, whatever the action was."""

    where: NDArray[np.bool_]  # [steps, worlds]
    starts: Array  # [count, state size]


class Pending(NamedTuple):
    """Commands from before the first step, which may still be on their way to the motor."""

    commands: Array  # [memory, worlds]
    clock: int  # time steps so far


def work_of_step(plant: Plant, controller: Controller, held: int = 1) -> int:
    """In multiplications, roughly."""
    weights = len(controller.parameters) if isinstance(controller, Policy) else 0
    python = _PYTHON_WORK if controller.users_file else 0
    return weights + python + _SUBSTEP_WORK * plant.poles * held * int(Coefficients.of(plant).substeps)


def roll_out(
    plant: Plant,
    controller: Controller,
    starts: Array,
    steps: int,
    rng: np.random.Generator | None = None,
    restarts: Restarts | None = None,
    *,
    is_sampled: bool = True,
    pending: Pending | None = None,
    held: int = 1,
) -> Trajectories:
    """Run starts [worlds, state size] under the likeliest action, or under samples if given a generator.

    The generator also gives the sensors' errors, which are otherwise always the same. Each action is held
    for so many time steps, which then count as one step.
    """
    refuse_other_rods(controller, plant)
    worlds, hardware, made_for = len(starts), Hardware.of(plant), controller.plant or plant
    states = np.empty((plant.state_size, steps + 1, worlds), np.float32)
    forces = np.empty((steps, worlds), np.float32)
    states[:, 0] = starts.T
    if restarts:
        states[:, 1:][:, restarts.where] = restarts.starts.T
    where = restarts.where if restarts else np.empty((0, 0), bool)
    touches = np.zeros((steps if plant.rail_limit else 0, worlds), bool)
    faults = _faults(hardware, rng, pending, steps, held, worlds)
    noise = _noise(controller, rng if is_sampled else None, steps, worlds)
    c = narrowed(Coefficients.of(plant)._replace(max_force=min(plant.max_force, made_for.max_force)))
    run = partial(
        simulate, c, compiled_form(controller, made_for), faults, noise, where, states, forces, touches, held
    )

    def sensed(times: int | slice) -> Array:
        return (
            hardware.misread(states[:, times], faults.errors[:, times])
            if hardware.is_noisy
            else states[:, times]
        )

    if controller.users_file:  # Python chooses each action, and the compiled loop does the rest of the step
        choose = _chooser(controller, made_for)
        with computing(1) if isinstance(controller, Policy) else nullcontext():
            for t in range(steps):
                noise[0, t] = choose(sensed(t), noise[:, t])
                run(t, t + 1, 0, worlds)
    else:
        most = _PART_WORK // (steps * work_of_step(plant, controller, held))
        each(lambda part: run(0, steps, part.start, part.stop), parts(worlds, most, LANES))
    return Trajectories(states, noise[0], forces, sensed(slice(None)), faults.commands, touches)


def _faults(
    hardware: Hardware,
    rng: np.random.Generator | None,
    pending: Pending | None,
    steps: int,
    held: int,
    worlds: int,
) -> Faults:
    faults = Faults()
    if hardware.is_noisy:
        faults = faults._replace(errors=hardware.errors(rng or np.random.default_rng(0), steps + 1, worlds))
    if hardware.memory:
        commands = np.zeros((hardware.memory + held * steps, worlds), np.float32)
        (earlier, clock) = pending or (0, 0)
        commands[: hardware.memory] = earlier
        faults = faults._replace(
            commands=commands, rows=hardware.rows(clock, held * steps), share=np.float32(hardware.share)
        )
    return faults


def _noise(controller: Controller, rng: np.random.Generator | None, *shape: int) -> Array:
    if not isinstance(controller, Policy):
        return np.empty((1, *shape), np.float32)
    return (
        controller.noise(rng, *shape) if rng else np.zeros((controller.network.outputs, *shape), np.float32)
    )


def _chooser(controller: Controller, made_for: Plant) -> Callable[[Array, Array], Array]:
    """For new carts: their actions, from their states [state size, worlds] and their noise."""
    controller.reset()
    if not isinstance(controller, Policy):
        return lambda states, noise: controller.act(states.T) / made_for.max_force
    # Not `act`, since training needs the actions as they were before the force limit.
    forward, inputs = controller.network.frozen(controller.parameters), controller.inputs
    return lambda states, noise: controller.actions(forward(inputs.of_many(states)) + noise)
