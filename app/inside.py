"""Pictures of the inside of the policy on screen, made in the background."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from swingup.app import loading, palette
from swingup.app.jobs import Priority, Work, Worker
from swingup.app.palette import Colour
from swingup.policy.snapshot import Policy
from swingup.sim.physics import Array

if TYPE_CHECKING:
    from swingup.policy.value_function import ValueFunction

_RAREST = 1e-5  # the share of steps that shows faintest on the map of visits


class Picture(NamedTuple):
    title: str
    pixels: NDArray[np.uint8]  # [θ̇, θ, RGBA], from the least of each
    ramp: tuple[Colour, ...]
    ends: tuple[str, str]  # what the ramp's ends stand for


class Pictures(NamedTuple):
    policy: Policy
    degrees: float  # the maps reach this far either side of upright
    spin: float
    maps: tuple[Picture, ...]


def _picture(title: str, shares: Array, ramp: tuple[Colour, ...], *ends: str) -> Picture:
    stops = np.linspace(0, 1, len(ramp))
    channels = [np.interp(np.nan_to_num(shares), stops, channel) for channel in np.transpose(ramp)]
    return Picture(title, (255 * np.stack(channels, -1)).astype(np.uint8), ramp, (ends[0], ends[1]))


class Inside:
    def __init__(self, worker: Worker) -> None:
        self.pictures: Pictures | None = None
        self._worker = worker
        self._policy: Policy | None = None
        self._is_busy = False

    def follow(self, policy: Policy, value_function: "ValueFunction | None") -> None:
        """One at a time, so that fast training skips policies and does not wait for their pictures."""
        if policy is not self._policy and not self._is_busy:
            self._policy, self._is_busy = policy, True
            self._worker.submit("maps", self._work(policy, value_function), Priority.SCREEN)

    def _work(self, policy: Policy, value_function: "ValueFunction | None") -> Work:
        try:
            yield from loading.load_learner()
            from swingup.policy.maps import maps_of

            maps, limit = maps_of(policy, value_function), policy.config.plant.max_force
            low, high = np.percentile(maps.value, [5, 99.9])
            value = (maps.value - low) / max(high - low, 1e-9)
            visits = 1 - np.log(maps.visits + _RAREST) / np.log(_RAREST)
            value_title = "Critic's value V" if value_function else "Value V, fitted for this map"
            pictures = (
                _picture(
                    "Force",
                    (1 + maps.force / limit) / 2,
                    palette.FORCE_RAMP,
                    f"−{limit:g} N",
                    f"+{limit:g} N",
                ),
                _picture(value_title, value, palette.VALUE_RAMP, f"{low:z,.0f}", f"{high:z,.0f}"),
                _picture("Visited states", 1.5 * visits, palette.VISIT_RAMP, "never", "often"),
            )
            self.pictures = Pictures(policy, float(np.degrees(maps.angle_limit)), maps.spin_limit, pictures)
            yield 0.05
        except Exception:
            self.pictures = None  # or the last policy's would pass for this one's
            raise
        finally:
            self._is_busy = False
