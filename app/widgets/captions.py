"""The words over a scene: who drives, the cart's readings, and the marks along the track."""

import math

from imgui_bundle import imgui

from swingup.app import palette
from swingup.app.cart.headlines import Headline
from swingup.app.cart.simulation import LiveSimulation, Pose
from swingup.app.palette import Colour
from swingup.app.scene import figure
from swingup.app.scene.camera import Camera
from swingup.app.widgets.basic import icons, packed
from swingup.app.widgets.theme import FONT_SIZE, SMALL_FONT_SIZE, px
from swingup.sim.plant import THETA, X

_READINGS_WIDTH = 126


def write(
    text: str, left: float, top: float, colour: Colour, *, align: float = 0, size: float = FONT_SIZE
) -> float:
    """Returns its width."""
    imgui.push_font(None, size)
    width = imgui.calc_text_size(text).x
    imgui.get_window_draw_list().add_text((round(left - align * width), round(top)), packed(colour), text)
    imgui.pop_font()
    return width


def captions(simulation: LiveSimulation, camera: Camera, headline: Headline) -> None:
    box, draw = camera.box, imgui.get_window_draw_list()
    left, right, top = box.left + px(16), box.left + box.width - px(16), box.top + px(12)
    edge = right - px(_READINGS_WIDTH + 8)
    draw.push_clip_rect((left, box.top), (edge, box.top + box.height), True)
    beside = left + max(write(headline.title, left, top - px(4), palette.TEXT, size=22), px(130)) + px(14)
    if beside + max(px(300), imgui.calc_text_size(headline.subtitle).x) < edge:
        write(headline.subtitle, beside, top + px(1), palette.MUTED)
    else:
        write(headline.subtitle, left, top + px(22), palette.MUTED)
    draw.pop_clip_rect()

    x, theta = simulation.states[0, X], simulation.states[0, THETA]
    readings = (
        ("angle", f"{math.degrees(theta):+z.1f}°", palette.ANGLE),
        ("position", f"{x:+z.2f} m" if abs(x) < 1000 else f"{x / 1000:+.3g} km", palette.POSITION),
        ("force", f"{simulation.force:+z.1f} N", palette.FORCE),
        ("push", f"{simulation.push:+z.1f} N", palette.PUSH),
    )
    for line, (name, value, colour) in enumerate(readings):
        write(name, right - px(_READINGS_WIDTH), top + px(19 * line), palette.MUTED)
        write(value, right, top + px(19 * line), colour, align=1)
    _track_labels(camera, simulation.pose())


def _track_labels(camera: Camera, pose: Pose) -> None:
    size = pose.pole_length
    for mark in camera.marks(px(figure.MARK_GAP)):
        left, top = camera.to_window(mark, figure.RAIL_BOTTOM * size)
        colour = palette.MUTED if mark else palette.TEXT
        is_covered = figure.part_at(pose, camera.to_world(left, top + px(19)), px(14) / camera.scale)
        if abs(mark - camera.x) * camera.scale < camera.box.width / 2 - px(16) and not is_covered:
            write(f"{mark:,.10g} m", left, top + px(12), colour, align=0.5, size=SMALL_FONT_SIZE)
    if abs(camera.x) > camera.half_width:
        side = -math.copysign(1, camera.x)
        left, top = camera.to_window(camera.x + side * camera.half_width, figure.RAIL_BOTTOM * size)
        label = f"origin {icons.ICON_FA_CARET_RIGHT}" if side > 0 else f"{icons.ICON_FA_CARET_LEFT} origin"
        write(label, left - side * px(16), top + px(34), palette.TEXT, align=(1 + side) / 2)
