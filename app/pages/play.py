"""The Play page: you against the policy, and each step's reward adding up."""

from imgui_bundle import imgui

from swingup.app import palette
from swingup.app.cart.headlines import Headline
from swingup.app.cart.round import Contestant, Round
from swingup.app.pages.cart.scene import scene_panel
from swingup.app.pages.timeline import timeline_panel, why_no_policy
from swingup.app.pages.train.settings import step_settings_panel
from swingup.app.plots.round import round_plots
from swingup.app.state.session import Session
from swingup.app.widgets.basic import (
    ARROW_KEYS,
    button,
    enabled,
    font_size,
    icons,
    note,
    share_of_line,
    slider,
    tip,
    wrapped,
)
from swingup.app.widgets.canvas import Canvas, side_by_side, take_room
from swingup.app.widgets.charts import Charts, placeholder
from swingup.app.widgets.setting_widget import LABEL_WIDTH
from swingup.app.widgets.theme import px


def play_controls_panel(session: Session, charts: Charts) -> None:
    play = session.play
    if not session.lesson:
        wrapped(
            "You and the policy each get ten seconds, from the same start. Every step earns a reward, "
            "and the rewards add up to the return. The higher return wins."
        )
        imgui.spacing()
    if not play.round:
        return
    task, limit = play.round.you.task, play.round.you.plant.max_force
    if not session.lesson:
        note(f"Each step's reward is {task.reward or task.built_in_reward(play.round.you.plant)}.")
    if button(f"{icons.ICON_FA_ROTATE_LEFT}  New round", "R", width=-1):
        play.close()
    if session.offers("handling"):
        speed = _slider(
            "Speed", play.speed, "%.2f×", "A pole falls faster than people react. Slow motion evens that out."
        )
        force = _slider(
            "Key's force", play.force, f"{play.force * limit:.3g} N", f"The policy may use up to {limit:g} N."
        )
        play.set_handling(speed, force)
    if session.lesson:
        step_settings_panel(session)


def _slider(label: str, value: float, text: str, about: str) -> float:
    imgui.align_text_to_frame_padding()
    imgui.text(label)
    imgui.same_line(px(LABEL_WIDTH))
    imgui.set_next_item_width(-1)
    value = slider(f"##{label}", value, 0.1, 1, text)
    tip(about)
    return value


def play_panel(session: Session, canvas: Canvas) -> None:
    if not (round_ := session.play.round):
        placeholder(why_no_policy(session))
        return
    with font_size(20):
        imgui.text_colored(palette.WARNING.now, _standing(round_, session.play.is_paused))
    boxes = side_by_side(take_room(0.55 * imgui.get_content_region_avail().y), 2)
    best = "" if session.play.best is None else f"your best is {session.play.best:z,.0f}"
    sides = (
        (round_.you, _headline("You", round_.you, best)._replace(colour=palette.PUSH)),
        (
            round_.rival,
            _headline("Policy", round_.rival, f"after {round_.policy.iteration:,} iterations")._replace(
                colour=palette.ACCENT
            ),
        ),
    )
    for index, ((cart, headline), box) in enumerate(zip(sides, boxes, strict=True)):
        scene_panel(session, canvas, f"round {index}", cart, box, headline, None, is_handled=False)
    if session.offers("timeline"):
        with enabled(not round_.has_begun):
            timeline_panel(session)
    width = share_of_line(2)
    for plot in round_plots(
        {"you": (round_.you.totals, palette.PUSH), "policy": (round_.rival.totals, palette.ACCENT)},
        round_.you.steps,
        round_.you.plant.dt,
    ):
        canvas.charts.show(plot.title, plot, (width, -1))
        imgui.same_line()


def _headline(name: str, cart: Contestant, subtitle: str) -> Headline:
    return Headline(f"{name}: return {cart.totals[-1]:z,.0f}", cart.background.error or subtitle)


def _standing(round_: Round, is_paused: bool) -> str:
    if not round_.has_begun:
        return f"Press {ARROW_KEYS} to drive. The first press starts the clock."
    if not round_.is_over:
        left = (
            round_.you.steps + 1 - max(len(round_.you.totals), len(round_.rival.totals))
        ) * round_.you.plant.dt
        return f"{left:.1f} s left" + (", paused" if is_paused else "")
    lead = round_.you.totals[-1] - round_.rival.totals[-1]
    verdict = "You win" if lead > 0 else "The policy wins" if lead < 0 else "A draw"
    return f"{verdict}. Press R for another round."
