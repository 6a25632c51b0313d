"""A network's inputs inside compiled loops, for a group of carts at a time. Arrays are flat [row, lane]."""

import numpy as np

from swingup.policy.chain.inputs import chain_inputs
from swingup.policy.single_pole.inputs import INPUTS, tailored_inputs
from swingup.sim.compiled import inlined
from swingup.sim.lanes import LANES, copy
from swingup.sim.physics import Array, Real, sin_cos
from swingup.sim.plant import ANGLES, POLE_COUNTS, SPINS, THETA, X
from swingup.sim.vectors import Rows, lanewise

MOST_INPUTS = INPUTS  # as many as three rods have


@lanewise(POLE_COUNTS)
def plain_input_lanes(poles: int, now: Rows, units: Rows) -> None:
    state = now.read(2 + 2 * poles)
    rods = ((*sin_cos(theta), spin) for theta, spin in zip(state[ANGLES], state[SPINS], strict=True))
    units.write([*state[:THETA], *sum(rods, ())])


@lanewise(POLE_COUNTS)
def _all_tailored(poles: int, factors: Real, now: Rows, units: Rows) -> None:
    (*scale, centre), state = factors, now.read(2 + 2 * poles)
    state[X] = state[X] - centre
    units.write(tailored_inputs(scale, *state) if poles == 1 else chain_inputs(scale, state))


@inlined
def tailored_input_lanes(
    poles: int, scale: Array, centre: np.float32, now: Array, units: Array, count: int
) -> None:
    """`units` must have room for them all, though only `count` are wanted."""
    _all_tailored(poles, (scale[0], scale[1], scale[2], scale[3], centre), now, units)
    if poles == 1:
        copy(units[(INPUTS - 1) * LANES :], units[(count - 1) * LANES :], LANES)
