"""Runs every sh and python example of the manual, each page in an empty folder. It needs a display.

Usage: python bench/manual.py [PAGE…]
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from swingup.app.cli import COMMANDS

ROOT = Path(__file__).resolve().parents[1]
_WINDOW_SECONDS = 6


def examples(page: Path) -> list[list[str]]:
    commands = []
    for language, text in re.findall(
        r"```(sh|python)\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL
    ):
        if language == "python":
            commands.append([sys.executable, "-c", text])
            continue
        for line in text.replace("\\\n", "").replace("python scripts/swingup", "swingup").splitlines():
            if line.startswith("swingup"):
                is_window = not COMMANDS.keys() & line.split()[1:2]
                commands.append(
                    ["bash", "-c", f"timeout --preserve-status {_WINDOW_SECONDS} " * is_window + line]
                )
    return commands


if __name__ == "__main__":
    for page in (
        map(Path, sys.argv[1:]) if sys.argv[1:] else [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
    ):
        with tempfile.TemporaryDirectory() as folder:
            env = os.environ | {"XDG_CONFIG_HOME": folder, "XDG_DATA_HOME": folder}
            shutil.copytree(ROOT / "examples", Path(folder, "examples"))
            env["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{env['PATH']}"
            for command in examples(page):
                began = time.perf_counter()
                done = subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True)
                print(f"{time.perf_counter() - began:5.1f} s  {page.name}: {command[-1][:80]!r}", flush=True)
                if done.returncode:
                    sys.exit(done.stderr)
