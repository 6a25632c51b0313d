"""Words that pass through a shell: paths on the way in, and commands on the way out."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from helpers import EXPERT
from processes import words_of

from swingup.app.cli import run
from swingup.policy import load_policy
from swingup.policy.runtime.shell import command_line, quoted_for_windows
from swingup.policy.store.run_files import load_name


def test_paths_are_expanded_whether_or_not_the_shell_does_it_and_text_is_not(capsys):
    Path("x and force").touch()
    arguments = ["--reward", "x*force", "--name", "~", "--iterations", "1", "--out=~/runs/[a]"]
    assert run(["train", *arguments]) == 0
    folder = Path.home() / "runs" / "[a]"
    assert (load_name(folder), load_policy(folder).config.task.reward) == ("~", "x*force")
    assert run(["export", "~/r*/[a]", "--out", "a.c"]) == 0

    for name in "ab":
        shutil.copy(EXPERT, f"{name}.safetensors")
    capsys.readouterr()
    assert run(["eval", "*.safetensors", "--starts", "4", "--json"]) == 0
    assert [each["controller"] for each in json.loads(capsys.readouterr().out)] == [
        "a.safetensors",
        "b.safetensors",
    ]
    assert run(["export", "*.safetensors", "--out", "b.c"]) == 1
    assert "matches 2 files" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("word", "quoted"),
    [
        (r"--resume=C:\runs\Zoë", r"--resume=C:\runs\Zoë"),
        ("-0.5", "-0.5"),
        ("-x+0.1", '"-x+0.1"'),
        ("", '""'),
        ("width=12,16", '"width=12,16"'),
        ("it's x^2 & y", '"it\'s x^2 & y"'),
        ('$(say "so")', '"`$(say ""so"")"'),
        ("“`", '"`“``"'),
    ],
)
def test_quoting_for_powershell(word, quoted):
    assert quoted_for_windows(word) == quoted


def test_this_systems_shell_reads_a_command_back():
    words = ["--name=it's a & b", "-theta**2 - (x<1)", "40:kl_radius=0.01", "a,b", ""]
    line = command_line([sys.executable, "-c", "import sys; print(sys.argv[1:])", *words])
    assert subprocess.check_output(line, shell=True, text=True).strip() == str(words)
    assert words_of(line)[3:] == words


def test_commands_with_no_window_need_no_opengl():
    commands = [
        "train --iterations 1 --out a",
        "eval a lqr --starts 4 --out b",
        "gradients a --batches 8 --worlds 4",
        "export a --out a.c",
        "compare --seeds 1 --iterations 1",
    ]
    program = (
        "import sys\n"
        "sys.modules.update(dict.fromkeys(['moderngl', 'glfw', 'imgui_bundle']))\n"
        "from swingup.app.cli import prepare_streams, run\n"
        "prepare_streams()\n"
        f"assert not any(run(command.split()) for command in {commands})\n"
        # A user's file gets all of torch, though the commands began without a part of it.
        "from pathlib import Path\n"
        "from swingup.policy.runtime.user_code import run_file\n"
        "assert 'torch._decomp.decompositions' not in sys.modules\n"
        "Path('mine.py').write_text('import torch._meta_registrations as all; all.meta_table')\n"
        "run_file(Path('mine.py'))"
    )
    subprocess.run([sys.executable, "-c", program], check=True)
