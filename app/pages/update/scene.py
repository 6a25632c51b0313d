"""The batch's own carts, in the scene."""

import math
from functools import partial

from swingup.app import palette
from swingup.app.cart.headlines import Headline
from swingup.app.names import CREDIT, SCORE, STEP, TRY
from swingup.app.plots.shading import MOST_CARTS
from swingup.app.reports import figure
from swingup.app.scene import playback
from swingup.app.scene.camera import Box, Camera
from swingup.app.scene.fan import Fan, compose_fan
from swingup.app.state.pages.slow_motion import SlowMotion
from swingup.app.widgets.canvas import Canvas, side_by_side
from swingup.app.widgets.captions import between_captions, colour_key, header
from swingup.policy.explain.update_record import UpdateRecord
from swingup.sim.physics import Array
from swingup.sim.plant import ANGLES, THETA, THETA_DOT

_ARROWS_KEY = [("arrows:", palette.MUTED), ("mean force", palette.FORCE), ("noise", palette.NOISE)]
_RETURN_KEY = [("return:", palette.MUTED), ("low", palette.RETURN_RAMP[0]), ("high", palette.RETURN_RAMP[-1])]
_CREDIT_KEY = [("credit:", palette.MUTED), ("negative", palette.BLAME), ("positive", palette.PRAISE)]


def batch_scene_panel(slow_motion: SlowMotion, record: UpdateRecord, canvas: Canvas, box: Box) -> None:
    stage, step, moment = slow_motion.stage, slow_motion.step_in(record), slow_motion.moment_in(record)

    def show(name: str, room: Box, fan: Fan, span: tuple[float, float], headline: Headline) -> Camera:
        camera, plant, task = canvas.cameras[name], record.settings.plant, record.settings.task
        camera.hold(between_captions(room, has_footer=False), span, plant.length, is_raised=task.can_fail)
        canvas.show(camera, partial(compose_fan, fan, plant))
        header(camera, headline)
        return camera

    span = playback.span(record, is_retried=stage == STEP)
    if stage == STEP:
        for index, (name, room) in enumerate(zip(("Before", "After"), side_by_side(box, 2), strict=True)):
            show(
                name, room, playback.retried(record, index, step), span, _of_retry(name, record, index, step)
            )
        return
    headline = _of_batch(slow_motion, record)
    if stage == TRY:
        fan, key = playback.tried(record, moment.cart, step), _ARROWS_KEY
    elif stage == SCORE:
        fan, key = playback.scored(record, moment.cart, step), _RETURN_KEY
    elif stage == CREDIT:
        fan, key = playback.credited(record, moment.cart, step, slow_motion.credit_in(record)), _CREDIT_KEY
    else:
        fan, key = playback.near(record, moment), _CREDIT_KEY
        span, headline = (fan.xs[0], fan.xs[0]), _of_state(record.batch.states[:, moment.step, moment.cart])
    colour_key(show("batch", box, fan, span, headline), key)


def _of_batch(slow_motion: SlowMotion, record: UpdateRecord) -> Headline:
    carts, seconds = len(record.ranking), slow_motion.step_in(record) * record.settings.step_seconds
    drawn = f"{MOST_CARTS} of its {carts:,} carts" if carts > MOST_CARTS else f"{carts} carts"
    pace = "paused" if slow_motion.is_paused else f"at {slow_motion.speed_in(record):.2g}× speed"
    return Headline(f"The batch of update {record.after.iteration:,}: {drawn}", f"{seconds:.2f} s, {pace}")


def _of_state(state: Array) -> Headline:
    lean = f"leaning {abs(math.degrees(state[THETA])):.0f}° {'right' if state[THETA] > 0 else 'left'}"
    spin = f"turning {'clockwise' if state[THETA_DOT] > 0 else 'anticlockwise'}"
    which = "One state:" if len(state[ANGLES]) == 1 else "One state: lowest rod"
    return Headline(f"{which} {lean}, {spin}", "and the moments most like it")


def _of_retry(name: str, record: UpdateRecord, index: int, step: float) -> Headline:
    rollouts, remark = record.retried[index], "from the same starts"
    if record.settings.task.can_fail:
        remark = f"{rollouts.are_going(step).sum():,} of {len(rollouts.returns):,} still up"
    return Headline(f"{name}: mean return {figure(float(rollouts.returns.mean()))}", remark)
