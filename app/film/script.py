"""What a film shows: one policy, or several from along a run."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from swingup.app.cart.headlines import Headline, of_checkpoint, of_policy
from swingup.app.disk.launch import kind_of
from swingup.app.plots.curves import Curve, reward_plot
from swingup.app.plots.plot import Plot
from swingup.policy.evaluation.standard import PASS_RATE
from swingup.policy.models.policy import Policy
from swingup.policy.store.history import History
from swingup.policy.store.policy_files import load_policy, policy_name
from swingup.policy.store.run_files import load_name, load_run
from swingup.sim.errors import SwingupError

_ATTEMPT_SECONDS = 2.8  # long enough to see whether it swings up


class Scene(NamedTuple):
    policy: Policy
    seconds: float
    headline: Headline
    is_sampled: bool = False
    inset: Plot | None = None


def scenes_of(path: Path, seconds: float, *, is_time_lapse: bool) -> list[Scene]:
    kind, path = kind_of(path)
    if is_time_lapse:
        if kind != "run" or len((history := load_run(path)).checkpoints) < 2:
            raise SwingupError(f"a time lapse needs a run's folder with its timeline, and {path} is not one")
        return _time_lapse(history, seconds)
    policy = load_policy(path)
    return [
        Scene(policy, seconds, of_policy((kind == "run" and load_name(path)) or policy_name(path), policy))
    ]


def _time_lapse(history: History, seconds: float) -> list[Scene]:
    """Evenly along a log scale, since most is learned early. The last attempt gets a little longer."""
    count = max(2, round(seconds / _ATTEMPT_SECONDS) - 1)
    # Those between the first and the last are where the eye sees a difference: in the run's first eighth, or
    # until it first succeeds.
    successes = history.columns["iteration"][history.columns["success"] >= PASS_RATE]
    end = max(2, history.iteration / 8, *successes[:1])
    wanted = [0, *np.geomspace(max(2, end / 12), end, count - 2), history.iteration]
    points = [
        history.checkpoints[at] for at in sorted({history.index_near("iteration", at) for at in wanted})
    ]
    each, scenes = seconds / (len(points) + 0.7), []
    for point in points:
        is_last = point is points[-1]
        inset = reward_plot(Curve("", history), [], point, "iteration", is_log=True)._replace(title="Return")
        # A newborn policy's mean barely moves the cart, so it explores as it does in training.
        scenes.append(
            Scene(point.policy, each * (1 + 0.7 * is_last), of_checkpoint(point), not is_last, inset)
        )
    return scenes
