"""What Debian and Ubuntu need beside Python's packages. Other systems are left to themselves."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from steps import SetUpError, run, step

DRAWING = "libgl1", "libegl1", "libgl1-mesa-dri", "libglx-mesa0", "libegl-mesa0", "libx11-6", "libxext6"
TESTING = "xvfb", "xdotool", "openbox", "x11-utils", "x11-xkb-utils", "gcc", "libc6-dev"


def install_system_packages(packages: list[str]) -> None:
    if sys.platform != "linux" or not shutil.which("apt-get") or not (missing := _missing(packages)):
        return
    as_root = ["sudo", "-n"] if os.geteuid() else []
    if as_root and subprocess.run("sudo -n true", shell=True, capture_output=True).returncode:
        line = f"sudo apt-get update && sudo apt-get install {' '.join(missing)}"
        raise SetUpError(f"system packages are missing. Run this line, then try again:\n\n    {line}\n")
    with step("Installing system packages"):
        run([*as_root, "apt-get", "update"], Path())
        run([*as_root, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "install", "-y", *missing], Path())


def _missing(packages: list[str]) -> list[str]:
    query = ["dpkg-query", "--show", "--showformat", "${Package} ${db:Status-Status}\n", *packages]
    known = subprocess.run(query, capture_output=True, text=True).stdout.splitlines()
    return [package for package in packages if f"{package} installed" not in known]
