"""The tailored inputs inside compiled loops, for a group of carts at a time."""

from swingup.policy.single_pole.inputs import INPUTS, tailored_inputs
from swingup.sim.compiled import inlined
from swingup.sim.lanes import LANES, copy, state_in
from swingup.sim.physics import Array, Real

inlined(tailored_inputs)


@inlined
def tailored_input_lanes(scale: Array, centre: Real, now: Array, units: Array, count: int) -> None:
    """`units` must have room for them all, though only `count` are wanted."""
    factors = scale[0], scale[1], scale[2], scale[3]
    for i in range(LANES):
        x, x_dot, theta, theta_dot = state_in(now, i)
        inputs = tailored_inputs(factors, x - centre, x_dot, theta, theta_dot)
        for row in range(INPUTS):
            units[row * LANES + i] = inputs[row]
    copy(units[(INPUTS - 1) * LANES :], units[(count - 1) * LANES :], LANES)
