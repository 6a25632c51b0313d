"""A message over the scene: an error until it is dismissed, or good news for a few seconds."""

from imgui_bundle import imgui

from swingup.app import palette
from swingup.app.scene.camera import Box
from swingup.app.state.notices import Notice
from swingup.app.state.session import Session
from swingup.app.widgets.basic import button, icons
from swingup.app.widgets.theme import px

_FLAGS = (
    imgui.WindowFlags_.no_decoration
    | imgui.WindowFlags_.always_auto_resize
    | imgui.WindowFlags_.no_move
    | imgui.WindowFlags_.no_focus_on_appearing
)


def notice_panel(session: Session, notice: Notice, scene: Box) -> None:
    imgui.set_next_window_pos((scene.left + scene.width / 2, scene.top + 0.55 * scene.height), pivot=(0.5, 1))
    imgui.push_style_color(imgui.Col_.window_bg, (palette.ERROR_FILL if notice.topic else palette.RAISED).now)
    imgui.push_style_var(imgui.StyleVar_.window_rounding, px(6))
    # News has no button, so the mouse goes through it to the pole that may hang behind.
    imgui.begin("notice", None, _FLAGS if notice.topic else _FLAGS | imgui.WindowFlags_.no_inputs)
    imgui.align_text_to_frame_padding()
    imgui.text(icons.ICON_FA_TRIANGLE_EXCLAMATION if notice.topic else icons.ICON_FA_CHECK)
    imgui.same_line()
    imgui.push_text_wrap_pos(0.75 * scene.width)
    imgui.text(notice.text)
    imgui.pop_text_wrap_pos()
    if notice.topic:
        imgui.same_line(0, px(12))
        if button("Dismiss"):
            session.notices.dismiss(notice.topic)
    imgui.end()
    imgui.pop_style_var()
    imgui.pop_style_color()
