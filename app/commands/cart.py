"""What is done to the carts on screen. None of it reaches training."""

from pathlib import Path

from swingup.app.cart.race import Race
from swingup.app.state.session import Session
from swingup.policy.models.policy import Policy
from swingup.policy.store.policy_files import load_policy, policy_name


def press(session: Session, direction: int) -> None:
    for simulation in session.simulations:
        simulation.press(direction)


def step_carts(session: Session) -> None:
    for simulation in session.simulations:
        simulation.step_once()


def alter_plant(session: Session, name: str, value: object) -> None:
    with session.files.reporting("setting"):
        session.simulation.alter(session.simulation.alterations | {name: value})


def start_race(session: Session, name: str, policy: Policy) -> None:
    end_race(session)
    session.race = Race(name, policy)
    session.simulation.reset()


def race_file(session: Session, path: Path) -> None:
    with session.files.reporting("file"):
        start_race(session, policy_name(path), load_policy(path))


def end_race(session: Session) -> None:
    if session.race:
        session.race.simulation.background.close()
    session.race = None
