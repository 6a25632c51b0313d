"""Small pieces that several panels use."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from swingup.app import palette
from swingup.app.palette import Colour
from swingup.app.scene.camera import Box
from swingup.app.widgets.theme import SMALL_FONT_SIZE, px

__all__ = ["icons"]

COMMAND = "Cmd" if sys.platform == "darwin" else "Ctrl"  # ImGui swaps the two there
ARROW_KEYS = f"{icons.ICON_FA_ARROW_LEFT} {icons.ICON_FA_ARROW_RIGHT}"
# Every slider shows text of its own, so ImGui must neither parse that nor round to it.
SLIDER = imgui.SliderFlags_.no_input | imgui.SliderFlags_.no_round_to_format


@contextmanager
def font_size(size: float) -> Iterator[None]:
    imgui.push_font(None, size)
    yield
    imgui.pop_font()


@contextmanager
def enabled(condition: object) -> Iterator[None]:
    imgui.begin_disabled(not condition)
    yield
    imgui.end_disabled()


def packed(colour: Colour) -> int:
    return imgui.color_convert_float4_to_u32(colour.now)


def wrapped(text: str, colour: Colour = palette.TEXT) -> None:
    imgui.push_text_wrap_pos(0)
    imgui.text_colored(colour.now, text)
    imgui.pop_text_wrap_pos()


def note(text: str, colour: Colour = palette.MUTED) -> None:
    with font_size(SMALL_FONT_SIZE):
        wrapped(text, colour)


def tooltip(text: str) -> None:
    if imgui.begin_tooltip():
        imgui.push_text_wrap_pos(px(360))
        imgui.text(text)
        imgui.pop_text_wrap_pos()
        imgui.end_tooltip()


def tip(text: str) -> None:
    """Explain the last item while the mouse rests on it."""
    if text and imgui.is_item_hovered(imgui.HoveredFlags_.for_tooltip) and not imgui.is_any_mouse_down():
        tooltip(text)


def caption(text: str) -> None:
    """A muted word in front of the widgets on its line."""
    imgui.align_text_to_frame_padding()
    imgui.text_disabled(text)
    imgui.same_line()


def button(label: str, about: str = "", *, width: float = 0, lit: bool = False) -> bool:
    if lit:
        imgui.push_style_color(imgui.Col_.button, palette.ACCENT_FILL.now)
        imgui.push_style_color(imgui.Col_.button_hovered, palette.ACCENT_HOVERED.now)
    pressed = imgui.button(label, (width, 0))
    if lit:
        imgui.pop_style_color(2)
    tip(about)
    return pressed


def choice(
    labels: Sequence[str], chosen: int | None, tips: Sequence[str] = (), widths: Sequence[float] = ()
) -> int | None:
    """A row of joined buttons, of which one is lit. Returns the one pressed."""
    pressed = None
    for index, label in enumerate(labels):
        if index:
            imgui.same_line(0, px(1))
        if button(
            label, tips[index] if tips else "", width=widths[index] if widths else 0, lit=index == chosen
        ):
            pressed = index
    return pressed


def segments(labels: Sequence[str], chosen: int, tips: Sequence[str]) -> int | None:
    """A `choice` across the rest of the line."""
    least = [imgui.calc_text_size(label).x for label in labels]
    spare = (imgui.get_content_region_avail().x - sum(least)) / len(labels) - px(1)
    return choice(labels, chosen, tips, [max(1, width + spare) for width in least])


def slider(label: str, value: float, low: float, high: float, text: str) -> float:
    return round(imgui.slider_float(label, value, low, high, text, SLIDER)[1], 2)


def divider(name: str, box: Box, cursor: imgui.MouseCursor_) -> bool:
    """A strip at a region's edge. True while it is dragged."""
    resume = imgui.get_cursor_screen_pos()
    imgui.set_cursor_screen_pos((box.left, box.top))
    imgui.invisible_button(name, (box.width, box.height))
    if imgui.is_item_hovered() or imgui.is_item_active():
        imgui.set_mouse_cursor(cursor)
        corners = imgui.get_item_rect_min(), imgui.get_item_rect_max()
        imgui.get_window_draw_list().add_rect_filled(*corners, packed(palette.ACCENT_FILL))
    imgui.set_cursor_screen_pos(resume)
    return imgui.is_item_active() and imgui.is_mouse_dragging(imgui.MouseButton_.left, 1)


def share_of_line(count: int) -> float:
    """The width of each of so many buttons that fill the rest of the line."""
    return (imgui.get_content_region_avail().x - (count - 1) * imgui.get_style().item_spacing.x) / count


def row(
    key: str, text: str, selected: bool, detail: str = "", colour: Colour = palette.TEXT, spare: float = 0
) -> bool:
    """A selectable line. The text is drawn apart from the ID, so that '##' in a file's name stays text."""
    start, room = imgui.get_cursor_screen_pos(), imgui.get_content_region_avail().x - spare
    imgui.push_id(key)
    pressed, _ = imgui.selectable("##row", selected, imgui.SelectableFlags_.no_auto_close_popups, (room, 0))
    imgui.pop_id()
    detail_left, draw = start.x + room - imgui.calc_text_size(detail).x, imgui.get_window_draw_list()
    draw.add_text((detail_left, start.y), packed(palette.MUTED), detail)
    draw.push_clip_rect(start, (detail_left - px(6), start.y + imgui.get_frame_height()), True)
    draw.add_text(start, packed(colour), text)
    draw.pop_clip_rect()
    return pressed


def icon(glyph: str, key: str, about: str, colour: Colour = palette.MUTED) -> bool:
    """A button no taller than a line of text."""
    corner = imgui.get_cursor_screen_pos()
    pressed = imgui.invisible_button(key, (px(22), imgui.get_text_line_height()))
    ink = packed(palette.TEXT if imgui.is_item_hovered() else colour)
    imgui.get_window_draw_list().add_text(
        (corner.x + (px(22) - imgui.calc_text_size(glyph).x) / 2, corner.y), ink, glyph
    )
    tip(about)
    return pressed


def menu_item(label: str, is_enabled: object = True) -> bool:
    with enabled(is_enabled):
        return imgui.selectable(label, False)[0]


def table_cells(texts: Sequence[str], colour: Colour = palette.TEXT) -> None:
    for text in texts:
        imgui.table_next_column()
        imgui.text_colored(colour.now, text)


def begin_dialog(title: str, width: float) -> bool:
    """Open a modal window in the middle of the screen. If True, end it with `end_dialog`."""
    if not imgui.is_popup_open(title):
        imgui.open_popup(title)
    imgui.set_next_window_pos(imgui.get_main_viewport().get_center(), imgui.Cond_.always, (0.5, 0.5))
    imgui.set_next_window_size((px(width), 0))
    return imgui.begin_popup_modal(title, None, imgui.WindowFlags_.no_resize | imgui.WindowFlags_.no_move)[0]


def end_dialog(*, stays_open: bool) -> None:
    if not stays_open:
        imgui.close_current_popup()
    imgui.end_popup()


def end_menu() -> None:
    """For a popup that `imgui.begin_popup` has begun."""
    end_dialog(stays_open=not imgui.is_key_pressed(imgui.Key.escape))
