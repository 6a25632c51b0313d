"""What the lab is asked: an objective, a batch size and the estimators' own settings."""

import inspect
import math
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from swingup.policy.config import WORLD_SETTINGS, Config
from swingup.policy.config.registry import ESTIMATORS
from swingup.policy.config.schedules import discount_at, warmth
from swingup.sim.errors import SettingError
from swingup.sim.setting import Group, Setting, field, when
from swingup.sim.task import SWING_UP

MAX_DISCOUNT = 0.998  # of the discounted objective, whose episodes run until γᵗ is negligible
MAX_STEPS, MAX_PARAMETERS = 400_000, 100_000
_NEGLIGIBLE = 1e-3
_USUAL_HORIZON, _USUAL_RESTART = 300, 100
_MOST_SOLVED = 700
_NETWORK = ("policy", "forces", "inputs", "activation", "width", "depth", "mirror")


class Variant(NamedTuple):
    """A row of the lab."""

    label: str
    credit: str
    estimator: str
    baseline: str = "value"


_BUILT_IN = {
    "reinforce": Variant("REINFORCE", "the whole trajectory's return", "reinforce"),
    "rewards-to-go": Variant("rewards-to-go", "Rₜ, the rewards from then on", "rewards-to-go"),
    "baseline-constant": Variant("less a constant", "Rₜ − its usual size", "baseline", "constant"),
    "baseline-leave-one-out": Variant(
        "leave-one-out", "Rₜ − the other carts' mean Rₜ", "baseline", "leave-one-out"
    ),
    "baseline-value": Variant("less V", "Rₜ − a learned V(s)", "baseline"),
    "actor-critic": Variant("actor-critic", "q(s, a) − V(s), both learned", "actor-critic"),
    "compatible": Variant("compatible", "u · score, with u fitted to Rₜ − V", "compatible"),
    "gae": Variant("GAE", "V's errors ahead, fading by γλ", "gae"),
}


def variants() -> dict[str, Variant]:
    """The built-in rows, and one for each estimator of a plugin."""
    users = {
        name: inspect.getdoc(each.function) or "your own" for name, each in ESTIMATORS.items() if each.path
    }
    return _BUILT_IN | {name: Variant(name, text.splitlines()[0], name) for name, text in users.items()}


@dataclass(frozen=True)
class Question(Group):
    objective: Literal["finite-horizon", "discounted", "average-reward"] = field(
        "finite-horizon",
        Setting(
            "Objective",
            "Whose gradient counts as the truth. finite-horizon: the return, the sum of an episode's "
            "rewards. discounted: that sum, with later rewards worth less. average-reward: the reward per "
            "step in the long run.",
        ),
    )
    worlds: int = field(
        16,
        Setting(
            "Batch size",
            "How many carts, each with one trajectory, go into each estimate of the gradient. More average "
            "out the luck, so the estimates scatter less.",
            "carts",
            (2, 1024),
            (2, 256),
        ),
    )
    horizon: int = field(
        _USUAL_HORIZON,
        Setting(
            "Horizon",
            "How many steps each cart's trajectory lasts. Longer shows more of what an action leads to, but "
            "each batch takes longer to draw.",
            "steps",
            (1, 10_000),
            (20, 2000),
            needs=when(objective="finite-horizon average-reward", goal="swing-up"),
        ),
    )
    discount: float = field(
        1.0,
        Setting(
            "Discount γ",
            "What a reward one step later is worth, beside the same reward now. Lower makes the estimates "
            "less noisy. Under finite-horizon the truth stays undiscounted, so anything below 1 also biases "
            "them.",
            "per step",
            (0, 1),
            (0.8, 1),
            needs=when(objective="finite-horizon discounted"),
        ),
    )
    discount_weighting: bool = field(
        True,
        Setting(
            "Weight by γ^t",
            "Multiplies the credit at step t by γ^t, as the exact gradient of the discounted return "
            "requires. Most code leaves this out, which is biased: the estimates are off even on average.",
            needs=when(objective="discounted"),
        ),
    )
    gae_lambda: float = field(
        0.9,
        Setting(
            "Trace λ",
            "How far the GAE estimator relies on real rewards over the critic's predictions. 0 trusts the "
            "critic after one step: steady, but wrong if the critic is. 1 trusts the rewards: right on "
            "average, but noisy.",
            "ratio",
            (0, 1),
            (0, 1),
        ),
    )
    reward_offset: float = field(
        0.0,
        Setting(
            "Reward offset",
            "A constant added to every reward. No action is better or worse for it, so the true gradient is "
            "the same, but an estimator with no baseline can get far noisier.",
            "per step",
            (-1e3, 1e3),
            (-10, 10),
            needs=SWING_UP,
        ),
    )


def steps_until_negligible(discount: float) -> int:
    return max(1, math.ceil(math.log(_NEGLIGIBLE) / math.log(max(discount, _NEGLIGIBLE))))


def _restart_steps(trained: Config) -> int:
    """Under the average reward, the mean time between a cart's restarts."""
    if trained.learner.objective != "average-reward":
        return _USUAL_RESTART
    return min(trained.learner.episode_steps, round(1 / (1 - MAX_DISCOUNT)))


@dataclass(frozen=True)
class Setup:
    """A question about a policy. The lab uses its true rewards, with none of the aids that trained it."""

    trained: Config
    question: Question

    @classmethod
    def about(cls, trained: Config, iteration: int | None = None, /, **settings: object) -> "Setup":
        """The policy's own objective, λ and horizon, and its γ at that iteration, unless others are given."""
        learner, discount = trained.learner, trained.learner.discount
        if iteration is not None and warmth(learner, iteration) < 1:
            discount = round(discount_at(learner, iteration), 3)
        objective = Question(objective=settings.get("objective", learner.objective)).objective  # type: ignore[arg-type]
        horizon = learner.horizon if learner.objective == "finite-horizon" else _USUAL_HORIZON
        worlds = 16 if trained.weight_count <= _MOST_SOLVED else 4  # so that a picture comes soon
        if objective == "average-reward":  # long, to dilute the errors of the V that closes each trajectory
            horizon, worlds = 8 * _restart_steps(trained), worlds // 2
        usual = {
            "objective": objective,
            "worlds": worlds,
            "horizon": horizon,
            "discount": min(discount, MAX_DISCOUNT) if objective == "discounted" else 1,
            "gae_lambda": learner.gae_lambda,
        }
        return cls(trained, Question(**usual | settings))  # type: ignore[arg-type]

    def __post_init__(self) -> None:
        question = self.question
        if question.objective == "discounted" and question.discount > MAX_DISCOUNT:
            raise SettingError(f"the lab's discounted objective needs a discount of at most {MAX_DISCOUNT}")
        if question.reward_offset and not self.uses("reward_offset"):
            raise SettingError("where episodes can fail, a reward offset would change the objective")
        if (steps := question.worlds * self.length) > MAX_STEPS:
            raise SettingError(f"a batch would have {steps:,} steps, and the lab's limit is {MAX_STEPS:,}")
        self.config()  # refuses an objective that does not go with the task

    def offset_by(self, offset: float) -> "Setup":
        return Setup(self.trained, replace(self.question, reward_offset=offset))

    def uses(self, name: str) -> bool:
        (setting,) = (setting for setting in Question.settings() if setting.name == name)
        return setting.has_effect({"objective": self.question.objective, "goal": self.trained.task.goal})

    @property
    def discount(self) -> float:
        return self.question.discount if self.uses("discount") else 1.0

    @property
    def restart_steps(self) -> int:
        return _restart_steps(self.trained)

    @property
    def length(self) -> int:
        if self.question.objective == "discounted":
            return steps_until_negligible(self.discount)
        return self.question.horizon if self.uses("horizon") else self.trained.task.step_limit

    @property
    def objective_text(self) -> str:
        return {
            "finite-horizon": f"the undiscounted return of {self.length:,} steps",
            "discounted": f"the return discounted by γ = {self.discount:g}",
            "average-reward": f"the average reward, with a restart every {self.restart_steps} steps or so",
        }[self.question.objective]

    @property
    def variants(self) -> dict[str, Variant]:
        is_endless = self.question.objective == "average-reward"
        return {
            name: row
            for name, row in variants().items()
            if not (is_endless and ESTIMATORS[row.estimator].uses_whole_return)
        }

    def config(self, **settings: object) -> Config:
        """A plain learner that draws and scores batches as the question asks."""
        trained, question = self.trained, self.question
        values = {
            **{name: trained[name] for name in (*WORLD_SETTINGS, *_NETWORK)},
            "network": trained.network_name,
            "action_time": trained.learner.action_time,
            "objective": question.objective,
            "worlds": question.worlds,
            "horizon": self.length,
            "step_limit": self.length,
            "episode_steps": self.restart_steps,
            "discount_weighting": question.discount_weighting,
            "gae_lambda": question.gae_lambda,
            # So that the compatible critic is fitted as nearly as the network's size allows.
            "damping": 1e-4,
            "solver_steps": 0
            if trained.weight_count <= _MOST_SOLVED and trained.network_name == "mlp"
            else 40,
        }
        return Config.of(trained.name, values | settings)
