"""A second cart beside the user's, under another controller, from the same start and with the same shoves."""

from swingup.app.cart.simulation import Control, LiveSimulation
from swingup.app.cart.trace import Trace
from swingup.policy.models.policy import Policy


class Race:
    def __init__(self, name: str, policy: Policy) -> None:
        self.name = name
        self.simulation = LiveSimulation(policy.config, Control.POLICY)
        self.simulation.show(policy, policy.config)
        # A cart has a new trace whenever it is put somewhere.
        self._traces: tuple[Trace | None, ...] = (None, None)

    def keep_up_with(self, leader: LiveSimulation) -> None:
        """Before either moves on."""
        rival = self.simulation
        rival.paused, rival.sampled, rival.speeds[rival.control] = leader.paused, leader.sampled, leader.speed
        rival.user_input.wants_assistance = leader.is_assisted
        rival.user_input.target = leader.user_input.target
        if rival.alterations != leader.alterations:
            rival.alter_if_possible(leader.alterations)
        if leader.trace is self._traces[0] and rival.trace is not self._traces[1] and not rival.task.can_fail:
            leader.reset()  # the rival was lost, and costs since different starts would not compare
        if leader.trace is not self._traces[0]:
            rival.start_with(leader)
        self._traces = leader.trace, rival.trace
