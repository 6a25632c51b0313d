"""ImGui and the scene's renderer on one GL context: what the window and `swingup render` both draw with."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import moderngl
from imgui_bundle import imgui, implot
from PIL import Image

from swingup.app import palette
from swingup.app.cart.simulation import LiveSimulation
from swingup.app.disk.preferences import Preferences
from swingup.app.plots.plot import Plot
from swingup.app.scene.camera import Box, Camera
from swingup.app.scene.figure import compose
from swingup.app.scene.renderer import Renderer
from swingup.app.scene.shapes import Shapes
from swingup.app.widgets import theme
from swingup.app.widgets.charts import Charts
from swingup.app.widgets.textures import Textures

_FIXED = (
    imgui.WindowFlags_.no_decoration
    | imgui.WindowFlags_.no_move
    | imgui.WindowFlags_.no_bring_to_front_on_focus
    | imgui.WindowFlags_.no_scroll_with_mouse
    | imgui.WindowFlags_.no_background  # the cleared screen shows through, which spares a software rasteriser
)


@contextmanager
def region(name: str, box: Box) -> Iterator[None]:
    imgui.set_next_window_pos((box.left, box.top))
    imgui.set_next_window_size((box.width, box.height))
    imgui.begin(name, None, _FIXED)
    yield
    imgui.dummy((0, 0))  # ImGui insists on an item after the cursor has been moved
    imgui.end()


def take_room(height: float) -> Box:
    """So much of the present region's height, from edge to edge."""
    top = imgui.get_cursor_screen_pos().y
    imgui.dummy((0, height := max(1, round(height))))
    return Box(imgui.get_window_pos().x, top, imgui.get_window_width(), height)


def side_by_side(box: Box, count: int) -> list[Box]:
    pitch = (box.width + theme.px(2)) // count
    return [box._replace(left=box.left + index * pitch, width=pitch - theme.px(2)) for index in range(count)]


class Canvas:
    """Needs a current GL context, and owns the ImGui one."""

    def __init__(self, gl: moderngl.Context, export: Callable[[Plot, str], None] = lambda *_: None) -> None:
        self.charts, self._renderer = Charts(Textures(gl), export), Renderer(gl)
        self.cameras: defaultdict[str, Camera] = defaultdict(Camera)
        self._scenes: list[tuple[Camera, Callable[[Camera, float], Shapes]]] = []
        imgui.create_context()
        implot.create_context()
        imgui.get_io().set_ini_filename(None)  # the layout lives in the preferences
        theme.install()
        imgui.backends.opengl3_init("#version 330 core")

    def close(self) -> None:
        imgui.backends.opengl3_shutdown()
        implot.destroy_context()
        imgui.destroy_context()

    @contextmanager
    def frame(self) -> Iterator[None]:
        """The caller has set the size and the time step."""
        imgui.backends.opengl3_new_frame()
        imgui.new_frame()
        self._scenes = []
        yield
        imgui.render()

    def show(self, camera: Camera, shapes_for: Callable[[Camera, float], Shapes]) -> None:
        """Put a scene behind this frame's panels. It is composed for the camera and the interface's scale."""
        self._scenes.append((camera, shapes_for))

    def show_cart(self, camera: Camera, simulation: LiveSimulation, preferences: Preferences) -> None:
        self.show(camera, lambda camera, scale: compose(simulation, camera, preferences, scale))

    def paint(self, target: moderngl.Framebuffer) -> None:
        io = imgui.get_io()
        pixel_ratio = io.display_framebuffer_scale.x
        target.use()
        target.viewport = 0, 0, round(io.display_size.x * pixel_ratio), round(io.display_size.y * pixel_ratio)
        target.clear(*palette.PANEL.now)
        for camera, shapes_for in self._scenes:
            shapes = shapes_for(camera, imgui.get_style().font_scale_dpi)
            self._renderer.paint(target, shapes, camera, pixel_ratio)
        imgui.backends.opengl3_render_draw_data(imgui.get_draw_data())

    def photograph(self, target: moderngl.Framebuffer) -> Image.Image:
        """What was last painted."""
        return Image.frombytes("RGB", target.viewport[2:], target.read(target.viewport), "raw", "RGB", 0, -1)
