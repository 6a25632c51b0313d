"""Every setting: the few that matter most, and the rest in folds or by a search."""

from functools import partial

from imgui_bundle import imgui

from swingup.app import palette
from swingup.app.commands.cart import alter_plant
from swingup.app.commands.lessons import try_setting
from swingup.app.commands.training import choose_rods, edit_setting
from swingup.app.pages.train.reward_field import reward_field_panel
from swingup.app.plots.curves import foresight
from swingup.app.state.search import matching
from swingup.app.state.session import Session
from swingup.app.widgets.basic import enabled, icons, note, segments, tip
from swingup.app.widgets.setting_widget import LABEL_WIDTH, setting_widget
from swingup.app.widgets.theme import px
from swingup.policy.config import SECTION_OF, SETTINGS
from swingup.policy.config.effects import OVERRIDDEN, objection
from swingup.sim.plant import POLE_COUNTS, rods_in_words
from swingup.sim.setting import Setting

FOLDS = {"learner": "Method", "plant": "Plant", "task": "Task", "run": "Run"}
_LIVE, _NOT_LIVE = " A change applies at the next iteration.", " A change needs a restart."
_ABOUT_FOLDS = {
    "learner": "How it learns: the policy, the credit and the update",
    "plant": "The machine: its masses, its motor and its faults",
    "task": "What it is asked to do, and the reward",
    "run": "The seed, and how long it trains",
}


def settings_panel(session: Session) -> None:
    primary_settings_panel(session)
    imgui.dummy((0, px(4)))
    imgui.set_next_item_width(-1)
    hint = f"{icons.ICON_FA_MAGNIFYING_GLASS}  Search all {len(SETTINGS)} settings"
    session.view.search_for(imgui.input_text_with_hint("##search", hint, session.view.search)[1])
    if session.view.search.strip():
        _found(session)
    else:
        _folds(session)


def primary_settings_panel(session: Session) -> None:
    config = session.draft.config
    for name, setting in SETTINGS.items():
        if setting.primary and config.uses(name) and name != "poles":  # which is above the preset
            _setting_row(session, setting)


def rods_panel(session: Session) -> None:
    setting, poles = SETTINGS["poles"], session.draft.config.plant.poles
    imgui.align_text_to_frame_padding()
    imgui.text(setting.label)
    tip(setting.help)
    imgui.same_line(px(LABEL_WIDTH))
    tips = [f"Start a run with {rods_in_words(count)}, and keep this one" for count in POLE_COUNTS]
    pressed = segments([f"{count}##rods" for count in POLE_COUNTS], POLE_COUNTS.index(poles), tips)
    if pressed is not None and POLE_COUNTS[pressed] != poles:
        choose_rods(session, POLE_COUNTS[pressed])


def step_settings_panel(session: Session) -> None:
    """Those that a lesson's step offers, and those that it has altered in the plant on screen."""
    config, altered = session.draft.config, session.lesson.slide.step.altered if session.lesson else {}
    for name, setting in SETTINGS.items():
        if session.offers(name):
            setting_widget(setting, config[name], partial(try_setting, session))
        elif name in altered and name != "poles":
            value = getattr(session.simulation.plant, name)
            setting_widget(setting, value, partial(alter_plant, session), while_dragged=True)


def _found(session: Session) -> None:
    found, config = matching(session.view.search), session.draft.config
    imgui.push_id("found")  # a primary setting is above too
    for setting in sorted(found, key=lambda each: not config.uses(each.name)):
        with enabled(config.uses(setting.name)):
            _setting_row(session, setting)
    imgui.pop_id()
    if not found:
        note("No setting has those words in its name or its explanation.")


def _folds(session: Session) -> None:
    config, unfolded = session.draft.config, session.preferences.unfolded
    for section, title in FOLDS.items():
        imgui.set_next_item_open(section in unfolded)
        is_open = imgui.collapsing_header(title)
        tip(_ABOUT_FOLDS[section])
        if imgui.is_item_toggled_open():
            session.preferences.set(unfolded=unfolded ^ {section})
        if is_open:
            if section in ("plant", "task"):
                _retraining_switch(session, section)
            for name, setting in SETTINGS.items():
                if SECTION_OF[name] == section and config.uses(name) and not setting.primary:
                    _setting_row(session, setting)


def _retraining_switch(session: Session, section: str) -> None:
    if imgui.checkbox(f"Retrain as you drag##{section}", session.retraining.is_on)[0]:
        session.retraining.toggle()
    imgui.set_item_tooltip(
        "Each change to the plant or the task trains a new policy from scratch, at full speed."
    )


def _setting_row(session: Session, setting: Setting) -> None:
    name, draft = setting.name, session.draft
    if name == "poles":
        rods_panel(session)
        return
    if setting.is_text:
        reward_field_panel(session)
        return
    retrains, value = session.retraining.follows(name), draft.value(name)
    needs_restart = draft.awaits_restart(name) and not (retrains and session.retraining.stand_in)
    is_waiting = draft.awaits_training(name)
    colour = palette.WARNING if needs_restart or is_waiting else palette.TEXT
    setting_widget(
        setting,
        value,
        partial(edit_setting, session),
        colour,
        while_dragged=retrains,
        more=_LIVE if setting.live else _NOT_LIVE,
    )
    changes = [change for change in draft.base.changes if change.setting == name]
    if needs_restart:
        note("Changed: press Restart to apply it.", palette.WARNING)
    elif is_waiting:
        note("Changed: it applies from the next iteration that is trained.", palette.WARNING)
    elif changes:
        later = (f"{change.value:g} from iteration {change.iteration:,}" for change in changes)
        note(", ".join([f"{draft.base[name]:g} at first", *later]), palette.ACCENT)
    elif reason := objection(draft.config, name):
        note(f"It {reason}.", palette.WARNING if reason.startswith(OVERRIDDEN) else palette.MUTED)
    elif name == "discount":
        note(f"It looks {foresight(draft.config):.2g} s ahead.")
    elif name == "worlds" and draft.config.learner.worlds_growth:
        note(f"It grows by {draft.config.learner.worlds_growth:g} carts an iteration.")
