"""The batch's own carts, in the scene."""

import math
from functools import partial

from swingup.app import palette
from swingup.app.cart.headlines import Headline
from swingup.app.names import CREDIT, SCORE, STEP, TRY
from swingup.app.plots.shading import MOST_CARTS
from swingup.app.scene import playback
from swingup.app.scene.camera import Box
from swingup.app.scene.fan import Fan, compose_fan
from swingup.app.state.pages.slow_motion import SlowMotion
from swingup.app.widgets.canvas import Canvas, side_by_side
from swingup.app.widgets.captions import Remark, between_captions, colour_key, header
from swingup.policy.explain.update_record import UpdateRecord
from swingup.sim.plant import THETA, THETA_DOT


def batch_scene_panel(slow_motion: SlowMotion, record: UpdateRecord, canvas: Canvas, box: Box) -> None:
    stage, step, moment = slow_motion.stage, slow_motion.step_in(record), slow_motion.moment_in(record)
    carts, plant = len(record.batch.lengths), record.settings.plant
    clock = f"{step * plant.dt:.2f} s, " + (
        "paused" if slow_motion.is_paused else f"at {slow_motion.speed_in(record):.2g}× speed"
    )
    if stage == STEP:
        for index, (name, room) in enumerate(zip(("Before", "After"), side_by_side(box, 2), strict=True)):
            rollouts = record.retried[index]
            mean, standing = float(rollouts.returns.mean()), (rollouts.lengths > step) | rollouts.alive[-1]
            remark = (
                f"{standing.sum():,} of {carts:,} still up"
                if record.settings.task.can_fail
                else "from the same starts"
            )
            headline = Headline(f"{name}: mean return {mean:z,.{0 if abs(mean) >= 10 else 2}f}", remark)
            _show(
                canvas,
                name,
                record,
                playback.retried(record, index, step),
                playback.span(record, is_retried=True),
                room,
                headline,
                [],
            )
        return
    drawn = f"{MOST_CARTS} of its {carts:,} carts" if carts > MOST_CARTS else f"{carts} carts"
    headline = Headline(f"The batch of update {record.after.iteration:,}: {drawn}", clock)
    span = playback.span(record, is_retried=False)
    key: list[Remark] = [
        ("credit:", palette.MUTED),
        ("negative", palette.BLAME),
        ("positive", palette.PRAISE),
    ]
    if stage == TRY:
        fan = playback.tried(record, moment.cart, step)
        key = [
            ("arrows:", palette.MUTED),
            ("mean force", palette.FORCE),
            ("noise", palette.NOISE),
        ]
    elif stage == SCORE:
        fan = playback.scored(record, moment.cart, step)
        key = [
            ("return:", palette.MUTED),
            ("low", palette.RETURN_RAMP[0]),
            ("high", palette.RETURN_RAMP[-1]),
        ]
    elif stage == CREDIT:
        fan = playback.credited(record, moment.cart, step, slow_motion.credit_in(record))
    else:
        fan, state = playback.near(record, moment), record.batch.states[:, moment.step, moment.cart]
        lean = f"leaning {abs(math.degrees(state[THETA])):.0f}° {'right' if state[THETA] > 0 else 'left'}"
        spin = f"turning {'clockwise' if state[THETA_DOT] > 0 else 'anticlockwise'}"
        headline = Headline(f"One state: {lean}, {spin}", "and the moments most like it")
        span = (fan.xs[0], fan.xs[0])
    _show(canvas, "batch", record, fan, span, box, headline, key)


def _show(
    canvas: Canvas,
    name: str,
    record: UpdateRecord,
    fan: Fan,
    span: tuple[float, float],
    box: Box,
    headline: Headline,
    key: list[Remark],
) -> None:
    camera, plant = canvas.cameras[name], record.settings.plant
    camera.hold(
        between_captions(box, has_footer=False),
        span,
        plant.pole_length,
        is_raised=record.settings.task.can_fail,
    )
    canvas.show(camera, partial(compose_fan, fan, plant))
    header(camera, headline)
    colour_key(camera, key)
