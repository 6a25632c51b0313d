"""The gradient lab, which takes the place of the scene."""

from imgui_bundle import imgui

from swingup.app import palette, reports
from swingup.app.pages.lab.charts import lab_charts_panel
from swingup.app.pages.lab.clouds import lab_clouds_panel
from swingup.app.pages.timeline import timeline_panel
from swingup.app.state.session import Session
from swingup.app.widgets.basic import font_size, note, table_cells, tip
from swingup.app.widgets.canvas import Canvas
from swingup.app.widgets.charts import Charts, placeholder
from swingup.app.widgets.theme import SMALL_FONT_SIZE, px
from swingup.policy.lab.findings import Findings, Row
from swingup.policy.lab.question import variants

_TABLE_WIDTH = 404
_STALE_OPACITY = 0.45
_KEY_HEIGHT = 58
_KEY = (
    "Bias is in lengths of the reference, and is yellow once its interval leaves out zero. Variance and "
    "mean squared error are in that length squared. The cosine is a single batch's, on average. "
    "Point at a row to single it out below."
)


def lab_panel(session: Session, canvas: Canvas) -> None:
    unscrolled = imgui.WindowFlags_.no_scrollbar | imgui.WindowFlags_.no_scroll_with_mouse
    has_timeline = session.offers("timeline")
    imgui.begin_child(
        "findings", (0, -has_timeline * imgui.get_frame_height_with_spacing()), window_flags=unscrolled
    )
    _findings(session, canvas.charts)
    imgui.end_child()
    if has_timeline:
        timeline_panel(session)


def _findings(session: Session, charts: Charts) -> None:
    lab, findings = session.lab, session.lab.findings
    if not findings:
        placeholder(lab.error or ("Drawing the first batches." if lab.setup else "Waiting for a policy."))
        return
    imgui.push_style_var(imgui.StyleVar_.alpha, 1 if lab.is_current else _STALE_OPACITY)
    with font_size(19):
        subject = (
            f"{findings.batches} estimates of its gradient"
            if lab.estimators
            else f"the gradient of {findings.setup.objective_text}"
        )
        imgui.text(f"Iteration {findings.iteration:,}: {subject}")
    if (
        session.selection.viewed
        and not session.selection.loaded
        and session.selection.viewed.history.iteration > findings.iteration
    ):
        imgui.same_line(0, px(12))
        imgui.text_disabled(f"(the run is at {session.selection.viewed.history.iteration:,})")
    if lab.estimators:
        note(
            "A dot is one batch's estimate, and the ring is their mean. The arrow, which the scatter may "
            "dwarf, is the true gradient."
        )
    else:
        note(reports.reference(findings))
    if caution := reports.caution(findings):
        note(caution, palette.WARNING)
    rows = {name: findings.rows[name] for name in lab.shown_of(findings.rows)}
    (_briefly if lab.estimators else _fully)(findings, rows, lab.shares_scale, charts)
    imgui.pop_style_var()


def _briefly(findings: Findings, rows: dict[str, Row], shares_scale: bool, charts: Charts) -> None:
    imgui.begin_child("clouds", (0, -px(24) * (len(rows) + 1) - px(8)))
    if rows:
        lab_clouds_panel(rows, shares_scale, charts)
    imgui.end_child()
    if imgui.begin_table(
        "noise", 3, imgui.TableFlags_.borders_inner_h | imgui.TableFlags_.sizing_stretch_prop
    ):
        table_cells(("estimator", "each action's credit", "scatter (variance)"), palette.MUTED)
        tip("The mean squared distance of a dot from the ring, where the arrow's length is 1.")
        for name, row in rows.items():
            table_cells([variants()[name].label], palette.estimator_colour(name))
            table_cells([variants()[name].credit, reports.figure(row.errors.variance)])
        imgui.end_table()


def _fully(findings: Findings, rows: dict[str, Row], shares_scale: bool, charts: Charts) -> None:
    upper = 0.52 * imgui.get_content_region_avail().y
    with font_size(SMALL_FONT_SIZE):
        imgui.begin_child("clouds", (-px(_TABLE_WIDTH), upper))
        lab_clouds_panel(rows, shares_scale, charts)
        imgui.end_child()
        imgui.same_line(0, px(12))
        imgui.begin_child("table", (0, upper))
        singled_out = _table(findings)
        imgui.end_child()
        lab_charts_panel(findings, singled_out, charts)


def _table(findings: Findings) -> str | None:
    """Returns the row under the mouse."""
    hovered = None
    imgui.push_style_var(
        imgui.StyleVar_.cell_padding, (px(5), max(px(2), imgui.get_content_region_avail().y / 48))
    )
    if imgui.begin_table(
        "errors",
        1 + len(reports.ERROR_COLUMNS),
        imgui.TableFlags_.borders_inner_h | imgui.TableFlags_.sizing_stretch_prop,
    ):
        imgui.table_next_column()
        for heading in reports.ERROR_COLUMNS:
            table_cells([heading], palette.MUTED)
            imgui.set_item_tooltip(_KEY.replace(". ", ".\n"))
        for name, row in findings.rows.items():
            imgui.table_next_column()
            imgui.push_style_color(imgui.Col_.text, palette.estimator_colour(name).now)
            imgui.selectable(variants()[name].label, False, imgui.SelectableFlags_.span_all_columns)
            imgui.pop_style_color()
            hovered = name if imgui.is_item_hovered() else hovered
            cells = reports.error_cells(row.errors)
            table_cells(cells[:1], palette.TEXT)
            table_cells(cells[1:3], palette.WARNING if row.errors.bias_interval[0] > 0 else palette.MUTED)
            table_cells(cells[3:], palette.TEXT)
        imgui.end_table()
    imgui.pop_style_var()
    if imgui.get_content_region_avail().y > px(_KEY_HEIGHT):
        note(_KEY)
    return hovered
