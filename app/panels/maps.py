"""Inside the policy: maps over (θ, θ̇) with the cart's path on top, and the odds of each force now."""

from imgui_bundle import imgui

from swingup.app import palette
from swingup.app.cart.stage import Stage
from swingup.app.gui.widgets import share_of_line
from swingup.app.palette import faded
from swingup.app.plots.charts import Charts, placeholder
from swingup.app.plots.plot import Axis, Plot, Series, point, quantity
from swingup.app.session import Session
from swingup.policy.snapshot import Policy
from swingup.sim.physics import plotted_degrees

_PATH_SECONDS = 4.0
_MAP_TIP = "The white line is the cart on screen. Force and value are for a cart at rest at the origin."
_ODDS_TIP = "The green line is the force applied. The end bars include all that the limit clips."


def maps_panel(session: Session, charts: Charts) -> None:
    pictures, stage = session.inside.pictures, session.stage
    if not (pictures and stage.policy):
        placeholder("Drawing the maps." if stage.policy else "Waiting for a policy.")
        return
    width, (*_, thetas, spins) = share_of_line(len(pictures.maps) + 1), stage.path(_PATH_SECONDS)
    angles = plotted_degrees(thetas)
    path = (
        Series("shadow", angles, spins, faded(palette.TYRE, 0.6), size=3.5),
        Series("the cart", angles, spins, palette.CHALK, size=1.5),
        Series("now", angles[-1:], spins[-1:], palette.CHALK, "dots", 4),
    )
    for slot, plot in enumerate(pictures.maps):
        charts.show(f"map {slot}", plot._replace(series=path), (width, -1), _MAP_TIP)
        imgui.same_line()
    charts.show("odds", _odds(stage, stage.policy), tip=_ODDS_TIP)


def _odds(stage: Stage, policy: Policy) -> Plot:
    limit, (forces, odds) = policy.config.plant.max_force, policy.odds(stage.states[0])
    gap = min(forces[1] - forces[0], limit / 3)
    return Plot(
        "Odds of each force, now",
        Axis("force (N)", (-limit - gap, limit + gap)),
        quantity("probability", (0, 1.02 if policy.network.forces else max(0.2, 1.05 * odds.max()))),
        [
            Series("odds", forces, odds, palette.ACCENT, "bars", 0.8 * gap),
            Series("applied", *point(stage.force), palette.FORCE, "mark"),
        ],
    )
