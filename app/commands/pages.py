"""The commands of the pages that have state of their own."""

from swingup.app.commands.training import restart, resume
from swingup.app.compare.plan import Plan
from swingup.app.names import TRY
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


def untune_lqr(session: Session) -> None:
    session.lqr.choose({})


def ask_landscape(session: Session, name: str, value: object) -> None:
    with session.files.reporting("setting"):
        session.landscape.edit(name, value)


def apply_updates(session: Session, count: int) -> None:
    """The one that is shown, and any more after it. The run then stays paused."""
    if run := session.selection.run:
        resume(session, run, paused=True)
        for _ in range(count if run is session.runs.live else 0):
            run.step_once()
        _begin_again(session)


def restart_paused(session: Session) -> None:
    restart(session, paused=True)
    _begin_again(session)
    session.slow_motion.show(TRY)


def _begin_again(session: Session) -> None:
    session.slow_motion.suspended = None
    session.slow_motion.pick(None)
