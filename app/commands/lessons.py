"""Taking a lesson. It runs in a session of its own, in front of the user's."""

from swingup.app.cart.race import Race
from swingup.app.cart.simulation import Control, LiveSimulation
from swingup.app.commands.cart import end_race
from swingup.app.commands.view import put_away, view_run
from swingup.app.disk.launch import Launch
from swingup.app.lessons.files import read_lesson
from swingup.app.lessons.lesson import Lesson, Slide
from swingup.app.names import LAB, LANDSCAPE, UPDATE
from swingup.app.state.lesson import LessonState
from swingup.app.state.runs import Run
from swingup.app.state.session import Session
from swingup.assets import LESSONS
from swingup.policy.explain.update_record import Moment


def open_lesson(session: Session, lesson: Lesson, index: int = 0) -> None:
    users = session.users
    suspended = _close(users) or users.runs.suspend()  # it stays paused from one lesson to the next
    for page in (users.lab, users.landscape):  # they carry on when they are next in sight
        page.close()
    launch = Launch(lesson.slides[0].configs[0], is_presenting=users.view.is_presenting)
    preferences = users.preferences.model_copy(
        update={"x_axis": "iteration", "log_x": False, "scene_zoom": 1}
    )
    users.front = Session(launch, preferences, users.worker, users)
    users.front.lesson = LessonState(lesson, suspended)
    show_step(users.front, index % len(lesson.slides))


def open_shipped(session: Session, name: str, index: int = 0) -> None:
    with session.files.reporting("file"):
        open_lesson(session, read_lesson(LESSONS[name]), index)


def leave_lesson(session: Session) -> None:
    session.users.runs.release(_close(session.users))


def _close(users: Session) -> Run | None:
    """Any lesson that is open. Returns the user's run, if that was waiting for it."""
    if not (state := (front := users.front).lesson):
        return None
    _clear(front)
    put_away(front)
    users.front, users.view.is_presenting = users, front.view.is_presenting
    return state.suspended


def neighbour(lesson: Lesson, offset: int) -> str | None:
    """Among those that ship."""
    places = dict(enumerate(LESSONS))
    return next(
        (places.get(at + offset) for at, name in places.items() if LESSONS[name] == lesson.path), None
    )


def turn_page(session: Session, pages: int) -> None:
    """What a clicker does: through a lesson and on into the next, or through an update's stages."""
    if not (state := session.lesson):
        if session.view.page == UPDATE:
            session.slow_motion.turn(pages)
    elif 0 <= state.index + pages < len(state.lesson.slides):
        show_step(session, state.index + pages)
    elif name := neighbour(state.lesson, pages):
        open_shipped(session, name, 0 if pages > 0 else -1)


def show_step(session: Session, index: int) -> None:
    """All that the step does not set goes back to its default, so it looks the same however it is reached."""
    assert session.lesson
    session.lesson.index = index
    step, configs, loaded, ascent, point = slide = session.lesson.slide
    _clear(session)
    if step.page != session.view.page:
        put_away(session)
    session.view.page = step.page
    _train(session, session.lesson, slide)

    config = loaded[1].config if loaded else configs[0]
    session.simulation = LiveSimulation(config, Control(step.driver))
    session.simulation.set_sampled(step.sampled)
    session.simulation.alter(step.altered)
    session.preferences.set(lower_view=step.plots, show_swarm=step.swarm)
    session.slow_motion.set_up(step.stage, step.credit, Moment(*step.action) if step.action else None)
    session.landscape.set_up(point, ascent, frozenset(step.layers))
    session.lab.set_up(step.estimators or None, step.lab)


def _train(session: Session, state: LessonState, slide: Slide) -> None:
    step, (config, *others), runs = slide.step, slide.configs, session.runs
    runs.set_paced(step.paced)
    if slide.loaded:
        session.selection.load(*slide.loaded)
    elif step.page != LANDSCAPE:
        view_run(session, runs.start(config))
        state.awaited = (
            config.run.iterations if step.iteration is None and step.page == LAB else step.iteration
        )
    beside = list(map(runs.start_beside, others))
    for run, label in zip(runs.all, step.labels, strict=False):
        run.name = label
    state.rival = beside[0] if step.race else None


def _clear(session: Session) -> None:
    assert session.lesson
    for run in list(session.runs.all):
        session.runs.drop(run)
    session.selection.view(None)
    session.lesson.awaited = session.lesson.rival = session.lesson.tried = None
    session.lesson.is_trained = False
    session.simulation.background.close()
    session.play.close()
    end_race(session)
    for topic in ("setting", "training"):
        session.notices.dismiss(topic)
    session.notices.follow("", "lesson")


def try_setting(session: Session, name: str, value: object) -> None:
    """In a lesson, a change trains anew at once. Under the scene, its curve joins the step's own."""
    assert session.lesson
    state, runs = session.lesson, session.runs
    with session.files.reporting("setting"):
        config = session.draft.config.replace(**{name: value})
        if state.tried:
            runs.drop(state.tried)
        state.tried = runs.start(config) if session.view.page == UPDATE else runs.start_beside(config)
        state.awaited, state.is_trained = None, False
        view_run(session, state.tried)


def follow_lesson(session: Session) -> None:
    """Once a frame: put on the carts what has been trained since."""
    if not (state := session.lesson):
        return
    run, awaited = session.selection.run, state.awaited
    if (
        run
        and awaited is not None
        and run.history.checkpoints
        and (run.has_ended or run.history.iteration > awaited)
    ):
        view_run(session, run, run.history.checkpoints[run.history.index_near("iteration", awaited)])
        state.awaited = None
    failed = (each for each in session.runs.all if each.error and each is not session.runs.current)
    session.notices.follow(next((f"{each.title}: {each.error}." for each in failed), ""), "lesson")
    if state.rival and state.rival.history.checkpoints:
        policy = state.rival.history.checkpoints[-1].policy
        session.race = session.race or Race(state.rival.title, policy)
        session.race.name = state.rival.title
        session.race.simulation.show(policy, policy.config)
    if (
        not state.is_trained
        and not state.slide.step.paced
        and all(each.has_ended for each in session.runs.all)
    ):
        state.is_trained = True
        session.simulation.replay()  # since half-trained policies have had the cart until now
