"""A GL context with no window."""

import sys

import moderngl

from swingup.sim.errors import SwingupError


def offscreen_context() -> moderngl.Context:
    try:
        # GLX would need a display.
        backend = {"backend": "egl"} if sys.platform == "linux" else {}
        return moderngl.create_standalone_context(require=330, **backend)  # type: ignore[arg-type]
    except Exception as error:  # moderngl raises a bare Exception
        raise SwingupError(
            f"cannot draw off screen: it needs OpenGL 3.3, and on Linux libegl1 and libgl1 ({error})"
        ) from None
