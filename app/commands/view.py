"""Choosing what to look at."""

from swingup.app.state.runs import Run
from swingup.app.state.session import Session
from swingup.app.state.view import EVALUATE, LAB
from swingup.policy.store.history import Checkpoint


def turn_to(session: Session, page: str) -> None:
    if session.view.page in (LAB, EVALUATE) and page != session.view.page:
        session.lab.close()
        session.evaluating.close()
        session.notices.dismiss("lab")
        session.selection.let_go()
    session.view.page = page


def view_run(session: Session, run: Run, checkpoint: Checkpoint | None = None) -> None:
    """Put it on the cart and the timeline: at a checkpoint, or following its latest."""
    session.retraining.forget()
    session.selection.view(run, checkpoint)
