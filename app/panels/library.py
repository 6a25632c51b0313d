"""Where policies come from: this window's runs, recent files, and the examples that ship."""

from importlib.resources import files
from pathlib import Path

from imgui_bundle import imgui

from swingup.app import palette
from swingup.app.session import Session
from swingup.app.widgets import button, enabled, icons, note, row, share_of_line
from swingup.policy.files import SUFFIX, policy_name

_EXAMPLES = {"early": "flails", "halfway": "swings up, clumsily", "expert": "swings up and parks"}
_EXAMPLE_FOLDER = Path(str(files("swingup.assets"))) / "policies"


def library_panel(session: Session) -> None:
    width = share_of_line(2)
    with enabled(session.stage.policy):
        if button(f"{icons.ICON_FA_FLOPPY_DISK}  Save…", "Save the policy on the cart (Ctrl+S)", width=width):
            session.pick_to_save()
    imgui.same_line()
    if button(f"{icons.ICON_FA_FOLDER_OPEN}  Load…", "Load a policy (Ctrl+O)", width=width):
        session.pick_to_load()
    note("You can also drop a policy, or a settings file, on the window.")

    imgui.separator_text("Examples")
    for name, detail in _EXAMPLES.items():
        _file_row(session, "example", _EXAMPLE_FOLDER / (name + SUFFIX), detail)

    imgui.separator_text("Runs")
    for index, run in reversed(list(enumerate(session.runs.all))):
        history, is_viewed = run.history, run is session.viewed
        detail = f"reward {history.checkpoints[-1].score.reward:,.0f}" if history.checkpoints else ""
        colour = palette.ACCENT if is_viewed else palette.run_colour(index)
        if row(f"run {index}", session.runs.title(run), is_viewed and not session.loaded, detail, colour):
            session.view(run)
        imgui.set_item_tooltip(f"Kept in {run.folder}" if run.folder else "Put this run on the timeline")
    if not session.runs.all:
        note("None yet. Press Start on the Train tab.")

    imgui.separator_text("Recent")
    recent = [path for path in session.preferences.recent if path.parent != _EXAMPLE_FOLDER]
    for path in recent:
        _file_row(session, "recent", path)
    if not recent:
        note("Policies that you save or load will be listed here, and so will finished runs.")


def _file_row(session: Session, group: str, path: Path, detail: str = "") -> None:
    is_loaded = session.loaded is not None and session.loaded.path == path
    if row(f"{group} {path}", policy_name(path), is_loaded, detail):
        session.open(path)
    imgui.set_item_tooltip(str(path))
