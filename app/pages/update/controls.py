"""The sidebar of one update: its credit, and applying it."""

from imgui_bundle import imgui

from swingup.app.commands.pages import apply_updates, restart_paused
from swingup.app.names import CREDIT
from swingup.app.pages.train.settings import primary_settings_panel, step_settings_panel
from swingup.app.state.session import Session
from swingup.app.widgets.basic import button, enabled, icons, note, segments, share_of_line, wrapped
from swingup.app.widgets.charts import Charts
from swingup.policy.explain.update_record import ADVANTAGE, OWN, REWARDS_TO_GO, WHOLE_RETURN

_CREDITS = {
    WHOLE_RETURN: "Every action of a cart gets all of that cart's rewards.",
    REWARDS_TO_GO: "An action gets only the rewards that came after it.",
    ADVANTAGE: "Rewards-to-go, less what is usual: how much better than expected it went.",
    OWN: "What this learner really uses, with all of its aids.",
}


def credit_switch(session: Session) -> None:
    slow_motion = session.slow_motion
    if record := slow_motion.record:
        kinds = list(record.credits)
        pressed = segments(
            kinds, kinds.index(slow_motion.credit_in(record)), [_CREDITS[kind] for kind in kinds]
        )
        if pressed is not None:
            slow_motion.choose_credit(kinds[pressed])


def update_controls_panel(session: Session, charts: Charts) -> None:
    if not session.lesson:
        wrapped("This is the very update that your run takes next. Training waits while you look.")
        note("PageDown and PageUp go through its five stages. Space holds the carts still.")
        imgui.spacing()
    elif session.offers("credit") and session.slow_motion.stage == CREDIT:
        credit_switch(session)
    if session.offers("apply"):
        width = share_of_line(2)
        with enabled(session.slow_motion.is_current):
            if button(
                f"{icons.ICON_FA_FORWARD_STEP}  Apply it",
                "Take this update, and show the next",
                width=width,
                lit=True,
            ):
                apply_updates(session, 1)
            imgui.same_line()
            if button(f"{icons.ICON_FA_FORWARD}  Apply ten", "Take this update and nine more", width=width):
                apply_updates(session, 10)
    if session.lesson:
        step_settings_panel(session)
        return
    about = "A new run from random weights, which waits at its first update. The present run is kept."
    if button(f"{icons.ICON_FA_ROTATE_LEFT}  Restart paused", about, width=-1):
        restart_paused(session)
    imgui.spacing()
    primary_settings_panel(session)
