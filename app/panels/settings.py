"""Every setting, built from its declaration: the ones that matter most, and then the rest in folds."""

from imgui_bundle import imgui

from swingup.app import palette
from swingup.app.session import Session
from swingup.app.theme import SMALL_FONT_SIZE, px
from swingup.app.widgets import SLIDER, font_size, icons, note
from swingup.policy.config import SECTION_OF, SETTINGS
from swingup.sim.setting import Setting

FOLDS = {"learner": "Method", "plant": "Plant", "task": "Cost", "run": "Run"}
_LABEL_WIDTH, _ENTRY_WIDTH, _UNIT_WIDTH = 112, 62, 50

# A value under the mouse or the caret. It takes effect on release, so that one drag is one change.
_held: dict[str, float | str] = {}


def settings_panel(session: Session) -> None:
    in_use = [setting for name, setting in SETTINGS.items() if session.runs.draft.uses(name)]
    note(f"{icons.ICON_FA_BOLT} applies at the next iteration. The others need a restart.")
    imgui.spacing()
    for setting in in_use:
        if setting.primary:
            _setting_row(session, setting)
    unfolded = session.preferences.unfolded
    for section, title in FOLDS.items():
        imgui.set_next_item_open(section in unfolded)
        is_open = imgui.collapsing_header(title)
        if imgui.is_item_toggled_open():
            unfolded ^= {section}
        if is_open:
            for setting in in_use:
                if SECTION_OF[setting.name] == section and not setting.primary:
                    _setting_row(session, setting)


def _setting_row(session: Session, setting: Setting) -> None:
    name, value = setting.name, session.runs.draft[setting.name]
    is_waiting, left = session.runs.awaits_restart(name), imgui.get_cursor_pos_x()
    imgui.align_text_to_frame_padding()
    imgui.text_colored(palette.WARNING if is_waiting else palette.TEXT, setting.label)
    imgui.same_line(left + px(_LABEL_WIDTH))
    if setting.kind is bool:
        if imgui.checkbox(f"##{name}", value)[0]:
            session.edit(name, not value)
    elif setting.choices:
        imgui.set_next_item_width(-1)
        changed, index = imgui.combo(f"##{name}", setting.choices.index(value), list(setting.choices))
        if changed:
            session.edit(name, setting.choices[index])
    else:
        _number(session, setting, value)
    imgui.set_cursor_pos_y(imgui.get_cursor_pos_y() - px(5))
    if is_waiting:
        note("Changed: press Restart to apply it.", palette.WARNING)
    elif changes := [change for change in session.runs.draft.changes if change.setting == name]:
        note(
            ", ".join(f"{change.value:g} from iteration {change.iteration:,}" for change in changes),
            palette.ACCENT,
        )
    else:
        note(f"{icons.ICON_FA_BOLT} {setting.help}" if setting.live else setting.help)
    imgui.spacing()


def _number(session: Session, setting: Setting, value: float) -> None:
    name, (low, high) = setting.name, setting.slider or (0, 1)
    flags = SLIDER
    if low > 0 and high / low >= 20:
        flags |= imgui.SliderFlags_.logarithmic
    imgui.set_next_item_width(-px(_ENTRY_WIDTH + _UNIT_WIDTH + 4))
    # The format is hidden, but its precision sets how near zero a logarithmic slider can go.
    changed, dragged = imgui.slider_float(f"##{name}.slider", value, low, high, "##%.6f", flags)
    if changed:
        digits = 2 if dragged < 0.001 else 3  # as many as the entry can show
        _held[name] = round(dragged) if setting.kind is int else float(f"{dragged:.{digits}g}")
    _commit_on_release(session, name)

    imgui.same_line(0, px(4))
    imgui.set_next_item_width(px(_ENTRY_WIDTH))
    shown = _held.get(name, value)
    text = f"{shown:g}" if isinstance(shown, float) else str(shown)
    changed, typed = imgui.input_text(f"##{name}", text, imgui.InputTextFlags_.auto_select_all)
    if changed:
        _held[name] = typed
    _commit_on_release(session, name)
    imgui.set_item_tooltip(f"{name}: {setting.allowed}")
    imgui.same_line(0, px(4))
    with font_size(SMALL_FONT_SIZE):
        imgui.text_disabled(setting.unit)


def _commit_on_release(session: Session, name: str) -> None:
    if imgui.is_item_deactivated() and name in _held:
        session.edit(name, _held.pop(name))
