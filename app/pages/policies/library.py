"""Where policies come from: this window's runs, the examples that ship, and files."""

from pathlib import Path

from imgui_bundle import imgui

from swingup.app.commands.cart import race_file
from swingup.app.commands.files import open_path, pick_to_export, pick_to_load, pick_to_save
from swingup.app.pages.policies.kept import kept_panel
from swingup.app.pages.policies.run_list import run_list_panel
from swingup.app.state.session import Session
from swingup.app.widgets.basic import (
    COMMAND,
    button,
    enabled,
    end_menu,
    icon,
    icons,
    menu_item,
    note,
    row,
    share_of_line,
)
from swingup.app.widgets.charts import Charts
from swingup.app.widgets.theme import px
from swingup.assets import EXAMPLES
from swingup.policy.export.files import ONNX, C
from swingup.policy.store.policy_files import policy_name


def library_panel(session: Session, charts: Charts) -> None:
    width = share_of_line(3)
    with enabled(session.simulation.policy):
        if button(
            f"{icons.ICON_FA_FLOPPY_DISK}  Save…", f"Save the policy on the cart ({COMMAND}+S)", width=width
        ):
            pick_to_save(session)
        imgui.same_line()
        if button(
            f"{icons.ICON_FA_FILE_EXPORT}  Export…", "The policy on the cart, as C or ONNX", width=width
        ):
            imgui.open_popup("export")
    _export_menu(session)
    imgui.same_line()
    if button(
        f"{icons.ICON_FA_FOLDER_OPEN}  Load…", f"A policy, a run or a comparison ({COMMAND}+O)", width=width
    ):
        pick_to_load(session)
    note("You can also drop any of those, a settings file or a controller's .py file on the window.")

    imgui.separator_text("Examples")
    for path, detail in EXAMPLES.items():
        _file_row(session, "example", path, policy_name(path), detail, spare=px(28))
        imgui.same_line()
        if icon(icons.ICON_FA_FLAG_CHECKERED, f"##race {path.stem}", "Race it against the cart"):
            race_file(session, path)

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


def _export_menu(session: Session) -> None:
    if imgui.begin_popup("export"):
        for label, suffix in ("As a C function…", C), ("As an ONNX model…", ONNX):
            if menu_item(label):
                pick_to_export(session, suffix)
        end_menu()


def _file_row(
    session: Session, group: str, path: Path, name: str, detail: str = "", spare: float = 0
) -> None:
    is_loaded = session.selection.loaded is not None and session.selection.loaded.path == path
    if row(f"{group} {path}", name, is_loaded, detail, spare=spare):
        open_path(session, path)
    imgui.set_item_tooltip(str(path))
