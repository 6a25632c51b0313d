"""One update, the landscape, the network, a round, and the calm first screen."""

import numpy as np
import pytest
from helpers import EXAMPLE_CODE, EXPERT, train
from imgui_bundle import imgui
from imgui_bundle.imgui import Key
from offscreen import finish

from swingup.app import names, palette
from swingup.app.commands.training import edit_setting, restart
from swingup.app.commands.view import turn_to
from swingup.app.disk.preferences import Preferences
from swingup.app.plots.curves import discount_plot
from swingup.app.state.labels import labels
from swingup.app.state.search import matching
from swingup.app.widgets.charts import Charts
from swingup.app.window.pages import PAGES
from swingup.policy import Config, load_policy
from swingup.policy.config import SETTINGS
from swingup.policy.evaluation.evaluator import own_standard, try_out
from swingup.policy.plugins import load_plugin
from swingup.sim import Plant
from swingup.sim.episodes import hanging


def update_of(screen, iteration):
    slow_motion = screen.session.slow_motion
    screen.until(lambda: slow_motion.is_current and slow_motion.record.before.iteration == iteration)
    return slow_motion.record


def test_the_update_that_is_shown_is_the_one_that_apply_takes_from_iteration_0(launch):
    screen = launch(Config.preset(iterations=5))
    session, _ = screen.session, finish(screen)
    screen.click("One update")
    update_of(screen, 5)
    screen.click("Restart paused")
    run, first = session.runs.current, update_of(screen, 0)
    screen.enter("kl_radius", "0.001")
    screen.until(lambda: session.slow_motion.record is not first)
    for iteration in (0, 1):
        shown = update_of(screen, iteration)
        screen.click("Apply it")
        screen.until(lambda at=iteration: run.history.iteration == at + 1)
        assert np.array_equal(run.history.checkpoints[-1].policy.parameters, shown.after.parameters)
    assert np.linalg.norm(shown.change) < np.linalg.norm(first.change) / 3
    update_of(screen, 2)
    screen.click("Apply ten")
    update_of(screen, 12)


def test_applying_an_update_of_a_run_that_diverged_carries_that_run_on(launch):
    config = Config.preset("reinforce", update="ascent", worlds=8, ascent_rate=1e-7).changed_at(
        2, ascent_rate=1e6
    )
    screen = launch(config)
    session, run = screen.session, screen.session.runs.current
    screen.until(lambda: run.error)
    screen.click("One update")
    screen.until(lambda: "diverged" in session.slow_motion.error)
    screen.enter("ascent_rate", "1e-6")
    shown = update_of(screen, 2)
    screen.click("Apply it")
    screen.until(lambda: run.history.iteration == 3)
    assert session.runs.all == [run]
    assert np.array_equal(run.history.checkpoints[-1].policy.parameters, shown.after.parameters)


def test_training_waits_while_an_update_is_shown_and_looking_changes_nothing(launch):
    config = Config.preset(iterations=20)
    screen = launch(config)
    run, slow_motion = screen.session.runs.current, screen.session.slow_motion
    screen.click("One update")
    screen.until(lambda: slow_motion.record)
    assert run.paused
    for key, stages in (
        (Key.page_down, (*names.STAGES[1:], names.STEP)),
        (Key.page_up, names.STAGES[-2::-1]),
    ):
        for stage in stages:
            screen.press(key)
            assert slow_motion.stage == stage
    screen.click("Train")
    finish(screen)
    assert np.array_equal(screen.simulation.policy.parameters, train(config, 20).policy.parameters)


@pytest.mark.parametrize(
    "settings",
    [{}, {"policy": "softmax"}, {"goal": "balance"}, {"worlds": 1, "horizon": 1}, {"network": "residual"}],
    ids=str,
)
def test_every_stage_draws_and_takes_clicks(launch, settings):
    load_plugin(EXAMPLE_CODE / "my_plugin.py")
    screen = launch(Config.preset(iterations=0, **settings))
    screen.click("One update")
    record, slow_motion = update_of(screen, 0), screen.session.slow_motion
    for number, stage in enumerate(names.STAGES, 1):
        screen.click(f"{number}  {stage}")
        picked = set()
        for place in ((450, 620), (780, 560), (1050, 620), (1220, 520)):
            screen.move(place)
            screen.mouse(True)
            screen.mouse(False)
            picked.add(slow_motion.moment_in(record))
        assert len(picked) > 1 or stage == names.STEP or "horizon" in settings
        assert screen.picture().std() > 10
    assert screen.session.notices.shown is None


def test_switching_the_credit_changes_the_colours(launch):
    screen = launch(Config.preset("cartpole-v1", iterations=0))
    screen.click("One update")
    update_of(screen, 0)
    screen.click("3  Credit")

    def red_pixels(kind):
        screen.click(kind)
        return (abs(screen.picture()[420:670, 360:800] / 255 - palette.BLAME.dark[:3]).max(2) < 0.25).sum()

    assert red_pixels("advantage") > 500 > 10 * red_pixels("rewards-to-go")


def test_dragging_on_the_landscape_moves_the_policy_on_its_cart_and_leaves_the_users_alone(watching):
    landscape, before = watching.session.landscape, watching.simulation.policy
    watching.click("Landscape")
    watching.until(lambda: landscape.map.terrain and landscape.survey)
    state = watching.simulation.states.copy()
    watching.move((700, 200))
    watching.mouse(True)
    first = landscape.question.point
    watching.move((800, 280))
    across, up = landscape.question.point
    assert (across > first[0], up < first[1]) == (True, True)
    assert landscape.simulation.policy.act([[0, 0, 0.01, 0.1]]) == pytest.approx(0.01 * across + 0.1 * up)
    watching.mouse(False)
    watching.enter("worlds", "4")
    watching.until(lambda: landscape.survey[:2] == landscape.question and landscape.survey.ascent.worlds == 4)
    assert watching.simulation.policy is before
    assert np.array_equal(watching.simulation.states, state)


def test_the_network_follows_the_cart(watching):
    watching.click("Network")
    watching.simulation.paused = True
    pictures = []
    for theta in (0.3, 0.3, -0.3):
        watching.simulation.states[0] = 0, 0, theta, 0
        pictures.append(watching.picture()[420:, 360:950])
    assert np.array_equal(pictures[0], pictures[1])
    assert not np.array_equal(pictures[0], pictures[2])


def play_out(screen):
    played = screen.session.play.round
    screen.press(Key.left_arrow)
    screen.frames(22, seconds=0.5)
    assert played.is_over
    return played


def test_a_round_is_ten_seconds_from_one_start_by_the_tests_own_return_and_the_best_is_kept(launch):
    screen, policy = launch(file=EXPERT), load_policy(EXPERT)
    screen.click("Play")
    play = screen.session.play
    screen.frames(20)
    assert play.round.you.totals == [0]
    assert np.array_equal(
        [play.round.you.states[0], play.round.rival.states[0]], [hanging(Plant()), hanging(Plant())]
    )
    screen.hold(Key.left_arrow, True)
    screen.frames(25)
    first = play_out(screen)
    assert len(first.you.totals) == len(first.rival.totals) == 501
    assert first.rival.totals[-1] == pytest.approx(
        try_out(policy, own_standard(policy), hanging(Plant())[None]).reward[0], rel=0.01
    )
    screen.press(Key.r)
    worse = play_out(screen)
    assert worse.you.totals[-1] < first.you.totals[-1] == play.best
    screen.close()
    assert Preferences.load().best_rounds == {"": first.you.totals[-1]}


def test_in_balancing_a_round_ends_at_the_fall_and_has_a_best_of_its_own(launch):
    screen = launch(Config.preset("cartpole-v1", iterations=0))
    screen.click("Play")
    screen.until(lambda: screen.session.play.round)
    you = play_out(screen).you
    assert you.has_failed
    assert you.totals[-1] == len(you.totals) - 1 < 100
    assert "goal balance" in next(iter(screen.session.preferences.best_rounds))


def test_the_first_screen_has_four_settings_and_the_search_finds_the_rest(launch):
    screen = launch()
    assert [name for name in ("preset", *SETTINGS) if f"##{name}" in screen.rects] == [
        "preset",
        "kl_radius",
        "worlds",
        "discount",
    ]
    assert all(setting in matching(name) for name, setting in SETTINGS.items())
    assert [matching(words)[0].name for words in ("Pole LENGTH", "gamma", "optimizer")] == [
        "pole_length",
        "discount",
        "update",
    ]
    screen.enter("pole_length", "0.5")
    assert screen.session.draft.config.plant.pole_length == 0.5


def test_every_plot_explains_itself(launch, monkeypatch):
    seen, showing = {}, Charts.showing
    monkeypatch.setattr(
        Charts,
        "showing",
        lambda self, key, plot, *more: (
            seen.update({plot.title: plot.about}),
            showing(self, key, plot, *more),
        )[1],
    )
    screen = launch(Config.preset(iterations=3))
    session, _ = screen.session, finish(screen)
    for session.preferences.lower_view in names.PLOTS:
        screen.frames(2)
        screen.until(lambda: session.lower_view != names.MAPS or session.maps.pictures)
        screen.until(lambda: session.lower_view != names.TRAJECTORIES or session.preview.plots)
    session.lab.toggle_estimators()
    results = {
        names.UPDATE: lambda: session.slow_motion.record,
        names.LANDSCAPE: lambda: session.landscape.survey and session.landscape.map.terrain,
        names.LAB: lambda: session.lab.findings,
        names.CONTROL: lambda: session.lqr.classical,
        names.EVALUATE: lambda: session.evaluating.is_current,
    }
    for page in PAGES:
        turn_to(session, page)
        screen.until(results.get(page, lambda: True))
        for _ in names.STAGES:
            screen.press(Key.page_down)
    assert len(seen) > 40
    assert [title for title, about in seen.items() if len(about) < 30] == []


def test_a_setting_explains_itself_on_hover(launch, monkeypatch):
    screen, texts, text = launch(), [], imgui.text
    monkeypatch.setattr(imgui, "text", lambda words: (texts.append(words), text(words)))
    screen.move(screen.point("##discount.slider"))
    screen.frames(5, seconds=0.3)
    assert any(SETTINGS["discount"].help in each for each in texts)


@pytest.mark.parametrize(
    ("configs", "wanted"),
    [
        ([{}], ["fast"]),
        ([{}, {"discount": 0.8}], ["γ 0.99", "γ 0.8"]),
        (
            [{"pole_length": 2}, {"pole_length": 2, "seed": 3}, {"pole_length": 2, "mirror": False}],
            ["fast", "seed 3", "mirror symmetry off"],
        ),
        ([{}, {"iterations": 5}], ["fast", "fast (2)"]),
    ],
)
def test_a_run_is_labelled_by_how_it_differs(configs, wanted):
    assert labels([Config.preset(**each) for each in configs]) == wanted
    assert labels([Config.preset(), Config.preset("ppo", worlds=9)]) == ["fast", "ppo, batch size 9"]


def test_a_curve_keeps_its_colour_when_another_is_in_view(launch, monkeypatch):
    screen, colours, showing = launch(Config.preset(iterations=3)), {}, Charts.showing

    def noting(self, key, plot, *more):
        for series in plot.series:
            colours.setdefault(series.name, set()).add(series.colour)
        return showing(self, key, plot, *more)

    finish(screen)
    edit_setting(screen.session, "discount", 0.8)
    restart(screen.session)
    finish(screen)
    monkeypatch.setattr(Charts, "showing", noting)
    screen.click("Policies")
    screen.click("run 1")
    assert (colours["γ 0.99"], colours["γ 0.8"]) == ({palette.run_colour(1)}, {palette.run_colour(2)})


def test_the_discount_is_drawn_in_seconds():
    curve, mark = discount_plot(
        [(Config.preset(discount=0.9, dt=0.01, action_time=0.15), palette.ACCENT)]
    ).series
    assert (curve.name, mark.xs[0]) == ("γ 0.9 looks 0.5 s ahead", pytest.approx(0.5))
    assert np.interp(0.1, curve.xs, curve.ys) == pytest.approx(0.81, abs=1e-3)


def test_the_lab_opens_on_an_early_policy_with_three_estimators_on_one_scale(launch):
    screen = launch(Config.preset(iterations=30))
    finish(screen)
    screen.click("Gradient lab")
    lab = screen.session.lab
    screen.until(lambda: lab.findings)
    assert (lab.findings.iteration, len(lab.shown_of(lab.findings.rows)), lab.shares_scale) == (2, 3, True)
    screen.click("Train")
    assert screen.simulation.policy.iteration == 30


@pytest.mark.parametrize("zoom", [1, 2])
def test_in_presenting_the_sidebar_covers_nothing_and_no_pole_crosses_a_caption(launch, zoom):
    screen = launch(file=EXPERT, is_presenting=True)
    height = np.diff(screen.rects["Manual"][1::2])
    screen.press(Key.s)
    assert np.diff(screen.rects["Manual"][1::2]) == height
    assert screen.rects["##search"][2] < min(
        screen.rects[label][0] for label in ("##scene", "Policy", "##plots")
    )
    assert max(box[2] for box in screen.rects.values()) <= 1280
    screen.session.preferences.set(scene_zoom=zoom, show_swarm=False, show_trail=False)
    screen.simulation.paused = True
    _, top, _, bottom = map(int, screen.rects["##scene"])
    for theta in (0, np.pi):
        screen.simulation.states[0] = 0, 0, theta, 0
        middle = round(screen.interface.camera.to_window(0, 0)[0])
        is_pole = abs(screen.picture()[:, middle] / 255 - palette.POLE.light[:3]).max(1) < 0.1
        assert is_pole[top:bottom].sum() > 50
        assert not is_pole[bottom : bottom + 30].any()
        assert is_pole[top - 60 : top].sum() < 8  # the angle's reading has the pole's colour
