"""The Control page: the classical controller's design, and the plant on screen."""

from functools import partial

import numpy as np
from imgui_bundle import imgui

from swingup.app import palette
from swingup.app.cart.simulation import Control
from swingup.app.commands.cart import alter_plant
from swingup.app.commands.pages import tune_lqr, untune_lqr
from swingup.app.palette import faded
from swingup.app.plots.plot import Axis, Plot, Series
from swingup.app.state.session import Session
from swingup.app.widgets.basic import button, enabled, font_size, note, table_cells
from swingup.app.widgets.charts import Charts
from swingup.app.widgets.setting_widget import group_widgets, setting_widget
from swingup.app.widgets.theme import SMALL_FONT_SIZE, px
from swingup.policy.control.classical import CANNOT_SWING_UP, Classical
from swingup.sim.limits import why_impossible
from swingup.sim.plant import Plant

_ACROSS = 4


def control_panel(session: Session, charts: Charts) -> None:
    lqr = session.lqr
    title, about = "Energy shaping and LQR", "It pumps the pole's energy, and near upright hands over to LQR"
    if is_chain := session.simulation.plant.poles > 1:
        title, about = "LQR", "It takes the chain over, and stands it up first if it is down"
    if imgui.collapsing_header(title, imgui.TreeNodeFlags_.default_open):
        with enabled(session.simulation.control is not Control.LQR):
            if button("Let it drive", about, width=-1):
                session.simulation.set_control(Control.LQR)
        if is_chain:
            note(CANNOT_SWING_UP)
        elif not session.simulation.task.can_fail and (reason := why_impossible(session.simulation.plant)):
            note(reason, palette.WARNING)
        group_widgets(lqr.tuning, partial(tune_lqr, session))
        if lqr.chosen and button("Suit them to the plant", "Forget the weights that you chose", width=-1):
            untune_lqr(session)
        if lqr.classical:
            _design(lqr.classical, charts)
        else:
            note(lqr.error or "Designing.", palette.ERROR if lqr.error else palette.MUTED)
    plant_on_screen_panel(session)


def _design(classical: Classical, charts: Charts) -> None:
    note("The gains K, for force = −K·state:")
    headings = ["x (N/m)", "speed (N·s/m)"]
    for rod in classical.plant.rod_names:
        headings += f"θ{rod} (N/rad)", f"spin{rod} (N·s/rad)"
    with font_size(SMALL_FONT_SIZE):
        if imgui.begin_table("gains", _ACROSS, imgui.TableFlags_.sizing_stretch_prop):
            for first in range(0, len(headings), _ACROSS):
                imgui.table_next_row()
                table_cells(headings[first : first + _ACROSS], palette.MUTED)
                imgui.table_next_row()
                table_cells([f"{gain:.4g}" for gain in classical.gains[first : first + _ACROSS]])
            imgui.end_table()
    # A pole at z = 0 is infinitely fast.
    rates = np.log(np.where(classical.poles, classical.poles, 1e-30)) / classical.period
    charts.show("poles", _poles(rates), (-1, px(132)))
    for z, s in zip(classical.poles, rates, strict=True):
        if z.imag >= 0:
            note(f"z = {_pair(z, '.4f')},  s = {_pair(s, '.3g')} /s")


def _pair(pole: complex, form: str) -> str:
    return f"{pole.real:{form}}" + (f" ± {pole.imag:{form}}i" if pole.imag else "")


def _poles(rates: np.ndarray) -> Plot:
    left, top = min(rates.real.min(), -0.1), 1.4 * max(np.abs(rates.imag).max(), 0.5)
    edge = Series(
        "the edge of stability", np.zeros(2), np.array([-top, top]), faded(palette.ERROR, 0.7), size=1
    )
    return Plot(
        "Closed-loop poles (1/s)",
        Axis("real part (1/s)", (1.1 * left, -0.1 * left), on_screen="ticks"),
        Axis("imaginary part (rad/s)", (-top, top), on_screen="ticks"),
        [edge, Series("pole", rates.real.copy(), rates.imag.copy(), palette.ACCENT, "cross", 5)],
        about="The closed loop about upright, as s = ln z / period. Each cross is one way in which a "
        "small error dies out. Further left is quicker, and right of the red line it would grow.",
    )


def plant_on_screen_panel(session: Session) -> None:
    simulation = session.simulation
    if not imgui.collapsing_header("The plant on screen", imgui.TreeNodeFlags_.default_open):
        return
    note("Changes here reach neither training nor the LQR's design.")
    with enabled(simulation.alterations):
        if button("Put it back as it was", width=-1):
            simulation.alter({})
    # The faults first, since those are what this is mostly for.
    settings = [each for each in Plant.settings() if each.name != "poles"]
    first_fault = [each.name for each in settings].index("cart_friction")
    for setting in settings[first_fault:] + settings[:first_fault]:
        value = getattr(simulation.plant, setting.name)
        colour = palette.TEXT if value == getattr(simulation.nominal, setting.name) else palette.WARNING
        setting_widget(setting, value, partial(alter_plant, session), colour, while_dragged=True)
