"""The settings of a learner and of a run.

Each default is the plain, unaided choice, and presets add the aids. A stored policy that predates a
setting therefore still reads as what it was.
"""

from dataclasses import dataclass
from typing import Literal

from swingup.sim.plant import ENDLESS, FAILING, SWING_UP
from swingup.sim.setting import Group, Setting, field, when

MAX_ITERATIONS = 10_000_000

_GAUSSIAN, _NETWORK = when(policy="gaussian"), when(policy="gaussian softmax")
_DISCOUNTED = when(objective="discounted")
_NATURAL, _PPO = when(update="natural"), when(update="ppo")
_FISHER = _NATURAL + when(estimator="compatible")
_CRITIC = (
    when(objective="discounted average-reward")
    + when(estimator="actor-critic compatible gae")
    + when(estimator="baseline", baseline="value")
)


@dataclass(frozen=True)
class Learner(Group):
    objective: Literal["finite-horizon", "discounted", "average-reward"] = field(
        "finite-horizon", Setting("Objective", "An episode's sum, a discounted sum, or a rate.", primary=True)
    )
    policy: Literal["gaussian", "softmax", "linear-softmax"] = field(
        "gaussian", Setting("Policy", "Any force, or a choice among a few.", primary=True)
    )
    estimator: Literal["reinforce", "rewards-to-go", "baseline", "actor-critic", "compatible", "gae"] = field(
        "rewards-to-go", Setting("Estimator", "What multiplies the score of each action.", primary=True)
    )
    baseline: Literal["constant", "leave-one-out", "value"] = field(
        "value",
        Setting(
            "Baseline",
            "What is taken from the rewards-to-go.",
            primary=True,
            needs=when(estimator="baseline"),
        ),
    )
    update: Literal["ascent", "adam", "natural", "ppo"] = field(
        "adam", Setting("Update", "How the gradient becomes a step.", primary=True)
    )
    ascent_rate: float = field(
        1e-5,
        Setting(
            "Ascent rate",
            "The step is this times the gradient.",
            "×",
            (1e-12, 1e9),
            (1e-7, 0.1),
            live=True,
            primary=True,
            needs=when(update="ascent"),
        ),
    )
    learning_rate: float = field(
        0.01,
        Setting(
            "Learning rate",
            "How far Adam moves each weight.",
            "per step",
            (1e-9, 1e9),
            (1e-4, 0.3),
            live=True,
            primary=True,
            needs=when(update="adam ppo"),
        ),
    )
    kl_radius: float = field(
        0.01,
        Setting(
            "KL radius",
            "How far one step may move the policy.",
            "nats",
            (1e-9, 100),
            (1e-3, 0.3),
            live=True,
            primary=True,
            needs=_NATURAL,
        ),
    )
    worlds: int = field(
        256,
        Setting(
            "Worlds",
            "Carts in each iteration, before any growth.",
            "carts",
            (1, 100_000),
            (8, 2048),
            live=True,
            primary=True,
        ),
    )
    batch_steps: int = field(
        0,
        Setting(
            "Batch steps",
            "If not 0, episodes to this many steps, not worlds.",
            "steps",
            (0, 500_000),
            (0, 10_000),
            live=True,
            primary=True,
            needs=when(goal=FAILING),
        ),
    )
    horizon: int = field(
        250,
        Setting(
            "Horizon",
            "Steps of each cart in one iteration.",
            "steps",
            (1, 10_000),
            (8, 500),
            live=True,
            primary=True,
            needs=SWING_UP,
        ),
    )
    discount: float = field(
        0.99,
        Setting(
            "Discount γ",
            "What a reward one step later is worth.",
            "per step",
            (0, 0.9999),
            (0.9, 0.999),
            live=True,
            primary=True,
            needs=_DISCOUNTED,
        ),
    )
    initial_sigma: float = field(
        0.5,
        Setting(
            "Initial σ",
            "Exploration noise at the start.",
            "× limit",
            (0.01, 2),
            (0.05, 1.5),
            primary=True,
            needs=_GAUSSIAN,
        ),
    )
    min_sigma: float = field(
        0.01,
        Setting(
            "Least σ",
            "Exploration never falls below this.",
            "× limit",
            (0.01, 2),
            (0.01, 1),
            live=True,
            needs=_GAUSSIAN,
        ),
    )
    max_sigma: float = field(
        3.0,
        Setting(
            "Most σ",
            "By 3, nearly every action is clipped.",
            "× limit",
            (0.01, 10),
            (0.5, 5),
            live=True,
            needs=_GAUSSIAN,
        ),
    )
    forces: int = field(
        5,
        Setting(
            "Forces",
            "Spread evenly from one limit to the other.",
            "count",
            (2, 21),
            (2, 11),
            needs=when(policy="softmax linear-softmax"),
        ),
    )
    width: int = field(
        16,
        Setting("Network width", "Units in each hidden layer.", "units", (1, 512), (4, 256), needs=_NETWORK),
    )
    depth: int = field(
        1,
        Setting(
            "Network depth", "Hidden layers; 0 is a linear policy.", "layers", (0, 4), (0, 3), needs=_NETWORK
        ),
    )
    mirror: bool = field(True, Setting("Mirror symmetry", "A mirrored state gets the opposite force."))
    normalise: bool = field(False, Setting("Normalise", "Give the batch's weights mean 0 and spread 1."))
    discount_weighting: bool = field(
        False, Setting("Weight by γ^t", "Unbiased, but late steps count for little.", needs=_DISCOUNTED)
    )
    gae_lambda: float = field(
        0.9,
        Setting(
            "Trace λ",
            "GAE and critics: 0 trusts V, 1 the rewards.",
            "ratio",
            (0, 1),
            (0, 1),
            live=True,
            needs=_CRITIC,
        ),
    )
    worlds_growth: float = field(
        0.0,
        Setting(
            "Batch growth",
            "Carts added to the batch at each iteration.",
            "carts",
            (0, 1000),
            (0, 4),
            live=True,
        ),
    )
    most_worlds: int = field(
        512,
        Setting("Grown batch", "The batch stops growing here.", "carts", (1, 100_000), (64, 4096), live=True),
    )
    discount_warmup: int = field(
        0,
        Setting(
            "γ warm-up",
            "γ starts short-sighted and grows this long.",
            "iters",
            (0, 1_000_000),
            (0, 200),
            live=True,
            needs=_DISCOUNTED,
        ),
    )
    episode_steps: int = field(
        400,
        Setting(
            "Episode length",
            "A cart runs this long before it restarts.",
            "steps",
            (1, 1_000_000),
            (50, 2000),
            live=True,
            needs=when(objective="discounted average-reward", goal=ENDLESS),
        ),
    )
    critic_features: int = field(
        64,
        Setting(
            "Critic features",
            "Random cosines in the linear critic.",
            "count",
            (0, 1024),
            (0, 256),
            needs=_CRITIC,
        ),
    )
    critic_memory: float = field(
        0.0,
        Setting(
            "Critic memory",
            "Weight of earlier batches in its fit.",
            "ratio",
            (0, 0.999),
            (0, 0.95),
            live=True,
            needs=_CRITIC,
        ),
    )
    critic_ridge: float = field(
        1e-4,
        Setting(
            "Critic ridge",
            "Shrinks its weights, to steady the fit.",
            "ratio",
            (1e-9, 10),
            (1e-5, 0.01),
            live=True,
            needs=_CRITIC,
        ),
    )
    damping: float = field(
        0.1,
        Setting(
            "Damping",
            "Added to the Fisher matrix's diagonal.",
            "1/w²",
            (1e-6, 1e3),
            (1e-3, 1),
            live=True,
            needs=_FISHER,
        ),
    )
    solver_steps: int = field(
        10,
        Setting(
            "Solver steps",
            "Of conjugate gradients; 0 solves exactly.",
            "steps",
            (0, 1000),
            (0, 50),
            live=True,
            needs=_FISHER,
        ),
    )
    thinning: int = field(
        1,
        Setting(
            "Thinning",
            "V and a natural step's F use one step in so many.",
            "steps",
            (1, 1000),
            (1, 16),
            live=True,
            needs=_CRITIC + _NATURAL,
        ),
    )
    clip_ratio: float = field(
        0.2,
        Setting(
            "Clip ratio",
            "Past 1 ± this, a likelier action gains nothing.",
            "ratio",
            (1e-3, 10),
            (0.05, 0.5),
            live=True,
            needs=_PPO,
        ),
    )
    epochs: int = field(
        4, Setting("Epochs", "Passes over each batch.", "passes", (1, 100), (1, 16), live=True, needs=_PPO)
    )
    minibatches: int = field(
        4,
        Setting("Minibatches", "Adam steps in each pass.", "parts", (1, 256), (1, 16), live=True, needs=_PPO),
    )
    step_decay: float = field(
        0.0,
        Setting(
            "Step decay", "Steps shrink by 1 + this × iteration.", "1/iter", (0, 10), (0, 0.1), live=True
        ),
    )
    position_boost: float = field(
        1.0,
        Setting(
            "Position boost",
            "Shaping: train on this times the x² cost.",
            "×",
            (0, 1e4),
            (1, 100),
            live=True,
            needs=SWING_UP,
        ),
    )
    boost_decay: float = field(
        0.0,
        Setting(
            "Boost decay",
            "The boost fades by 1 + this × iteration.",
            "1/iter",
            (0, 10),
            (0, 0.1),
            live=True,
            needs=SWING_UP,
        ),
    )
    effort_weight: float = field(
        0.0,
        Setting(
            "Effort weight",
            "Shaping: force² costs, against chatter.",
            "1/limit²",
            (0, 1e3),
            (0, 0.1),
            live=True,
            needs=SWING_UP,
        ),
    )
    stop_penalty: float = field(
        0.0,
        Setting(
            "Stop penalty",
            "Shaping: (x/limit)^4 costs this.",
            "per step",
            (0, 1e4),
            (0, 50),
            live=True,
            needs=when(goal=ENDLESS, rail_limit="set"),
        ),
    )
    wild_starts: float = field(
        0.0,
        Setting(
            "Wild starts",
            "Far out and whirling, to learn to recover.",
            "share",
            (0, 1),
            (0, 0.5),
            live=True,
            needs=SWING_UP,
        ),
    )
    weight_clip: float = field(
        0.0,
        Setting(
            "Weight clip",
            "Caps weights at this × their mean size; 0 is off.",
            "×",
            (0, 1e3),
            (0, 20),
            live=True,
        ),
    )
    upright_focus: float = field(
        0.0,
        Setting(
            "Upright focus",
            "Extra weight for actions near upright.",
            "×",
            (0, 1e3),
            (0, 50),
            live=True,
            needs=SWING_UP,
        ),
    )


@dataclass(frozen=True)
class Schedule(Group):
    seed: int = field(
        0,
        Setting(
            "Seed",
            "Fixes the first weights and all the noise.",
            "number",
            (0, 2**31 - 1),
            (0, 99),
            primary=True,
        ),
    )
    iterations: int = field(
        1000,
        Setting(
            "Iterations",
            "Training stops after this many.",
            "iters",
            (0, MAX_ITERATIONS),
            (10, 20_000),
            live=True,
            primary=True,
        ),
    )
    threads: int = field(
        0, Setting("Threads", "For large batches; 0 is one for each core.", "threads", (0, 256), (0, 8))
    )
    pace: int = field(
        25,
        Setting(
            "Pace", "What the window shows in its first 20 s.", "iters", (1, 1_000_000), (5, 5000), live=True
        ),
    )
