"""The field for the user's own reward."""

from imgui_bundle import imgui

from swingup.app import palette
from swingup.app.commands.training import retrain_on_reward
from swingup.app.state.session import Session
from swingup.app.widgets.basic import note
from swingup.sim.formula import FUNCTIONS


def reward_field_panel(session: Session) -> None:
    config, shown = session.draft.config, session.draft.reward
    imgui.align_text_to_frame_padding()
    imgui.text("Reward")
    imgui.same_line()
    imgui.set_next_item_width(-1)
    _, typed = imgui.input_text_with_hint("##reward", config.task.built_in_reward(config.plant), shown)
    if imgui.is_item_deactivated() and any(
        map(imgui.is_key_pressed, (imgui.Key.enter, imgui.Key.keypad_enter))
    ):
        retrain_on_reward(session, typed)
    elif typed != shown:
        session.draft.type_reward(typed)
    imgui.set_item_tooltip(
        f"What each step earns, in {', '.join(config.plant.state_names)} and force.\n"
        f"It may use {', '.join(FUNCTIONS)}.\n"
        "Enter trains a new run on it. Left empty, it is the built-in reward."
    )
    if shown != config.task.reward or session.draft.awaits_restart("reward"):
        note("Press Enter to train on it.", palette.WARNING)
