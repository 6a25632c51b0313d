"""Every setting: the ones that matter most, and then the rest in folds."""

from functools import partial

from imgui_bundle import imgui

from swingup.app import palette
from swingup.app.commands.training import edit_setting
from swingup.app.state.session import Session
from swingup.app.widgets.basic import icons, note
from swingup.app.widgets.setting_widget import setting_widget
from swingup.app.widgets.theme import px
from swingup.policy.config import SECTION_OF, SETTINGS
from swingup.policy.config.effects import OVERRIDDEN, objection
from swingup.sim.setting import Setting

FOLDS = {"learner": "Method", "plant": "Plant", "task": "Task", "run": "Run"}


def settings_panel(session: Session) -> None:
    config = session.draft.config
    in_use = [setting for name, setting in SETTINGS.items() if config.uses(name) and not setting.is_text]
    note(f"{icons.ICON_FA_BOLT} applies at the next iteration. The others need a restart.")
    for setting in in_use:
        if setting.primary:
            _setting_row(session, setting)
    unfolded = session.preferences.unfolded
    for section, title in FOLDS.items():
        imgui.set_next_item_open(section in unfolded)
        is_open = imgui.collapsing_header(title)
        if imgui.is_item_toggled_open():
            session.preferences.set(unfolded=unfolded ^ {section})
        if is_open:
            if section in ("plant", "task"):
                _retraining_switch(session, section)
            for setting in in_use:
                if SECTION_OF[setting.name] == section and not setting.primary:
                    _setting_row(session, setting)


def _retraining_switch(session: Session, section: str) -> None:
    if imgui.checkbox(f"Retrain as you drag##{section}", session.retraining.is_on)[0]:
        session.retraining.toggle()
    imgui.set_item_tooltip(
        "Each change to the plant or the task trains a new policy from scratch, at full speed."
    )


def _setting_row(session: Session, setting: Setting) -> None:
    name, draft = setting.name, session.draft
    retrains, value = session.retraining.follows(name), draft.value(name)
    needs_restart = draft.awaits_restart(name) and not (retrains and session.retraining.stand_in)
    is_waiting = draft.awaits_training(name)
    colour = palette.WARNING if needs_restart or is_waiting else palette.TEXT
    setting_widget(setting, value, partial(edit_setting, session), colour, while_dragged=retrains)
    changes = [change for change in draft.base.changes if change.setting == name]
    if needs_restart:
        note("Changed: press Restart to apply it.", palette.WARNING)
    elif is_waiting:
        note("Changed: it applies when you train on, branch or restart.", palette.WARNING)
    elif changes:
        later = (f"{change.value:g} from iteration {change.iteration:,}" for change in changes)
        note(", ".join([f"{draft.base[name]:g} at first", *later]), palette.ACCENT)
    elif reason := objection(draft.config, name):
        note(f"It {reason}.", palette.WARNING if reason.startswith(OVERRIDDEN) else palette.MUTED)
    elif setting.primary and setting.choices:  # these speak for themselves, and the folds need the room
        imgui.set_item_tooltip(setting.help)
    else:
        note(f"{icons.ICON_FA_BOLT} {setting.help}" if setting.live else setting.help)
    if not (setting.primary and setting.choices):
        imgui.set_cursor_pos_y(imgui.get_cursor_pos_y() - px(4))
    imgui.spacing()
