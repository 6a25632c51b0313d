"""The Compare page's side of the sidebar: which runs to train."""

from imgui_bundle import imgui

from swingup.app import palette
from swingup.app.compare.desk import Form, homework
from swingup.app.compare.plan import MAX_RUNS, Plan
from swingup.app.flags import preset_and_flags
from swingup.app.gui.theme import px
from swingup.app.gui.widgets import button, caption, enabled, icon, icons, menu_item, note, share_of_line
from swingup.app.panels.notice import copy
from swingup.app.plots.charts import Charts
from swingup.app.session import Session
from swingup.policy.config import SETTINGS, Config
from swingup.policy.presets import PRESETS
from swingup.sim.setting import as_text

_VARIABLE = sorted(set(SETTINGS) - {"seed", "pace", "threads"})


def compare_form_panel(session: Session, charts: Charts) -> None:
    form, draft = session.desk.form, session.desk.form.example or session.draft.config
    _start(session, session.desk.plan(draft))
    if button(
        "Fill in an example: CartPole homework", "Batch size, rewards-to-go and normalising; then λ", width=-1
    ):
        session.desk.form = homework()
    if form.example:
        note(f"The example's own settings are used: {' '.join(preset_and_flags(form.example))}")
        if button("Use the Train page's instead", width=-1):
            form.example = None

    imgui.separator_text("Presets")
    second = imgui.get_cursor_pos_x() + share_of_line(2)
    for index, name in enumerate(PRESETS):
        if index % 2:
            imgui.same_line(second)
        if imgui.checkbox(f"{name}##compared", name in form.presets)[0]:
            form.presets = [each for each in PRESETS if (each in form.presets) != (each == name)]
    if form.presets:
        note(f"On the {'example' if form.example else 'Train page'}'s plant and task, from its seed up.")
    elif not form.example:
        note(f"With none ticked, the Train page's settings are used: now those of {draft.name}.")

    _sweeps(form, draft)

    imgui.separator_text("Runs")
    form.seeds = min(MAX_RUNS, max(1, _number("Seeds", form.seeds)))
    imgui.same_line(0, px(14))
    form.iterations = max(0, _number("Iterations", form.iterations))
    imgui.set_item_tooltip("0 leaves each preset its own number")


def _start(session: Session, plan: Plan | str) -> None:
    ready = plan if isinstance(plan, Plan) else None
    with enabled(ready):
        count = f" {len(ready.runs):,} runs" if ready else ""
        if button(f"{icons.ICON_FA_PLAY}  Train{count}###train them", width=-px(34), lit=True) and ready:
            session.compare(ready)
        imgui.same_line()
        if button(f"{icons.ICON_FA_TERMINAL}##copy", "Copy this comparison as a command", width=-1) and ready:
            copy(session, ready.command)
    if isinstance(plan, str):
        note(plan, palette.ERROR)
    for line in session.desk.objections[:3]:
        note(line, palette.WARNING)


def _number(label: str, value: int) -> int:
    caption(label)
    imgui.set_next_item_width(px(76))
    return imgui.input_int(f"##compared {label}", value, 0)[1]


def _sweeps(form: Form, draft: Config) -> None:
    imgui.separator_text("Settings to vary, in every combination")
    for number, sweep in enumerate(form.sweeps):
        if number:
            imgui.separator_text("And then, in a plot of their own")
        for index, (name, values) in enumerate(list(sweep)):
            caption(name)
            imgui.same_line(px(112))
            imgui.set_next_item_width(-px(28))
            if (typed := imgui.input_text(f"##values {number} {name}", values)[1]) != values:
                sweep[index] = name, typed
            imgui.set_item_tooltip(f"{SETTINGS[name].help}\nWith commas between: {SETTINGS[name].allowed}")
            imgui.same_line()
            if icon(icons.ICON_FA_XMARK, f"##drop {number} {name}", "Do not vary this"):
                del sweep[index]
                break
        imgui.set_next_item_width(-1)
        if imgui.begin_combo(f"##vary {number}", "Add a setting…", imgui.ComboFlags_.height_large):
            for name in sorted(_VARIABLE, key=lambda name: not draft.uses(name)):
                if name not in dict(sweep) and menu_item(name):
                    sweep.append((name, _usual_values(name, draft)))
            imgui.end_combo()
    with enabled(form.sweeps[-1]):
        if button("Add another sweep", width=-1):
            form.sweeps.append([])


def _usual_values(name: str, draft: Config) -> str:
    setting = SETTINGS[name]
    values = (
        (False, True)
        if setting.kind is bool
        else setting.choices or sorted({draft[name], *(setting.slider or ())})
    )
    return ", ".join(map(as_text, values))
