"""Beside the return: trajectories of the policy shown, and the run's other measures."""

from imgui_bundle import imgui

from swingup.app import palette
from swingup.app.names import COST, EXPLORATION, TRAJECTORIES, UPDATES
from swingup.app.plots.curves import Measure, measure_plot
from swingup.app.state.session import Session
from swingup.app.widgets.basic import share_of_line
from swingup.app.widgets.charts import Charts, placeholder

_COST = Measure(
    "Parts of the cost",
    "cost",
    {"angle_cost": palette.ANGLE, "position_cost": palette.POSITION},
    "The cost is minus the return. One part is for the pole's lean, and one for the cart's distance from "
    "home.",
)
_SHARES = Measure(
    "Share of starts",
    "share",
    {"upright": palette.MUTED, "sampled_success": palette.MUTED, "success": palette.SUCCESS},
    "How many of the test's starts end with the pole up, and how many succeed: in a swing-up, that is "
    "also to be parked near home.",
    (-0.04, 1.04),
)
_SIGMA = Measure(
    "σ (share of the force limit)",
    "σ (force limits)",
    {"sigma": palette.ACCENT},
    "How much noise is added to the policy's force in training. The noise is how it explores.",
)
_ENTROPY = Measure(
    "Entropy (nats)",
    "entropy (nats)",
    {"entropy": palette.ACCENT},
    "How unpredictable the policy's actions are. It falls as the policy makes up its mind.",
)
_KL = Measure(
    "KL divergence of a step (nats)",
    "KL divergence (nats)",
    {"kl": palette.ACCENT},
    "How much each update changed what the policy does, whatever it did to the weights.",
)
_NORM = Measure(
    "Gradient norm",
    "length of the gradient",
    {"gradient_norm": palette.ACCENT},
    "The length of each batch's estimate of the gradient, noise and all.",
)
MEASURES = {COST: (_COST, _SHARES), EXPLORATION: (_SIGMA, _ENTROPY), UPDATES: (_KL, _NORM)}


def plots_panel(session: Session, charts: Charts) -> None:
    view, tab = session.preferences, session.lower_view
    history = session.selection.viewed.history if session.selection.viewed else None
    if tab == TRAJECTORIES:
        plots = session.preview.plots
        excuse = "Waiting for the simulator." if session.simulation.policy else "Waiting for a policy."
    else:
        plots = tuple(
            measure_plot(history, measure, view.x_axis, view.log_x)
            for measure in MEASURES[tab]
            if history and history.iteration and (measure is not _COST or history.config.uses("angle_weight"))
        )
        excuse = "These appear after the first iteration."
    if not plots:
        placeholder(excuse)
        return
    width = share_of_line(len(plots))
    for plot in plots:
        charts.show(plot.title, plot, (width, -1))
        imgui.same_line()
