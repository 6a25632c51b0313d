"""The words around a scene. They have bands of their own above and below it, so no pole can cross them."""

import math
from collections.abc import Sequence

from imgui_bundle import imgui

from swingup.app import palette
from swingup.app.cart.headlines import Headline
from swingup.app.cart.pose import Pose
from swingup.app.cart.simulation import LiveSimulation
from swingup.app.palette import Colour
from swingup.app.scene import figure
from swingup.app.scene.camera import Box, Camera
from swingup.app.widgets.basic import font_size, icons, packed
from swingup.app.widgets.theme import FONT_SIZE, SMALL_FONT_SIZE, px
from swingup.sim.plant import ANGLES, X

Remark = tuple[str, Colour]
_HEADER, _FOOTER, _MARGIN, _READING_WIDTH = 46, 24, 12, 132


def write(
    text: str, left: float, top: float, colour: Colour, *, align: float = 0, size: float = FONT_SIZE
) -> float:
    """Returns its width."""
    imgui.push_font(None, size)
    width = imgui.calc_text_size(text).x
    imgui.get_window_draw_list().add_text((round(left - align * width), round(top)), packed(colour), text)
    imgui.pop_font()
    return width


def between_captions(box: Box, *, has_footer: bool = True) -> Box:
    """The part of a box that is left for the picture."""
    return box._replace(
        top=box.top + px(_HEADER), height=max(1, box.height - px(_HEADER + _FOOTER * has_footer))
    )


def text_width(text: str, size: float) -> float:
    with font_size(size):
        return imgui.calc_text_size(text).x


def header(camera: Camera, headline: Headline, readings: Sequence[tuple[str, str, Colour]] = ()) -> None:
    """The readings are left out if there is no room for them."""
    box, draw = camera.box, imgui.get_window_draw_list()
    left, right, top = box.left + px(_MARGIN), box.left + box.width - px(_MARGIN), box.top - px(_HEADER)
    draw.push_clip_rect((left, top), (right, box.top), True)
    widths = (
        write(headline.title, left, top + px(1), headline.colour, size=21),
        write(headline.subtitle, left, top + px(25), palette.MUTED),
    )
    draw.pop_clip_rect()
    pitch = px(_READING_WIDTH + 20)
    for column in range(min(len(readings) // 2, int((right - left - max(widths)) // pitch))):
        for line, (name, value, colour) in enumerate(readings[2 * column : 2 * column + 2]):
            edge, height = right - column * pitch, top + px(5 + 20 * line)
            write(name, edge - px(_READING_WIDTH), height, palette.MUTED)
            write(value, edge, height, colour, align=1)


def colour_key(camera: Camera, words: Sequence[Remark]) -> None:
    """At the right of the header's second line."""
    right = camera.box.left + camera.box.width - px(_MARGIN)
    for text, colour in reversed(words):
        right -= write(text, right, camera.box.top - px(_HEADER - 25), colour, align=1) + px(10)


def footer(camera: Camera, remarks: Sequence[Remark]) -> None:
    """As many as fit, in order."""
    box = camera.box
    left, right = box.left + px(_MARGIN), box.left + box.width - px(_MARGIN)
    imgui.get_window_draw_list().push_clip_rect(
        (left, box.top), (right, box.top + box.height + px(_FOOTER)), True
    )
    for index, (text, colour) in enumerate(remarks):
        if not index or left + text_width(text, SMALL_FONT_SIZE) <= right:
            left += write(text, left, box.top + box.height + px(5), colour, size=SMALL_FONT_SIZE) + px(22)
    imgui.get_window_draw_list().pop_clip_rect()


def captions(simulation: LiveSimulation, camera: Camera, headline: Headline) -> None:
    x, theta = simulation.states[0, X], max(simulation.states[0, ANGLES], key=abs)
    readings = (
        (
            "angle" if simulation.plant.poles == 1 else "worst rod",
            f"{math.degrees(theta):+z.1f}°",
            palette.ANGLE,
        ),
        ("position", f"{x:+z.2f} m" if abs(x) < 1000 else f"{x / 1000:+.3g} km", palette.POSITION),
        ("force", f"{simulation.force:+z.1f} N", palette.FORCE),
        ("your push", f"{simulation.push:+z.1f} N", palette.PUSH),
    )
    header(camera, headline, readings)
    _track_labels(camera, simulation.pose())


def _track_labels(camera: Camera, pose: Pose) -> None:
    size = pose.length
    for mark in camera.marks(px(figure.MARK_GAP)):
        left, top = camera.to_window(mark, figure.RAIL_BOTTOM * size)
        colour = palette.MUTED if mark else palette.TEXT
        is_covered = figure.part_at(pose, camera.to_world(left, top + px(19)), px(14) / camera.scale)
        is_inside = top + px(24) < camera.box.top + camera.box.height
        if (
            abs(mark - camera.x) * camera.scale < camera.box.width / 2 - px(16)
            and is_inside
            and not is_covered
        ):
            write(f"{mark:,.10g} m", left, top + px(10), colour, align=0.5, size=SMALL_FONT_SIZE)
    if abs(camera.x) > camera.half_width:
        side = -math.copysign(1, camera.x)
        left, top = camera.to_window(camera.x + side * camera.half_width, figure.RAIL_BOTTOM * size)
        label = f"home {icons.ICON_FA_CARET_RIGHT}" if side > 0 else f"{icons.ICON_FA_CARET_LEFT} home"
        if not figure.part_at(
            pose, camera.to_world(left - side * px(42), top - px(20)), px(34) / camera.scale
        ):
            write(label, left - side * px(16), top - px(28), palette.TEXT, align=(1 + side) / 2)
