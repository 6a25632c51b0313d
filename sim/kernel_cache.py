"""numba's cache of compiled code: checked before it is trusted, quick to read, and mended if damaged."""

import functools
import glob
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import Any

import numba
from numba.core import event
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target
from numba.core.runtime import rtsys

_MAY_COMPILE = ContextVar("may_compile", default=True)


class NotCachedError(Exception):
    pass


@contextmanager
def only_from_cache() -> Iterator[None]:
    """Within this, a kernel that would have to be compiled raises NotCachedError."""
    token = _MAY_COMPILE.set(False)
    try:
        yield
    finally:
        _MAY_COMPILE.reset(token)


def read_or_compile(function: Callable[..., Any], signature: Any, **options: Any) -> Any:
    jit = functools.partial(numba.njit, signature, **options)
    with suppress(NotCachedError, RuntimeError, OSError), _reading():
        if _Entry(function).is_sound:
            return jit(cache=True)(function)
    if not _MAY_COMPILE.get():
        raise NotCachedError
    try:
        (entry := _Entry(function)).clear()
        compiled = jit(cache=True)(function)
        entry.seal()
    except (RuntimeError, OSError):  # every folder is read-only, or the disk is full
        _warn_of_no_cache()
        return jit()(function)
    return compiled


class _Entry:
    """One kernel's files, and their checksum. numba has none, and would run damaged machine code."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._folder = Path(numba.njit(cache=True)(function).stats.cache_path)
        self._name = function.__qualname__
        self._seal = self._folder / f"{self._name}.crc"

    @property
    def is_sound(self) -> bool:
        return self._seal.read_bytes() == self._checksum()

    def seal(self) -> None:
        with suppress(FileNotFoundError):  # another process is compiling it too, and will seal it
            self._seal.write_bytes(self._checksum())

    def clear(self) -> None:
        for file in self._files():
            with suppress(OSError):
                file.unlink()

    def _files(self) -> list[Path]:
        return sorted(self._folder.glob(f"*.{glob.escape(self._name)}-*.nb[ic]"))

    def _checksum(self) -> bytes:
        return b"%08x" % zlib.crc32(b"".join(map(Path.read_bytes, self._files())))


class _Refusal(event.Listener):  # type: ignore[misc]
    def on_start(self, compilation: object) -> None:
        raise NotCachedError

    def on_end(self, compilation: object) -> None:
        pass


@contextmanager
def _reading() -> Iterator[None]:
    """Before it reads any code, numba would load all that it can compile, and scipy. That takes 0.25 s."""
    context = cpu_target.target_context
    with global_compiler_lock, event.install_listener("numba:compile", _Refusal()):
        context.refresh = lambda: rtsys.initialize(context)  # compiled code needs only the allocator
        try:
            yield
        finally:
            del context.refresh


@functools.cache
def _warn_of_no_cache() -> None:
    print(
        "swingup: compiled code cannot be cached, so every start is slow; "
        "set NUMBA_CACHE_DIR to a folder that can be written to",
        file=sys.stderr,
    )
