"""Compiles loops with numba, in float32 and in a form that vectorises."""

import functools
import hashlib
import inspect
import math
from collections.abc import Callable, Iterator
from pathlib import Path
from types import CodeType
from typing import Any, TypeVar, cast

import numpy as np
from numba.extending import overload, register_jitable

from swingup.sim import physics
from swingup.sim.kernel_cache import read_or_compile
from swingup.sim.physics import Real

Function = TypeVar("Function", bound=Callable[..., Any])

# Leaves out "nnan" and "ninf": a run that blows up must still show it.
FAST_MATH = {"contract", "arcp", "nsz", "afn"}
OPTIONS = {"fastmath": FAST_MATH, "error_model": "numpy"}
_COMPILERS = [str(Path(__file__).with_stem(name)) for name in ("compiled", "packets", "vectors")]


def inlined(function: Function) -> Function:
    """Let kernels call a plain function, which stays as it is for Python callers."""
    register_jitable(forceinline=True, **OPTIONS)(function)
    return function


def compiled_as(function: Callable[..., Any], form: Callable[..., Any]) -> None:
    """Where a kernel calls the function, it gets this form of it."""
    choose = functools.wraps(form)(lambda *types: form)
    overload(function, jit_options={"forceinline": True, **OPTIONS}, strict=False)(choose)


def _names_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for inner in code.co_consts:
        yield from _names_in(inner) if isinstance(inner, CodeType) else ()


def _sources_of(function: Callable[..., Any]) -> set[str]:
    """Its own file, and those of all our functions that it calls."""
    reached = [function]
    for caller in reached:
        for name in _names_in(caller.__code__):
            helper = inspect.unwrap(caller.__globals__.get(name, len))
            if (
                inspect.isfunction(helper)
                and helper.__module__.startswith("swingup.")
                and helper not in reached
            ):
                reached.append(helper)
    return set(map(inspect.getfile, reached))


def kernel(signature: Any, *liberties: str) -> Callable[[Function], Function]:
    """Compile a function now, or read it from numba's cache. It runs without the GIL.

    `liberties` are LLVM fast-math flags beyond the usual ones.
    """

    def compile_(function: Function) -> Function:
        # numba watches only the kernel's own file. Its cache goes by name, so name the other sources too.
        sources = {*_COMPILERS, *_sources_of(function)}
        digest = hashlib.sha256(b"".join(Path(source).read_bytes() for source in sorted(sources)))
        function.__qualname__ += "_" + digest.hexdigest()[:12]
        options = OPTIONS | {"fastmath": {*FAST_MATH, *liberties}}
        return cast(Function, read_or_compile(function, signature, nogil=True, **options))

    return compile_


_TURN, _PER_TURN, _HALF, _ONE = map(np.float32, (2 * np.pi, 0.5 / np.pi, 0.5, 1))
_S1, _S3, _S5, _S7, _S9, _S11 = (np.float32((-1) ** k / math.factorial(2 * k + 1)) for k in range(6))
_C0, _C2, _C4, _C6, _C8, _C10 = (np.float32((-1) ** k / math.factorial(2 * k)) for k in range(6))


def wrap(angle: Real) -> Real:
    return angle - _TURN * np.floor(angle * _PER_TURN + _HALF)


def sin_cos(angle: Real) -> tuple[Real, Real]:
    """Taylor series of the half angle, good to 1e-6. A call to libm would stop the loop vectorising."""
    half = _HALF * physics.wrap(angle)
    z = half * half
    sin = half * (_S1 + z * (_S3 + z * (_S5 + z * (_S7 + z * (_S9 + z * _S11)))))
    cos = _C0 + z * (_C2 + z * (_C4 + z * (_C6 + z * (_C8 + z * _C10))))
    return (sin + sin) * cos, _ONE - (sin + sin) * sin


compiled_as(physics.wrap, wrap)
compiled_as(physics.sin_cos, sin_cos)
inlined(physics.smooth_sign)
inlined(physics.limit_force)
