"""swingup as a process of its own."""

import multiprocessing
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest

SWINGUP = shutil.which("swingup", path=Path(sys.executable).parent)
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="it needs X11, or Linux's files or trash")
posix_only = pytest.mark.skipif(os.name != "posix", reason="it needs POSIX's signals, shell or limits")
windows_only = pytest.mark.skipif(sys.platform != "win32", reason="it needs Windows")

# Most of a command's time goes to imports, so on Linux it is forked from a process that has done them.
WARM = multiprocessing.get_context("forkserver" if sys.platform == "linux" else "spawn")
WARM.set_forkserver_preload(
    [
        "processes",
        "swingup.app.cli",
        "swingup.app.cli.headless",
        "swingup.policy.trainer",
        "swingup.policy.learn.kfac",
        "matplotlib.backends.backend_agg",
        "matplotlib.figure",
    ]
)


def swingup(*arguments, **options):
    """With any of subprocess's options, it is started afresh."""
    command = [SWINGUP, *map(str, arguments)]
    if options or sys.platform != "linux":
        return subprocess.run(
            command, capture_output=True, encoding="utf-8", errors="replace", timeout=120, **options
        )
    with tempfile.TemporaryDirectory() as folder:
        streams = Path(folder, "out"), Path(folder, "err")
        with _started(command, streams) as process:
            process.join(120)
        return subprocess.CompletedProcess(command, process.exitcode, *(each.read_text() for each in streams))


def until_killed(*arguments):
    """It runs for the length of a `with`."""
    return _started([SWINGUP, *arguments], [os.devnull] * 2)


@contextmanager
def _started(command, streams):
    process = WARM.Process(target=_main, args=(command, dict(os.environ), streams))
    process.start()
    try:
        yield process
    finally:
        process.kill()
        process.join()


def _main(command, environment, streams):
    from swingup.app.cli import main

    os.environ.clear()
    os.environ.update(environment)
    for number, path in enumerate(streams, 1):
        os.dup2(os.open(path, os.O_WRONLY | os.O_CREAT), number)
    sys.argv = command
    main()


def words_of(line):
    """As this system's shell would split a command."""
    if sys.platform != "win32":
        return shlex.split(line)
    words = re.findall(r'"((?:[^"]|"")*)"|(\S+)', line)
    return [bare or re.sub("`(.)", r"\1", quoted.replace('""', '"')) for quoted, bare in words]


def files_of_at_most(size):
    """For `preexec_fn`: a disk that fills up."""
    import resource

    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))
