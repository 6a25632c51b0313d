"""Paints shapes with moderngl: the backdrop, and then every shape in one instanced call."""

from importlib.resources import files

import moderngl

from swingup.app import palette
from swingup.app.scene.camera import Camera
from swingup.app.scene.shapes import Shapes

# The picture stays opaque: a compositor would show the desktop through any alpha left in it.
_OVER = moderngl.SRC_ALPHA, moderngl.ONE_MINUS_SRC_ALPHA, moderngl.ZERO, moderngl.ONE


class Renderer:
    def __init__(self, gl: moderngl.Context) -> None:
        self._gl = gl
        self._backdrop_program, self._shape_program = self._program("backdrop"), self._program("shape")
        self._backdrop = gl.vertex_array(self._backdrop_program, [])
        self._instances = gl.buffer(reserve=1, dynamic=True)
        layout = (self._instances, "4f 4f 4f f/i", "ends", "form", "colour", "gloss")
        self._shapes = gl.vertex_array(self._shape_program, [layout])

    def _program(self, name: str) -> moderngl.Program:
        vertex, fragment = (
            (files("swingup.shaders") / f"{name}.{kind}").read_text("utf-8") for kind in ("vert", "frag")
        )
        return self._gl.program(vertex_shader=vertex, fragment_shader=fragment)

    def paint(self, target: moderngl.Framebuffer, shapes: Shapes, camera: Camera, pixel_ratio: float) -> None:
        """`pixel_ratio` is the number of pixels in one of ImGui's units."""
        left, top, width, height = (round(pixel_ratio * length) for length in camera.box)
        whole = target.viewport
        target.viewport = (left, whole[3] - top - height, width, height)
        self._backdrop_program["centre_colour"] = palette.SKY.now[:3]
        self._backdrop_program["edge_colour"] = palette.SKY_EDGE.now[:3]
        self._gl.disable(moderngl.BLEND)
        self._backdrop.render(moderngl.TRIANGLES, vertices=3)

        instances = shapes.instances(camera, pixel_ratio)
        self._instances.orphan(instances.nbytes)
        self._instances.write(instances)
        self._shape_program["half_view"] = width / 2, height / 2
        self._gl.enable(moderngl.BLEND)
        self._gl.blend_func = _OVER  # type: ignore[assignment]  # the stub knows only pairs
        self._shapes.render(moderngl.TRIANGLE_STRIP, vertices=4, instances=len(instances))
        target.viewport = whole
