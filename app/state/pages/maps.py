"""Pictures of the inside of the policy on screen, made in the background."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from swingup.app import palette
from swingup.app.jobs import loading
from swingup.app.jobs.worker import Priority, Work, Worker
from swingup.app.plots.plot import Image, Plot, phase_axes
from swingup.policy.models.policy import Policy
from swingup.sim.plant import Plant

if TYPE_CHECKING:
    from swingup.policy.critics.critic import ValueFunction
    from swingup.policy.evaluation.maps import Maps

_RAREST = -5.0  # log10 of the share of steps that shows faintest on the map of visits

_ABOUT = (
    "Which way the policy pushes at each angle and spin, with the cart at rest at home. Green is to the "
    "right.",
    "How much return is to come from each angle and spin, with the cart at rest at home. Lighter is better.",
    "Where the carts spend their time in training. The policy learns only where they go.",
)


class Pictures(NamedTuple):
    policy: Policy
    maps: tuple[Plot, ...]


def _plots(maps: "Maps", plant: Plant, value_title: str) -> tuple[Plot, ...]:
    limit, known = plant.max_force, maps.value[np.isfinite(maps.value)]
    low, high = np.percentile(known, [5, 100]).tolist() if len(known) else (0, 0)
    images = {
        "Force" if plant.poles == 1 else "Force, with the rods in line": Image.of(
            "force (N)", maps.force, palette.FORCE_RAMP, (-limit, limit), f"−{limit:g} N", f"+{limit:g} N"
        ),
        value_title: Image.of(
            "value",
            maps.value,
            palette.VALUE_RAMP,
            (low, max(high, low + 1e-6)),
            f"{low:z,.0f}",
            f"{high:z,.0f}",
            blank=palette.UNKNOWN,
        ),
        "Visited states": Image.of(
            "log10 of the share of steps",
            np.log10(maps.visits + 10**_RAREST),
            palette.VISIT_RAMP,
            (_RAREST, _RAREST / 3),
            "never",
            "often",
        ),
    }
    axes = phase_axes(float(np.degrees(maps.angle_limit)), maps.spin_limit)
    note = "The white line is the cart on screen."
    if plant.poles > 1:
        note = "Force and value are for rods in line. The visits, and the white line, are the lowest rod's."
    return tuple(
        Plot(title, *axes, image=image, about=f"{about} {note}")
        for (title, image), about in zip(images.items(), _ABOUT, strict=True)
    )


class PolicyMaps:
    def __init__(self, worker: Worker) -> None:
        self.pictures: Pictures | None = None
        self._worker = worker
        self._policy: Policy | None = None
        self._is_busy = False

    def follow(self, policy: Policy, value_function: "ValueFunction | None") -> None:
        """One at a time, so that fast training skips policies and does not wait for their pictures."""
        if policy is not self._policy and not self._is_busy:
            self._policy, self._is_busy = policy, True
            self._worker.submit(self, self._work(policy, value_function), Priority.SCREEN)

    def _work(self, policy: Policy, value_function: "ValueFunction | None") -> Work:
        try:
            yield from loading.load_learner(policy.config)
            from swingup.policy.evaluation.maps import maps_of

            title = "Critic's V; grey is unvisited" if value_function else "Return from here, measured"
            plots = _plots(maps_of(policy, value_function), policy.plant, title)
            self.pictures = Pictures(policy, plots)
            yield 0.05
        except Exception:
            self.pictures = None  # or the last policy's would pass for this one's
            raise
        finally:
            self._is_busy = False
