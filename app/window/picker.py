"""The dialog for choosing where to save, or what to load."""

from pathlib import Path

from click import format_filename
from imgui_bundle import imgui

from swingup.app import palette
from swingup.app.disk.picker import Picker
from swingup.app.state.files import FileState
from swingup.app.widgets.basic import (
    begin_dialog,
    button,
    caption,
    enabled,
    end_dialog,
    icons,
    note,
    row,
    wrapped,
)
from swingup.app.widgets.theme import px


def picker_panel(files: FileState, picker: Picker) -> None:
    if not begin_dialog(picker.title, 620):
        return
    if button(f"{icons.ICON_FA_ARROW_UP}##parent", "The folder above"):
        files.browse(picker.folder.parent)
    imgui.same_line()
    if button(f"{icons.ICON_FA_HOUSE}##home", "Your home folder"):
        files.browse(Path.home())
    for name, folder in picker.places.items():
        imgui.same_line()
        if button(name, "Where the window saves by itself"):
            files.browse(folder)
    imgui.same_line()
    imgui.align_text_to_frame_padding()
    wrapped(format_filename(picker.folder), palette.MUTED)

    imgui.begin_child("entries", (0, px(260)), imgui.ChildFlags_.frame_style)
    _entries(files, picker)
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

    opens_folder = picker.holds and not picker.is_saving and not picker.name.strip()
    verb = "Save" if picker.is_saving else f"Load this {picker.holds}" if opens_folder else "Load"
    with enabled(picker.name.strip() or opens_folder):
        is_pressed = button("Replace" if picker.replacing else verb, width=px(160), lit=True)
    if is_pressed or is_entered:
        files.confirm(replace=is_pressed and picker.replacing is not None)
    imgui.same_line()
    if button("Cancel", width=px(100)) or imgui.is_key_pressed(imgui.Key.escape):
        files.close_picker()
    end_dialog(stays_open=files.picker is picker)


def _entries(files: FileState, picker: Picker) -> None:
    for folder in picker.folders:
        if row(folder.name, f"{icons.ICON_FA_FOLDER}  {folder.name}", False, colour=palette.MUTED):
            files.browse(folder)
    for file in picker.files:
        if row(file.name, f"{icons.ICON_FA_FILE}  {file.name}", file.name == picker.name):
            picker.set_name(file.name)
        if imgui.is_item_hovered() and imgui.is_mouse_double_clicked(imgui.MouseButton_.left):
            files.confirm()
    if not picker.folders and not picker.files:
        note("Nothing of that kind here.")
