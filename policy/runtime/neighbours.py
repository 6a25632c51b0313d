"""The modules that a user's file imports from beside it.

Python keeps a module by its name alone. So without this, an edit to one would never be seen, and a file in
another folder would silently get the first one's `gains.py` in place of its own.
"""

import importlib
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

_folders: list[str] = []  # those that were put on the path here, the latest first
_imported: dict[str, tuple[Path, int]] = {}  # by name: the file, and when it was saved


@contextmanager
def importing_from(folder: Path) -> Iterator[None]:
    if any(_saved_at(name, file, folder) != then for name, (file, then) in _imported.items()):
        packages = {name.partition(".")[0] for name in _imported}
        for name in list(sys.modules):
            if name.partition(".")[0] in packages:
                del sys.modules[name]
        _imported.clear()
    if str(folder) in _folders or str(folder) not in sys.path:
        _folders[:] = dict.fromkeys([str(folder), *_folders])
        # After the libraries, so that a stray `random.py` breaks none of them.
        sys.path[:] = [entry for entry in sys.path if entry not in _folders] + _folders
    importlib.invalidate_caches()
    before = {name.partition(".")[0] for name in list(sys.modules)} - _imported.keys()
    try:
        yield
    finally:
        for name, module in list(sys.modules.items()):
            if name.partition(".")[0] not in before:
                file = Path(getattr(module, "__dict__", {}).get("__file__") or "")
                if saved_at := _saved_at(name, file, folder):
                    _imported[name] = file, saved_at


def _saved_at(name: str, file: Path, folder: Path) -> int | None:
    """None unless the module of this name comes from this folder."""
    top = folder / name.partition(".")[0]
    is_beside = file == top.with_suffix(".py") or file.is_relative_to(top)
    return file.stat().st_mtime_ns if is_beside and file.is_file() else None
