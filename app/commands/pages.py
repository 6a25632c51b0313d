"""The commands of the lab, the Compare page and the Control page."""

from swingup.app.compare.plan import Plan
from swingup.app.state.session import Session


def ask_lab(session: Session, name: str, value: object) -> None:
    with session.files.reporting("lab"):
        session.lab.edit(name, value)


def start_comparison(session: Session, plan: Plan) -> None:
    with session.files.reporting("comparison"):
        session.comparing.start(plan)


def tune_lqr(session: Session, name: str, value: object) -> None:
    with session.files.reporting("setting"):
        session.lqr.edit(name, value)
