"""Saving the present view as a step of a lecturer's own lesson."""

import os
from pathlib import Path

from swingup.app import names
from swingup.app.cart.simulation import Control
from swingup.app.disk.picker import Picker
from swingup.app.disk.preferences import is_storable
from swingup.app.lessons.files import SUFFIX, add_step
from swingup.app.lessons.lesson import BUTTONS, KEYS, MOST_BESIDE, Step, Table
from swingup.app.state.lesson import StepWords
from swingup.app.state.session import Session
from swingup.assets import EXAMPLES
from swingup.policy.config import Config
from swingup.policy.store.config_file import as_table
from swingup.sim.errors import SwingupError
from swingup.sim.setting import Group


def begin_step(session: Session) -> None:
    with session.files.reporting("file"):
        session.step_words = StepWords(step_of(session))  # as it is now, since training may go on


def cancel_step(session: Session) -> None:
    session.step_words = None


def pick_for_step(session: Session, words: StepWords) -> None:
    """The words stay until they are saved, so cancelling the picker loses nothing."""

    def save(path: Path, _: bool) -> None:
        said = {
            "title": words.title,
            "text": "\n\n".join(filter(None, words.text.splitlines())),
            "try": words.to_try,
        }
        lesson = add_step(path, said | words.view)
        session.step_words, session.files.lesson_name = None, path.name
        session.users.preferences.remember(path)
        session.notices.tell(f"Saved as step {len(lesson.slides)} of {path}")

    title = "Add the step to a lesson, or name a new one"
    session.files.pick(Picker(title, save, SUFFIX, session.files.lesson_name, adds=True))


def step_of(session: Session) -> Table:
    """What is at its default is left out."""
    page = names.TRAIN if session.view.page in (names.CONTROL, names.POLICIES) else session.view.page
    if page not in BUTTONS:
        raise SwingupError(
            f"the {page} page cannot be a step of a lesson; save its plots as pictures instead"
        )
    step: Table = {"page": page, "controls": list(BUTTONS[page])}
    if page == names.LANDSCAPE:
        (point, ascent), layers = session.landscape.question, session.landscape.layers
        step |= {
            "point": point,
            "landscape": _values(ascent),
            "layers": tuple(each for each in names.LAYERS if each in layers),
        }
        step["controls"] += ["worlds", "baseline", "ascent_rate", "kl_radius"]
    else:
        step |= _subject(session)
    if page == names.UPDATE:
        step |= _update(session)
    elif page == names.LAB:
        step |= {"lab": session.lab.asked, "estimators": session.lab.estimators or ()}
    elif session.view.shows_scene:
        step |= _scene(session)
    kept = (key for key in step if key in KEYS[page] and step[key] != Step.model_fields[key].default)
    return {key: step[key] for key in kept}


def _values(group: Group) -> Table:
    return {setting.name: getattr(group, setting.name) for setting in group.settings()}


def _settings(config: Config, iterations: int) -> Table:
    """That train a run as far as it has got."""
    return as_table(config) | {"iterations": iterations}


def _subject(session: Session) -> Table:
    if loaded := session.selection.loaded:
        if loaded.path in EXAMPLES:
            return {"policy": loaded.path.stem}
        path = loaded.path.absolute()
        if not (os.path.exists(path) and is_storable(path)):
            raise SwingupError("save this policy under a plain name first, so that the lesson can find it")
        return {"policy": path.as_posix()}
    if not (run := session.selection.run):
        raise SwingupError("there is no run or policy on the cart to make a step of")
    scrubbed = session.selection.scrubbed
    return {
        "settings": _settings(run.history.config, run.history.iteration),
        "iteration": scrubbed.stats.iteration if scrubbed else None,
    }


def _update(session: Session) -> Table:
    slow_motion, run = session.slow_motion, session.selection.run
    if not (run and (record := slow_motion.record)):
        raise SwingupError("there is no update in sight to make a step of")
    config = run.history.config.from_now_on(run.history.iteration, **session.pending_edits)
    return {
        "settings": _settings(config, run.history.iteration),
        "stage": slow_motion.stage,
        "credit": slow_motion.credit_in(record),
        "action": tuple(slow_motion.moment_in(record)),
    }


def _scene(session: Session) -> Table:
    simulation, viewed, race = session.simulation, session.selection.run, session.race
    if simulation.control is Control.CODE:
        raise SwingupError("a lesson never runs code, so it cannot show your own controller")
    others = [run for run in session.runs.all if viewed and run is not viewed and run.history.checkpoints]
    rivals = [run for run in others if race and race.simulation.policy is run.history.checkpoints[-1].policy]
    beside = rivals + [run for run in others if not run.is_hidden and run not in rivals]
    if len(beside) > MOST_BESIDE:
        raise SwingupError(f"a step can show {MOST_BESIDE + 1} runs; hide some on the Policies page")
    if race and not rivals:
        raise SwingupError("a step can race only two runs as they end; end this race first")
    titles = [run.name for run in (viewed, *beside) if run]
    return {
        "beside": tuple(_settings(run.history.config, run.history.iteration) for run in beside),
        "labels": tuple(titles) if any(titles) else (),
        "race": bool(rivals),
        "driver": simulation.control.value,
        "sampled": simulation.is_sampled,
        "swarm": session.preferences.show_swarm,
        "altered": {name: getattr(simulation.plant, name) for name in simulation.alterations},
        "plots": session.lower_view,
    }
