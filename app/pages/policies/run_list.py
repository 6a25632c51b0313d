"""This window's runs, each with a menu of all that can be done with it."""

import functools

from imgui_bundle import imgui

from swingup.app import palette
from swingup.app.commands.cart import start_race
from swingup.app.commands.files import delete_run, rename_run
from swingup.app.commands.training import resume
from swingup.app.commands.view import view_run
from swingup.app.flags import train_command
from swingup.app.pages.clipboard import copy
from swingup.app.state.runs import Run
from swingup.app.state.session import Session
from swingup.app.widgets.basic import end_menu, icon, icons, menu_item, note, row
from swingup.app.widgets.theme import px
from swingup.policy.config import Config
from swingup.sim.setting import as_text

_MOST_DIFFERENCES = 4  # under a run's name; its tooltip has them all


@functools.lru_cache(512)
def _differences(config: Config, other: Config) -> list[str]:
    values = config.differences(other)
    changes = (change for change in config.changes if change not in other.changes)
    return (
        [f"{name} {as_text(value)}" for name, value in values.items() if config.uses(name)]
        + [f"{name} {as_text(value)} from iteration {iteration:,}" for iteration, name, value in changes]
        + [f"a fresh learner at iteration {at:,}" for at in config.fresh_at if at not in other.fresh_at]
    )


def run_list_panel(session: Session) -> None:
    for run in session.runs.all[::-1]:
        _row(session, run)
        if session.selection.viewed and run is not session.selection.viewed:
            lines = _differences(run.history.config, session.selection.viewed.history.config)
            more = f", and {len(lines) - _MOST_DIFFERENCES} more" if len(lines) > _MOST_DIFFERENCES else ""
            imgui.indent(px(28))
            note(", ".join(lines[:_MOST_DIFFERENCES]) + more or "the same settings")
            imgui.set_item_tooltip("\n".join(["Where it differs from the run in view:", *lines]))
            imgui.unindent(px(28))
    if not session.runs.all:
        note("None yet. Press Start on the Train page.")


def _row(session: Session, run: Run) -> None:
    history, is_viewed, number = run.history, run is session.selection.viewed, run.number
    colour = palette.MUTED if run.is_hidden else palette.run_colour(number)
    eye = icons.ICON_FA_EYE_SLASH if run.is_hidden else icons.ICON_FA_EYE
    if icon(eye, f"##hide {number}", "Show or hide its curve beside the run in view", colour):
        run.toggle_hidden()
    imgui.same_line()
    detail = f"return {history.checkpoints[-1].metrics.reward:,.0f}" if history.checkpoints else ""
    if row(
        f"run {number}", run.title, is_viewed and not session.selection.loaded, detail, colour, spare=px(28)
    ):
        view_run(session, run)
    imgui.set_item_tooltip(
        "Put it on the cart and the timeline" + (f"\nKept in {run.kept_in}" if run.kept_in else "")
    )
    is_asked = imgui.is_item_clicked(imgui.MouseButton_.right)
    imgui.same_line()
    if icon(icons.ICON_FA_ELLIPSIS, f"##menu {number}", "Rename, race, save or delete") or is_asked:
        imgui.open_popup(f"menu {number}")
    if imgui.begin_popup(f"menu {number}"):
        _menu(session, run)
        end_menu()


def _menu(session: Session, run: Run) -> None:
    history = run.history
    imgui.set_next_item_width(px(240))
    if imgui.is_window_appearing():
        imgui.set_keyboard_focus_here()
    flags = imgui.InputTextFlags_.enter_returns_true | imgui.InputTextFlags_.auto_select_all
    is_entered, name = imgui.input_text_with_hint("##run name", "A name, and then Enter", run.name, flags)
    if is_entered:
        rename_run(session, run, name)
        imgui.close_current_popup()
    if menu_item("Race it against the cart", history.checkpoints):
        start_race(session, run.title, history.checkpoints[-1].policy)
    if menu_item("Train on", history.checkpoints):
        resume(session, run)
    if menu_item("Copy as command"):
        copy(session, train_command(history.config, run.name))
    if menu_item("Save the run…", history.checkpoints):
        session.files.save_run(run)
    if imgui.begin_menu("Delete"):
        if menu_item("Yes, move it to the trash" if run.folder else "Yes, take it off the list"):
            delete_run(session, run)
        imgui.end_menu()
