"""The Compare page's side of the sidebar: which runs to train."""

from imgui_bundle import imgui

from swingup.app import palette
from swingup.app.commands.pages import start_comparison
from swingup.app.compare.form import Form, usual_values
from swingup.app.compare.plan import Plan
from swingup.app.flags import preset_and_flags
from swingup.app.pages.clipboard import copy
from swingup.app.state.session import Session
from swingup.app.widgets.basic import (
    button,
    caption,
    enabled,
    icon,
    icons,
    menu_item,
    note,
    share_of_line,
    tip,
)
from swingup.app.widgets.charts import Charts
from swingup.app.widgets.theme import px
from swingup.policy.config import SETTINGS, Config
from swingup.policy.config.presets import PRESETS

_VARIABLE = sorted(set(SETTINGS) - {"seed", "pace", "threads", "reward"})


def compare_form_panel(session: Session, charts: Charts) -> None:
    form, draft = session.comparing.form, session.comparing.form.example or session.draft.config
    _start(session, session.comparing.plan(draft))
    if button(
        "Fill in an example: CartPole homework", "Batch size, rewards-to-go and normalising; then λ", width=-1
    ):
        session.comparing.fill_in_homework()
    if form.example:
        note(f"The example's own settings are used: {' '.join(preset_and_flags(form.example))}")
        if button("Use the Train page's instead", width=-1):
            form.drop_example()

    imgui.separator_text("Presets")
    second = imgui.get_cursor_pos_x() + share_of_line(2)
    for index, name in enumerate(PRESETS):
        if index % 2:
            imgui.same_line(second)
        if imgui.checkbox(f"{name}##compared", name in form.presets)[0]:
            form.toggle_preset(name)
        tip(PRESETS[name].summary)
    if form.presets:
        note(f"On the {'example' if form.example else 'Train page'}'s plant and task, from its seed up.")
    elif not form.example:
        note(f"With none ticked, the Train page's settings are used: now those of {draft.name}.")

    _sweeps(form, draft)

    imgui.separator_text("Runs")
    seeds = _number("Seeds", form.seeds)
    tip("How many times each choice is trained, from other random weights and noise.")
    imgui.same_line(0, px(14))
    form.set_size(seeds, _number("Iterations", form.iterations))
    tip("How long each run trains. 0 leaves each preset its own number.")


def _start(session: Session, plan: Plan | str) -> None:
    ready = plan if isinstance(plan, Plan) else None
    with enabled(ready):
        count = f" {len(ready.runs):,} runs" if ready else ""
        if button(f"{icons.ICON_FA_PLAY}  Train{count}###train them", width=-px(34), lit=True) and ready:
            start_comparison(session, ready)
        imgui.same_line()
        if button(f"{icons.ICON_FA_TERMINAL}##copy", "Copy this comparison as a command", width=-1) and ready:
            copy(session, ready.command)
    if isinstance(plan, str):
        note(plan, palette.ERROR)
    for line in session.comparing.objections[:3]:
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
        for name, values in sweep:
            caption(name)
            imgui.same_line(px(112))
            imgui.set_next_item_width(-px(28))
            if (typed := imgui.input_text(f"##values {number} {name}", values)[1]) != values:
                form.vary(number, name, typed)
            tip(f"{SETTINGS[name].help}\n\nWith commas between: {SETTINGS[name].allowed}")
            imgui.same_line()
            if icon(icons.ICON_FA_XMARK, f"##drop {number} {name}", "Do not vary this"):
                form.vary(number, name, None)
        imgui.set_next_item_width(-1)
        if imgui.begin_combo(f"##vary {number}", "Add a setting…", imgui.ComboFlags_.height_large):
            for name in sorted(_VARIABLE, key=lambda name: not draft.uses(name)):
                if name not in dict(sweep) and menu_item(name):
                    form.vary(number, name, usual_values(name, draft))
            imgui.end_combo()
    with enabled(form.sweeps[-1]):
        if button("Add another sweep", width=-1):
            form.add_sweep()
