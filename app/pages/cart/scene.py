"""A scene in the window: its words, and the mouse within it."""

from imgui_bundle import imgui

from swingup.app import palette
from swingup.app.cart import headlines
from swingup.app.cart.headlines import Headline
from swingup.app.cart.simulation import Control, LiveSimulation
from swingup.app.cart.spring import Spring
from swingup.app.commands.cart import end_race
from swingup.app.jobs.phase import Phase
from swingup.app.scene import figure
from swingup.app.scene.camera import Camera
from swingup.app.state.session import Session
from swingup.app.widgets.basic import button, icons
from swingup.app.widgets.captions import captions, write
from swingup.app.widgets.theme import SMALL_FONT_SIZE, px


def scene_panel(session: Session, simulation: LiveSimulation, camera: Camera) -> None:
    box, race = camera.box, session.race
    imgui.set_cursor_screen_pos((box.left, box.top))
    imgui.set_next_item_allow_overlap()
    imgui.invisible_button(
        "##scene" if simulation is session.simulation else "##rival", (box.width, box.height)
    )
    _mouse(session, simulation, camera)

    left, right, bottom = box.left + px(16), box.left + box.width - px(16), box.top + box.height - px(26)
    made_for = (
        simulation.controller.plant
        if simulation.controller and not session.retraining.stand_in
        else simulation.plant
    )
    if difference := headlines.mismatch(simulation.plant, made_for):
        warning = f"{icons.ICON_FA_TRIANGLE_EXCLAMATION}  Not the plant that it was made for: {difference}"
        write(warning, left, bottom - px(18), palette.WARNING, size=SMALL_FONT_SIZE)
    if race and simulation is race.simulation:
        captions(simulation, camera, headlines.of_racer(race.name, simulation))
        imgui.set_cursor_screen_pos((right - px(110), bottom - px(6)))
        if button("End the race", width=px(110)):
            end_race(session)
        return
    captions(simulation, camera, _headline(session))
    hint = "R starts both again" if race else _hint(simulation)
    write(hint, left, bottom, palette.MUTED, size=SMALL_FONT_SIZE)
    if simulation.paused or simulation.speed != 1:
        write(
            "Paused" if simulation.paused else f"Slow motion  {simulation.speed:.2g}×",
            right,
            bottom,
            palette.WARNING,
            align=1,
        )


def _headline(session: Session) -> Headline:
    simulation, current = session.simulation, session.runs.current
    if simulation.control is Control.MANUAL:
        return Headline("You are driving", "Move the cart under the pole. R stands it up again.")
    if simulation.control is Control.LQR:
        about = session.lqr.error or "Energy shaping swings it up, and LQR holds it there."
        return headlines.of_racer("LQR", simulation) if session.race else Headline("LQR", about)
    if simulation.control is Control.CODE:
        return _code_headline(session)
    if simulation.control is Control.NONE:
        return Headline("No control", "The motor is off.")
    if session.retraining.stand_in:
        return Headline("Retraining…", "The last policy holds on until the new one is ready.")
    if session.race:
        return headlines.of_racer(session.selection.name, simulation)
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


def _code_headline(session: Session) -> Headline:
    code, simulation = session.code, session.simulation
    if code.error or simulation.background.error:
        return Headline(
            code.name, "The motor is off until you " + ("save it again." if code.path else "press R.")
        )
    if not code.controller:
        return Headline(code.name, "Loading…")
    return headlines.of_racer(code.name, simulation)


def _hint(simulation: LiveSimulation) -> str:
    keys = f"{icons.ICON_FA_ARROW_LEFT} {icons.ICON_FA_ARROW_RIGHT}"
    if simulation.control is Control.MANUAL:
        return f"{keys} drive   ·   M hands back   ·   F1 lists the keys"
    if simulation.is_assisted:
        return f"{keys} or a click moves the target   ·   T ends that   ·   F1 lists the keys"
    return f"{keys} shove   ·   drag the cart or the pole   ·   M takes over   ·   F1 lists the keys"


def _mouse(session: Session, simulation: LiveSimulation, camera: Camera) -> None:
    io = imgui.get_io()
    pointer = camera.to_world(io.mouse_pos.x, io.mouse_pos.y)
    if not imgui.is_item_active():
        simulation.user_input.let_go()
    elif simulation.user_input.spring and imgui.is_mouse_pos_valid():
        simulation.user_input.pull_to(pointer)
    elif simulation.is_assisted and imgui.is_mouse_pos_valid() and not imgui.is_item_activated():
        session.simulation.user_input.aim(pointer[0], simulation.plant)
    if not imgui.is_item_hovered():
        return
    if io.mouse_wheel:
        view = session.preferences
        view.set(scene_zoom=min(2, max(0.1, view.scene_zoom * 1.12**io.mouse_wheel)))
    if (along := figure.part_at(simulation.pose(), pointer, px(16) / camera.scale)) is not None:
        imgui.set_mouse_cursor(imgui.MouseCursor_.hand)
        if imgui.is_item_activated():
            simulation.grab(Spring(along, pointer))
