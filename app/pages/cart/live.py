"""Phase and energy plots of the cart on screen, over its last few seconds."""

import numpy as np
from imgui_bundle import imgui

from swingup.app import palette
from swingup.app.cart.trace import TRACE_SECONDS
from swingup.app.palette import Colour, faded
from swingup.app.plots.plot import Axis, Plot, Series, phase_axes
from swingup.app.state.session import Session
from swingup.app.widgets.basic import share_of_line
from swingup.app.widgets.charts import Charts
from swingup.policy.evaluation.phase_plane import phase_limits
from swingup.sim.physics import Array, Coefficients, energies, plotted_degrees
from swingup.sim.plant import ANGLES, SPINS, X_DOT, X

_ANGLES = np.linspace(-np.pi, np.pi, 91)
_POLE_ABOUT = (
    "The pole's last few seconds, by its angle and its spin. On the faint curve, a free pole would coast "
    "to a stop exactly upright. A chain has a path for each rod, in its colour."
)
_CART_ABOUT = (
    "The cart's last few seconds, by its position and its speed. At home and at rest, it is in the middle."
)
_ENERGY_ABOUT = (
    "To swing up is to pump the pole's energy up to zero, which is that of standing still upright."
)


def live_panel(session: Session, charts: Charts) -> None:
    simulation, width = session.simulation, share_of_line(3)
    c, (times, states) = Coefficients.of(simulation.plant), simulation.path(TRACE_SECONDS)
    xs, speeds, spins, plant = states[X], states[X_DOT], states[SPINS], simulation.plant
    angle, spin = phase_limits(simulation.plant, simulation.task)
    coasting = np.sqrt(2 * plant.moment * plant.gravity * (1 - np.cos(_ANGLES)) / plant.inertia)
    loop = np.degrees([*_ANGLES, *_ANGLES[::-1]]), np.array([*coasting, *-coasting])
    series = [Series("zero energy", *loop, faded(palette.MUTED, 0.5), size=1)]
    for thetas, rates, colour in zip(states[ANGLES], spins, palette.RODS, strict=False):
        series += _path(plotted_degrees(thetas), rates, colour)
    pole = Plot(
        "The pole's phase" if plant.poles == 1 else "Each rod's phase",
        *phase_axes(np.degrees(angle), max(spin, 1.1 * np.abs(spins).max())),
        series,
        about=_POLE_ABOUT,
    )
    charts.show("pole phase", pole, (width, -1))

    imgui.same_line()
    far, fast = (1.15 * max(plant.length, np.abs(each).max()) for each in (xs, speeds))
    axes = Axis("position (m)", (-far, far)), Axis("speed (m/s)", (-fast, fast))
    charts.show(
        "cart phase",
        Plot("The cart's phase", *axes, _path(xs, speeds, palette.POSITION), about=_CART_ABOUT),
        (width, -1),
    )

    imgui.same_line()
    own, total = energies(c, [*states])
    lowest, ago = -2 * plant.moment * plant.gravity, times - times[-1]
    energy = Plot(
        "Energy, from standing still upright",
        Axis("time (s)", (-TRACE_SECONDS, 0)),
        Axis("energy (J)", (1.1 * lowest, 1.1 * max(-lowest / 2, total.max(), own.max()))),
        [
            Series("all", ago, total, palette.POSITION, is_named=True),
            Series("pole, seen from the cart", ago, own, palette.ANGLE, is_named=True),
        ],
        legend="top",
        about=_ENERGY_ABOUT,
    )
    charts.show("energy", energy)


def _path(xs: Array, ys: Array, colour: Colour) -> list[Series]:
    return [Series("path", xs, ys, colour), Series("now", xs[-1:], ys[-1:], palette.TEXT, "dots", 4)]
