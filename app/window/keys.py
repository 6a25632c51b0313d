"""The keyboard. One table gives each key's action and its line in the help."""

from collections.abc import Callable
from typing import NamedTuple

from imgui_bundle import imgui
from imgui_bundle.imgui import Key

from swingup.app.cart.simulation import LiveSimulation
from swingup.app.commands.cart import press, start_again, step_carts, toggle_pause
from swingup.app.commands.files import pick_to_load, pick_to_save
from swingup.app.commands.lessons import turn_page
from swingup.app.commands.saving_steps import begin_step
from swingup.app.state.session import Session
from swingup.app.widgets.basic import COMMAND


class Shortcut(NamedTuple):
    name: str
    # Or a character, which layouts put on different keys: AZERTY needs Shift for a full stop.
    chord: int | str
    meaning: str
    action: Callable[[Session], None]
    works_while_typing: bool = False


def _of_cart(action: Callable[[LiveSimulation], None]) -> Callable[[Session], None]:
    """It does nothing while the user's cart is out of sight."""
    return lambda session: action(session.simulation) if session.view.shows_scene else None


def _with_ctrl(key: Key) -> int:
    return int(Key.mod_ctrl) | int(key)  # as numbers, since Python 3.11.2 fails to combine these flags


SHORTCUTS = (
    Shortcut("M", Key.m, "Take over by hand, or hand back", _of_cart(LiveSimulation.switch_driver)),
    Shortcut("T", Key.t, "Assisted control: you move a target", _of_cart(LiveSimulation.toggle_assistance)),
    Shortcut("Space", Key.space, "Pause the cart", toggle_pause),
    Shortcut(". (full stop)", ".", "Advance one time step", step_carts),
    Shortcut("R", Key.r, "Reset the cart, or begin a new round", start_again),
    Shortcut(
        "PageDown", Key.page_down, "Next step of a lesson, or stage of an update", lambda s: turn_page(s, 1)
    ),
    Shortcut("PageUp", Key.page_up, "The one before", lambda s: turn_page(s, -1)),
    Shortcut(f"{COMMAND}+L", _with_ctrl(Key.l), "Save this view as a step of a lesson", begin_step),
    Shortcut(f"{COMMAND}+S", _with_ctrl(Key.s), "Save the policy on the cart", pick_to_save),
    Shortcut(f"{COMMAND}+O", _with_ctrl(Key.o), "Load a policy, a run, a lesson or the like", pick_to_load),
    Shortcut(
        "F5", Key.f5, "Presentation mode", lambda s: s.view.toggle_presenting(), works_while_typing=True
    ),
    Shortcut("S", Key.s, "While presenting, show or hide the sidebar", lambda s: s.view.toggle_drawer()),
    Shortcut("F12", Key.f12, "Save a screenshot among your pictures", lambda s: s.files.ask_for_screenshot()),
    Shortcut("F1", Key.f1, "Show or hide this list", lambda s: s.view.toggle_help()),
)


def handle_keys(session: Session) -> None:
    io = imgui.get_io()
    left = imgui.is_key_down(Key.left_arrow) or imgui.is_key_down(Key.a)
    right = imgui.is_key_down(Key.right_arrow) or imgui.is_key_down(Key.d)
    press(session, 0 if io.want_text_input or session.has_dialog else right - left)
    for shortcut in () if session.has_dialog else SHORTCUTS:
        if (shortcut.works_while_typing or not io.want_text_input) and _is_pressed(shortcut.chord):
            shortcut.action(session)


def _is_pressed(chord: int | str) -> bool:
    if isinstance(chord, str):
        return ord(chord) in imgui.get_io().input_queue_characters
    return imgui.shortcut(chord, imgui.InputFlags_.route_always)
