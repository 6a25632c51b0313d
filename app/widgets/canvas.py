"""ImGui and the scene's renderer on one GL context: what the window and `swingup render` both draw with."""

from collections.abc import Callable, Iterator, Sequence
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
def region(name: str, box: Box, *, is_on_top: bool = False) -> Iterator[None]:
    imgui.set_next_window_pos((box.left, box.top))
    imgui.set_next_window_size((box.width, box.height))
    solid = imgui.WindowFlags_.no_background | imgui.WindowFlags_.no_bring_to_front_on_focus
    imgui.begin(name, None, _FIXED ^ solid if is_on_top else _FIXED)
    yield
    imgui.end()


class Canvas:
    """Needs a current GL context, and owns the ImGui one."""

    def __init__(self, gl: moderngl.Context, export: Callable[[Plot, str], None] = lambda *_: None) -> None:
        self.charts, self._renderer = Charts(Textures(gl), export), Renderer(gl)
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
        yield
        imgui.render()

    def paint(
        self, target: moderngl.Framebuffer, scenes: Sequence[tuple[LiveSimulation, Camera]], view: Preferences
    ) -> None:
        """A race has no swarm, which would only hide who is ahead."""
        view = view.model_copy(update={"show_swarm": False}) if len(scenes) > 1 else view
        io = imgui.get_io()
        pixel_ratio = io.display_framebuffer_scale.x
        target.use()
        target.viewport = 0, 0, round(io.display_size.x * pixel_ratio), round(io.display_size.y * pixel_ratio)
        target.clear(*palette.PANEL.now)
        for simulation, camera in scenes:
            shapes = compose(simulation, camera, view, imgui.get_style().font_scale_dpi)
            self._renderer.paint(target, shapes, camera, pixel_ratio)
        imgui.backends.opengl3_render_draw_data(imgui.get_draw_data())

    def photograph(self, target: moderngl.Framebuffer) -> Image.Image:
        """What was last painted."""
        return Image.frombytes("RGB", target.viewport[2:], target.read(target.viewport), "raw", "RGB", 0, -1)
