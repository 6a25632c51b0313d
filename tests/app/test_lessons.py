"""Taking lessons, and writing them."""

import shutil
from pathlib import Path

import numpy as np
import pytest
from helpers import EXAMPLE_CODE, EXPERT, STORED, train, written
from imgui_bundle.imgui import Key
from offscreen import finish
from processes import swingup

from swingup.app import names
from swingup.app.commands.cart import alter_plant, start_race
from swingup.app.commands.files import open_path
from swingup.app.commands.saving_steps import step_of
from swingup.app.commands.training import edit_setting, restart
from swingup.app.commands.view import turn_to, view_run
from swingup.app.disk.kept import kept_runs_folder
from swingup.app.lessons.files import add_step, find_lesson, read_lesson
from swingup.assets import LESSONS
from swingup.policy import Config
from swingup.sim.errors import SwingupError


def is_ready(session):
    page, runs = session.view.page, session.runs.all
    if page == names.LANDSCAPE:
        landscape = session.landscape
        return landscape.map.terrain and landscape.survey and landscape.survey[:2] == landscape.question
    if page == names.UPDATE:
        return (
            session.slow_motion.record
            and session.slow_motion.record.before.iteration == session.selection.run.history.iteration
        )
    is_trained = session.simulation.policy and (session.runs.paced or all(run.has_ended for run in runs))
    return session.lab.findings if page == names.LAB else is_trained


@pytest.mark.parametrize("is_presenting", [False, True])
def test_a_clicker_goes_through_every_lesson_and_each_step_fits_the_screen(launch, is_presenting):
    screen = launch(lesson=find_lesson("goal"), is_presenting=is_presenting)
    for name in LESSONS:
        for index, slide in enumerate(find_lesson(name).slides):
            front = screen.session.front
            assert (front.lesson.lesson.path.stem, front.lesson.index) == (name, index)
            screen.until(lambda front=front: is_ready(front))
            assert screen.picture().std() > 10
            sliders = {label[2:-7] for label in screen.rects if label.endswith(".slider")}
            assert sliders == set(slide.step.controls) - {
                "timeline",
                "handling",
                "credit",
                "apply",
                "baseline",
            }
            assert all(screen.rects[f"##{each}.slider"][3] < screen.rects["Leave"][1] for each in sliders)
            assert screen.session.notices.shown is None
            screen.press(Key.page_down)
    screen.press(Key.page_up)
    assert front.lesson.index == index - 1
    screen.press(Key.page_down)
    screen.click("###next")
    assert screen.session.front is screen.session


def test_leaving_a_lesson_restores_the_users_work(launch):
    config = Config.preset(seed=4, iterations=25, pole_length=0.7)
    screen = launch(config)
    session, run = screen.session, screen.session.runs.current
    screen.until(lambda: run.history.iteration)
    edit_setting(session, "width", 5)
    alter_plant(session, "delay", 0.04)
    screen.choose("##plots", names.PHASE)
    screen.click("Take the first lesson")
    state, preferences = session.simulation.states.copy(), session.preferences.model_copy()
    screen.choose("##other lessons", "lesson discount")
    screen.enter("discount", "0.9")
    screen.until(
        lambda: session.front.simulation.policy and all(each.has_ended for each in session.front.runs.all)
    )
    assert [each.title for each in session.front.runs.all] == ["γ 0.98", "γ 0.9"]
    assert run.paused
    assert np.array_equal(session.simulation.states, state)

    screen.click("Leave")
    assert (session.runs.all, session.draft.edits, session.simulation.alterations) == (
        [run],
        {"width": 5},
        {"delay": 0.04},
    )
    assert session.preferences.model_dump(exclude={"recent"}) == preferences.model_dump(exclude={"recent"})
    finish(screen)
    assert np.array_equal(run.history.checkpoints[-1].policy.parameters, train(config, 25).policy.parameters)
    screen.close()
    assert list(kept_runs_folder().iterdir()) == [run.folder]


def test_closing_the_window_in_a_lesson_keeps_the_users_run_and_no_other(launch):
    screen = launch()
    screen.until(lambda: screen.session.runs.current.history.iteration)
    screen.choose("###Lessons", "lesson discount")
    screen.until(lambda: is_ready(screen.session.front))
    screen.close()
    assert list(kept_runs_folder().iterdir()) == [screen.session.runs.current.folder]


def test_a_file_that_is_dropped_on_a_lesson_goes_to_the_users_own_work(launch):
    screen = launch(lesson=find_lesson("update"))
    open_path(screen.session.front, written("bad.toml", "worlds = -1"))
    assert screen.session.front.lesson
    open_path(screen.session.front, EXPERT)
    assert (screen.session.front, screen.session.selection.loaded.path) == (screen.session, EXPERT)


def test_a_lecturer_saves_views_as_steps_and_they_show_the_same_again(launch):
    screen = launch(Config.preset(iterations=6).changed_at(2, kl_radius=0.01))
    session, first, title = screen.session, finish(screen), 'A "title" ## %s é\\'
    screen.press(Key.mod_ctrl, Key.l)
    screen.type(title)
    screen.click("Choose the file")
    screen.frames(2)
    screen.type("mine")
    path = Path("mine.toml")
    path.write_text(path.read_text("utf-8") + "# my own note", "utf-8")
    views = [step_of(session)]

    def keep(page):
        turn_to(session, page)
        screen.until(lambda: is_ready(session))
        views.append(step_of(session))
        add_step(path, views[-1])

    restart(session, Config.preset("softmax", iterations=4, discount=0.9))
    second, first.name = finish(screen), "Good one"
    view_run(session, second, second.history.checkpoints[2])
    start_race(session, "", first.history.checkpoints[-1].policy)
    alter_plant(session, "delay", 0.02)
    session.preferences.set(lower_view=names.DISCOUNT)
    keep(names.TRAIN)
    keep(names.LAB)
    session.slow_motion.show(names.NUDGE)
    keep(names.UPDATE)
    record = session.slow_motion.record
    session.landscape.move_to((7, 8))
    session.landscape.edit("baseline", "none")
    keep(names.LANDSCAPE)
    open_path(session, EXPERT)
    keep(names.PLAY)

    open_path(session, path)
    front = session.front
    assert front.lesson.slide.step.title == title
    for view in views:
        screen.until(lambda: is_ready(front))
        assert step_of(front) == view
        if view.get("page") == names.UPDATE:
            assert np.array_equal(front.slow_motion.record.after.parameters, record.after.parameters)
        screen.press(Key.page_down)
    assert "# my own note" in path.read_text("utf-8")


def test_a_step_saved_on_the_control_page_has_sliders_for_what_was_changed_there(watching):
    turn_to(watching.session, names.CONTROL)
    alter_plant(watching.session, "delay", 0.12)
    add_step(Path("mine.toml"), step_of(watching.session))
    open_path(watching.session, Path("mine.toml"))
    watching.frames(3)
    watching.click("##delay")
    watching.type("0.04")
    simulation = watching.session.front.simulation
    assert (simulation.plant.delay, simulation.nominal.delay, watching.session.front.runs.all) == (
        0.04,
        0,
        [],
    )


def test_what_cannot_be_a_step_is_refused_and_another_file_is_never_added_to(launch):
    screen = launch(file=EXAMPLE_CODE / "pid.py")
    screen.press(Key.mod_ctrl, Key.l)
    assert "no run or policy" in screen.session.notices.shown.text
    assert screen.session.step_words is None
    with pytest.raises(SwingupError, match="worlds is a setting"):
        add_step(written("settings.toml", "worlds = 3"), {"title": "x"})
    assert Path("settings.toml").read_text("utf-8") == "worlds = 3"


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("", "needs steps"),
        ("[steps]\ntitle = 'a'", r"\[\[steps\]\]"),
        ("[[steps]]\n[[steps]]\ntitel = 'a'", "step 2: unknown key 'titel'; did you mean 'title'"),
        ("[[steps]]\npage = 'Landscap'", "step 1: unknown page.*did you mean 'Landscape'"),
        ("[[steps]]\nsettings = {discount = 2}", "step 1: discount must be"),
        ("[[steps]]\ncontrols = ['apply']", "on the page Train, unknown control"),
        ("[[steps]]\npolicy = 'code.py'", "step 1: .*code.py"),
        ("[[steps]]\npoint = [1, 5]", "point has no effect on the page Train"),
        ("[[steps]]\ndiscount = 0.9", "goes under settings"),
        ("[[steps]]\ncontrols = ['batch size']", "worlds, not"),
        ('[[steps]]\ntext = "\\theta"', "LaTeX"),
        ("[[steps]]\npage = 'Landscape'\npoint = [1, 500]", "point must be on the map"),
        ("[[steps]]\npoint = [1, nan]", "step 1: point"),
        ("[[steps]]\niteration = 999", "the run has only 180"),
        ("[[steps]]\nrace = true", "race needs"),
        ("[[steps]]\npage = 'Gradient lab'\nlab = {worlds = 1}", "worlds must be"),
        (f"[[steps]]\ntext = '{'a' * 601}'", "at most 600"),
        ("[[steps]]\n" * 101, "at most 100"),
        ("format_version = 2\n[[steps]]", "this swingup reads 1"),
        ("[[steps]\n", "not valid TOML"),
    ],
)
def test_a_mistake_in_a_lesson_is_named(text, complaint):
    with pytest.raises(SwingupError, match=f"a.toml: .*{complaint}"):
        read_lesson(written("a.toml", text))


def test_a_lesson_as_notepad_saves_it_is_the_same_and_the_stored_format_opens():
    clean, path = read_lesson(STORED / "lesson-1.toml"), Path("copy.toml")
    text = (STORED / "lesson-1.toml").read_text("utf-8").replace("One update", "one  UPDATE")
    path.write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))
    assert [slide[:2] for slide in read_lesson(path).slides] == [slide[:2] for slide in clean.slides]
    assert [slide.step.page for slide in clean.slides] == [
        names.TRAIN,
        names.UPDATE,
        names.LANDSCAPE,
        names.LAB,
        names.PLAY,
    ]
    assert [config.learner.discount for config in clean.slides[0].configs] == [0.98, 0.8]


def test_an_unknown_lesson_is_refused_before_any_window_opens():
    result = swingup("--lesson", "basline")
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)
    assert "did you mean 'baseline'" in result.stderr


def test_a_step_is_the_view_as_it_was_at_the_key_and_finds_its_policy_after_a_move(launch):
    screen = launch(Config.preset(iterations=30))
    screen.until(lambda: screen.session.runs.current.history.iteration)
    screen.press(Key.mod_ctrl, Key.l)
    screen.session.runs.set_paced(False)
    finish(screen)
    written("week1.toml", 'title = "Week 1"')
    screen.click("Choose the file")
    screen.frames(2)
    screen.type("week1")
    assert 0 < find_lesson("week1").slides[0].configs[0].run.iterations < 30

    Path("course/policies").mkdir(parents=True)
    open_path(screen.session, Path(shutil.copy(EXPERT, "course/policies/mine.safetensors")))
    add_step(
        Path("course/lessons/a.toml"), step_of(screen.session) | {"text": "One,\ntwo.\n\nThree:\n- a\n- b"}
    )
    (slide,) = read_lesson(Path("course").rename("moved") / "lessons/a.toml").slides
    assert (slide.loaded[1].iteration, slide.step.text) == (600, "One, two.\nThree:\n- a\n- b")


def test_a_run_that_diverges_in_a_lesson_says_so(launch):
    text = "[[steps]]\nsettings = {preset = 'reinforce', iterations = 2}\nbeside = [{learning_rate = 1e6}]"
    screen = launch(lesson=read_lesson(written("a.toml", text)))
    screen.until(lambda: screen.session.notices.shown)
    assert "step size 1000000: training diverged" in screen.session.notices.shown.text
    screen.click("Leave")
    assert screen.session.notices.shown is None


def test_any_value_anywhere_in_a_lesson_opens_or_is_refused_in_words():
    lines, refused = (STORED / "lesson-1.toml").read_text("utf-8").splitlines(), 0
    junk = "-1", "1e400", "nan", "true", "''", '"\\u0000"', "[]", "[[1]]", "{}", "{a = {b = 1}}", "1979-05-27"
    rng = np.random.default_rng(0)
    for at in (index for index, line in enumerate(lines) if " = " in line):
        for value in rng.choice(junk, 4, replace=False):
            changed = [*lines[:at], f"{lines[at].split(' = ')[0]} = {value}", *lines[at + 1 :]]
            try:
                read_lesson(written("a.toml", "\n".join(changed)))
            except SwingupError:
                refused += 1
    assert refused > 100


def test_an_evaluation_that_was_under_way_survives_a_lesson(watching):
    session = watching.session
    turn_to(session, names.EVALUATE)
    watching.until(lambda: session.lqr.classical and session.evaluating.is_current)
    session.evaluating.set_starts(10_000)
    watching.frames()
    assert not session.evaluating.is_current
    open_path(session, LESSONS["goal"])
    watching.frames(2)
    watching.click("Leave")
    watching.until(lambda: session.evaluating.is_current)
