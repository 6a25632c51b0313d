"""How long users wait for whole programs, in turns with the released version. It needs a display.

Usage: python bench/waits.py [REPEATS [0.3.0]]
0.3.0 also needs pip install moderngl-window.
"""

import os
import re
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from peers import released

ROOT = Path(__file__).resolve().parents[1]


def until_training(swingup: list[str], **options) -> float:
    """Until the first policy moves the cart, which the recording shows."""
    began, log = time.perf_counter(), options["cwd"] / "log.csv"
    log.unlink(missing_ok=True)
    with subprocess.Popen([*swingup, "--record", str(log)], stdout=subprocess.DEVNULL, **options) as window:
        while not (log.exists() and re.search(r"(?<!,0\.0),0\.0,policy", log.read_text())):
            assert window.poll() is None
            time.sleep(0.01)
        waited = time.perf_counter() - began
        window.send_signal(signal.SIGINT)
    return waited


def whole_train(swingup: list[str], **options) -> float:
    began = time.perf_counter()
    subprocess.run([*swingup, "train"], check=True, capture_output=True, **options)
    return time.perf_counter() - began


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        env = os.environ | {"XDG_CONFIG_HOME": home, "XDG_DATA_HOME": home}
        versions = {"now": ([sys.executable, str(ROOT / "scripts" / "swingup")], env)}
        if sys.argv[2:]:
            program = [sys.executable, "-c", "from swingup.app.cli import main; main()"]
            versions["0.3.0"] = program, env | {"PYTHONPATH": released(home)}
        for wait in until_training, whole_train:
            times = {name: [] for name in versions}
            for _ in range(1 + int(sys.argv[1]) if sys.argv[1:] else 10):
                for name, (command, variables) in versions.items():
                    times[name].append(wait(command, cwd=Path(home), env=variables))
            for name, (first, *later) in times.items():
                figures = f"median {statistics.median(later):.2f} s, {min(later):.2f} to {max(later):.2f}"
                print(f"{wait.__name__}, {name}: at first {first:.2f} s; then {figures}")
