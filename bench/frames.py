"""Start-up, frame times and exit of the real window. Needs a display: xvfb-run -s '-screen 0 1280x720x24'.

Usage: python bench/frames.py [SECONDS [swingup's own arguments]]
"""

import os
import signal
import subprocess
import sys
import tempfile
import time

import numpy as np


def watch(launched: float, seconds: float, arguments: list[str]) -> None:
    """Run the window in this process, with a clock on each frame."""
    from swingup.app import cli
    from swingup.app.interface import Interface

    frames: dict[str, list[tuple[float, float]]] = {}
    build, began = Interface.build, []

    def timed_build(interface: Interface, display_scale: float) -> None:
        start = time.time()
        build(interface, display_scale)
        run = interface.session.runs.current
        phase = run.phase.value if run else "No training"
        if phase not in frames:
            print(f"{start - launched:6.2f} s  {phase}")
        if len(began) == 1:
            print(f"{start - launched:6.2f} s  first frame shown")
        frames.setdefault(phase, []).append((start - began[-1] if began else 0, time.time() - start))
        began.append(start)
        if start - launched > seconds:
            os.kill(os.getpid(), signal.SIGINT)

    Interface.build = timed_build
    cli.run(arguments)
    print(f"{time.time() - began[-1]:6.2f} s  from Ctrl-C until stopped and saved")
    for phase, times in frames.items():
        whole, own = 1000 * np.array(times).T
        print(
            f"{phase:24} whole frame: median {np.median(whole):5.1f} ms, worst {whole.max():4.0f}; "
            f"input, physics and panels: median {np.median(own):4.1f} ms, 99% {np.percentile(own, 99):4.1f}"
        )


if __name__ == "__main__":
    if "LAUNCHED" in os.environ:
        watch(float(os.environ["LAUNCHED"]), float(sys.argv[1]), sys.argv[2:])
    else:
        with tempfile.TemporaryDirectory() as home:
            folders = {"XDG_CONFIG_HOME": home, "XDG_DATA_HOME": home, "LAUNCHED": str(time.time())}
            subprocess.run(
                [sys.executable, __file__, *(sys.argv[1:] or ["50"])], env=os.environ | folders, check=True
            )
