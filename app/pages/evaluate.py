"""The Evaluate page: which controllers to try, and how they did."""

from imgui_bundle import imgui

from swingup.app import palette
from swingup.app.evaluate import report
from swingup.app.evaluate.evaluation import VARIABLE, Findings
from swingup.app.pages.control import plant_on_screen_panel
from swingup.app.pages.timeline import timeline_panel
from swingup.app.state.pages.evaluation import START_COUNTS, usual_values
from swingup.app.state.session import Session
from swingup.app.widgets.basic import (
    button,
    caption,
    choice,
    enabled,
    font_size,
    icons,
    menu_item,
    note,
    share_of_line,
    table_cells,
    tip,
)
from swingup.app.widgets.canvas import Canvas
from swingup.app.widgets.charts import Charts, placeholder
from swingup.app.widgets.theme import SMALL_FONT_SIZE, px

_STALE_OPACITY = 0.6
_MAPS_ACROSS = 4


def evaluation_form_panel(session: Session, charts: Charts) -> None:
    evaluating = session.evaluating
    for key, (name, _) in session.candidates.items():
        if imgui.checkbox(f"##try {key}", key in evaluating.chosen)[0]:
            evaluating.toggle(key)
        imgui.same_line()
        imgui.text(name)
    caption("Starts")
    tip("How many starts each controller is tried from. More take longer, and give narrower intervals.")
    if (
        pressed := choice([f"{count:,}" for count in START_COUNTS], START_COUNTS.index(evaluating.starts))
    ) is not None:
        evaluating.set_starts(START_COUNTS[pressed])
    caption("Success against")
    imgui.set_next_item_width(-1)
    name, values = evaluating.varied
    if imgui.begin_combo("##against", VARIABLE[name].label, imgui.ComboFlags_.height_largest):
        for setting in VARIABLE.values():
            if menu_item(setting.label):
                evaluating.vary(setting.name, usual_values(setting.name, session.simulation.plant))
        imgui.end_combo()
    tip("A setting of the plant to sweep, through the values below, to see where each controller fails.")
    imgui.set_next_item_width(-1)
    if (typed := imgui.input_text("##against values", values)[1]) != values:
        evaluating.vary(name, typed)
    if evaluating.error:
        note(evaluating.error, palette.ERROR)
    plant_on_screen_panel(session)


def evaluation_panel(session: Session, canvas: Canvas) -> None:
    evaluating, findings = session.evaluating, session.evaluating.findings
    if not findings or not findings.metrics:
        is_waiting = not findings or findings.question.controllers
        placeholder(
            evaluating.error
            or ("Running the first starts." if is_waiting else "Tick a controller in the sidebar.")
        )
        return
    imgui.align_text_to_frame_padding()
    imgui.text(f"The same {findings.question.starts:,} starts for each, on the plant on screen")
    imgui.same_line(imgui.get_window_width() - px(12 + 96))
    with enabled(evaluating.is_current):
        if button(
            f"{icons.ICON_FA_FLOPPY_DISK}  Save…##evaluation",
            "All of it, as CSV files and pictures",
            width=px(96),
        ):
            session.files.save_evaluation(findings)
    imgui.push_style_var(imgui.StyleVar_.alpha, 1 if evaluating.is_current else _STALE_OPACITY)
    with font_size(SMALL_FONT_SIZE):
        _table(findings)
    for line in (*report.mismatches(findings.question)[:3], *report.diagnoses(findings)[:4]):
        note(line, palette.WARNING)

    timeline = imgui.get_frame_height_with_spacing()
    (maps, sweep), room = evaluating.plots(findings), imgui.get_content_region_avail().y - timeline
    imgui.begin_child("maps", (0, 0.48 * room))
    across = min(max(2, len(maps)), _MAPS_ACROSS)
    size = share_of_line(across), imgui.get_content_region_avail().y
    for index, plot in enumerate(maps):
        if index % across:
            imgui.same_line()
        canvas.charts.show(f"starts {index}", plot, size)
    imgui.end_child()
    if sweep:
        canvas.charts.show("sweep", sweep, (-1, max(1, imgui.get_content_region_avail().y - timeline)))
    imgui.pop_style_var()
    timeline_panel(session)


def _table(findings: Findings) -> None:
    columns = report.columns(findings.question)
    flags = imgui.TableFlags_.borders_inner_h | imgui.TableFlags_.sizing_fixed_fit
    if not imgui.begin_table("metrics", 1 + len(columns), flags):
        return
    imgui.table_setup_column("controller", imgui.TableColumnFlags_.width_stretch)
    imgui.table_next_column()
    for column in columns:
        table_cells([column.heading], palette.MUTED)
        imgui.set_item_tooltip(column.meaning)
    for index, ((name, _), metrics) in enumerate(
        zip(findings.question.controllers, findings.metrics, strict=False)
    ):
        table_cells([name], palette.series_colour(index))
        table_cells([column.cell(metrics) for column in columns])
    imgui.end_table()
