"""The settings of a learner and of a run.

Each default is the plain, unaided choice, and presets add the aids. A stored policy that predates a
setting therefore still reads as what it was.
"""

from typing import Literal

from pydantic.dataclasses import dataclass

from swingup.sim.setting import STRICT, About, setting

_DISCOUNTED = {"objective": "discounted"}
_NATURAL = {"update": "natural"}


@dataclass(frozen=True, config=STRICT)
class Learner:
    objective: Literal["finite-horizon", "discounted"] = setting(
        "finite-horizon", About("Objective", "Whole episodes, or an endless discounted sum.")
    )
    estimator: Literal["rewards-to-go", "gae"] = setting(
        "rewards-to-go", About("Estimator", "What multiplies the score of each action.")
    )
    update: Literal["adam", "natural"] = setting("adam", About("Update", "How the gradient becomes a step."))
    learning_rate: float = setting(
        0.01,
        About(
            "Learning rate",
            "How far Adam moves each weight.",
            "per step",
            (1e-9, 1e9),
            (1e-4, 0.3),
            live=True,
            primary=True,
            needs={"update": "adam"},
        ),
    )
    kl_radius: float = setting(
        0.01,
        About(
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
    worlds: int = setting(
        256,
        About(
            "Worlds",
            "Carts simulated in each iteration.",
            "carts",
            (1, 100_000),
            (8, 2048),
            live=True,
            primary=True,
        ),
    )
    horizon: int = setting(
        250,
        About(
            "Horizon",
            "Steps of each cart in one iteration.",
            "steps",
            (1, 10_000),
            (8, 500),
            live=True,
            primary=True,
        ),
    )
    discount: float = setting(
        0.99,
        About(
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
    initial_sigma: float = setting(
        0.5,
        About(
            "Initial σ", "Exploration noise at the start.", "× limit", (0.01, 2), (0.05, 1.5), primary=True
        ),
    )
    min_sigma: float = setting(
        0.01,
        About("Least σ", "Exploration never falls below this.", "× limit", (0.01, 2), (0.01, 1), live=True),
    )
    width: int = setting(
        16, About("Network width", "Units in each hidden layer.", "units", (1, 512), (4, 256))
    )
    depth: int = setting(
        1, About("Network depth", "Hidden layers; 0 is a linear policy.", "layers", (0, 4), (0, 3))
    )
    mirror: bool = setting(True, About("Mirror symmetry", "A mirrored state gets the opposite force."))
    gae_lambda: float = setting(
        0.9,
        About(
            "GAE λ",
            "0 trusts the critic, 1 the rewards.",
            "ratio",
            (0, 1),
            (0, 1),
            live=True,
            needs=_DISCOUNTED,
        ),
    )
    discount_warmup: int = setting(
        0,
        About(
            "Discount warm-up",
            "γ starts short-sighted and grows this long.",
            "iters",
            (0, 1_000_000),
            (0, 200),
            live=True,
            needs=_DISCOUNTED,
        ),
    )
    episode_steps: int = setting(
        400,
        About(
            "Episode length",
            "A cart runs this long before it restarts.",
            "steps",
            (1, 1_000_000),
            (50, 2000),
            live=True,
            needs=_DISCOUNTED,
        ),
    )
    critic_features: int = setting(
        64,
        About(
            "Critic features",
            "Random cosines in the linear critic.",
            "count",
            (0, 1024),
            (0, 256),
            needs=_DISCOUNTED,
        ),
    )
    critic_memory: float = setting(
        0.0,
        About(
            "Critic memory",
            "Weight of earlier batches in its fit.",
            "ratio",
            (0, 0.999),
            (0, 0.95),
            live=True,
            needs=_DISCOUNTED,
        ),
    )
    damping: float = setting(
        0.1,
        About(
            "Damping",
            "Added to the Fisher matrix's diagonal.",
            "1/weight²",
            (1e-6, 1e3),
            (1e-3, 1),
            live=True,
            needs=_NATURAL,
        ),
    )
    step_decay: float = setting(
        0.0,
        About("Step decay", "Steps shrink by 1 + this × iteration.", "1/iter", (0, 10), (0, 0.1), live=True),
    )
    position_boost: float = setting(
        1.0,
        About(
            "Position boost", "Shaping: train on this times the x² cost.", "×", (0, 1e4), (1, 100), live=True
        ),
    )
    boost_decay: float = setting(
        0.0,
        About(
            "Boost decay", "The boost fades by 1 + this × iteration.", "1/iter", (0, 10), (0, 0.1), live=True
        ),
    )
    effort_weight: float = setting(
        0.0,
        About(
            "Effort weight",
            "Shaping: a cost on force², against chatter.",
            "1/limit²",
            (0, 1e3),
            (0, 0.1),
            live=True,
        ),
    )
    upright_focus: float = setting(
        0.0,
        About("Upright focus", "Extra weight for actions near upright.", "×", (0, 1e3), (0, 50), live=True),
    )


@dataclass(frozen=True, config=STRICT)
class Schedule:
    seed: int = setting(
        0,
        About(
            "Seed",
            "Fixes the first weights and all the noise.",
            "number",
            (0, 2**31 - 1),
            (0, 99),
            primary=True,
        ),
    )
    iterations: int = setting(
        1000,
        About(
            "Iterations",
            "Training stops after this many.",
            "iters",
            (0, 10_000_000),
            (10, 20_000),
            live=True,
            primary=True,
        ),
    )
    threads: int = setting(
        1, About("Threads", "For torch; it affects the weights' last bits.", "threads", (1, 256), (1, 8))
    )
    pace: int = setting(
        25,
        About(
            "Pace", "What the window shows in its first 20 s.", "iters", (1, 1_000_000), (5, 5000), live=True
        ),
    )
