"""A film's frames: the window's own scene and captions, drawn off screen."""

from collections.abc import Iterator, Sequence
from contextlib import closing

import numpy as np
from imgui_bundle import imgui
from PIL import Image

from swingup.app import palette
from swingup.app.cart.simulation import Control, LiveSimulation
from swingup.app.disk.preferences import Preferences
from swingup.app.film.context import offscreen_context
from swingup.app.film.script import Scene
from swingup.app.jobs.loading import Stepper
from swingup.app.scene.camera import Box, Camera
from swingup.app.widgets import theme
from swingup.app.widgets.basic import packed
from swingup.app.widgets.canvas import Canvas, region
from swingup.app.widgets.captions import between_captions, captions
from swingup.app.widgets.theme import px
from swingup.sim.errors import UserCodeError


def frames(
    scenes: Sequence[Scene],
    size: tuple[int, int],
    fps: int,
    *,
    has_swarm: bool,
    is_light: bool,
    is_still: bool,
) -> Iterator[Image.Image]:
    """For a still, only the last."""
    gl, view, box = offscreen_context(), Preferences(show_swarm=has_swarm), Box(0, 0, *size)
    target, camera = gl.simple_framebuffer(size), Camera()
    simulation = LiveSimulation(scenes[0].policy.config, Control.POLICY, rng=np.random.default_rng(0))
    if simulation.plant.poles > 1:
        Stepper.load_now()
    ends = np.maximum.accumulate(
        np.cumsum([scene.seconds * fps for scene in scenes]).round().clip(1).astype(int)
    )
    with closing(Canvas(gl)) as canvas:
        theme.apply(max(0.6, min(size[0] / 800, size[1] / 340)), is_light)
        io = imgui.get_io()
        io.display_size, io.delta_time = imgui.ImVec2(*size), 1 / fps
        for scene, count in zip(scenes, np.diff(ends, prepend=0), strict=True):
            simulation.show(scene.policy, scene.policy.config)
            simulation.sampled = scene.is_sampled
            simulation.reset()
            for left in reversed(range(count)):
                simulation.advance(1 / fps, patience=60)
                if simulation.background.error:
                    raise UserCodeError(simulation.background.error)
                pose = simulation.pose()
                camera.follow(between_captions(box, has_footer=False), pose.x, pose.length, 1, 1 / fps)
                if is_still and (left or scene is not scenes[-1]):
                    continue
                for _ in range(1 if imgui.get_frame_count() else 2):  # ImPlot fits its axes a frame late
                    with canvas.frame(), region("scene", box):
                        _words(scene, simulation, camera, canvas)
                        canvas.show_cart(camera, simulation, view)
                canvas.paint(target)
                yield canvas.photograph(target)


def _words(scene: Scene, simulation: LiveSimulation, camera: Camera, canvas: Canvas) -> None:
    captions(simulation, camera, scene.headline)
    if scene.inset:
        imgui.set_cursor_screen_pos((px(6), camera.box.top + camera.box.height - px(122)))
        corner, size = imgui.get_cursor_screen_pos(), imgui.ImVec2(px(210), px(116))
        imgui.get_window_draw_list().add_rect_filled(corner, corner + size, packed(palette.PANEL), px(4))
        inset = scene.inset._replace(x=scene.inset.x._replace(on_screen="ticks"))
        canvas.charts.show("inset", inset, (size.x, size.y))
