"""All that a learner carries from one iteration to the next, but for the policy."""

import numpy as np

from swingup.policy.config import Config
from swingup.policy.critics.critic import Critic
from swingup.policy.critics.linear import LinearCritic, basis_for
from swingup.policy.critics.neural import AdamCritic
from swingup.policy.learn.updates import UPDATES
from swingup.policy.rollout.worlds import Worlds
from swingup.policy.runtime.state_dicts import StateDict, gathered, hand_out


class LearnerState:
    def __init__(self, config: Config, iteration: int) -> None:
        """As it is when a run begins, or when a branch starts afresh after so many iterations."""
        # The first of these gives the policy its weights.
        _, critic_rng, worlds_rng, update_rng = np.random.default_rng(config.run.seed).spawn(4)
        if iteration:
            worlds_rng, update_rng = np.random.default_rng([config.run.seed, iteration]).spawn(2)
        self.worlds = Worlds(worlds_rng)
        self.critic = _critic(config, critic_rng)
        self.update = UPDATES[config.learner.update](config.build_network(), update_rng)
        self.usual_return = 0.0  # of the last batch, for the constant baseline

    def state_dict(self) -> StateDict:
        return {**gathered(vars(self)), "usual_return": np.array([self.usual_return])}

    def load_state_dict(self, state: StateDict) -> None:
        hand_out(vars(self), state)
        self.usual_return = state["usual_return"].item()


def _critic(config: Config, rng: np.random.Generator) -> Critic:
    if not config.uses("critic"):
        return Critic()
    match config.learner.critic:
        case "linear":
            return LinearCritic(config, basis_for(config, rng))
        case "neural":
            return AdamCritic(config, rng)
        case "kfac":
            from swingup.policy.critics.kfac import KfacCritic  # compiled only for those who use it

            return KfacCritic(config, rng)
