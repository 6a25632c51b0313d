"""One update's page: the stages, the equation, the carts, and two plots."""

from imgui_bundle import imgui

from swingup.app import palette
from swingup.app.jobs.phase import Phase
from swingup.app.names import CREDIT, NUDGE, SCORE, STAGES, STEP, TRY
from swingup.app.pages.update.controls import credit_switch
from swingup.app.pages.update.scene import batch_scene_panel
from swingup.app.pages.update.words import SENTENCES, Term, equation
from swingup.app.palette import faded
from swingup.app.plots import update as plots
from swingup.app.plots.nudge import nudge_plots
from swingup.app.plots.plot import Plot, Series, point
from swingup.app.state.pages.slow_motion import SlowMotion
from swingup.app.state.runs import Run
from swingup.app.state.session import Session
from swingup.app.widgets.basic import font_size, packed, segments, wrapped
from swingup.app.widgets.canvas import Canvas, take_room
from swingup.app.widgets.captions import text_width, write
from swingup.app.widgets.charts import Charts, placeholder
from swingup.app.widgets.theme import SMALL_FONT_SIZE, px
from swingup.policy.explain.update_record import UpdateRecord

_SYMBOL_SIZE = 24
_STALE_OPACITY = 0.5


def update_panel(session: Session, canvas: Canvas) -> None:
    slow_motion = session.slow_motion
    if session.offers("stages"):
        labels = [f"{number}  {stage}" for number, stage in enumerate(STAGES, 1)]
        pressed = segments(labels, STAGES.index(slow_motion.stage), list(SENTENCES.values()))
        if pressed is not None:
            slow_motion.show(STAGES[pressed])
    if not (record := slow_motion.record):
        placeholder(slow_motion.error or _excuse(session.selection.run))
        return
    stage = slow_motion.stage
    if not session.lesson:  # which has sentences of its own
        with font_size(18):
            wrapped(SENTENCES[stage])
    _equation(equation(stage, record, slow_motion.credit_in(record)))
    if stage == CREDIT and not session.lesson:
        credit_switch(session)
    share = 0.42 if stage in (CREDIT, NUDGE) else 0.56
    batch_scene_panel(slow_motion, record, canvas, take_room(share * imgui.get_content_region_avail().y))
    imgui.push_style_var(imgui.StyleVar_.alpha, 1 if slow_motion.is_current else _STALE_OPACITY)
    _plots(slow_motion, record, canvas.charts)
    imgui.pop_style_var()


def _excuse(run: Run | None) -> str:
    if not run:
        return "This needs a run. Press Restart paused."
    if run.phase is Phase.RUNNING and not run.paused:
        return f"Training up to this update: iteration {run.history.iteration:,}."
    return f"{run.phase.value}…" if run.phase.is_waiting else "Running the batch."


def _equation(terms: list[Term]) -> None:
    """Each term over its meaning."""
    box, gap = take_room(px(50)), px(12)
    widths = [
        max(text_width(term.symbols, _SYMBOL_SIZE), text_width(term.meaning, SMALL_FONT_SIZE))
        for term in terms
    ]
    left = box.left + (box.width - sum(widths) - gap * (len(terms) - 1)) / 2
    for (symbols, meaning, is_lit), width in zip(terms, widths, strict=True):
        if is_lit:
            corners = (left - px(5), box.top), (left + width + px(5), box.top + box.height)
            imgui.get_window_draw_list().add_rect_filled(
                *corners, packed(faded(palette.WARNING, 0.14)), px(6)
            )
        middle = left + width / 2
        ink, faint = (palette.WARNING, palette.WARNING) if is_lit else (palette.TEXT, palette.MUTED)
        write(symbols, middle, box.top + px(3), ink, align=0.5, size=_SYMBOL_SIZE)
        write(meaning, middle, box.top + px(31), faint, align=0.5, size=SMALL_FONT_SIZE)
        left += width + gap


def _plots(slow_motion: SlowMotion, record: UpdateRecord, charts: Charts) -> None:
    stage, moment, dt = slow_motion.stage, slow_motion.moment_in(record), record.settings.step_seconds
    if stage == TRY:
        first, second = plots.try_plots(record, moment.cart)
    elif stage == SCORE:
        first, second = plots.score_plots(record, moment.cart)
    elif stage == CREDIT:
        first, second = plots.credit_plots(record, moment.cart, slow_motion.credit_in(record))
    elif stage == NUDGE:
        first, second = nudge_plots(record, moment)
    else:
        first, second = plots.step_plots(record)
    now = Series("now", *point(dt * slow_motion.step_in(record)), faded(palette.TEXT, 0.5), "mark", 1)

    def timed(plot: Plot) -> Plot:
        return plot._replace(series=[*plot.series, now]) if plot.x.label == "time (s)" else plot

    width = (0.62 if stage == NUDGE else 0.52) * imgui.get_content_region_avail().x
    if (held := charts.show("first", timed(first), (width, -1))) and stage not in (NUDGE, STEP):
        slow_motion.pick(plots.moment_at(record, stage, *held))
    imgui.same_line()
    if (held := charts.show("second", timed(second))) and stage == NUDGE:
        slow_motion.pick(plots.moment_at(record, stage, *held))
