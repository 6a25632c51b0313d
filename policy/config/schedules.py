"""The settings that drift with the iteration. None depends on how long the run will be."""

from swingup.policy.config import Config
from swingup.policy.config.settings import Learner

_FIRST_FORESIGHT = 0.06


def worlds_at(config: Config, iteration: int) -> int:
    """Early on the way is plain, and small batches find it sooner. Fine tuning needs large ones."""
    return min(config.grown_worlds, config.learner.worlds + int(config.learner.worlds_growth * iteration))


def warmth(learner: Learner, iteration: int) -> float:
    """The share of its foresight and of its task's hardships that it has by now. It is 1 once warmed up."""
    if learner.objective != "discounted" or iteration >= learner.discount_warmup:
        return 1.0
    done = iteration / learner.discount_warmup
    return _FIRST_FORESIGHT + (1 - _FIRST_FORESIGHT) * done


def discount_at(learner: Learner, iteration: int) -> float:
    """γ. During the warm-up its foresight, 1/(1 − γ), grows to the whole."""
    if learner.objective != "discounted":
        return 1.0
    return max(0, 1 - (1 - learner.discount) / warmth(learner, iteration))


def episode_steps_at(learner: Learner, iteration: int) -> int:
    """They grow with the foresight. Under a poor policy, a cart that runs on only strays."""
    return max(1, round(learner.episode_steps * warmth(learner, iteration)))


def _annealed(learner: Learner, iteration: int) -> float:
    """From 1 down toward 0. It stays at its last value, so that a run can still train on."""
    length = learner.anneal_over
    return max(1, length - iteration) / length if length else 1.0


def step_size_at(learner: Learner, iteration: int, size: float) -> float:
    """Of a learning rate, an ascent rate or a KL radius."""
    return size * _annealed(learner, iteration) / (1 + learner.step_decay * iteration)


def min_sigma_at(learner: Learner, iteration: int) -> float:
    return learner.min_sigma / (1 + learner.sigma_decay * iteration)


def clip_ratio_at(learner: Learner, iteration: int) -> float:
    return learner.clip_ratio * (_annealed(learner, iteration) if learner.anneal_clip else 1)


def position_boost_at(learner: Learner, iteration: int) -> float:
    """The factor on the position cost in training. It fades toward 1, the true cost."""
    return 1 + (learner.position_boost - 1) / (1 + learner.boost_decay * iteration)
