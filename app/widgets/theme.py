"""Fonts, colours and sizes of ImGui and ImPlot, at any scale."""

from importlib.metadata import distribution
from importlib.resources import files

from imgui_bundle import imgui, implot

from swingup.app import palette
from swingup.app.palette import faded

FONT_SIZE, SMALL_FONT_SIZE = 16.0, 14.0

_scale = 1.0  # as ImGui has it, where asking would cost a tenth of a millisecond a frame

Size = int | tuple[int, int]

_COLOURS = {
    palette.TEXT: "text input_text_cursor",
    palette.MUTED: "text_disabled",
    palette.PANEL: "window_bg popup_bg",
    palette.SUNKEN: "frame_bg scrollbar_bg checkbox_selected_bg",
    palette.LINE: "border separator table_border_light table_border_strong",
    palette.RAISED: "button header frame_bg_hovered frame_bg_active title_bg title_bg_active",
    palette.HOVERED: "button_hovered header_hovered scrollbar_grab",
    palette.ACCENT_FILL: "button_active header_active plot_histogram text_selected_bg slider_grab",
    palette.ACCENT: "check_mark slider_grab_active",
    faded(palette.TYRE, 0.6): "modal_window_dim_bg",
}
_PLOT_COLOURS = {
    faded(palette.PANEL, 0): "frame_bg plot_border",
    palette.SUNKEN: "plot_bg",
    palette.MUTED: "axis_text",
    faded(palette.MUTED, 0.16): "axis_grid axis_tick",
}
# At a scale of 1.
_SIZES: dict[str, Size] = {
    "window_padding": (12, 10),
    "frame_padding": (8, 4),
    "item_spacing": (6, 6),
    "item_inner_spacing": (5, 4),
    "cell_padding": (6, 3),
    "frame_rounding": 4,
    "grab_rounding": 3,
    "popup_rounding": 6,
    "child_rounding": 6,
    "scrollbar_size": 10,
    "grab_min_size": 10,
    "indent_spacing": 14,
}
_PLOT_SIZES: dict[str, Size] = {
    "plot_padding": (4, 4),
    "label_padding": (4, 3),
    "plot_min_size": (40, 40),
}


def install() -> None:
    fonts, atlas = files("imgui_bundle") / "assets" / "fonts", imgui.get_io().fonts
    atlas.add_font_from_file_ttf(str(fonts / "Roboto" / "Roboto-Regular.ttf"), FONT_SIZE)
    merged = imgui.ImFontConfig()
    merged.merge_mode = True
    atlas.add_font_from_file_ttf(str(fonts / "Font_Awesome_6_Free-Solid-900.otf"), FONT_SIZE - 3, merged)
    # For the mathematics. Importing matplotlib to ask where its fonts are would take half a second.
    symbols = distribution("matplotlib").locate_file("matplotlib/mpl-data/fonts/ttf/DejaVuSans.ttf")
    atlas.add_font_from_file_ttf(str(symbols), FONT_SIZE, merged)
    style = imgui.get_style()
    style.window_border_size, style.frame_border_size = 0, 1
    implot.get_style().fit_padding = imgui.ImVec2(0.05, 0.1)


def apply(scale: float, is_light: bool) -> None:
    global _scale
    imgui.get_style().font_scale_dpi = _scale = scale
    palette.is_light = is_light
    for style, sizes in ((imgui.get_style(), _SIZES), (implot.get_style(), _PLOT_SIZES)):
        for name, size in sizes.items():
            setattr(style, name, imgui.ImVec2(*map(px, size)) if isinstance(size, tuple) else px(size))
    for colour, names in _COLOURS.items():
        for name in names.split():
            imgui.get_style().set_color_(imgui.Col_[name], colour.now)
    for colour, names in _PLOT_COLOURS.items():
        for name in names.split():
            implot.get_style().set_color_(implot.Col_[name], colour.now)


def px(length: float) -> float:
    """A length given at a scale of 1, at the present scale."""
    return round(length * _scale)
