"""Starting, changing, pausing and branching runs."""

from swingup.app import reports
from swingup.app.commands.view import view_run
from swingup.app.state.runs import Run
from swingup.app.state.session import Session
from swingup.policy.config import SETTINGS, Config


def restart(session: Session, config: Config | None = None, *, paused: bool = False) -> None:
    view_run(session, session.runs.start(config or session.draft.config, paused=paused))
    session.simulation.replay()
    session.notices.dismiss("training")


def choose_preset(session: Session, name: str) -> None:
    with session.files.reporting("setting"):
        restart(session, session.draft.config.under_preset(name))


def choose_rods(session: Session, poles: int) -> None:
    with session.files.reporting("setting"):
        restart(session, session.draft.config.with_rods(poles))


def retrain_on_reward(session: Session, formula: str) -> None:
    """An empty one is the built-in reward. One with a mistake stays in its field, to be put right."""
    session.draft.type_reward(formula)
    with session.files.reporting("setting"):
        restart(session, session.draft.config.replace(reward=formula))


def edit_setting(session: Session, name: str, value: object) -> None:
    run, draft = session.selection.run, session.draft
    with session.files.reporting("setting"):
        value = SETTINGS[name].checked(value)
        if value == draft.value(name) == draft.config[name]:
            return
        if run and draft.applies_live(name):  # so that it is refused here, and not in the worker
            changes = run.waiting | draft.live_edits | {name: value}
            run.history.config.from_now_on(run.history.iteration, **changes)
        draft.edit(**{name: value})
        pass_on_edits(session)
        if session.retraining.follows(name):
            session.retraining.note_move(session.simulation.policy)
            session.simulation.touched = True


def pass_on_edits(session: Session) -> None:
    """To the run that is training, unless they were made on an earlier policy, perhaps for a branch."""
    run, draft = session.selection.run, session.draft
    if run and draft.live_edits and session.runs.is_training(run) and not session.selection.scrubbed:
        run.change(**draft.live_edits)
        draft.hand_over()


def resume(session: Session, run: Run | None = None, *, paused: bool = False) -> None:
    if not (run := run or session.to_resume):
        restart(session, paused=paused)
        return
    with session.files.reporting("training"):
        view_run(session, run)
        session.runs.train_on(run, session.draft.live_edits, paused=paused)
        session.draft.hand_over()


def iterate_once(session: Session) -> None:
    resume(session, paused=True)
    if (run := session.runs.live) and run is session.selection.run:
        run.step_once()


def branch(session: Session) -> None:
    """A new run goes on from the policy on the timeline, and the one that it came from stays as it is."""
    if (parent := session.selection.run) and (point := session.selection.checkpoint):
        edits, run = session.draft.edits, session.runs.branch(parent, point)
        session.notices.tell(" ".join(reports.branching(parent.title, parent.history, run.history)))
        view_run(session, run)
        with session.files.reporting("setting"):
            session.draft.edit(**edits)
        resume(session, run)
        session.simulation.replay()
