"""What follows from several settings together. Each is worded as messages show it."""

from typing import TYPE_CHECKING

from swingup.policy.config.registry import ESTIMATORS
from swingup.sim.plant import Plant
from swingup.sim.task import BUILT_IN_REWARD, Task

if TYPE_CHECKING:
    from swingup.policy.config.settings import Learner

HAS_CRITIC = "the method needs a critic"
NEEDS_Q = "an estimator that needs q"
NEEDS_BASELINE = "estimator is baseline"
FITS_SCORES = "estimator is compatible"
NOT_TWINS = "any network but twins"
HAS_RAIL = "rail_limit is set"
SYMMETRIC_REWARD = "the reward is the same in a mirror"


def facts_about(learner: "Learner", plant: Plant, task: Task) -> dict[str, bool]:
    estimator = ESTIMATORS.get(learner.estimator)
    asked = set(estimator.arguments if estimator else ())
    needs_values = bool(asked & {"values", "action_values", "compatible_weights"})
    needs_values |= "baselines" in asked and learner.baseline == "value"
    return {
        # Under the other objectives, V stands for what follows a batch.
        HAS_CRITIC: needs_values or learner.objective != "finite-horizon",
        NEEDS_Q: "action_values" in asked,
        NEEDS_BASELINE: "baselines" in asked,
        FITS_SCORES: "compatible_weights" in asked,
        NOT_TWINS: learner.network != "twins" or learner.policy == "linear-softmax",
        HAS_RAIL: bool(plant.rail_limit),
        BUILT_IN_REWARD: not task.reward,
        SYMMETRIC_REWARD: task.centre(plant) is not None,
    }
