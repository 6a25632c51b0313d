"""The words over the scene, and the mouse within it."""

import math

from click import format_filename
from imgui_bundle import imgui

from swingup.app import palette
from swingup.app.palette import Colour
from swingup.app.scene import figure
from swingup.app.scene.camera import Camera
from swingup.app.session import Session
from swingup.app.spring import Spring
from swingup.app.stage import Control, Pose, Stage
from swingup.app.theme import FONT_SIZE, SMALL_FONT_SIZE, px
from swingup.app.training import Phase
from swingup.app.widgets import font_size, icons, packed
from swingup.policy.files import policy_name

_WAITING = (Phase.LOADING, Phase.COMPILING, Phase.PREPARING)


def scene_panel(session: Session, camera: Camera, pose: Pose) -> None:
    stage, box = session.stage, camera.box
    imgui.set_cursor_screen_pos((box.left, box.top))
    imgui.invisible_button("##scene", (box.width, box.height))
    _mouse(session, camera, pose)

    left, right = box.left + px(16), box.left + box.width - px(16)
    top, bottom = box.top + px(12), box.top + box.height - px(26)
    title, subtitle = _headline(session)
    title_width = _text(title, left, top - px(4), palette.TEXT, size=22)
    _text(subtitle, left + max(title_width, px(130)) + px(14), top + px(1), palette.MUTED)
    _text(_hint(stage), left, bottom, palette.MUTED, size=SMALL_FONT_SIZE)
    if stage.paused or stage.speed != 1:
        pace = "Paused" if stage.paused else f"Slow motion  {stage.speed:g}×"
        _text(pace, right, bottom, palette.WARNING, align=1)

    x, _, theta, _ = stage.states[0]
    readings = (
        ("angle", f"{math.degrees(theta):+z.1f}°", palette.ANGLE),
        ("position", f"{x:+z.2f} m" if abs(x) < 1000 else f"{x / 1000:+.3g} km", palette.POSITION),
        ("force", f"{stage.force:+z.1f} N", palette.FORCE),
        ("push", f"{stage.push:+z.1f} N", palette.PUSH),
    )
    for line, (name, value, colour) in enumerate(readings):
        _text(name, right - px(126), top + px(19 * line), palette.MUTED)
        _text(value, right, top + px(19 * line), colour, align=1)
    _track_labels(camera, pose)


def _headline(session: Session) -> tuple[str, str]:
    stage, current = session.stage, session.runs.current
    if stage.control is Control.MANUAL:
        return "You are driving", "Move the cart under the pole. R stands it up again."
    if stage.control is Control.NONE:
        return "No control", "The motor is off."
    if session.retraining.stand_in:
        return "Retraining…", "The last policy holds on until the new one is ready."
    if session.loaded:
        policy = session.loaded.policy
        name = format_filename(policy_name(session.loaded.path))
        return name, f"{policy.config.name}, after {policy.iteration:,} iterations"
    if point := session.checkpoint:
        if math.isnan(point.score.reward):
            return f"Iteration {point.stats.iteration:,}", "the simulation overflows"
        return f"Iteration {point.stats.iteration:,}", (
            f"reward {point.score.reward:,.0f}  ·  balances from {point.score.success:.0%} of starts"
        )
    if current and current.phase in _WAITING:
        is_compiling = current.phase is Phase.COMPILING
        return (
            f"{current.phase.value}…",
            "This is slow only once." if is_compiling else "Training starts by itself.",
        )
    return "No policy yet", "Press Start to train one."


def _hint(stage: Stage) -> str:
    keys = f"{icons.ICON_FA_ARROW_LEFT} {icons.ICON_FA_ARROW_RIGHT}"
    if stage.control is Control.MANUAL:
        return f"{keys} drive   ·   M hands back to the policy   ·   F1 lists the keys"
    return f"{keys} shove   ·   drag the cart or the pole   ·   M takes over   ·   F1 lists the keys"


def _track_labels(camera: Camera, pose: Pose) -> None:
    size = pose.pole_length
    for mark in camera.marks(px(figure.MARK_GAP)):
        left, top = camera.to_window(mark, figure.RAIL_BOTTOM * size)
        colour = palette.MUTED if mark else palette.TEXT
        is_covered = figure.part_at(pose, camera.to_world(left, top + px(19)), px(14) / camera.scale)
        if abs(mark - camera.x) * camera.scale < camera.box.width / 2 - px(16) and not is_covered:
            _text(f"{mark:,.10g} m", left, top + px(12), colour, align=0.5, size=SMALL_FONT_SIZE)
    if abs(camera.x) > camera.half_width:
        side = -math.copysign(1, camera.x)
        left, top = camera.to_window(camera.x + side * camera.half_width, figure.RAIL_BOTTOM * size)
        label = f"origin {icons.ICON_FA_CARET_RIGHT}" if side > 0 else f"{icons.ICON_FA_CARET_LEFT} origin"
        _text(label, left - side * px(16), top + px(34), palette.TEXT, align=(1 + side) / 2)


def _text(
    text: str, left: float, top: float, colour: Colour, *, align: float = 0, size: float = FONT_SIZE
) -> float:
    with font_size(size):
        width = imgui.calc_text_size(text).x
        imgui.get_window_draw_list().add_text((round(left - align * width), round(top)), packed(colour), text)
    return width


def _mouse(session: Session, camera: Camera, pose: Pose) -> None:
    stage, io = session.stage, imgui.get_io()
    pointer = camera.to_world(io.mouse_pos.x, io.mouse_pos.y)
    if not imgui.is_item_active():
        stage.spring = None
    elif stage.spring and imgui.is_mouse_pos_valid():
        stage.spring.target = pointer
    if not imgui.is_item_hovered():
        return
    if io.mouse_wheel:
        view = session.preferences
        view.scene_zoom = min(2, max(0.1, view.scene_zoom * 1.12**io.mouse_wheel))
    if (along := figure.part_at(pose, pointer, px(16) / camera.scale)) is not None:
        imgui.set_mouse_cursor(imgui.MouseCursor_.hand)
        if imgui.is_item_activated():
            stage.grab(Spring(along, pointer))
