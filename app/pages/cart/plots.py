"""The tabs beside the reward curve: trajectories of the policy shown, and the run's other measures."""

from imgui_bundle import imgui

from swingup.app import palette
from swingup.app.plots.curves import Measure, measure_plot
from swingup.app.state.session import Session
from swingup.app.widgets.basic import choice, share_of_line
from swingup.app.widgets.charts import Charts, placeholder

_TRAJECTORIES = "Trajectories"
_COST = Measure("Parts of the cost", "cost", {"angle_cost": palette.ANGLE, "position_cost": palette.POSITION})
_SHARES = {"upright": palette.MUTED, "sampled_success": palette.MUTED, "success": palette.SUCCESS}
TABS: dict[str, tuple[Measure, ...]] = {
    _TRAJECTORIES: (),
    "Cost and success": (
        _COST,
        Measure("Share of starts", "share", _SHARES, (-0.04, 1.04)),
    ),
    "Exploration": (
        Measure("σ (share of the force limit)", "σ (force limits)", {"sigma": palette.ACCENT}),
        Measure("Entropy (nats)", "entropy (nats)", {"entropy": palette.ACCENT}),
    ),
    "Updates": (
        Measure("KL divergence of a step (nats)", "KL divergence (nats)", {"kl": palette.ACCENT}),
        Measure("Gradient norm", "length of the gradient", {"gradient_norm": palette.ACCENT}),
    ),
}


def plots_panel(session: Session, charts: Charts) -> None:
    view, names = session.preferences, list(TABS)
    tab = view.plot_tab if view.plot_tab in TABS else _TRAJECTORIES
    if (pressed := choice(names, names.index(tab))) is not None:
        view.set(plot_tab=names[pressed])
    history = session.selection.viewed.history if session.selection.viewed else None
    if tab == _TRAJECTORIES:
        plots = session.preview.plots
        excuse = "Waiting for the simulator." if session.simulation.policy else "Waiting for a policy."
    else:
        plots = tuple(
            measure_plot(history, measure, view.x_axis, view.log_x)
            for measure in TABS[tab]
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
