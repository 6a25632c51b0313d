"""A user's estimators and networks."""

import json
import os
from pathlib import Path

import numpy as np
import pytest
import torch
from helpers import EXAMPLE_CODE, any_states, load_config, rows, train, trained_run, written
from processes import swingup, words_of

from swingup.app.cli import run
from swingup.app.flags import train_command
from swingup.policy import (
    Config,
    SettingError,
    Trainer,
    UserCodeError,
    discounted_sums,
    estimator,
    evaluate,
    load_plugin,
    load_policy,
    network,
    save_policy,
)
from swingup.policy.config.effects import objection
from swingup.policy.lab.experiment import Experiment
from swingup.policy.lab.question import Setup
from swingup.policy.store.run_files import load_run
from swingup.policy.store.run_writer import save_run
from swingup.sim.errors import PluginWarning

PLUGIN = EXAMPLE_CODE / "my_plugin.py"
HEAD = "import torch\nfrom swingup.policy import discounted_sums, estimator, network\n"


def test_an_estimator_that_is_written_again_learns_the_same_weights():
    @estimator("my-gae", fits_critic_first=True)
    def mine(rewards, values, discount, gae_lambda, unasked=1):
        rewards += discount * values[1:]  # in place, which must harm nothing
        return discounted_sums(rewards - values[:-1], discount * gae_lambda).numpy()

    ours, theirs = (train(Config.preset(estimator=name), 4).policy for name in ("gae", "my-gae"))
    assert np.array_equal(ours.parameters, theirs.parameters)


def test_what_an_estimator_names_decides_its_critic_and_its_settings():
    estimator("plain")(lambda returns, gae_lambda: returns * gae_lambda)
    estimator("with-v")(lambda returns, values: returns - values[:-1])
    plain, with_v = (Config.of("plain", {"estimator": name}) for name in ("plain", "with-v"))
    assert [config.uses("critic_features") for config in (plain, with_v)] == [False, True]
    assert [bool(objection(config, "gae_lambda")) for config in (plain, Config.of("plain", {}))] == [
        False,
        True,
    ]


@pytest.mark.parametrize("update", ["adam", "natural", "ppo"])
@pytest.mark.parametrize("policy", ["gaussian", "softmax"])
def test_a_module_that_is_our_perceptron_takes_the_same_step_by_autograd_and_the_plain_rollout(
    policy, update
):
    settings = {"policy": policy, "update": update, "inputs": "plain", "activation": "tanh", "depth": 1}
    ours = Trainer(config := Config.preset(learning_rate=1e-3, solver_steps=4, **settings))
    matrices = ours.policy.network.tensors(torch.tensor(ours.policy.parameters))

    @network("twin")
    class Twin(torch.nn.Module):
        def __init__(self, inputs, outputs):
            super().__init__()
            self.first, self.last = map(torch.nn.Parameter, matrices)

        def forward(self, inputs):
            hidden = torch.tanh(inputs @ self.first[:, :-1].T + self.first[:, -1])
            return hidden @ self.last[:, :-1].T + self.last[:, -1]

    theirs, before = Trainer(config.replace(network="twin")), ours.policy.parameters
    assert theirs.step().gradient_norm == pytest.approx(ours.step().gradient_norm, rel=0.01)
    step = np.linalg.norm(ours.policy.parameters - before)
    assert np.linalg.norm(theirs.policy.parameters - ours.policy.parameters) < 0.02 * step


def test_the_examples_network_learns_to_swing_up():
    load_plugin(PLUGIN)
    assert evaluate(train(Config.preset(network="residual", seed=1), 60).policy, 128).upright >= 0.95


def test_any_module_is_stored_whole_and_resumes_exactly():
    @network("odd")
    def odd(inputs, outputs):
        nn = torch.nn
        module = nn.Sequential(
            nn.LazyLinear(6), nn.BatchNorm1d(6), nn.Dropout(), nn.ELU(), nn.Linear(6, outputs)
        )
        module[1].running_mean.normal_()
        module[1].weight.requires_grad_(False)
        return module

    config, rng = Config.preset(network="odd", worlds=8, iterations=2), torch.get_rng_state()
    save_run(trained_run(config), Path("a"))
    assert torch.equal(rng, torch.get_rng_state())
    assert run(["train", "--resume", "a", "--iterations", "3"]) == 0
    first, unbroken = Trainer(config).policy, train(config, 3).policy
    assert np.array_equal(load_policy("a").act(any_states(9)), unbroken.act(any_states(9)))
    pairs = zip(*(each.network.tensors(each.parameters) for each in (first, unbroken)), strict=True)
    still = [name for name, pair in zip(first.network.shapes, pairs, strict=True) if np.array_equal(*pair)]
    assert still == ["network.1.weight", "network.1.running_mean", "network.1.running_var"]
    assert not np.array_equal(first.parameters, Trainer(config.replace(seed=1)).policy.parameters)


def test_the_lab_shows_whether_an_estimator_is_biased(capsys):
    written(
        "fair.py",
        HEAD + "@estimator('fair')\ndef fair(returns, values):\n    return returns - values[:-1] + 1",
    )
    save_policy(train(Config.preset(seed=2), 5).policy, "p.safetensors")
    flags = (
        "--json --objective finite-horizon --horizon 100 --worlds 64 --batches 40 --plugin fair.py --plugin"
    )
    assert run(["gradients", "p.safetensors", *flags.split(), str(PLUGIN)]) == 0
    found = json.loads(capsys.readouterr().out)["estimators"]
    assert found["fair"]["bias_interval"][0] == 0 < found["optimist"]["bias_interval"][0]


def test_in_the_lab_a_users_estimator_meets_the_reward_offset_itself():
    estimator("positive")(lambda returns: returns.clamp(min=0))
    policy, variances = train(Config.preset(), 2).policy, []
    for offset in (0, 50):
        experiment = Experiment(policy, Setup.about(policy.config, reward_offset=offset, discount=0.9))
        for _ in range(4):
            experiment.sample()
        variances.append(
            [experiment.findings().rows[name].errors.variance for name in ("positive", "rewards-to-go")]
        )
    assert variances[0][0] < 1e-3 * variances[0][1]
    assert variances[1][0] == pytest.approx(variances[1][1])
    assert not experiment.serves(policy, experiment.setup.offset_by(0))


@pytest.mark.parametrize("command", ["train", "compare --seeds 1"])
def test_a_log_that_a_plugin_leaves_open_is_written_out(command):
    code = """
        from swingup.policy import estimator
        logs = []
        @estimator("logged")
        def logged(returns, values):
            logs[:] = logs or [open("log.txt", "w")]
            print("called", file=logs[0])
            return returns
    """
    arguments = f"{command} --plugin {written('mine.py', code)} --estimator logged --iterations 3".split()
    assert swingup(*arguments).returncode == 0
    assert Path("log.txt").read_text().count("called") >= 3


def test_plugins_compare_and_the_commands_handed_in_repeat_them():
    arguments = "--vary estimator=gae,optimist --network residual --iterations 2 --seeds 1 --out a"
    assert swingup("compare", "--plugin", PLUGIN, *arguments.split()).returncode == 0
    assert [row["finished"] for row in rows("a/summary.csv")] == ["1", "1"]
    command = words_of(Path("a/commands.txt").read_text("utf-8").splitlines()[-1])
    assert run([*command[1:], "--out", "b"]) == 0
    assert np.array_equal(load_policy("b").parameters, load_policy("a/runs/group2_seed0").parameters)


def test_opening_a_file_runs_no_code_and_says_which_plugin_to_pass():
    plugin = written("mine.py", PLUGIN.read_text("utf-8") + "open('ran', 'a').close()\n")
    load_plugin(plugin)
    for folder, settings in {"e": {"estimator": "optimist"}, "n": {"network": "residual"}}.items():
        save_run(trained_run(Config.preset(iterations=1, **settings)), Path(folder))
    Path("ran").unlink()
    assert b"advantages" not in b"".join(path.read_bytes() for path in Path().glob("[en]/*"))
    assert swingup("eval", "e", "--starts", 8).returncode == 0  # to act, it needs no estimator
    for arguments in ("eval n", "n", "train --config e/config.toml", "train --resume e --iterations 2"):
        done = swingup(*arguments.split())
        assert (done.returncode, "add --plugin mine.py" in done.stderr) == (1, True), done.stderr
    assert not Path("ran").exists()
    plugin.write_text(plugin.read_text("utf-8") + "# edited\n")
    done = swingup("eval", "n", "--starts", 8, "--plugin", plugin)
    assert (done.returncode, done.stderr.count("swingup: mine.py has changed since")) == (0, 1)


def test_an_edited_plugin_is_recorded_as_it_is_now():
    load_plugin(PLUGIN)
    config = Config.preset(estimator="optimist", iterations=1)
    assert str(PLUGIN) in words_of(train_command(config))
    save_run(trained_run(config), Path("a"))
    assert load_run(Path("a")).config == config
    Path("a.toml").write_text(Path("a/config.toml").read_text("utf-8").replace(config.plugins[0].sha256, "0"))
    with pytest.warns(PluginWarning, match="has changed"):
        assert load_config(Path("a.toml")) == config


@pytest.mark.parametrize(
    ("code", "settings", "message"),
    [
        ("@estimator('gae')\ndef f(returns): pass", {}, "line 3: the name 'gae' is registered twice"),
        ("@estimator('A b')\ndef f(returns): pass", {}, "line 3: 'A b' cannot be typed"),
        ("@estimator\ndef f(returns): pass", {}, "line 3: it needs a name"),
        ("@estimator('a')\ndef f(retruns): pass", {}, "did you mean 'returns'"),
        ("x = 1", {}, "registers nothing"),
        (
            "@estimator('a')\ndef f(returns):\n    return returns[999]",
            {"estimator": "a"},
            "line 5: IndexError",
        ),
        (
            "@estimator('a')\ndef f(values):\n    return values",
            {"estimator": "a"},
            r"line 3: .*\[40, 32\], not \[41",
        ),
        (
            "@estimator('a')\ndef f(returns):\n    return returns / 0",
            {"estimator": "a"},
            "line 3: .*not finite",
        ),
        ("@estimator('a')\ndef f(returns):\n    pass", {"estimator": "a"}, "line 3: .*not None"),
        (
            "@network('a')\ndef f(i, o):\n    return 3",
            {"network": "a"},
            "line 3: .*must be a torch.nn.Module",
        ),
        (
            "@network('a')\ndef f(i, o):\n    return torch.nn.Linear(i, 2)",
            {"network": "a"},
            r"line 3: .*, 1\], not",
        ),
        ("@network('a')\ndef f(i, o):\n    return torch.nn.Linear(4, o)", {"network": "a"}, "line 3: .*16"),
    ],
)
def test_a_mistake_names_the_users_line(code, settings, message):
    def try_it():
        load_plugin(written("mine.py", HEAD + code))
        train(Config.preset(**settings), 1)

    with pytest.raises(UserCodeError, match=f"mine.py.*{message}"):
        try_it()


def test_a_run_that_never_begins_leaves_no_folder_but_one_that_was_there():
    code = """
        from swingup.policy import network
        import torch
        class Net(torch.nn.Linear):
            def forward(self, inputs):
                assert len(inputs) < 100
                return super().forward(inputs)
        network("small")(lambda inputs, outputs: Net(inputs, outputs))
    """
    command = ["train", "--plugin", written("mine.py", code), "--network", "small"]
    Path("empty").mkdir()
    for out in ([], ["--out", "new"], ["--out", "empty"]):
        assert "mine.py, line 5: AssertionError" in swingup(*command, *out).stderr
    assert (list(Path("runs").iterdir()), Path("new").exists(), Path("empty").exists()) == ([], False, True)


def test_a_name_that_is_not_registered_is_refused():
    with pytest.raises(SettingError, match=r"unknown estimator 'optimist'.*--plugin"):
        Config.preset(estimator="optimist")


@pytest.mark.parametrize(
    ("hidden", "forward", "message"),
    [
        ("torch.tensor(np.random.rand(i, 4)).float()", "x @ self.hidden", "could not be saved"),
        ("[nn.Linear(i, 4)]", "self.hidden[0](x)", "nn.ModuleList"),
        ("nn.GRU(i, 4)", "self.hidden(x)[0]", "that row of inputs alone"),
    ],
)
def test_a_network_that_would_act_otherwise_when_loaded_or_alone_is_refused(hidden, forward, message):
    code = f"""import numpy as np
from torch import nn
@network('a')
class A(nn.Module):
    def __init__(self, i, o):
        super().__init__()
        self.hidden, self.last = {hidden}, nn.Linear(4, o)
        nn.init.zeros_(self.last.weight)
    def forward(self, x):
        return self.last({forward})
"""
    load_plugin(written("mine.py", HEAD + code))
    with pytest.raises(UserCodeError, match=f"mine.py, line 5: .*{message}"):
        Trainer(Config.preset(network="a"))


def test_each_file_gets_the_modules_that_are_beside_it_as_they_are_now(capsys):
    for folder, gains in {"a": [1.5, 3, 40, 10], "b": [0, 0, 0, 0]}.items():
        Path(folder).mkdir()
        written(f"{folder}/gains.py", f"K = {gains}\nprint('loaded')")
        written(f"{folder}/mine.py", "from gains import K\ndef act(states):\n    return states @ K")
    assert run(["eval", "a/mine.py", "b/mine.py", "--goal", "balance", "--starts", "8", "--json"]) == 0
    assert [each["steps"] == 500 for each in json.loads(capsys.readouterr().out)] == [True, False]
    os.utime(written("b/gains.py", "K = [1.5, 3, 40, 10]"), (1, 1))
    assert evaluate("b/mine.py", 8, goal="balance").steps == 500


def test_a_network_may_work_in_place_and_squeeze_its_outputs():
    @network("loose")
    class Loose(torch.nn.Linear):
        def __init__(self, inputs, outputs):
            super().__init__(inputs, outputs)

        def forward(self, inputs):
            return super().forward(inputs.mul_(0.5)).squeeze()

    policy, states = train(Config.preset(network="loose"), 2).policy, any_states(4)
    assert policy.act(states[:1]) == pytest.approx(policy.act(states)[:1], abs=1e-4)
