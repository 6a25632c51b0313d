"""Opening, saving, naming and deleting."""

from collections.abc import Sequence
from pathlib import Path

from swingup.app.cart.simulation import Control
from swingup.app.commands.lessons import leave_lesson, open_lesson
from swingup.app.commands.training import restart
from swingup.app.commands.view import turn_to, view_run
from swingup.app.disk.launch import kind_of
from swingup.app.disk.picker import Picker
from swingup.app.lessons.files import read_lesson
from swingup.app.names import COMPARE, POLICIES
from swingup.app.state.runs import Run
from swingup.app.state.session import Session
from swingup.policy.config.effects import objections
from swingup.policy.store.config_file import read_settings
from swingup.policy.store.policy_files import load_policy
from swingup.sim.substeps import refuse_too_stiff


def open_path(session: Session, path: Path) -> None:
    """A policy, a run, a comparison, a lesson, settings or a controller. If that fails, nothing changes."""
    with session.files.reporting("file"):
        _open(session, path)
        session.files.close_picker()


def _open(session: Session, path: Path) -> None:
    kind, path = kind_of(path)
    if kind == "lesson":
        open_lesson(session, read_lesson(path))
        session.users.preferences.remember(path)
    else:
        _open_as_own(session.users, kind, path)
        leave_lesson(session)


def _open_as_own(session: Session, kind: str, path: Path) -> None:
    if kind == "settings":
        config, named = read_settings(path)
        restart(session, config)
        if lines := objections(config, named, config.changes):
            session.notices.tell(f"In {path.name}, {'; '.join(lines)}.", "setting")
        return
    if kind == "controller":
        session.code.open(path)
        session.simulation.set_control(Control.CODE)
    elif kind == "comparison":
        session.comparing.open(path)
        turn_to(session, COMPARE)
    else:
        if kind == "run":
            view_run(session, session.runs.open(path))
        else:
            refuse_too_stiff((policy := load_policy(path)).plant)
            session.selection.load(path, policy)
            session.retraining.forget()
        session.simulation.replay()
        if session.view.page == COMPARE:
            turn_to(session, POLICIES)
        if session.simulation.control is not Control.POLICY:
            session.notices.tell(f"Loaded {path.name}. Choose Policy to let it drive.")
    session.preferences.remember(path)


def pick_to_load(session: Session) -> None:
    session.files.pick(
        Picker(
            "Load a policy, a run, a comparison, a lesson or a controller",
            lambda path, _: _open(session, path),
        )
    )


def pick_to_save(session: Session) -> None:
    if policy := session.simulation.policy:
        session.files.save_policy(policy)


def pick_to_export(session: Session, suffix: str) -> None:
    if policy := session.simulation.policy:
        session.files.export_policy(policy, session.selection.name, suffix)


def rename_run(session: Session, run: Run, name: str) -> None:
    with session.files.reporting("name"):
        session.runs.rename(run, name)


def delete_run(session: Session, run: Run) -> None:
    runs, selection = session.runs, session.selection
    runs.drop(run, from_disk=True)
    session.kept.refresh()
    session.preferences.forget(run.folder)
    if run is selection.viewed:
        session.retraining.forget()
        selection.viewed, selection.scrubbed = runs.all[-1] if runs.all else None, None


def trash_kept(session: Session, folders: Sequence[Path]) -> None:
    session.kept.trash(folders)
    for folder in folders:
        session.preferences.forget(folder)
    comparing = session.comparing
    if comparing.comparison and comparing.comparison.folder in folders and not comparing.is_training:
        comparing.comparison = None
