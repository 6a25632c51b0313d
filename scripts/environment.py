"""Makes .venv, installs what is missing, and compiles. It needs only the standard library."""

import os
import shutil
import sys
from pathlib import Path

from steps import SetUpError, run, step
from system_packages import DRAWING, TESTING, install_system_packages

ROOT = Path(__file__).resolve().parents[1]
VENV = ROOT / ".venv"
_PROGRAM = "Scripts/{}.exe" if sys.platform == "win32" else "bin/{}"
PYTHON, SWINGUP = (str(VENV / _PROGRAM.format(name)) for name in ("python", "swingup"))
PIP = [PYTHON, "-m", "pip", "--disable-pip-version-check", "--no-input"]
TORCH = "torch==2.13.0"
# With any other first word, swingup opens a window or renders.
NO_DRAWING = "train", "compare", "eval", "gradients", "export"


def command_for(script: str, arguments: list[str]) -> list[str]:
    """What the script is to run, once all that it needs is there."""
    is_test = script == "test"
    try:
        if is_test or draws(arguments):
            install_system_packages([*DRAWING, *(TESTING if is_test else ())])
        set_up(is_test)
    except KeyboardInterrupt:
        print("\nSet-up was interrupted. The same command carries on from here.", file=sys.stderr)
        sys.exit(130)
    except (SetUpError, OSError) as error:
        sys.exit(f"Set-up failed: {error}")
    if not is_test:
        return [SWINGUP, *arguments]
    os.chdir(ROOT)
    return [PYTHON, "-m", "pytest", *arguments]


def draws(arguments: list[str]) -> bool:
    is_a_question = bool({"-h", "--help", "--version"}.intersection(arguments))
    return not (is_a_question or (arguments and arguments[0] in NO_DRAWING))


def set_up(is_test: bool) -> None:
    # The stamp is written last. It names the folder too, since a .venv that has moved points to the old one.
    stamp = VENV / ("installed-test" if is_test else "installed-app")
    wanted = bytes(ROOT) + (ROOT / "pyproject.toml").read_bytes()
    if os.path.exists(PYTHON) and stamp.exists() and stamp.read_bytes() == wanted:
        return
    print(f"Setting up {VENV}. This takes a few minutes, once.", file=sys.stderr)
    forget_unfinished(VENV)
    with step("1/4 Making the environment"):
        _make_venv()
    with step("2/4 Installing PyTorch"):
        _install_torch()
    with step("3/4 Installing the other packages"):
        run([*PIP, "install", "--editable", ".[dev]" if is_test else "."], ROOT)
    with step("4/4 Compiling the simulator and the learners"):
        run([PYTHON, "-m", "compileall", "-q", "app", "policy", "sim"], ROOT)
        run([PYTHON, "-P", "-m", "swingup.app.jobs.loading"], ROOT)
    for each in {stamp, VENV / "installed-app"}:
        each.write_bytes(wanted)


def forget_unfinished(venv: Path) -> None:
    """pip would take a half-installed package for a whole one. It writes INSTALLER after all the rest."""
    for record in [
        *venv.glob("lib/python*/site-packages/*.dist-info"),
        *venv.glob("Lib/site-packages/*.dist-info"),
    ]:
        if not (record / "INSTALLER").exists():
            shutil.rmtree(record, ignore_errors=True)


def _succeeds(*command: str) -> bool:
    try:
        run(list(command), ROOT)
    except (SetUpError, OSError):
        return False
    return True


def _is_installed(package: str) -> bool:
    return _succeeds(PYTHON, "-c", f"import importlib.metadata as m; m.version({package!r})")


def _make_venv() -> None:
    if _is_installed("pip"):
        return
    if not _succeeds(sys.executable, "-c", "import ensurepip"):  # Debian ships it apart
        install_system_packages([f"python3.{sys.version_info.minor}-venv"])
    if _succeeds(PYTHON, "-c", "import ensurepip"):
        run([PYTHON, "-m", "ensurepip"], ROOT)
    else:  # there is none, or the Python that it was made from has gone
        run([sys.executable, "-m", "venv", "--clear", str(VENV)], ROOT)


def _install_torch() -> None:
    """On Linux the usual build brings gigabytes of CUDA, which these small networks never use."""
    if _is_installed("torch"):
        return
    if sys.platform == "linux":
        if _succeeds(*PIP, "install", f"{TORCH}+cpu"):
            return
        run([*PIP, "install", "uv"], ROOT)  # which knows where the CPU builds are
        uv = PYTHON, "-m", "uv", "pip", "install", "--compile-bytecode", "--python", PYTHON
        if _succeeds(*uv, "--torch-backend", "cpu", TORCH):
            return
    run([*PIP, "install", TORCH], ROOT)
