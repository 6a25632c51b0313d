"""The list of keys."""

from imgui_bundle import imgui

from swingup.app import palette
from swingup.app.state.session import Session
from swingup.app.widgets.basic import begin_dialog, button, end_dialog
from swingup.app.widgets.theme import px
from swingup.app.window.keys import SHORTCUTS

_HELD = {
    "Left, Right, or A, D": "Drive the cart in manual; otherwise shove it",
    "Drag": "Pull the cart or a pole through a spring",
    "Wheel": "Zoom",
    "Right click": "On a plot, save it as CSV, PNG or SVG",
    "F11": "Full screen",
}


def help_panel(session: Session) -> None:
    if not begin_dialog("Keys and mouse", 520):
        return
    imgui.push_style_var(imgui.StyleVar_.item_spacing, (px(6), px(4)))
    for keys, meaning in (_HELD | {shortcut.name: shortcut.meaning for shortcut in SHORTCUTS}).items():
        imgui.text_colored(palette.ACCENT.now, keys)
        imgui.same_line(px(165))
        imgui.text(meaning)
    imgui.pop_style_var()
    imgui.spacing()
    is_dismissed = imgui.is_key_pressed(imgui.Key.escape) or imgui.is_key_pressed(imgui.Key.f1, False)
    if button("Close", width=px(100)) or (is_dismissed and not imgui.is_window_appearing()):
        session.view.toggle_help()
    end_dialog(stays_open=session.view.shows_help)
