"""The preset, and the controls and progress of the run."""

from imgui_bundle import imgui

from swingup.app import palette
from swingup.app.commands.training import choose_preset, iterate_once, restart, resume
from swingup.app.commands.view import view_run
from swingup.app.flags import train_command
from swingup.app.jobs.phase import Phase
from swingup.app.pages.clipboard import copy
from swingup.app.pages.train.reward_field import reward_field_panel
from swingup.app.pages.train.settings import settings_panel
from swingup.app.state.session import Session
from swingup.app.widgets.basic import button, caption, enabled, icons, note, packed, row, share_of_line
from swingup.app.widgets.charts import Charts
from swingup.app.widgets.theme import px
from swingup.policy.config import SETTINGS
from swingup.policy.config.presets import PRESETS
from swingup.policy.evaluation.diagnosis import diagnosis


def training_panel(session: Session, charts: Charts) -> None:
    _controls(session)
    imgui.separator()
    imgui.begin_child("settings")
    settings_panel(session)
    imgui.end_child()


def _controls(session: Session) -> None:
    runs, draft, shown = session.runs, session.draft, session.selection.run
    caption("Preset")
    imgui.set_next_item_width(-px(34))
    if imgui.begin_combo("##preset", draft.config.name, imgui.ComboFlags_.height_largest):
        for name, preset in PRESETS.items():
            if imgui.selectable(name, name == draft.config.name)[0]:
                choose_preset(session, name)
            imgui.set_cursor_pos_y(imgui.get_cursor_pos_y() - px(4))
            note(preset.summary)
            imgui.spacing()
        imgui.end_combo()
    imgui.set_item_tooltip("Choosing one starts a new run. The present run is kept.")
    imgui.same_line()
    if button(f"{icons.ICON_FA_TERMINAL}##copy", "Copy these settings as a command", width=-1):
        copy(session, train_command(draft.config))

    reward_field_panel(session)

    width = share_of_line(3)
    run = session.to_resume
    if run and session.runs.is_training(run):
        if button(f"{icons.ICON_FA_PAUSE}  Pause##training", "Pause training", width=width):
            run.pause()
    elif run and run.history.checkpoints and run.history.iteration >= run.history.config.run.iterations:
        if button(f"{icons.ICON_FA_PLAY}  Train more", "Go on to twice as many iterations", width=width):
            resume(session)
    elif button(f"{icons.ICON_FA_PLAY}  Start", "Start training, or carry on", width=width, lit=True):
        resume(session)
    imgui.same_line()
    if button(f"{icons.ICON_FA_FORWARD_STEP}  Iterate", "Train for one iteration, then pause", width=width):
        iterate_once(session)
    imgui.same_line()
    is_due = any(map(draft.awaits_restart, SETTINGS))
    tip = "Start again from random weights. The present run is kept."
    with enabled(session.selection.subject):
        if button(f"{icons.ICON_FA_ROTATE_LEFT}  Restart", tip, width=width, lit=is_due):
            restart(session)

    changed, is_full_speed = imgui.checkbox("Full speed", not runs.paced)
    imgui.set_item_tooltip("Training is slowed down so that you can watch it. This lets it go.")
    if changed:
        runs.set_paced(not is_full_speed)
    imgui.same_line(0, px(12))
    done, total, status = 0, 1, "Not started"
    if session.selection.loaded:
        status = f"A saved policy, of iteration {session.selection.loaded.policy.iteration:,}"
    elif shown:
        history = shown.history
        is_complete = history.checkpoints and history.iteration >= history.config.run.iterations
        status = (Phase.FINISHED if shown.has_ended and is_complete else shown.phase).value
        done, total = history.iteration, max(history.iteration, history.config.run.iterations)
        if history.checkpoints:
            status += f"  {done:,} / {total:,}"
    left, right = imgui.get_cursor_screen_pos(), imgui.get_content_region_avail().x
    imgui.progress_bar(done / max(total, 1), (-1, 0), "")
    text_left = left.x + (right - imgui.calc_text_size(status).x) / 2
    imgui.get_window_draw_list().add_text((text_left, left.y + px(4)), packed(palette.TEXT), status)
    _remarks(session)


def _remarks(session: Session) -> None:
    run, point, live = session.selection.run, session.selection.checkpoint, session.runs.live
    if run and point and run.has_ended and (text := diagnosis(vars(point.metrics), point.policy.config.task)):
        note(text, palette.WARNING)
    if live and live is not run and session.runs.is_training(live):
        if row("meanwhile", f"Training meanwhile: {live.title}", False, colour=palette.MUTED):
            view_run(session, live)
        imgui.set_item_tooltip("Put it on the cart")
