import os
import shutil
from pathlib import Path

import numpy as np
import pytest
from helpers import EXAMPLE_CODE, EXPERT, eventually, load_config, rows, train
from imgui_bundle.imgui import Key
from offscreen import finish, pause_training
from processes import linux_only

from swingup.app import palette
from swingup.app.cart.simulation import Control, Start
from swingup.app.commands.files import open_path
from swingup.app.commands.training import edit_setting
from swingup.app.disk.kept import kept_runs_folder
from swingup.policy import Config, load_policy


def test_the_window_learns_the_same_weights_whatever_is_done_to_the_cart(launch):
    config = Config.preset(seed=2, iterations=30)
    screen = launch(config)
    screen.from_toolbar("Sampled")
    screen.press(Key.left_arrow)
    run = finish(screen)
    assert np.array_equal(screen.simulation.policy.parameters, train(config, 30).policy.parameters)
    screen.until(lambda: run.folder)
    assert load_policy(run.folder).iteration == 30
    screen.click("Train more")
    screen.until(lambda: run.history.iteration == 60)


def test_a_live_change_is_recorded_and_the_kept_config_repeats_the_run(launch):
    screen = launch()
    run = pause_training(screen)
    done = run.history.iteration
    screen.click("Iterate")
    screen.enter("kl_radius", "2e-3")
    screen.click("Iterate")
    screen.until(lambda: run.history.iteration == done + 2)
    assert run.history.config.changes == ((done + 1, "kl_radius", 0.002),)
    screen.close()
    (folder,) = kept_runs_folder().iterdir()
    repeated = train(load_config(folder / "config.toml"), done + 2)
    assert np.array_equal(repeated.policy.parameters, load_policy(folder).parameters)


def test_one_drag_of_a_slider_is_one_change(launch):
    screen = launch()
    run = pause_training(screen)
    screen.move(screen.point("##worlds.slider"))
    screen.mouse(True)
    screen.move(screen.point("##worlds.slider", 0.8))
    assert screen.session.draft.config == Config.preset()
    screen.move(screen.point("##worlds.slider", 1))
    screen.mouse(False)
    screen.click("Iterate")
    screen.until(lambda: run.history.config.changes)
    assert [change.value for change in run.history.config.changes] == [2048]


def test_restarting_applies_the_rest_and_keeps_the_run_before(launch):
    screen = launch(Config.preset(iterations=5))
    first = finish(screen)
    screen.enter("seed", "9")
    assert screen.session.draft.awaits_restart("seed")
    screen.click("Restart")
    assert finish(screen).history.config.run.seed == 9
    screen.click("Policies")
    screen.click("run 1")
    assert screen.simulation.policy is first.history.checkpoints[-1].policy
    screen.close()
    assert len(list(kept_runs_folder().iterdir())) == 2


def test_choosing_a_preset_keeps_the_plant(launch):
    screen = launch(Config.preset(pole_length=0.5))
    screen.click("##preset")
    screen.click("rewards-to-go")
    assert screen.session.runs.current.history.config == Config.preset("rewards-to-go", pole_length=0.5)


def test_gymnasiums_task_comes_and_goes_with_its_preset(launch):
    screen = launch(Config.preset(pole_length=0.5))
    for preset in ("cartpole-v1", "ppo"):
        screen.click("##preset")
        screen.click(preset)
        assert screen.session.runs.current.history.config == Config.preset(preset)


def test_each_part_of_the_method_is_a_choice_and_a_senseless_one_is_refused(watching):
    for name, value in {"objective": "average-reward", "policy": "softmax", "update": "ppo"}.items():
        watching.find(name)
        watching.click(f"##{name}")
        watching.click(value)
        assert watching.session.draft.config[name] == value
    watching.find("estimator")
    watching.click("##estimator")
    watching.click("reinforce")
    assert "no whole return" in watching.session.notices.shown.text
    assert watching.session.draft.config["estimator"] == "gae"


def test_the_lab_freezes_a_policy_while_training_goes_on_and_follows_the_timeline(launch):
    screen = launch(Config.preset(iterations=100_000))
    lab, run = screen.session.lab, screen.session.runs.current
    screen.click("Full speed")
    screen.until(lambda: run.history.iteration > 3)
    screen.click("Gradient lab")
    frozen = screen.simulation.policy.iteration
    screen.until(lambda: lab.findings and lab.findings.batches > 8 and run.history.iteration > frozen + 5)
    assert lab.findings.iteration == frozen
    screen.click("Latest")
    screen.until(lambda: lab.findings.iteration > frozen)
    screen.click("Train")
    assert screen.session.selection.scrubbed is None
    screen.click("Gradient lab")
    screen.click("##timeline", 0.005)
    screen.until(lambda: lab.findings.iteration == 0)


def test_the_labs_sliders(watching):
    lab = watching.session.lab
    watching.click("Gradient lab")
    watching.click("##worlds.slider", 0.01)
    watching.click("##discount.slider", 0.02)
    watching.enter("gae_lambda", "0.5")
    watching.until(lambda: lab.is_current and lab.findings.batches > 20)
    question, before = lab.findings.setup.question, lab.findings
    assert (question.worlds, question.discount, question.gae_lambda) == (2, 0.8, 0.5)
    watching.enter("reward_offset", "-10")
    watching.until(lambda: lab.is_current)
    assert lab.findings.batches >= before.batches  # the same batches serve
    assert lab.findings.rows["reinforce"].errors.variance > 1.5 * before.rows["reinforce"].errors.variance
    watching.click("one scale")
    watching.click("Every estimator")
    watching.move(watching.point("GAE"))
    watching.enter("worlds", "1")
    assert "worlds must be" in watching.session.notices.shown.text


def test_the_lab_offers_no_offset_where_episodes_can_fail(launch):
    screen = launch(Config.preset("cartpole-v1"))
    screen.click("Gradient lab")
    screen.until(lambda: screen.session.lab.findings)
    assert "##worlds" in screen.rects
    assert "##reward_offset" not in screen.rects


def test_the_maps_follow_the_timeline_and_reach_the_screen(launch):
    screen = launch(Config.preset(iterations=20))
    finish(screen)
    screen.choose("##plots", "Inside the policy")
    inside, green = screen.session.maps, []
    for across, iteration in ((0.99, 20), (0.005, 0)):
        screen.click("##timeline", across)
        screen.until(lambda at=iteration: inside.pictures and inside.pictures.policy.iteration == at)
        green.append((abs(screen.picture()[500:, :600] / 255 - palette.FORCE.dark[:3]).max(2) < 0.02).sum())
    assert green[0] > 2000 > 10 * green[1]  # a trained policy uses the whole force, and a new one does not


def test_the_timeline_puts_earlier_policies_on_the_cart(launch):
    screen = launch(Config.preset(iterations=20))
    finish(screen)
    for plots in ("Cost and success", "Exploration", "Updates", "Discount", "Trajectories"):
        screen.choose("##plots", plots)
    for label in ("##axis", "steps", "log", "seconds"):
        screen.click(label)
    screen.press(Key.escape)
    screen.until(lambda: screen.session.preview.plots)
    screen.click("##timeline", 0.01)
    assert screen.simulation.policy.iteration == 0
    screen.until(lambda: not (abs(screen.session.preview.plots[0].series[-1].ys[-50:]) < 20).all())
    screen.click("Latest")
    assert screen.simulation.policy.iteration == 20


def test_divergence_is_shown(launch):
    screen = launch(Config.preset("rewards-to-go", learning_rate=1e6))
    screen.until(lambda: screen.session.notices.shown)
    assert "diverged" in screen.session.notices.shown.text
    assert screen.simulation.policy.iteration == 0


def test_a_bad_value_is_refused_in_the_window(watching):
    watching.enter("worlds", "-4")
    assert "worlds must be" in watching.session.notices.shown.text
    assert watching.session.draft.config == load_policy(EXPERT).config
    watching.click("Start")
    watching.click("Dismiss")
    assert watching.session.notices.shown is None


def test_keys(launch):
    screen = launch(file=EXPERT, record=Path("log.csv"))
    screen.press(Key.d)
    screen.frames(10)
    screen.press(Key.m)
    screen.hold(Key.left_arrow, True)
    screen.frames(10)
    screen.hold(Key.left_arrow, False)
    log = rows("log.csv")
    assert list(log[0]) == ["time", "x", "x_dot", "theta", "theta_dot", "force", "push", "controller"]
    assert ("policy", "10.0") in {(row["controller"], row["push"]) for row in log}
    assert (log[-1]["controller"], log[-1]["force"], log[-1]["push"]) == ("manual", "-4.0", "0.0")

    screen.press(Key.space)
    screen.press(Key.r)
    paused_at = screen.simulation.time
    assert abs(screen.simulation.states[0]).max() < 0.02
    screen.type_in(".")
    assert screen.simulation.time == pytest.approx(paused_at + 0.02)
    for is_shown in (True, False):
        screen.press(Key.f1)
        assert ("Close" in screen.rects) == is_shown


def test_typing_in_a_field_moves_nothing(watching):
    watching.click("##worlds")
    for key in (Key.a, Key.d, Key.left_arrow, Key.m, Key.r, Key.space):
        watching.press(key)
    watching.type_in(".")
    simulation = watching.simulation
    assert (simulation.touched, simulation.paused, simulation.control) == (False, False, Control.POLICY)


@pytest.mark.parametrize("height", [-0.05, -0.8], ids=["cart", "pole"])
def test_the_mouse_drags_through_a_spring(launch, height):
    screen = launch(file=EXPERT, control="none")
    camera = screen.interface.camera
    screen.move(camera.to_window(0, height))
    screen.mouse(True)
    assert screen.simulation.user_input.spring.along == pytest.approx(0.8 if height < -0.5 else 0, abs=0.02)
    screen.move(camera.to_window(0.6, height))
    assert screen.simulation.push > 0
    screen.frames(150, seconds=0.1)
    held = screen.simulation.pose().point(screen.simulation.user_input.spring.along)
    assert held[0] == pytest.approx(0.6, abs=0.15)
    screen.mouse(False)
    screen.frames(2)
    assert screen.simulation.push == 0


def test_saving_asks_before_replacing(watching):
    file = Path("a ##b %s é.safetensors")
    file.write_text("mine")
    watching.press(Key.mod_ctrl, Key.s)
    watching.type(file.stem)
    watching.press(Key.enter)
    assert file.read_text("utf-8") == "mine"
    watching.click("Replace")
    assert np.array_equal(load_policy(file).parameters, load_policy(EXPERT).parameters)
    assert watching.session.files.picker is None


def test_loading_by_picker_and_by_the_recent_list_another_day(launch):
    Path("folder").mkdir()
    copy = Path(shutil.copy(EXPERT.with_stem("early"), "folder/x ##1.safetensors")).absolute()
    screen = launch(file=EXPERT)
    screen.press(Key.mod_ctrl, Key.o)
    screen.click("folder")
    screen.click(copy.name)
    screen.click("Load")
    assert screen.session.selection.loaded.path == copy
    screen.close()

    screen = launch(file=EXPERT)
    screen.click("Policies")
    screen.click(f"recent {copy}")
    assert screen.simulation.policy.iteration == load_policy(copy).iteration


def test_a_bad_file_leaves_the_policy_loaded(watching):
    Path("bad.safetensors").write_text("no")
    before = watching.simulation.policy
    open_path(watching.session, Path("bad.safetensors"))
    watching.frames()
    assert "bad.safetensors" in watching.session.notices.shown.text
    assert watching.simulation.policy is before


def test_the_layout_is_remembered(launch):
    screen = launch(file=EXPERT)
    screen.click("Plant")
    screen.move(screen.point("##plots edge"))
    screen.mouse(True)
    screen.move((800, 300))
    screen.mouse(False)
    box = screen.interface.camera.box
    assert screen.rects["##plots edge"][1] == pytest.approx(300, abs=2)
    screen.close()

    screen = launch(file=EXPERT)
    assert screen.interface.camera.box == box
    assert "##pole_length" in screen.rects


@pytest.mark.parametrize(
    ("size", "scale"), [((1280, 720), 1), ((1920, 1080), 2), ((3840, 2160), 2), ((900, 500), 1)]
)
@pytest.mark.parametrize("file", [EXPERT, EXAMPLE_CODE / "pid.py"], ids=["policy", "code"])
def test_no_widget_is_off_screen_or_on_another(launch, size, scale, file):
    screen = launch(file=file, size=size, scale=scale)
    boxes = {label: box for label, box in screen.rects.items() if "edge" not in label and label != "##scene"}
    for label, (left, top, right, bottom) in boxes.items():
        assert 0 <= left < right <= size[0], label
        for other, box in boxes.items():
            assert other == label or left >= box[2] or right <= box[0] or top >= box[3] or bottom <= box[1]


@pytest.mark.parametrize("x", [0, 100_000])
def test_a_positive_angle_draws_the_tip_to_the_right(launch, x):
    screen = launch(file=EXPERT)
    screen.simulation.paused = True
    screen.simulation.states[0] = x, 0, 0.2, 0
    screen.frames(100)
    picture = screen.picture()

    def is_pole(across):
        left, top = screen.interface.camera.to_window(x + 0.9 * across, 0.9 * np.cos(0.2))
        return np.abs(picture[int(top), int(left)] / 255 - palette.POLE.dark[:3]).max() < 0.1

    assert is_pole(np.sin(0.2))
    assert not is_pole(-np.sin(0.2))


def test_a_restart_replays_a_files_changes_again(launch):
    config = Config.preset(iterations=6).changed_at(3, kl_radius=0.01)
    screen = launch(config)
    first = finish(screen)
    screen.click("Restart")
    assert finish(screen).history.config == config
    assert np.array_equal(
        screen.simulation.policy.parameters, first.history.checkpoints[-1].policy.parameters
    )


def test_an_iteration_past_the_end_is_kept_too(launch):
    screen = launch(Config.preset(iterations=2))
    run = finish(screen)
    screen.click("Iterate")
    screen.until(lambda: run.folder and load_policy(run.folder).iteration == 3)


def test_a_live_setting_of_another_method_waits_for_the_restart(launch):
    screen = launch()
    edit_setting(screen.session, "update", "adam")
    screen.frames(2)
    screen.enter("learning_rate", "0.2")
    assert screen.session.draft.awaits_restart("learning_rate")


@linux_only
def test_a_file_name_that_is_not_text_loads(launch):
    screen = launch(file=Path(shutil.copy(EXPERT, os.fsdecode(b"d\xe9j\xe0.safetensors"))))
    screen.click("Policies")
    assert screen.simulation.policy.iteration == load_policy(EXPERT).iteration


def test_the_wheel_zooms_the_scene(watching):
    before = watching.interface.camera.scale
    watching.move(watching.point("##scene"))
    watching.io.add_mouse_wheel_event(0, -3)
    watching.frames(3)
    assert watching.interface.camera.scale < 0.8 * before


def test_a_click_on_the_reward_curve_puts_that_policy_on_the_cart(launch):
    screen = launch(Config.preset(iterations=20))
    finish(screen)
    left, top = screen.point("##timeline", 0.2)
    screen.move((left, top + 100))
    screen.mouse(True)
    screen.mouse(False)
    assert 0 < screen.simulation.policy.iteration < 20


def test_dragging_a_plant_slider_retrains_and_keeps_only_the_runs_that_matter(launch):
    screen = launch(Config.preset(iterations=60))
    first, session = finish(screen), screen.session
    screen.simulation.reset(Start.UPRIGHT)
    screen.click("Plant")
    screen.click("Retrain as you drag")
    screen.move(screen.point("##pole_length.slider"))
    screen.mouse(True)
    for across in (0.6, 0.7, 0.8):
        screen.move(screen.point("##pole_length.slider", across))
        assert screen.simulation.plant == session.draft.config.plant != first.history.config.plant
    screen.until(
        lambda: screen.simulation.policy.config.plant == session.draft.config.plant
    )  # with the button still down
    screen.mouse(False)
    last = finish(screen)
    assert session.runs.all == [first, last]
    assert np.array_equal(
        screen.simulation.policy.parameters, train(session.draft.config, 60).policy.parameters
    )
    screen.close()
    assert len(list(kept_runs_folder().iterdir())) == 2


def test_a_paused_window_has_no_news_until_something_happens(launch):
    screen = launch(Config.preset(iterations=2))
    run, session = finish(screen), screen.session
    screen.until(lambda: run.folder)
    assert session.is_moving
    screen.press(Key.space)
    assert not session.is_moving
    history, *_ = session.news
    run.step_once()
    eventually(lambda: session.news[0] is not history)
