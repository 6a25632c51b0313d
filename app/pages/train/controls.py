"""The first screen's sidebar: the goal, the controls and progress of the run, and the preset."""

from imgui_bundle import imgui

from swingup.app import palette
from swingup.app.commands.lessons import open_shipped
from swingup.app.commands.training import choose_preset, iterate_once, restart, resume
from swingup.app.commands.view import view_run
from swingup.app.flags import train_command
from swingup.app.jobs.phase import Phase
from swingup.app.pages.clipboard import copy
from swingup.app.pages.train.settings import rods_panel, settings_panel, step_settings_panel
from swingup.app.state.session import Session
from swingup.app.widgets.basic import (
    button,
    enabled,
    font_size,
    icons,
    note,
    packed,
    row,
    share_of_line,
    tip,
    wrapped,
)
from swingup.app.widgets.charts import Charts
from swingup.app.widgets.setting_widget import LABEL_WIDTH
from swingup.app.widgets.theme import px
from swingup.assets import LESSONS
from swingup.policy.config import SETTINGS, Config
from swingup.policy.config.presets import PRESETS
from swingup.policy.evaluation.diagnosis import diagnosis


def training_panel(session: Session, charts: Charts) -> None:
    if session.lesson:
        step_settings_panel(session)
        return
    with font_size(17):
        wrapped(_goal(session.draft.base))
    if button(
        f"{icons.ICON_FA_GRADUATION_CAP}  New to this? Take the first lesson",
        "Your run waits for you.",
        width=-1,
        lit=True,
    ):
        open_shipped(session, next(iter(LESSONS)))
    imgui.dummy((0, px(4)))
    _controls(session)
    imgui.dummy((0, px(4)))
    imgui.begin_child("settings")
    rods_panel(session)
    _preset(session)
    settings_panel(session)
    imgui.end_child()


def _goal(config: Config) -> str:
    task, is_chain = config.task, config.plant.poles > 1
    if task.reward:
        aim = "to earn the most of your reward"
    elif task.can_fail:
        aim = f"so that the {'chain' if is_chain else 'pole'} stays up for as long as it can"
    else:
        aim = "so that the " + ("rods swing up and stay up" if is_chain else "pole swings up and stays up")
    return f"The agent learns, by trial and error, to push the cart {aim}."


def _preset(session: Session) -> None:
    draft = session.draft
    imgui.begin_group()
    imgui.align_text_to_frame_padding()
    imgui.text("Preset")
    imgui.same_line(px(LABEL_WIDTH))
    imgui.set_next_item_width(-px(34))
    if imgui.begin_combo("##preset", draft.config.name, imgui.ComboFlags_.height_largest):
        for name, preset in PRESETS.items():
            if imgui.selectable(name, name == draft.config.name)[0]:
                choose_preset(session, name)
            imgui.set_cursor_pos_y(imgui.get_cursor_pos_y() - px(4))
            note(preset.summary)
            imgui.spacing()
        imgui.end_combo()
    imgui.end_group()
    tip(
        "A method of learning, with settings that suit it. Choosing one starts a new run, and keeps this one."
    )
    imgui.same_line()
    if button(f"{icons.ICON_FA_TERMINAL}##copy", "Copy these settings as a command", width=-1):
        copy(session, train_command(draft.config))


def _controls(session: Session) -> None:
    runs, draft, shown = session.runs, session.draft, session.selection.run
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
    about = "Start again from random weights. The present run is kept."
    with enabled(session.selection.subject):
        if button(f"{icons.ICON_FA_ROTATE_LEFT}  Restart", about, width=width, lit=is_due):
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
    if run and point and run.has_ended:
        config = point.policy.config
        if text := diagnosis(vars(point.metrics), config.task, config.plant):
            note(text, palette.WARNING)
    if live and live is not run and session.runs.is_training(live):
        if row("meanwhile", f"Training meanwhile: {live.title}", False, colour=palette.MUTED):
            view_run(session, live)
        imgui.set_item_tooltip("Put it on the cart")
