"""The preset, and the controls and progress of the run."""

from imgui_bundle import imgui

from swingup.app import palette
from swingup.app.flags import train_command
from swingup.app.gui.theme import px
from swingup.app.gui.widgets import button, caption, enabled, icons, note, packed, share_of_line
from swingup.app.panels.notice import copy
from swingup.app.panels.settings import settings_panel
from swingup.app.plots.charts import Charts
from swingup.app.session import Session
from swingup.app.work.phase import Phase
from swingup.policy.config import SETTINGS
from swingup.policy.presets import PRESETS


def training_panel(session: Session, charts: Charts) -> None:
    _controls(session)
    imgui.separator()
    imgui.begin_child("settings")
    settings_panel(session)
    imgui.end_child()


def _controls(session: Session) -> None:
    runs, live = session.runs, session.runs.live
    caption("Preset")
    imgui.set_next_item_width(-px(34))
    if imgui.begin_combo("##preset", runs.draft.name, imgui.ComboFlags_.height_largest):
        for name, preset in PRESETS.items():
            if imgui.selectable(name, name == runs.draft.name)[0]:
                session.choose_preset(name)
            imgui.set_cursor_pos_y(imgui.get_cursor_pos_y() - px(4))
            note(preset.summary)
            imgui.spacing()
        imgui.end_combo()
    imgui.set_item_tooltip("Choosing one starts a new run. The present run is kept.")
    imgui.same_line()
    if button(f"{icons.ICON_FA_TERMINAL}##copy", "Copy these settings as a command", width=-1):
        copy(session, train_command(runs.draft))

    width = share_of_line(3)
    run = session.to_resume
    if live and not live.paused and live.phase is not Phase.FINISHED:
        if button(f"{icons.ICON_FA_PAUSE}  Pause##training", "Pause training", width=width):
            live.paused = True
    elif run and run.history.checkpoints and run.history.iteration >= run.history.config.run.iterations:
        if button(f"{icons.ICON_FA_PLAY}  Train more", "Go on to twice as many iterations", width=width):
            session.resume()
    elif button(f"{icons.ICON_FA_PLAY}  Start", "Start training, or carry on", width=width, lit=True):
        session.resume()
    imgui.same_line()
    if button(f"{icons.ICON_FA_FORWARD_STEP}  Iterate", "Train for one iteration, then pause", width=width):
        session.iterate_once()
    imgui.same_line()
    is_due = any(map(runs.awaits_restart, SETTINGS))
    tip = "Start again from random weights. The present run is kept."
    with enabled(runs.all):
        if button(f"{icons.ICON_FA_ROTATE_LEFT}  Restart", tip, width=width, lit=is_due):
            session.restart()

    changed, is_full_speed = imgui.checkbox("Full speed", not runs.paced)
    imgui.set_item_tooltip("Training is slowed down so that you can watch it. This lets it go.")
    if changed:
        runs.set_paced(not is_full_speed)
    imgui.same_line(0, px(12))
    done, total, status = 0, 1, "Not started"
    if run := live or run or runs.current:
        history, status = run.history, run.phase.value
        done, total = history.iteration, max(history.iteration, history.config.run.iterations)
        if history.checkpoints:
            status += f"  {done:,} / {total:,}"
    left, right = imgui.get_cursor_screen_pos(), imgui.get_content_region_avail().x
    imgui.progress_bar(done / max(total, 1), (-1, 0), "")
    text_left = left.x + (right - imgui.calc_text_size(status).x) / 2
    imgui.get_window_draw_list().add_text((text_left, left.y + px(4)), packed(palette.TEXT), status)
