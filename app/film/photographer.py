"""Pictures of a cart that something else moves, such as the Gymnasium environment."""

import functools

import moderngl
import numpy as np
from numpy.typing import NDArray

from swingup.app.cart.simulation import Control, LiveSimulation
from swingup.app.disk.preferences import Preferences
from swingup.app.film.context import offscreen_context
from swingup.app.scene.camera import Box, Camera
from swingup.app.scene.figure import compose
from swingup.app.scene.renderer import Renderer
from swingup.policy.config import Config
from swingup.sim.physics import Array
from swingup.sim.plant import Plant, X
from swingup.sim.task import Task

WIDTH, HEIGHT = 800, 400


@functools.cache
def _canvas() -> tuple[moderngl.Context, Renderer, moderngl.Framebuffer]:
    """One serves every cart in the process."""
    gl = offscreen_context()
    return gl, Renderer(gl), gl.simple_framebuffer((WIDTH, HEIGHT))


class Photographer:
    def __init__(self, plant: Plant, task: Task) -> None:
        self._simulation = LiveSimulation(Config.of("plain", vars(plant) | vars(task)), Control.NONE)
        self._camera, self._preferences = Camera(), Preferences()

    def picture(self, state: Array, force: float, time: float) -> NDArray[np.uint8]:
        """[height, width, RGB], so many seconds into an episode."""
        simulation, (gl, renderer, target) = self._simulation, _canvas()
        # At the start of an episode, the camera jumps.
        elapsed = time - simulation.time if time > 0 and time >= simulation.time else np.inf
        self._camera.follow(Box(0, 0, WIDTH, HEIGHT), state[X], simulation.plant.length, 1, elapsed)
        simulation.show_moment(state, force, time)
        with gl:
            target.use()
            renderer.paint(target, compose(simulation, self._camera, self._preferences, 1), self._camera, 1)
            pixels = np.frombuffer(target.read(), np.uint8)
        return pixels.reshape(HEIGHT, WIDTH, 3)[::-1].copy()
