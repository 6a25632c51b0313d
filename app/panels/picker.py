"""The dialog for saving or loading a policy."""

from pathlib import Path

from click import format_filename
from imgui_bundle import imgui

from swingup.app import palette
from swingup.app.picker import Picker
from swingup.app.session import Session
from swingup.app.theme import px
from swingup.app.training import kept_runs_folder
from swingup.app.widgets import begin_dialog, button, caption, enabled, end_dialog, icons, note, row, wrapped


def picker_panel(session: Session, picker: Picker) -> None:
    verb = "Save" if picker.to_save else "Load"
    if not begin_dialog(f"{verb} a policy", 620):
        return
    if button(f"{icons.ICON_FA_ARROW_UP}##parent", "The folder above"):
        session.browse(picker.folder.parent)
    imgui.same_line()
    if button(f"{icons.ICON_FA_HOUSE}##home", "Your home folder"):
        session.browse(Path.home())
    imgui.same_line()
    with enabled(picker.has_kept_runs):
        if button("Kept runs", "Where the window keeps every run that has ended"):
            session.browse(kept_runs_folder())
    imgui.same_line()
    imgui.align_text_to_frame_padding()
    wrapped(format_filename(picker.folder), palette.MUTED)

    imgui.begin_child("entries", (0, px(260)), imgui.ChildFlags_.frame_style)
    _entries(session, picker)
    imgui.end_child()

    caption("Name")
    imgui.set_next_item_width(-1)
    if imgui.is_window_appearing():
        imgui.set_keyboard_focus_here()
    flags = imgui.InputTextFlags_.enter_returns_true | imgui.InputTextFlags_.auto_select_all
    is_entered, name = imgui.input_text_with_hint(
        "##name", "a file's name, or a whole path", picker.name, flags
    )
    if name != picker.name:
        picker.set_name(name)
    if picker.error:
        wrapped(picker.error, palette.ERROR)
    if picker.replacing:
        wrapped(f"{picker.replacing.name} already exists. Replace it?", palette.WARNING)

    with enabled(picker.name.strip()):
        is_pressed = button("Replace" if picker.replacing else verb, width=px(100), lit=True)
    if is_pressed or is_entered:
        session.confirm_picker(replace=is_pressed and picker.replacing is not None)
    imgui.same_line()
    if button("Cancel", width=px(100)) or imgui.is_key_pressed(imgui.Key.escape):
        session.picker = None
    end_dialog(stays_open=session.picker is picker)


def _entries(session: Session, picker: Picker) -> None:
    for folder in picker.folders:
        if row(folder.name, f"{icons.ICON_FA_FOLDER}  {folder.name}", False, colour=palette.MUTED):
            session.browse(folder)
    for file in picker.files:
        if row(file.name, f"{icons.ICON_FA_FILE}  {file.name}", file.name == picker.name):
            picker.set_name(file.name)
        if imgui.is_item_hovered() and imgui.is_mouse_double_clicked(imgui.MouseButton_.left):
            session.confirm_picker()
    if not picker.folders and not picker.files:
        note("No folders or policies here.")
