"""A few trajectories of the policy on screen, computed in the background for the plots."""

import numpy as np

from swingup.app import palette
from swingup.app.jobs import loading
from swingup.app.jobs.worker import Priority, Work, Worker
from swingup.app.palette import Colour, faded
from swingup.app.plots.plot import Axis, Plot, Series, angle_axis, quantity
from swingup.policy.evaluation.standard import RETURN_SECONDS
from swingup.policy.models.policy import Policy
from swingup.sim.episodes import alive_in, hanging, starts_of
from swingup.sim.physics import Array, plotted_degrees
from swingup.sim.plant import ANGLES, X

_COUNT, _POINTS = 6, 250


def _bundle(times: Array, paths: Array, colour: Colour) -> list[Series]:
    """The first is bold, and on top."""
    faint = faded(colour, 0.4)
    others = (
        Series(f"start {index}", times, path, faint, size=1.2) for index, path in enumerate(paths[1:], 2)
    )
    return [*others, Series("start 1", times, paths[0], colour)]


class Preview:
    def __init__(self, worker: Worker) -> None:
        self.plots: tuple[Plot, ...] = ()
        self._worker = worker
        self._policy: Policy | None = None

    def follow(self, policy: Policy | None) -> None:
        if policy and policy is not self._policy:
            self._policy = policy
            self._worker.submit(self, self._work(policy), Priority.SCREEN)

    def _work(self, policy: Policy) -> Work:
        yield from loading.load_simulator()
        from swingup.policy.rollout.trajectories import roll_out

        task = policy.config.task
        starts = starts_of(task, policy.plant, np.random.default_rng(1), _COUNT)
        if not task.can_fail:
            starts[0] = hanging(policy.plant)
        steps = round(RETURN_SECONDS / policy.plant.dt)
        states, stride = roll_out(policy.plant, policy, starts, steps).states, max(1, steps // _POINTS)
        states = np.where(alive_in(task, states), states, np.nan)[:, ::stride]
        paths = np.ascontiguousarray(states.transpose(0, 2, 1), np.float64)
        x, degrees = paths[X], plotted_degrees(paths[ANGLES])
        times = stride * policy.config.plant.dt * np.arange(x.shape[1])
        title, time = "Angle (°)" if task.can_fail else "Angle (°); bold is from hanging", Axis("time (s)")
        angles = _bundle(times, degrees[0], palette.ANGLE)
        about = "The pole's angle from six starts, under this policy with no noise. Zero is upright."
        if policy.plant.poles > 1:
            rods = zip(policy.plant.rod_names, degrees[:, 0], palette.RODS, strict=False)
            angles = [Series(f"rod {name}", times, path, colour) for name, path, colour in rods]
            title = "Each rod's angle (°)" + ("" if task.can_fail else ", from hanging")
            about = "Each rod's angle in its own colour, under this policy with no noise. Zero is upright."
        self.plots = (
            Plot(
                title,
                time,
                angle_axis(not task.can_fail, 5),
                angles,
                about=about,
            ),
            Plot(
                "Position (m)",
                time,
                quantity("position (m)"),
                _bundle(times, x, palette.POSITION),
                about="Where the cart goes from six starts; bold is the first. Zero is home.",
            ),
        )
