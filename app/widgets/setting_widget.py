"""The widget for a setting, built from its declaration."""

from collections.abc import Callable, Container
from typing import Any

from imgui_bundle import imgui

from swingup.app import palette
from swingup.app.palette import Colour
from swingup.app.widgets.basic import SLIDER, font_size, tip
from swingup.app.widgets.theme import SMALL_FONT_SIZE, px
from swingup.sim.setting import Group, Setting

Edit = Callable[[str, object], None]
LABEL_WIDTH, _ENTRY_WIDTH, _UNIT_WIDTH = 120, 58, 50

# A value under the mouse or the caret. It takes effect on release, so that one drag is one change.
_held: dict[str, float | str] = {}


def setting_widget(
    setting: Setting,
    value: Any,
    edit: Edit,
    colour: Colour = palette.TEXT,
    *,
    while_dragged: bool = False,
    more: str = "",
) -> None:
    """One line, which explains itself on hover."""
    name = setting.name
    imgui.begin_group()
    imgui.align_text_to_frame_padding()
    imgui.text_colored(colour.now, setting.label)
    imgui.same_line(px(LABEL_WIDTH))
    if setting.kind is bool:
        if imgui.checkbox(f"##{name}", value)[0]:
            edit(name, not value)
    elif setting.choices:
        imgui.set_next_item_width(-1)
        if imgui.begin_combo(f"##{name}", value):
            for choice in setting.choices:
                if imgui.selectable(choice, choice == value)[0]:
                    edit(name, choice)
            imgui.end_combo()
    else:
        _slider(setting, value, edit, while_dragged)
        _entry(setting, value, edit)
    imgui.end_group()
    tip(f"{setting.help}\n\n{name}: {setting.allowed}.{more}")


def group_widgets(group: Group, edit: Edit, names: Container[str] | None = None) -> None:
    """Those of its settings that are named, or else all. They follow the mouse as it drags."""
    for setting in group.settings():
        if names is None or setting.name in names:
            setting_widget(setting, getattr(group, setting.name), edit, while_dragged=True)


def _slider(setting: Setting, value: float, edit: Edit, while_dragged: bool) -> None:
    name, (low, high) = setting.name, setting.slider or (0, 1)
    flags = SLIDER
    if low > 0 and high / low >= 20:
        flags |= imgui.SliderFlags_.logarithmic
    imgui.set_next_item_width(-px(_ENTRY_WIDTH + _UNIT_WIDTH + 4))
    # The format is hidden, but its precision sets how near zero a logarithmic slider can go.
    changed, dragged = imgui.slider_float(f"##{name}.slider", value, low, high, "##%.8f", flags)
    if changed:
        digits = 2 if abs(dragged) < 0.001 else 3  # as many as the entry can show
        before = _held.get(name, value)
        _held[name] = round(dragged) if setting.kind is int else float(f"{dragged:.{digits}g}")
        if while_dragged and _held[name] != before:
            edit(name, _held[name])
    _commit_on_release(name, edit)


def _entry(setting: Setting, value: float, edit: Edit) -> None:
    name = setting.name
    imgui.same_line(0, px(4))
    imgui.set_next_item_width(px(_ENTRY_WIDTH))
    shown = _held.get(name, value)
    text = f"{shown:g}" if isinstance(shown, float) else str(shown)
    changed, typed = imgui.input_text(f"##{name}", text, imgui.InputTextFlags_.auto_select_all)
    if changed:
        _held[name] = typed
    _commit_on_release(name, edit)
    imgui.same_line(0, px(4))
    with font_size(SMALL_FONT_SIZE):
        imgui.text_disabled(setting.unit)


def _commit_on_release(name: str, edit: Edit) -> None:
    if imgui.is_item_deactivated() and name in _held:
        edit(name, _held.pop(name))
