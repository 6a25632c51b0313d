"""Makes the equations of motion callable from float32 numba kernels, in a form that vectorises."""

import functools
import hashlib
import inspect
import math
import pickle
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.extending import overload, register_jitable

from swingup.sim import physics
from swingup.sim.physics import Real

Function = TypeVar("Function", bound=Callable[..., Any])

# Leaves out "nnan" and "ninf": a run that blows up must still show it.
_FAST_MATH = {"contract", "arcp", "nsz", "afn"}
OPTIONS = {"fastmath": _FAST_MATH, "error_model": "numpy"}

_inlined: list[Callable[..., Any]] = []


def inlined(function: Function) -> Function:
    """Let kernels call a plain function, which stays as it is for Python callers."""
    _inlined.append(function)
    register_jitable(forceinline=True, **OPTIONS)(function)
    return function


def _sources_of(function: Callable[..., Any]) -> Iterator[str]:
    """Its own file, and those of all that it inlines."""
    yield inspect.getfile(function)
    for name in function.__code__.co_names:
        for helper in _inlined:
            if function.__globals__.get(name) is helper:
                yield from _sources_of(helper)


@functools.cache
def _warn_of_no_cache() -> None:
    print(
        "swingup: compiled code cannot be cached, so every start is slow; "
        "set NUMBA_CACHE_DIR to a folder that can be written to",
        file=sys.stderr,
    )


def kernel(signature: Any, *liberties: str) -> Callable[[Function], Function]:
    """Compile a function now, or read it from numba's cache. It runs without the GIL.

    `liberties` are LLVM fast-math flags beyond the usual ones.
    """

    def compile_(function: Function) -> Function:
        # numba watches only the kernel's own file. Its cache goes by name, so name the other sources too.
        sources = {__file__, physics.__file__, *_sources_of(function)}
        digest = hashlib.sha256(b"".join(Path(source).read_bytes() for source in sorted(sources)))
        function.__qualname__ += "_" + digest.hexdigest()[:12]
        options = OPTIONS | {"fastmath": {*_FAST_MATH, *liberties}}
        jit = functools.partial(numba.njit, signature, nogil=True, **options)
        try:
            return cast(Function, jit(cache=True)(function))
        except (RuntimeError, OSError, EOFError, pickle.UnpicklingError):  # read-only, full or damaged
            _warn_of_no_cache()
            return cast(Function, jit(cache=False)(function))

    return compile_


_TURN, _PER_TURN, _HALF, _ONE = map(np.float32, (2 * np.pi, 0.5 / np.pi, 0.5, 1))
_S1, _S3, _S5, _S7, _S9, _S11 = (np.float32((-1) ** k / math.factorial(2 * k + 1)) for k in range(6))
_C0, _C2, _C4, _C6, _C8, _C10 = (np.float32((-1) ** k / math.factorial(2 * k)) for k in range(6))


def _wrap(angle: Real) -> Real:
    return angle - _TURN * np.floor(angle * _PER_TURN + _HALF)


def _sin_cos(angle: Real) -> tuple[Real, Real]:
    """Taylor series of the half angle, good to 1e-6. A call to libm would stop the loop vectorising."""
    half = _HALF * physics.wrap(angle)
    z = half * half
    sin = half * (_S1 + z * (_S3 + z * (_S5 + z * (_S7 + z * (_S9 + z * _S11)))))
    cos = _C0 + z * (_C2 + z * (_C4 + z * (_C6 + z * (_C8 + z * _C10))))
    return (sin + sin) * cos, _ONE - (sin + sin) * sin


overload(physics.wrap, jit_options={"forceinline": True, **OPTIONS}, strict=False)(lambda angle: _wrap)
overload(physics.sin_cos, jit_options={"forceinline": True, **OPTIONS}, strict=False)(lambda angle: _sin_cos)
for _equation in (
    physics.smooth_sign,
    physics.limit_force,
    physics.accelerations,
    physics.runge_kutta_sum,
    physics.advance,
    physics.stop_at_ends,
    physics.time_to_cover,
    physics.advance_to_stop,
    physics.pole_energy,
):
    inlined(_equation)
