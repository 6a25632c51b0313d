"""Where policies come from: this window's runs, the examples that ship, and files."""

from pathlib import Path

from imgui_bundle import imgui

from swingup.app.gui.keys import COMMAND
from swingup.app.gui.theme import px
from swingup.app.gui.widgets import button, enabled, icon, icons, note, row, share_of_line
from swingup.app.panels.kept import kept_panel
from swingup.app.panels.run_list import run_list_panel
from swingup.app.plots.charts import Charts
from swingup.app.session import Session
from swingup.assets import EXAMPLES
from swingup.policy.files import policy_name


def library_panel(session: Session, charts: Charts) -> None:
    width = share_of_line(2)
    with enabled(session.stage.policy):
        if button(
            f"{icons.ICON_FA_FLOPPY_DISK}  Save…", f"Save the policy on the cart ({COMMAND}+S)", width=width
        ):
            session.pick_to_save()
    imgui.same_line()
    if button(
        f"{icons.ICON_FA_FOLDER_OPEN}  Load…", f"A policy, a run or a comparison ({COMMAND}+O)", width=width
    ):
        session.pick_to_load()
    note("You can also drop any of those, or a settings file, on the window.")

    imgui.separator_text("Examples")
    for path, detail in EXAMPLES.items():
        _file_row(session, "example", path, policy_name(path), detail, spare=px(28))
        imgui.same_line()
        if icon(icons.ICON_FA_FLAG_CHECKERED, f"##race {path.stem}", "Race it against the cart"):
            session.race_file(path)

    imgui.separator_text("Runs")
    run_list_panel(session)

    imgui.separator_text("Recent")
    listed = {
        *EXAMPLES,
        *(run.folder for run in session.runs.all),
        *(kept.folder for kept in session.kept.all),
    }
    recent = [path for path in session.preferences.recent if path not in listed]
    for path in recent:
        _file_row(session, "recent", path, policy_name(path))
    if not recent:
        note("What you save or load will be listed here.")

    imgui.separator_text("Kept on disk")
    kept_panel(session)


def _file_row(
    session: Session, group: str, path: Path, name: str, detail: str = "", spare: float = 0
) -> None:
    is_loaded = session.selection.loaded is not None and session.selection.loaded.path == path
    if row(f"{group} {path}", name, is_loaded, detail, spare=spare):
        session.open(path)
    imgui.set_item_tooltip(str(path))
