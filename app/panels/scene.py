"""A scene in the window: its words, and the mouse within it."""

from imgui_bundle import imgui

from swingup.app import palette
from swingup.app.cart import headlines
from swingup.app.cart.headlines import Headline
from swingup.app.cart.spring import Spring
from swingup.app.cart.stage import Control, Stage
from swingup.app.gui.theme import SMALL_FONT_SIZE, px
from swingup.app.gui.widgets import button, icons
from swingup.app.panels.captions import captions, write
from swingup.app.scene import figure
from swingup.app.scene.camera import Camera
from swingup.app.session import Session
from swingup.app.work.phase import Phase


def scene_panel(session: Session, stage: Stage, camera: Camera) -> None:
    box, race = camera.box, session.race
    imgui.set_cursor_screen_pos((box.left, box.top))
    imgui.set_next_item_allow_overlap()
    imgui.invisible_button("##scene" if stage is session.stage else "##rival", (box.width, box.height))
    _mouse(session, stage, camera)

    left, right, bottom = box.left + px(16), box.left + box.width - px(16), box.top + box.height - px(26)
    made_for = stage.controller.plant if stage.controller and not session.retraining.stand_in else stage.plant
    if difference := headlines.mismatch(stage.plant, made_for):
        warning = f"{icons.ICON_FA_TRIANGLE_EXCLAMATION}  Not the plant that it was made for: {difference}"
        write(warning, left, bottom - px(18), palette.WARNING, size=SMALL_FONT_SIZE)
    if race and stage is race.stage:
        captions(stage, camera, headlines.of_racer(race.name, stage))
        imgui.set_cursor_screen_pos((right - px(110), bottom - px(6)))
        if button("End the race", width=px(110)):
            session.race = None
        return
    captions(stage, camera, _headline(session))
    hint = "R starts both again" if race else _hint(stage)
    write(hint, left, bottom, palette.MUTED, size=SMALL_FONT_SIZE)
    if stage.paused or stage.speed != 1:
        write(
            "Paused" if stage.paused else f"Slow motion  {stage.speed:.2g}×",
            right,
            bottom,
            palette.WARNING,
            align=1,
        )


def _headline(session: Session) -> Headline:
    stage, current = session.stage, session.runs.current
    if stage.control is Control.MANUAL:
        return Headline("You are driving", "Move the cart under the pole. R stands it up again.")
    if stage.control is Control.LQR:
        about = session.designer.error or "Energy shaping swings it up, and LQR holds it there."
        return headlines.of_racer("LQR", stage) if session.race else Headline("LQR", about)
    if stage.control is Control.NONE:
        return Headline("No control", "The motor is off.")
    if session.retraining.stand_in:
        return Headline("Retraining…", "The last policy holds on until the new one is ready.")
    if session.race:
        return headlines.of_racer(session.selection.name, stage)
    if session.selection.loaded:
        return headlines.of_policy(session.selection.name, session.selection.loaded.policy)
    if point := session.selection.checkpoint:
        return headlines.of_checkpoint(point)
    if current and current.phase.is_waiting:
        is_compiling = current.phase is Phase.COMPILING
        return Headline(
            f"{current.phase.value}…",
            "This is slow only once." if is_compiling else "Training starts by itself.",
        )
    return Headline("No policy yet", "Press Start to train one.")


def _hint(stage: Stage) -> str:
    keys = f"{icons.ICON_FA_ARROW_LEFT} {icons.ICON_FA_ARROW_RIGHT}"
    if stage.control is Control.MANUAL:
        return f"{keys} drive   ·   M hands back   ·   F1 lists the keys"
    if stage.is_assisted:
        return f"{keys} or a click moves the target   ·   T ends that   ·   F1 lists the keys"
    return f"{keys} shove   ·   drag the cart or the pole   ·   M takes over   ·   F1 lists the keys"


def _mouse(session: Session, stage: Stage, camera: Camera) -> None:
    io = imgui.get_io()
    pointer = camera.to_world(io.mouse_pos.x, io.mouse_pos.y)
    if not imgui.is_item_active():
        stage.hands.spring = None
    elif stage.hands.spring and imgui.is_mouse_pos_valid():
        stage.hands.spring.target = pointer
    elif stage.is_assisted and imgui.is_mouse_pos_valid() and not imgui.is_item_activated():
        session.stage.hands.aim(pointer[0], stage.plant)
    if not imgui.is_item_hovered():
        return
    if io.mouse_wheel:
        view = session.preferences
        view.scene_zoom = min(2, max(0.1, view.scene_zoom * 1.12**io.mouse_wheel))
    if (along := figure.part_at(stage.pose(), pointer, px(16) / camera.scale)) is not None:
        imgui.set_mouse_cursor(imgui.MouseCursor_.hand)
        if imgui.is_item_activated():
            stage.grab(Spring(along, pointer))
