"""A second cart beside the user's, under another controller, from the same start and with the same shoves."""

from swingup.app.stage import Control, Stage
from swingup.policy.snapshot import Policy


class Race:
    def __init__(self, name: str, policy: Policy) -> None:
        self.name = name
        self.stage = Stage(policy.config, Control.POLICY)
        self.stage.show(policy, policy.config)
        self._placements = -1

    def keep_up_with(self, leader: Stage) -> None:
        """Before either moves on."""
        rival = self.stage
        rival.paused, rival.sampled, rival.speeds[rival.control] = leader.paused, leader.sampled, leader.speed
        if leader.placements != self._placements:
            self._placements = leader.placements
            rival.start_with(leader)
