"""The settings of a learner and of a run.

Each default is the plain, unaided choice, and presets add the aids. A stored policy that predates a
setting therefore still reads as what it was.
"""

from dataclasses import dataclass
from typing import Literal

from swingup.policy.config.facts import FITS_SCORES, HAS_CRITIC, HAS_RAIL, NEEDS_BASELINE, SYMMETRIC_REWARD
from swingup.policy.config.registry import ESTIMATORS, NETWORKS
from swingup.sim.setting import Group, Setting, field, when
from swingup.sim.task import BUILT_IN_COST, BUILT_IN_REWARD, SWING_UP

MAX_ITERATIONS = 10_000_000

_GAUSSIAN, _NETWORK = when(policy="gaussian"), when(policy="gaussian softmax")
_MLP = when(policy="gaussian softmax", network="mlp")
_DISCOUNTED = when(objective="discounted")
_NATURAL, _PPO = when(update="natural"), when(update="ppo")
_FISHER = _NATURAL + when(FITS_SCORES)
_CRITIC = when(HAS_CRITIC)
_LINEAR_CRITIC, _NEURAL_CRITIC = when(HAS_CRITIC, critic="linear"), when(HAS_CRITIC, critic="neural")
_MINIBATCHES = _PPO + _NEURAL_CRITIC
# A network can be made symmetric only from odd inputs and odd units.
_SYMMETRIC = when(SYMMETRIC_REWARD, inputs="tailored", network="mlp", activation="isru tanh") + when(
    SYMMETRIC_REWARD, inputs="tailored", policy="linear-softmax"
)


@dataclass(frozen=True)
class Learner(Group):
    objective: Literal["finite-horizon", "discounted", "average-reward"] = field(
        "finite-horizon", Setting("Objective", "An episode's sum, a discounted sum, or a rate.", primary=True)
    )
    policy: Literal["gaussian", "softmax", "linear-softmax"] = field(
        "gaussian", Setting("Policy", "Any force, or a choice among a few.", primary=True)
    )
    estimator: str = field(
        "rewards-to-go",
        Setting("Estimator", "How each action gets its credit.", primary=True, registry=ESTIMATORS),
    )
    baseline: Literal["constant", "leave-one-out", "value"] = field(
        "value",
        Setting(
            "Baseline",
            "What is taken from the rewards-to-go.",
            primary=True,
            needs=when(NEEDS_BASELINE),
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
    batching: Literal["episodes", "steps"] = field(
        "episodes",
        Setting(
            "Batching",
            "Whole episodes, or a horizon's steps of carts that run on.",
            primary=True,
            needs=when(goal="balance", objective="discounted"),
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
            needs=when(goal="balance", objective="finite-horizon")
            + when(goal="balance", batching="episodes"),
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
            needs=SWING_UP + when(objective="discounted", batching="steps"),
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
    network: str = field(
        "mlp", Setting("Network", "A perceptron, or a plugin's.", needs=_NETWORK, registry=NETWORKS)
    )
    inputs: Literal["tailored", "plain"] = field(
        "tailored", Setting("Inputs", "Made for this task, or the state with sin θ and cos θ.")
    )
    activation: Literal["isru", "tanh", "relu"] = field(
        "isru", Setting("Activation", "isru is z/√(1 + z²), a quicker tanh.", needs=_MLP)
    )
    width: int = field(
        16, Setting("Network width", "Units in each hidden layer.", "units", (1, 512), (4, 256), needs=_MLP)
    )
    depth: int = field(
        1,
        Setting(
            "Network depth", "Hidden layers; 0 is a linear policy.", "layers", (0, 4), (0, 3), needs=_MLP
        ),
    )
    mirror: bool = field(
        True, Setting("Mirror symmetry", "A mirrored state gets the opposite force.", needs=_SYMMETRIC)
    )
    normalise: bool = field(False, Setting("Normalise", "Give the batch's credit mean 0 and spread 1."))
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
            "A cart restarts after this, on average.",
            "steps",
            (1, 1_000_000),
            (50, 2000),
            live=True,
            needs=when(objective="discounted average-reward", goal="swing-up"),
        ),
    )
    critic: Literal["linear", "neural"] = field(
        "linear", Setting("Critic", "Least squares on fixed features, or a network and Adam.", needs=_CRITIC)
    )
    critic_width: int = field(
        64,
        Setting(
            "Critic width",
            "Units in each of its two tanh layers.",
            "units",
            (1, 512),
            (8, 256),
            needs=_NEURAL_CRITIC,
        ),
    )
    critic_learning_rate: float = field(
        1e-3,
        Setting(
            "Critic's rate",
            "How far Adam moves each of its weights.",
            "per step",
            (1e-9, 10),
            (1e-4, 0.1),
            live=True,
            needs=_NEURAL_CRITIC,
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
            needs=_LINEAR_CRITIC,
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
            needs=_LINEAR_CRITIC,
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
            needs=_LINEAR_CRITIC,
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
            needs=_LINEAR_CRITIC + _NATURAL,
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
        4,
        Setting(
            "Epochs", "Passes over each batch.", "passes", (1, 100), (1, 20), live=True, needs=_MINIBATCHES
        ),
    )
    minibatches: int = field(
        4,
        Setting(
            "Minibatches",
            "Adam steps in each pass.",
            "parts",
            (1, 256),
            (1, 16),
            live=True,
            needs=_MINIBATCHES,
        ),
    )
    minibatch_size: int = field(
        0,
        Setting(
            "Minibatch size",
            "If not 0, this sets their number.",
            "steps",
            (0, 2_000_000),
            (0, 2048),
            live=True,
            needs=_MINIBATCHES,
        ),
    )
    entropy_bonus: float = field(
        0.0,
        Setting("Entropy bonus", "Credit for staying random.", "per nat", (0, 1e3), (0, 0.1), live=True),
    )
    max_grad_norm: float = field(
        0.0,
        Setting(
            "Gradient clip",
            "A longer gradient is cut to this; 0 is off.",
            "length",
            (0, 1e9),
            (0, 5),
            live=True,
            needs=when(update="ascent adam ppo") + _NEURAL_CRITIC,
        ),
    )
    anneal_over: int = field(
        0,
        Setting(
            "Anneal over",
            "Steps fall linearly to nil by then; 0 is off.",
            "iters",
            (0, MAX_ITERATIONS),
            (0, 2000),
            live=True,
        ),
    )
    anneal_clip: bool = field(
        False, Setting("Anneal the clip", "The clip ratio falls with them.", needs=_PPO)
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
            needs=BUILT_IN_COST,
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
            needs=BUILT_IN_COST,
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
            needs=BUILT_IN_COST,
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
            needs=when(BUILT_IN_REWARD, HAS_RAIL, goal="swing-up"),
        ),
    )
    wild_starts: float = field(
        0.0,
        Setting(
            "Wild starts",
            "Far out and whirling, once the batch is grown.",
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
            "Credit clip",
            "Caps credit at this × its mean size; 0 is off.",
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
            "Extra credit for actions near upright.",
            "×",
            (0, 1e3),
            (0, 50),
            live=True,
            needs=BUILT_IN_COST,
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
