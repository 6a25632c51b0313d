"""Plots on screen, with ImPlot. Each has a menu that saves it."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

import numpy as np
from imgui_bundle import imgui, implot

from swingup.app import palette
from swingup.app.palette import faded
from swingup.app.plots.export import SUFFIXES
from swingup.app.plots.plot import Axis, Image, Plot, Series
from swingup.app.widgets.basic import end_menu, font_size, icons, menu_item, packed, tip
from swingup.app.widgets.textures import Textures
from swingup.app.widgets.theme import SMALL_FONT_SIZE, px
from swingup.sim.physics import Array

_X, _Y = implot.ImAxis_.x1, implot.ImAxis_.y1
_AXIS = implot.AxisFlags_.no_highlight | implot.AxisFlags_.no_side_switch | implot.AxisFlags_.auto_fit
_PLOT = (
    implot.Flags_.no_menus
    | implot.Flags_.no_box_select
    | implot.Flags_.no_mouse_text
    | implot.Flags_.no_legend
)
_SCALES = {"log": implot.Scale_.log10, "symlog": implot.Scale_.sym_log}
_MARKERS = {"dots": implot.Marker_.circle, "ring": implot.Marker_.circle, "cross": implot.Marker_.cross}
_KEY_HEIGHT = 20

Size = tuple[float, float]  # as for ImGui: −1 takes all the room


def placeholder(text: str) -> None:
    """Fill the room that a plot would take with the reason that there is none."""
    corner, room = imgui.get_cursor_screen_pos(), imgui.get_content_region_avail()
    draw = imgui.get_window_draw_list()
    draw.add_rect_filled(corner, corner + room, packed(palette.SUNKEN), px(6))
    wrap = max(1, room.x - px(40))
    place = corner + (room - imgui.calc_text_size(text, wrap_width=wrap)) * 0.5
    draw.add_text(imgui.get_font(), imgui.get_font_size(), place, packed(palette.MUTED), text, wrap)


class Charts:
    def __init__(self, textures: Textures, export: Callable[[Plot, str], None]) -> None:
        self._textures, self._export = textures, export

    def show(self, key: str, plot: Plot, size: Size = (-1, -1)) -> tuple[float, float] | None:
        """Returns where on the plot the mouse is held down, if it is."""
        with self.showing(key, plot, size) as is_hovered:
            is_held = is_hovered and imgui.is_mouse_down(imgui.MouseButton_.left)
            place = implot.get_plot_mouse_pos() if is_held else None
        tip(plot.about)
        return (place.x, place.y) if place else None

    @contextmanager
    def showing(self, key: str, plot: Plot, size: Size = (-1, -1)) -> Iterator[bool]:
        """Gives whether the mouse is on the plot, and if it is, ImPlot can be asked where."""
        room = imgui.get_content_region_avail()
        width, height = (
            side if side > 0 else most for side, most in zip(size, (room.x, room.y), strict=True)
        )
        height = max(1, height - px(_KEY_HEIGHT) * bool(plot.image))
        imgui.begin_group()
        with font_size(SMALL_FONT_SIZE):
            is_shown = implot.begin_plot(f"{plot.title and ' '}###{key}", (width, height), _PLOT)
            if is_shown:
                self._draw(key, plot, _squared(plot, width, height) if plot.is_square else plot)
            yield is_shown and implot.is_plot_hovered()
            if is_shown:
                implot.end_plot()
                self._menu(key, plot)
            if plot.image:
                _key(plot.image, width)
        imgui.end_group()

    def _draw(self, key: str, plot: Plot, framed: Plot) -> None:
        _set_up(_X, framed.x)
        _set_up(_Y, framed.y)
        implot.setup_finish()
        if plot.image and plot.x.limits and plot.y.limits:
            low, high = map(implot.Point, plot.x.limits, plot.y.limits)
            texture = self._textures.showing(key, plot.image.pixels)
            implot.plot_image("##image", texture, low, high, (0, 1), (1, 0))
        marks = 0
        for series in plot.series:
            if series.band:
                fill = imgui.ImVec4(*series.colour.now)
                spec = implot.Spec(fill_color=fill, fill_alpha=0.25)
                implot.plot_shaded("##band", plot.x.place(series.xs), *series.band, spec)
        for series in plot.series:
            xs = plot.x.place(series.xs)
            _series(series, xs)
            if series.is_named and series.kind == "mark":
                heights = implot.get_plot_limits().y
                height, marks = heights.min + (0.68 - 0.17 * marks) * heights.size(), marks + 1
                implot.annotation(xs[0], height, series.colour.now, (px(4), 0), True, series.name)
        _title(plot)
        if plot.legend != "on paper":
            _legend([series for series in plot.series if series.is_in_legend], plot.legend)

    def _menu(self, key: str, plot: Plot) -> None:
        if imgui.is_item_hovered():
            corner = imgui.ImVec2(imgui.get_item_rect_max().x - px(22), imgui.get_item_rect_min().y + px(2))
            far, draw = corner + imgui.ImVec2(px(20), px(18)), imgui.get_window_draw_list()
            is_on_icon = imgui.is_mouse_hovering_rect(corner, far)
            draw.add_rect_filled(
                corner, far, packed(palette.HOVERED if is_on_icon else palette.RAISED), px(4)
            )
            draw.add_text(corner + imgui.ImVec2(px(4), px(2)), packed(palette.TEXT), icons.ICON_FA_DOWNLOAD)
            if imgui.is_mouse_released(imgui.MouseButton_.right) or (
                is_on_icon and imgui.is_mouse_clicked(imgui.MouseButton_.left)
            ):
                imgui.open_popup(f"export {key}")
        if imgui.begin_popup(f"export {key}"):
            for suffix in SUFFIXES:
                if menu_item(f"Save as {suffix[1:].upper()}…"):
                    self._export(plot, suffix)
            end_menu()


def _squared(plot: Plot, width: float, height: float) -> Plot:
    """With the limits widened until a unit is as long across as up."""
    assert plot.x.limits
    assert plot.y.limits
    style = implot.get_style()
    title = style.label_padding.y + imgui.get_text_line_height()
    ticks = np.array([px(45), 2 * title]) * (plot.x.on_screen == "label")  # about the room that they take
    sides = np.maximum(
        1, [width - 2 * style.plot_padding.x, height - 2 * style.plot_padding.y - title] - ticks
    )
    limits = np.array([plot.x.limits, plot.y.limits])
    middles, reaches = limits.mean(1), sides * (np.diff(limits)[:, 0] / sides).max() / 2
    x, y = zip(middles - reaches, middles + reaches, strict=True)
    return plot._replace(x=plot.x._replace(limits=x), y=plot.y._replace(limits=y))


def _set_up(which: implot.ImAxis_, axis: Axis) -> None:
    flags = _AXIS | (implot.AxisFlags_.no_decorations if axis.on_screen == "nothing" else 0)
    implot.setup_axis(which, axis.label if axis.on_screen == "label" else "", flags)
    if axis.scale in _SCALES:
        implot.setup_axis_scale(which, _SCALES[axis.scale])
    if axis.limits:
        low, high = map(axis.place, axis.limits)
        implot.setup_axis_limits(which, low, high, implot.Cond_.always)
    if axis.ticks:
        values, labels = zip(*axis.ticks, strict=True)
        implot.setup_axis_ticks(which, axis.place(np.array(values)).tolist(), list(labels))


def _series(series: Series, xs: Array) -> None:
    """Names never reach ImPlot, which would cut one short at '##'."""
    colour, scale = imgui.ImVec4(*series.colour.now), imgui.get_style().font_scale_dpi
    if series.kind == "line":
        implot.plot_line(
            "##line", xs, series.ys, implot.Spec(line_color=colour, line_weight=series.size * scale)
        )
    elif series.kind == "bars":
        implot.plot_bars("##bars", xs, series.ys, series.size, implot.Spec(fill_color=colour, line_weight=0))
    elif series.kind == "mark":
        spec = implot.Spec(line_color=colour, line_weight=series.size * scale, flags=implot.ItemFlags_.no_fit)
        implot.plot_inf_lines("##mark", xs, spec)
    elif series.kind == "arrow":
        implot.push_plot_clip_rect()
        for tail, point in series.arrows.tolist():
            _arrow(series, complex(*implot.plot_to_pixels(*tail)), complex(*implot.plot_to_pixels(*point)))
        implot.pop_plot_clip_rect()
    else:
        is_solid, clear = series.kind == "dots", imgui.ImVec4(0, 0, 0, 0)
        spec = implot.Spec(
            marker=implot.Marker_.square
            if series.size <= 2
            else _MARKERS[series.kind],  # as good, and quicker
            marker_size=series.size * scale,
            marker_fill_color=colour if is_solid else clear,
            marker_line_color=clear if is_solid else colour,
            line_weight=0 if is_solid else 1.5 * scale,
        )
        implot.plot_scatter("##dots", xs, series.ys, spec)


def _arrow(series: Series, tail: complex, point: complex) -> None:
    head = (point - tail) * min(0.6, px(4.5 * series.size) / max(abs(point - tail), 1e-9))
    barbs = point - head * (1 + 0.45j), point - head * (1 - 0.45j)
    start, neck, *corners = ((z.real, z.imag) for z in (tail, point - head, point, *barbs))
    draw, colour = implot.get_plot_draw_list(), packed(series.colour)
    draw.add_line(start, neck, colour, px(series.size))
    draw.add_triangle_filled(corners[0], corners[1], corners[2], colour)
    if series.is_named:
        left = px(6) if point.real >= tail.real else -px(6) - imgui.calc_text_size(series.name).x
        draw.add_text((point.real + left, point.imag - px(7)), colour, series.name)


def _title(plot: Plot) -> None:
    """In the room that ImPlot leaves for a blank one, since it may be a user's name."""
    corner, room, size = implot.get_plot_pos(), implot.get_plot_size(), imgui.calc_text_size(plot.title)
    top, right = corner.y - size.y - implot.get_style().label_padding.y, corner.x + room.x
    left = min(corner.x + (room.x - size.x) / 2, right - size.x)
    imgui.get_window_draw_list().add_text((max(left, corner.x - px(30)), top), packed(plot.ink), plot.title)


def _legend(named: Sequence[Series], place: str) -> None:
    """In a corner, with as many of the last names as leave the curves in sight."""
    corner, room, line = implot.get_plot_pos(), implot.get_plot_size(), imgui.get_text_line_height()
    if not (named := named[-max(2, int(0.6 * room.y / line)) :]):
        return
    width = min(0.7 * room.x, max(imgui.calc_text_size(series.name).x for series in named) + px(22))
    height = line * len(named) + px(4)
    left = corner.x + (px(5) if place == "left" else room.x - width - px(5))
    right, top = left + width, corner.y + (room.y - height - px(5) if place == "bottom" else px(5))
    draw = implot.get_plot_draw_list()
    draw.push_clip_rect((left, top), (right, top + height), True)
    draw.add_rect_filled((left, top), (right, top + height), packed(faded(palette.SUNKEN, 0.8)))
    for index, series in enumerate(named):
        y = top + px(2) + index * line
        draw.add_circle_filled((left + px(8), y + line / 2), px(4), packed(series.colour))
        draw.add_text((left + px(17), y), packed(palette.TEXT), series.name)
    draw.pop_clip_rect()


def _key(image: Image, width: float) -> None:
    corner, draw = imgui.get_cursor_screen_pos() - imgui.ImVec2(0, px(2)), imgui.get_window_draw_list()
    left = corner.x + max(px(62), imgui.calc_text_size(image.ends[0]).x + px(8))
    right = corner.x + width - max(px(46), imgui.calc_text_size(image.ends[1]).x + px(8))
    low, high = image.ends
    draw.add_text((left - imgui.calc_text_size(low).x - px(5), corner.y), packed(palette.MUTED), low)
    draw.add_text((right + px(5), corner.y), packed(palette.MUTED), high)
    edges = np.linspace(left, right, len(image.ramp))
    for start, end, first, second in zip(edges, edges[1:], image.ramp, image.ramp[1:], strict=False):
        colours = map(packed, (first, second, second, first))
        draw.add_rect_filled_multi_color((start, corner.y + px(4)), (end, corner.y + px(11)), *colours)
    imgui.dummy((width, px(_KEY_HEIGHT) - imgui.get_style().item_spacing.y))
