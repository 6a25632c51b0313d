"""What is done to the carts on screen. None of it reaches training."""

from pathlib import Path

from swingup.app.cart.race import Race
from swingup.app.names import PLAY, UPDATE
from swingup.app.state.session import Session
from swingup.policy.control.controller import refuse_other_rods
from swingup.policy.models.policy import Policy
from swingup.policy.store.policy_files import load_policy, policy_name


def press(session: Session, direction: int) -> None:
    if session.view.page == PLAY and session.play.round:
        session.play.round.press(direction)
    for simulation in session.simulations:
        simulation.press(direction)


def toggle_pause(session: Session) -> None:
    """Of whatever moves on this page."""
    if session.view.page in (PLAY, UPDATE):
        (session.play if session.view.page == PLAY else session.slow_motion).toggle_pause()
    for simulation in session.simulations[:1]:
        simulation.toggle_pause()


def start_again(session: Session) -> None:
    if session.view.page == PLAY:
        session.play.close()
    elif session.view.page == UPDATE:
        session.slow_motion.turn(0)
    for simulation in session.simulations[:1]:
        simulation.reset()


def step_carts(session: Session) -> None:
    for simulation in session.simulations:
        simulation.step_once()


def alter_plant(session: Session, name: str, value: object) -> None:
    with session.files.reporting("setting"):
        session.simulation.alter(session.simulation.alterations | {name: value})


def start_race(session: Session, name: str, policy: Policy) -> None:
    with session.files.reporting("file"):
        _race(session, name, policy)


def _race(session: Session, name: str, policy: Policy) -> None:
    refuse_other_rods(policy, session.simulation.plant, name)
    end_race(session)
    session.race = Race(name, policy)
    session.simulation.reset()


def race_file(session: Session, path: Path) -> None:
    with session.files.reporting("file"):
        _race(session, policy_name(path), load_policy(path))


def end_race(session: Session) -> None:
    if session.race:
        session.race.simulation.background.close()
    session.race = None
