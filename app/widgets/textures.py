"""Arrays of pixels as GL textures, for ImGui to draw."""

import moderngl
import numpy as np
from imgui_bundle import imgui
from numpy.typing import NDArray


class Textures:
    def __init__(self, gl: moderngl.Context) -> None:
        self._gl = gl
        self._slots: dict[str, tuple[NDArray[np.uint8], moderngl.Texture]] = {}

    def showing(self, slot: str, pixels: NDArray[np.uint8]) -> imgui.ImTextureRef:
        """Pixels [height, width, RGBA] are uploaded only when they are not those already in the slot."""
        shown, texture = self._slots.get(slot, (None, None))
        if texture is None or shown is not pixels:
            if texture:
                texture.release()
            texture = self._gl.texture((pixels.shape[1], pixels.shape[0]), 4, pixels.tobytes())
            texture.repeat_x = texture.repeat_y = False
            self._slots[slot] = pixels, texture
        return imgui.ImTextureRef(texture.glo)
