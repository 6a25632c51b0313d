"""Inside the policy: maps over (θ, θ̇) with the cart's path on top, and the probability of each force now."""

import numpy as np
from imgui_bundle import imgui

from swingup.app import palette
from swingup.app.cart.simulation import LiveSimulation
from swingup.app.palette import faded
from swingup.app.plots.plot import Axis, Plot, Series, point, quantity
from swingup.app.state.session import Session
from swingup.app.widgets.basic import share_of_line
from swingup.app.widgets.charts import Charts, placeholder
from swingup.policy.models.policy import Policy
from swingup.sim.physics import plotted_degrees
from swingup.sim.plant import THETA, THETA_DOT

_PATH_SECONDS = 4.0
_PROBS_ABOUT = (
    "The policy is this distribution: how likely each force is in the cart's present state. The green "
    "line is the force applied. The motor gives no more than the grey lines."
)


def maps_panel(session: Session, charts: Charts) -> None:
    pictures, simulation = session.maps.pictures, session.simulation
    if not (pictures and simulation.policy):
        placeholder("Drawing the maps." if simulation.policy else "Waiting for a policy.")
        return
    width, (_, states) = share_of_line(len(pictures.maps) + 1), simulation.path(_PATH_SECONDS)
    angles, spins = plotted_degrees(states[THETA]), states[THETA_DOT]
    path = (
        Series("shadow", angles, spins, faded(palette.TYRE, 0.6), size=3.5),
        Series("the cart", angles, spins, palette.CHALK, size=1.5),
        Series("now", angles[-1:], spins[-1:], palette.CHALK, "dots", 4),
    )
    for slot, plot in enumerate(pictures.maps):
        charts.show(f"map {slot}", plot._replace(series=path), (width, -1))
        imgui.same_line()
    probs_panel(simulation, simulation.policy, charts)


def probs_panel(simulation: LiveSimulation, policy: Policy, charts: Charts) -> None:
    if policy.users_file:  # its code must not run on the window's own thread
        placeholder("Not drawn for a plugin's network.")
    else:
        charts.show("probs", _probs(simulation, policy))


def _probs(simulation: LiveSimulation, policy: Policy) -> Plot:
    limit, outputs = policy.plant.max_force, policy.outputs(simulation.states[:1])[:, 0]
    if count := policy.network.forces:
        actions, reach, top = policy.network.levels.astype(float), 1 + min(2 / count, 0.4), 1.02
        probs = policy.likelihoods(outputs, actions)
        series = [
            Series("probability", limit * actions, probs, palette.ACCENT, "bars", 0.8 * (reach - 1) * limit)
        ]
    else:
        actions = np.linspace(-(reach := 1.5 + 2 * policy.sigma), reach, 161)
        probs, top = policy.likelihoods(outputs, actions), 1.25 * policy.likelihoods(outputs, outputs)[0]
        series = [Series("density", limit * actions, probs, palette.ACCENT, band=(0 * probs, probs))]
        series += [
            Series("limit", *point(side * limit), faded(palette.MUTED, 0.8), "mark", 1, is_named=side > 0)
            for side in (-1, 1)
        ]
    series.append(Series("applied", *point(simulation.force), palette.FORCE, "mark", is_named=True))
    up = (
        quantity("probability", (0, top))
        if count
        else Axis("density", (0, top), ((0, "0"),), on_screen="ticks")
    )
    return Plot(
        "How likely each force is",
        Axis("force (N)", (-reach * limit, reach * limit)),
        up,
        series,
        about=_PROBS_ABOUT,
    )
