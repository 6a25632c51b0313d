"""A scene in the window: its words, and the mouse within it."""

from collections.abc import Sequence

from imgui_bundle import imgui

from swingup.app import palette
from swingup.app.cart import headlines
from swingup.app.cart.headlines import Headline
from swingup.app.cart.simulation import Control, LiveSimulation
from swingup.app.cart.spring import Spring
from swingup.app.commands.cart import end_race
from swingup.app.jobs.phase import Phase
from swingup.app.scene import figure
from swingup.app.scene.camera import Box, Camera
from swingup.app.state.session import Session
from swingup.app.widgets.basic import ARROW_KEYS, button, icons
from swingup.app.widgets.canvas import Canvas, side_by_side
from swingup.app.widgets.captions import Remark, between_captions, captions, footer
from swingup.app.widgets.theme import px
from swingup.policy.control.classical import CANNOT_SWING_UP


def scenes_panel(session: Session, canvas: Canvas, box: Box) -> None:
    """The user's cart, and any that races it."""
    race, boxes = session.race, side_by_side(box, len(session.simulations))
    for index, (simulation, room) in enumerate(zip(session.simulations, boxes, strict=True)):
        headline = headlines.of_racer(race.name, simulation) if race and index else _headline(session)
        remarks = _remarks(session, simulation) if not index else _mismatch(simulation)
        scene_panel(session, canvas, f"cart {index}", simulation, room, headline, remarks)
    if race and not session.lesson:
        resume = imgui.get_cursor_screen_pos()
        imgui.set_cursor_screen_pos((box.left + box.width - px(122), box.top + box.height - px(24)))
        if button("End the race", width=px(110)):
            end_race(session)
        imgui.set_cursor_screen_pos(resume)


def scene_panel(
    session: Session,
    canvas: Canvas,
    key: str,
    simulation: LiveSimulation,
    box: Box,
    headline: Headline,
    remarks: Sequence[Remark] | None,
    *,
    is_handled: bool = True,
) -> None:
    """A race has no swarm, which would only hide who is ahead."""
    camera, pose, view, resume = (
        canvas.cameras[key],
        simulation.pose(),
        session.preferences,
        imgui.get_cursor_screen_pos(),
    )
    is_raised = simulation.task.can_fail and simulation is not session.simulation and not session.race
    picture = between_captions(box, has_footer=remarks is not None)
    camera.follow(
        picture, pose.x, pose.length, view.scene_zoom, imgui.get_io().delta_time, is_raised=is_raised
    )
    has_swarm = simulation is session.simulation and not session.race
    canvas.show_cart(camera, simulation, view if has_swarm else view.model_copy(update={"show_swarm": False}))
    if is_handled:
        imgui.set_cursor_screen_pos((picture.left, picture.top))
        imgui.invisible_button(
            "##scene" if simulation is session.simulations[0] else "##rival", (picture.width, picture.height)
        )
        _mouse(session, simulation, camera)
        imgui.set_cursor_screen_pos(resume)
    captions(simulation, camera, headline)
    footer(camera, remarks or ())


def _mismatch(simulation: LiveSimulation) -> list[Remark]:
    difference = headlines.mismatch(
        simulation.plant, simulation.controller.plant if simulation.controller else None
    )
    warning = f"{icons.ICON_FA_TRIANGLE_EXCLAMATION}  Not the plant that it was made for: {difference}"
    return [(warning, palette.WARNING)] if difference else []


def _remarks(session: Session, simulation: LiveSimulation) -> list[Remark]:
    """The most pressing first."""
    remarks = [] if session.retraining.stand_in else _mismatch(simulation)
    if simulation.paused or simulation.speed != 1:
        remarks.append(
            ("Paused" if simulation.paused else f"Slow motion {simulation.speed:.2g}×", palette.WARNING)
        )
    if simulation.task.can_fail:
        remarks.append(("Past a red line, it has failed", palette.ERROR))
    if session.race:
        return [*remarks, ("R starts both again", palette.MUTED)]
    if session.preferences.show_swarm and simulation.has_swarm:
        driver = "policy" if simulation.control is Control.POLICY else "controller"
        remarks.append((f"Faint carts: the same {driver}, from other starts", palette.GHOST))
    return remarks + [(hint, palette.MUTED) for hint in _hints(simulation)]


def _headline(session: Session) -> Headline:
    simulation, current = session.simulation, session.runs.current
    if simulation.control is Control.MANUAL:
        return Headline("You are driving", "Move the cart under the pole. R stands it up again.")
    if simulation.control is Control.LQR:
        about = "Energy shaping swings it up, and LQR holds it there."
        about = session.lqr.error or (
            about if simulation.plant.poles == 1 else f"{CANNOT_SWING_UP} R stands it up."
        )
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


def _hints(simulation: LiveSimulation) -> tuple[str, ...]:
    if simulation.control is Control.MANUAL:
        return f"{ARROW_KEYS} drive", "M hands back", "F1 lists the keys"
    if simulation.is_assisted:
        return f"{ARROW_KEYS} or a click moves the target", "T ends that", "F1 lists the keys"
    dragging = "drag the cart or " + ("the pole" if simulation.plant.poles == 1 else "any rod")
    return f"{ARROW_KEYS} shove", dragging, "M takes over", "F1 lists the keys"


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
