"""Choosing what to look at."""

from swingup.app.names import LAB, UPDATE
from swingup.app.state.pages.lab import EARLY_ITERATION
from swingup.app.state.runs import Run
from swingup.app.state.session import Session
from swingup.policy.store.history import Checkpoint


def turn_to(session: Session, page: str) -> None:
    if page == session.view.page:
        return
    put_away(session)
    session.view.page = page
    if page == LAB:
        session.selection.hold(EARLY_ITERATION)
    elif page == UPDATE and session.selection.run:  # which is always the run's next
        view_run(session, session.selection.run)


def put_away(session: Session) -> None:
    """Stop whatever the present page has going."""
    for page in (session.lab, session.evaluating, session.landscape, session.slow_motion, session.play):
        page.close()
    session.notices.dismiss("lab")
    session.selection.let_go()
    session.runs.release(session.slow_motion.suspended)
    session.slow_motion.suspended = None


def view_run(session: Session, run: Run, checkpoint: Checkpoint | None = None) -> None:
    """Put it on the cart and the timeline: at a checkpoint, or following its latest."""
    session.retraining.forget()
    session.selection.view(run, checkpoint)
