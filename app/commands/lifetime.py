"""What happens with nobody asking: at the start, in each frame, and at the end."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from swingup.app.cart.simulation import REPLAY_SECONDS, Control
from swingup.app.commands.cart import end_race
from swingup.app.commands.files import open_path
from swingup.app.commands.lessons import follow_lesson, leave_lesson, open_lesson
from swingup.app.commands.training import pass_on_edits, restart
from swingup.app.disk.launch import Launch
from swingup.app.disk.preferences import Preferences
from swingup.app.jobs import loading
from swingup.app.jobs.worker import STOP_SECONDS, Priority, Worker
from swingup.app.names import CONTROL, EVALUATE, LAB, LANDSCAPE, MAPS, PLAY, POLICIES, TRAJECTORIES, UPDATE
from swingup.app.state.session import Session
from swingup.policy.evaluation.standard import RETURN_SECONDS
from swingup.policy.models.policy import Policy
from swingup.sim.errors import SwingupError
from swingup.sim.plant import Plant


def start_session(launch: Launch, preferences: Preferences, worker: Worker) -> Session:
    session = Session(launch, preferences, worker)
    _begin(session, launch)
    if launch.lesson:
        open_lesson(session, launch.lesson)
    return session


def _begin(session: Session, launch: Launch) -> None:
    preferences, worker = session.preferences, session.worker
    session.simulation.user_input.wants_assistance = session.simulation.touched = launch.is_assisted
    if preferences.complaint:
        session.notices.tell(preferences.complaint, "preferences")
    if launch.file:
        open_path(session, launch.file)
    elif isinstance(launch.controller, Policy):
        session.selection.load(Path("Your policy"), launch.controller)
        session.simulation.alter({name: launch.config[name] for name in launch.named if hasattr(Plant, name)})
    elif launch.controller:
        session.code.take(launch.controller)
        session.simulation.set_control(Control.CODE)
    else:
        restart(session, launch.config)
        return
    session.draft.propose(launch.config, launch.named)
    worker.submit(
        "loading", loading.load_learner(launch.config), Priority.TRAINING
    )  # for the lab and the maps
    if launch.file and (policy := session.selection.policy) and policy.plant != launch.config.plant:
        session.notices.tell("A saved policy runs on its own plant. Restart trains on the one asked for.")


def advance(session: Session, seconds: float) -> None:
    """Once a frame: take in what the worker has done, move the carts on, and ask for what is in sight."""
    if session.lesson:
        _follow_training(session.users)  # whose run is still to be kept
    _follow_training(session)
    follow_lesson(session)
    session.worker.rescue()
    while not session.worker.failures.empty():
        session.notices.tell(session.worker.failures.get(), "job")
    if session.view.page in (LAB, EVALUATE):
        session.selection.hold()
    _follow_code(session)
    _move_carts(session, seconds)
    _follow_page(session, seconds)


def _follow_training(session: Session) -> None:
    if run := session.retraining.update(session.draft.config):
        session.selection.view(run)
        session.notices.dismiss("training")
    if (current := session.runs.current) and not session.retraining.is_sketch(current):
        session.autosave.follow(current)
    session.autosave.remember()
    session.runs.relabel()
    pass_on_edits(session)


def _follow_code(session: Session) -> None:
    code, simulation = session.code, session.simulation
    code.follow()
    if (controller := code.controller) is not simulation.code:
        simulation.code = controller
        if simulation.control is Control.CODE:
            simulation.reset()
    errors = [code.error, *(each.background.error for each in session.simulations)]
    session.notices.follow(next(filter(None, errors), ""), "code")


def _move_carts(session: Session, seconds: float) -> None:
    simulation, policy, live = session.simulation, session.selection.policy, session.runs.live
    if session.retraining.stand_in:
        simulation.show(session.retraining.stand_in, session.draft.config, keeps_place=True)
    else:
        simulation.show(policy, policy.config if policy else session.draft.base)
    if simulation.plant.poles > 1 and not session.has_shown_chain:
        session.has_shown_chain = True
        session.worker.submit("stepper", loading.Stepper.load(), Priority.SCREEN)
    if session.race and session.race.simulation.plant.poles != simulation.plant.poles:
        end_race(session)
    simulation.classical = session.lqr.classical
    is_learning = live is not None and live is session.selection.run and not live.has_ended
    simulation.replaying = is_learning or session.lesson is not None
    simulation.replay_seconds = REPLAY_SECONDS if is_learning else RETURN_SECONDS
    if session.race:
        session.race.keep_up_with(simulation)
    if session.is_moving:
        for each in session.simulations:
            each.advance(seconds)


def _follow_page(session: Session, seconds: float) -> None:
    page, simulation, policy = session.view.page, session.simulation, session.selection.policy
    session.kept.follow((session.runs.on_disk, session.comparing.is_training) if page == POLICIES else None)
    if simulation.control is Control.LQR or page in (CONTROL, EVALUATE):
        session.lqr.follow(simulation.nominal)
    if page == EVALUATE:
        session.evaluating.follow(session.candidates, simulation.plant, simulation.task)
    elif page == LANDSCAPE:
        session.landscape.follow()
    elif page == PLAY:
        session.play.follow(policy, session.selection.subject)
        session.play.advance(0 if session.has_dialog else seconds)
    elif page == UPDATE:
        _follow_update(session, seconds)
    elif policy and page == LAB:
        session.lab.follow(policy)
    elif policy and session.lower_view == MAPS:
        checkpoint = session.selection.checkpoint
        session.maps.follow(policy, checkpoint.value_function if checkpoint else None)
    elif session.lower_view == TRAJECTORIES:
        session.preview.follow(policy)


def _follow_update(session: Session, seconds: float) -> None:
    slow_motion, run = session.slow_motion, session.selection.run
    if not session.lesson:  # whose run must first get to the update that it is to show
        slow_motion.suspended = session.runs.suspend() or slow_motion.suspended
    is_still = run and (run.is_at_rest or run.paused)
    slow_motion.follow(run.history if run and is_still else None, session.pending_edits)
    slow_motion.advance(seconds)


def close_session(session: Session) -> list[str]:
    """Stop training and keep every run. Returns what the user should be told."""
    session.worker.stop(STOP_SECONDS)
    leave_lesson(session)
    session.code.close()
    session.play.close()
    session.simulation.background.close()
    end_race(session)
    lines: list[str] = []
    closers: list[Callable[[], None]] = [partial(run.keep, is_last=True) for run in session.runs.all]
    closers += [session.files.finish, session.autosave.remember, session.preferences.save]
    for close in (*closers, session.recorder.close):
        try:
            close()
        except SwingupError as error:
            lines.append(str(error))
    lines += [f"Kept the run in {run.kept_in}" for run in session.runs.all if run.kept_in]
    if comparison := session.comparing.comparison:
        lines.append(f"The comparison is in {comparison.folder}")
    return lines
