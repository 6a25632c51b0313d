import os
import subprocess
import sys
from pathlib import Path

import pytest
from helpers import written
from processes import files_of_at_most, posix_only

PROBE = """
    import sys

    import numpy as np
    from swingup.sim.compiled import kernel

    @kernel("f4[::1](i8)")
    def squares(count):
        numbers = np.empty(count, np.float32)
        for i in range(count):
            numbers[i] = i * i
        return numbers

    print(squares(3), "read" if squares.stats.cache_hits else "compiled", "scipy.linalg" in sys.modules)
"""


def probe(cache="cache", **options):
    if not Path("probe.py").exists():
        written("probe.py", PROBE)
    env = os.environ | dict.fromkeys(["NUMBA_CACHE_DIR", "XDG_CACHE_HOME", "HOME"], cache)
    done = subprocess.run([sys.executable, "probe.py"], env=env, capture_output=True, text=True, **options)
    return done.stdout.strip(), done.stderr


def cut_short(content):
    return content[:50]


def with_a_hole(content):
    """In the machine code, which still unpickles."""
    return content[:400] + bytes(400) + content[800:]


def test_a_damaged_cache_is_mended_and_reading_it_loads_no_compiler():
    assert probe() == ("[0. 1. 4.] compiled True", "")
    for pattern, damage in ("*.nbi", cut_short), ("*.nbc", with_a_hole):
        (file,) = Path("cache").rglob(pattern)
        file.write_bytes(damage(file.read_bytes()))
        assert probe() == ("[0. 1. 4.] compiled True", "")
    assert probe() == ("[0. 1. 4.] read False", "")


@posix_only
@pytest.mark.parametrize("is_full", [False, True], ids=["read-only", "full"])
def test_a_kernel_runs_with_nowhere_to_be_cached(is_full):
    Path("__pycache__").touch()  # under which no folder can be made, even by root
    output, errors = probe(preexec_fn=files_of_at_most(0)) if is_full else probe("__pycache__/cache")
    assert (output, errors.count("\n"), "NUMBA_CACHE_DIR" in errors) == ("[0. 1. 4.] compiled True", 1, True)
