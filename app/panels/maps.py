"""Inside the policy: maps over (θ, θ̇) with the cart's path on top, and the odds of each force now."""

import numpy as np
from imgui_bundle import imgui, implot

from swingup.app import palette
from swingup.app.charts import X, Y, begin_chart, dots, line, placeholder
from swingup.app.inside import Picture, Pictures
from swingup.app.palette import faded
from swingup.app.session import Session
from swingup.app.stage import Stage
from swingup.app.textures import Textures
from swingup.app.theme import SMALL_FONT_SIZE, px
from swingup.app.widgets import font_size, packed, share_of_line
from swingup.policy.snapshot import Policy
from swingup.sim.physics import Array

_KEY_HEIGHT = 20


def maps_panel(session: Session, textures: Textures) -> None:
    pictures, stage = session.inside.pictures, session.stage
    if not (pictures and stage.policy):
        placeholder("Drawing the maps." if stage.policy else "Waiting for a policy.")
        return
    width, path = share_of_line(len(pictures.maps) + 1), stage.phase_path()
    with font_size(SMALL_FONT_SIZE):
        for slot, picture in enumerate(pictures.maps):
            imgui.begin_child(f"map {slot}", (width, 0))
            _map(pictures, picture, textures.showing(slot, picture.pixels), path)
            _key(picture)
            imgui.end_child()
            imgui.same_line()
        _odds(stage, stage.policy)


def _map(
    pictures: Pictures, picture: Picture, texture: imgui.ImTextureRef, path: tuple[Array, Array]
) -> None:
    height = imgui.get_content_region_avail().y - px(_KEY_HEIGHT)
    if not begin_chart(picture.title, "angle (°)", height=height, y_label="spin (rad/s)"):
        return
    degrees, spin = pictures.degrees, pictures.spin
    implot.setup_axes_limits(-degrees, degrees, -spin, spin, implot.Cond_.always)
    implot.setup_axis_ticks(X, [-degrees / 2, 0, degrees / 2])
    implot.plot_image(
        "##map", texture, implot.Point(-degrees, -spin), implot.Point(degrees, spin), (0, 1), (1, 0)
    )
    line("##shadow", *path, faded(palette.TYRE, 0.6), 3.5)
    line("##path", *path, palette.TEXT, 1.5)
    dots("##now", path[0][-1:], path[1][-1:], palette.TEXT, 4)
    implot.end_plot()
    imgui.set_item_tooltip(
        "The white line is the cart on screen. Force and value are for a cart at rest at the origin."
    )


def _key(picture: Picture) -> None:
    corner, draw = imgui.get_cursor_screen_pos() - imgui.ImVec2(0, px(2)), imgui.get_window_draw_list()
    left, right = corner.x + px(62), corner.x + imgui.get_content_region_avail().x - px(46)
    low, high = picture.ends
    draw.add_text((left - imgui.calc_text_size(low).x - px(5), corner.y), packed(palette.MUTED), low)
    draw.add_text((right + px(5), corner.y), packed(palette.MUTED), high)
    edges = np.linspace(left, right, len(picture.ramp))
    for start, end, first, second in zip(edges, edges[1:], picture.ramp, picture.ramp[1:], strict=False):
        colours = map(packed, (first, second, second, first))
        draw.add_rect_filled_multi_color((start, corner.y + px(4)), (end, corner.y + px(11)), *colours)


def _odds(stage: Stage, policy: Policy) -> None:
    height = imgui.get_content_region_avail().y - px(_KEY_HEIGHT)
    if not begin_chart("Odds of each force, now", "force (N)", height=height):
        return
    limit, (forces, odds) = policy.config.plant.max_force, policy.odds(stage.states[0])
    gap = min(forces[1] - forces[0], limit / 3)
    implot.setup_axis_limits(X, -limit - gap, limit + gap, implot.Cond_.always)
    implot.setup_axis_limits(
        Y, 0, 1.02 if policy.network.forces else max(0.2, 1.05 * odds.max()), implot.Cond_.always
    )
    bars = implot.Spec(fill_color=imgui.ImVec4(*palette.ACCENT), line_weight=0)
    implot.plot_bars("##odds", forces, odds, 0.8 * gap, bars)
    applied = implot.Spec(line_color=imgui.ImVec4(*palette.FORCE), line_weight=px(2))
    implot.plot_inf_lines("##applied", np.array([stage.force]), applied)
    implot.end_plot()
    imgui.set_item_tooltip(
        "The green line is the force applied. The end bars include all that the limit clips."
    )
