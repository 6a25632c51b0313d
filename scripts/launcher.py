"""Finds a Python that is new enough. Any Python must be able to read this file, even 2.7."""

import os
import platform
import signal
import subprocess
import sys

LEAST = (3, 11)
_OTHERS = [["python3"], ["python3.13"], ["python3.12"], ["python3.11"], ["python3.14"], ["py", "-3"]]


def launch(script):  # type: (str) -> None
    if sys.version_info >= LEAST:
        from environment import command_for

        hand_over(command_for(script, sys.argv[1:]))
    for python in filter(_is_new_enough, _OTHERS):
        hand_over(python + sys.argv)
    least = ".".join(map(str, LEAST))
    this = "Python " + platform.python_version() + " (" + sys.executable + ")"
    sys.exit("swingup needs Python " + least + " or later, and this is " + this + ". Install a newer one.")


def _is_new_enough(python):  # type: (list[str]) -> bool
    test = ["-c", "import sys; print(sys.version_info >= " + str(LEAST) + ")"]
    try:
        return subprocess.check_output(python + test, stderr=subprocess.STDOUT).strip() == b"True"
    except (OSError, subprocess.CalledProcessError):
        return False


def hand_over(command):  # type: (list[str]) -> None
    """It does not return."""
    if sys.platform == "win32":  # which has no exec. The program hears Ctrl-C too, and ends in its own time
        for number in (signal.SIGINT, signal.SIGBREAK):
            signal.signal(number, lambda *_: None)
        sys.exit(subprocess.call(command))
    os.execvp(command[0], command)
