"""A comparison's curves and table, which take the place of the scene."""

from imgui_bundle import imgui

from swingup.app import palette
from swingup.app.commands.files import open_path
from swingup.app.compare import report
from swingup.app.compare.comparison import Comparison
from swingup.app.compare.summary import Summary
from swingup.app.pages.clipboard import copy
from swingup.app.state.session import Session
from swingup.app.widgets.axis_choice import axis_choice
from swingup.app.widgets.basic import (
    button,
    enabled,
    end_menu,
    font_size,
    icon,
    icons,
    menu_item,
    note,
    row,
    share_of_line,
    table_cells,
    tip,
)
from swingup.app.widgets.canvas import Canvas
from swingup.app.widgets.charts import placeholder
from swingup.app.widgets.theme import SMALL_FONT_SIZE, px

_TABLE = imgui.TableFlags_.borders_inner_h | imgui.TableFlags_.scroll_y | imgui.TableFlags_.sizing_fixed_fit
_ROW_HEIGHT = 20


def compare_panel(session: Session, canvas: Canvas) -> None:
    comparing = session.comparing
    if not (comparison := comparing.comparison):
        placeholder(
            "Choose presets or settings in the sidebar, and press Train. Or load a comparison's folder."
        )
        return
    _bar(session, comparison)
    room = imgui.get_content_region_avail().y
    table = min(0.52 * room, px(_ROW_HEIGHT) * (len(comparison.plan.groups) + 1) + px(26))
    plots = comparing.plots(comparison)
    width = share_of_line(len(plots))
    for index, plot in enumerate(plots):
        if index:
            imgui.same_line()
        canvas.charts.show(f"sweep {index}", plot, (width, room - table - px(6)))
    with font_size(SMALL_FONT_SIZE):
        _table(session, comparison)
    if caution := comparison.plan.caution:
        note(caution, palette.WARNING)
        return
    note("Medians and 95% intervals. A seed succeeds if 95% of its starts do. Click a row for its runs.")


def _bar(session: Session, comparison: Comparison) -> None:
    comparing, total = session.comparing, len(comparison.plan.groups) * comparison.plan.seeds
    comparing.plot_by(*axis_choice(comparing.metric, comparing.is_log))
    imgui.same_line()
    if imgui.checkbox("each seed", comparing.shows_seeds)[0]:
        comparing.toggle_seeds()
    tip("Draw every run, and not only their median.")
    imgui.same_line(0, px(14))
    imgui.progress_bar(comparison.ended / total, (-px(204), 0), f"{comparison.ended:,} of {total:,} runs")
    imgui.same_line()
    with enabled(comparing.is_training or sum(summary.finished for summary in comparison.summaries) < total):
        if button("Stop" if comparing.is_training else "Carry on", width=px(76)):
            (comparing.stop if comparing.is_training else comparing.carry_on)()
    imgui.same_line()
    about = f"Its runs, curves.csv, summary.csv, curves.png and the commands.\nIt is in {comparison.folder}"
    with enabled(not comparing.is_training):
        if button(f"{icons.ICON_FA_FLOPPY_DISK}  Save…##comparison", about, width=px(82)):
            session.files.save_comparison(comparison, comparing.metric)
    imgui.same_line()
    if button(f"{icons.ICON_FA_TERMINAL}##its command", "Copy the command that makes it", width=-1):
        copy(session, comparison.plan.command)


def _table(session: Session, comparison: Comparison) -> None:
    plan, summaries, comparing = comparison.plan, comparison.summaries, session.comparing
    headings = report.headings(plan, summaries, comparing.metric)
    if not imgui.begin_table("groups", 1 + len(headings), _TABLE, (0, -px(20))):
        return
    imgui.table_setup_column("group", imgui.TableColumnFlags_.width_stretch)
    imgui.table_setup_scroll_freeze(0, 1)
    table_cells(("", *headings), palette.MUTED)
    clipper = imgui.ListClipper()
    clipper.begin(len(plan.groups))
    while clipper.step():
        for index in range(clipper.display_start, clipper.display_end):
            summary, is_hidden = summaries[index], index in comparing.hidden
            imgui.table_next_row()
            imgui.table_next_column()
            colour = palette.MUTED if is_hidden else report.colour_of(plan, index)
            eye = icons.ICON_FA_EYE_SLASH if is_hidden else icons.ICON_FA_EYE
            if icon(eye, f"##hide group {index}", "Show or hide its curve", colour):
                comparing.toggle_group(index)
            imgui.same_line()
            if row(f"row {index}", plan.groups[index].label, False, colour=colour):
                imgui.open_popup(f"seeds {index}")
            if imgui.is_item_hovered(imgui.HoveredFlags_.for_tooltip):
                lines = plan.groups[index].label, *summary.errors[:3], report.shortfall(plan, index, summary)
                imgui.set_tooltip("\n".join(filter(None, lines)))
            if imgui.begin_popup(f"seeds {index}"):
                _seeds(session, comparison, index, summary)
                end_menu()
            runs, *figures = report.cells(plan, summary, comparing.metric)
            table_cells([runs], palette.ERROR if summary.errors else palette.MUTED)
            table_cells(figures)
    imgui.end_table()


def _seeds(session: Session, comparison: Comparison, group: int, summary: Summary) -> None:
    imgui.text_disabled("Put on the cart, and in the list of runs")
    for repeat, result in enumerate(summary.results):
        reward = f": return {result.columns['reward'][-1]:,.1f}" if result.columns else ""
        is_saved = result.columns and (result.has_ended or not session.comparing.is_training)
        seed, shortfall = comparison.plan.seed_of(group, repeat), result.diagnosis(comparison.plan.task)
        if menu_item(f"seed {seed}{reward}  {shortfall}".rstrip(), is_saved):
            open_path(session, comparison.folder_of(group, repeat))
