"""The Landscape page: the map of the return, and the cart that obeys the point on it."""

from functools import partial

from imgui_bundle import imgui

from swingup.app import palette
from swingup.app.cart.headlines import Headline
from swingup.app.commands.pages import ask_landscape
from swingup.app.names import CLOUD, ELLIPSE, GRADIENT, LAYERS, NATURAL, PLAIN
from swingup.app.pages.cart.scene import scene_panel
from swingup.app.plots.landscape import LAYER_COLOURS, climb_plot, map_plot
from swingup.app.state.session import Session
from swingup.app.widgets.basic import font_size, icons, note, tip, wrapped
from swingup.app.widgets.canvas import Canvas, take_room
from swingup.app.widgets.charts import Charts, placeholder
from swingup.app.widgets.setting_widget import group_widgets
from swingup.app.widgets.theme import SMALL_FONT_SIZE, px
from swingup.policy.explain.landscape import REWARD

_KEY = {
    GRADIENT: (
        icons.ICON_FA_ARROW_RIGHT_LONG,
        "The way that is really uphill, drawn as the plain step that it would give.",
    ),
    CLOUD: ("∴", "Where a plain step would land, for each of 100 batches. A learner sees only one of them."),
    ELLIPSE: ("◯", "Every step to this ellipse changes what the policy does by the same amount."),
    PLAIN: ("━", "Twenty updates, each along one batch's estimate. A path ends if it leaves the map."),
    NATURAL: ("━", "Twenty updates, each to the point of its ellipse that the batch thinks best."),
}


def landscape_controls_panel(session: Session, charts: Charts) -> None:
    landscape = session.landscape
    if not session.lesson:
        wrapped(
            "This policy has only two weights, so every policy is a point on a map. Click or drag to move it."
        )
        note(f"Your run is not touched. It balances for up to 2 s, and each step earns {REWARD}.")
        imgui.spacing()
    ascent = landscape.question.ascent
    group_widgets(
        ascent,
        partial(ask_landscape, session),
        [each.name for each in ascent.settings() if session.offers(each.name)],
    )
    if session.offers("layers"):
        imgui.separator_text("On the map")
        for layer in LAYERS:
            if imgui.checkbox(layer, layer in landscape.layers)[0]:
                landscape.toggle(layer)
            tip(_KEY[layer][1])


def landscape_panel(session: Session, canvas: Canvas) -> None:
    landscape, room = session.landscape, imgui.get_content_region_avail()
    (point, _), terrain, survey = landscape.question, landscape.map.terrain, landscape.survey
    if not terrain:
        placeholder("Running carts at every point of the map.")
        return
    height = min(0.63 * room.y, 0.4 * room.x + px(60))
    if held := canvas.charts.show(
        "landscape", map_plot(terrain, point, survey, landscape.layers), (-1, height)
    ):
        landscape.move_to(held)
    _key(landscape.layers)

    has_path = survey and landscape.layers & {PLAIN, NATURAL}
    top = imgui.get_cursor_screen_pos()
    box = take_room(imgui.get_content_region_avail().y)
    width = round((0.52 if has_path else 1) * box.width)
    subject = "Before learning, it" if has_path else "The white point"
    earns = f"{subject} earns {survey.slope.expected_return:z.0f}" if survey else subject
    headline = Headline(
        earns, f"force = {point[0]:z.1f} × angle + {point[1]:z.1f} × spin".replace("+ -", "− ")
    )
    scene_panel(session, canvas, "landscape", landscape.simulation, box._replace(width=width), headline, None)
    if survey and has_path:
        imgui.set_cursor_screen_pos((box.left + width + px(6), top.y))
        canvas.charts.show("climb", climb_plot(terrain, survey, landscape.layers))


def _key(layers: frozenset[str]) -> None:
    """On the map's own dark ground, since it has the map's colours."""
    entries = [
        ("● the start", palette.CHALK, "The policy on the cart, where the paths begin."),
        ("✕ the top", palette.CHALK, "The best policy."),
    ]
    entries += [
        (f"{_KEY[name][0]} {name}", LAYER_COLOURS[name], _KEY[name][1]) for name in LAYERS if name in layers
    ]
    imgui.push_style_color(imgui.Col_.child_bg, palette.HILL_RAMP[0].now)
    imgui.push_style_var(imgui.StyleVar_.window_padding, (px(10), px(4)))
    imgui.begin_child(
        "key", (0, 0), imgui.ChildFlags_.auto_resize_y | imgui.ChildFlags_.always_use_window_padding
    )
    with font_size(SMALL_FONT_SIZE):
        for index, (text, colour, about) in enumerate(entries):
            if index:
                imgui.same_line(0, px(12))
                if imgui.get_content_region_avail().x < imgui.calc_text_size(text).x:
                    imgui.new_line()
            imgui.text_colored(colour.dark, text)
            tip(about)
    imgui.end_child()
    imgui.pop_style_var()
    imgui.pop_style_color()
