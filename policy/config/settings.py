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
_MLP = when(policy="gaussian softmax", network="mlp twins")
_DISCOUNTED = when(objective="discounted")
_NATURAL, _KFAC, _PPO = when(update="natural"), when(update="kfac"), when(update="ppo kfac")
_FISHER = _NATURAL + when(FITS_SCORES)
_CRITIC = when(HAS_CRITIC)
_LINEAR_CRITIC, _NEURAL_CRITIC = when(HAS_CRITIC, critic="linear"), when(HAS_CRITIC, critic="neural kfac")
_MINIBATCHES = _PPO + _NEURAL_CRITIC
# A perceptron can be made symmetric only from odd inputs and odd units.
_SYMMETRIC = (
    when(SYMMETRIC_REWARD, inputs="tailored extended", network="mlp", activation="isru tanh")
    + when(SYMMETRIC_REWARD, inputs="tailored extended", network="twins")
    + when(SYMMETRIC_REWARD, inputs="tailored extended", policy="linear-softmax")
)


@dataclass(frozen=True)
class Learner(Group):
    objective: Literal["finite-horizon", "discounted", "average-reward"] = field(
        "finite-horizon",
        Setting(
            "Objective",
            "What training makes as large as it can. finite-horizon: the return, the sum of an episode's "
            "rewards. discounted: that sum, with later rewards worth less. average-reward: the reward per "
            "step in the long run.",
        ),
    )
    policy: Literal["gaussian", "softmax", "linear-softmax"] = field(
        "gaussian",
        Setting(
            "Policy",
            "How a force is picked at random for each state. gaussian: any force, as the network's output "
            "plus noise. softmax: one of a few forces, with odds set by the network. linear-softmax: the "
            "same with no hidden layers.",
        ),
    )
    estimator: str = field(
        "rewards-to-go",
        Setting(
            "Estimator",
            "What credits an action. reinforce: the whole return. rewards-to-go: the rewards from then on. "
            "baseline: those, less the usual. actor-critic: learned predictions. compatible: a fit to "
            "advantages. gae: predictions and rewards mixed.",
            registry=ESTIMATORS,
        ),
    )
    baseline: Literal["constant", "leave-one-out", "value"] = field(
        "value",
        Setting(
            "Baseline",
            "What is taken off the rewards-to-go to leave the advantage: how much better than usual things "
            "went. constant: the last batch's mean. leave-one-out: the other carts' mean. value: the "
            "critic's prediction for that state.",
            needs=when(NEEDS_BASELINE),
        ),
    )
    update: Literal["ascent", "adam", "natural", "ppo", "kfac"] = field(
        "adam",
        Setting(
            "Update",
            "How the weights follow the gradient. ascent: in proportion to it. adam: each weight at about "
            "the same speed. natural: by a set change in the policy's behaviour. ppo: several cautious Adam "
            "steps on each batch. kfac: several natural ones.",
        ),
    )
    ascent_rate: float = field(
        1e-5,
        Setting(
            "Step size",
            "The learning rate of plain gradient ascent: each iteration, the weights move by this times the "
            "gradient. Too small and learning crawls; too large and one step can wreck the policy.",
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
            "Step size",
            "Adam's learning rate: roughly how far each weight moves in one update, whatever the size of "
            "its gradient. Too small and learning crawls; too large and it overshoots.",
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
            "Step size",
            "The KL radius: how far one natural step may change the policy's odds of each action, as "
            "measured by KL divergence. Too small and learning crawls; too large and it overshoots.",
            "nats",
            (1e-9, 100),
            (1e-3, 0.3),
            live=True,
            primary=True,
            needs=_NATURAL + _KFAC,
        ),
    )
    worlds: int = field(
        256,
        Setting(
            "Batch size",
            "How many carts try the policy in each iteration, before any batch growth. More carts average "
            "out the luck, so learning is steadier, but each iteration takes longer.",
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
            "What one batch holds. episodes: whole episodes, each from a fresh start. steps: a horizon's "
            "steps of each cart, which runs on in the next batch unless its episode has ended.",
            needs=when(goal="balance", objective="discounted"),
        ),
    )
    batch_steps: int = field(
        0,
        Setting(
            "Batch steps",
            "Sizes the batch in steps instead of carts: whole episodes are collected until they add up to "
            "this many steps. 0 is off, and the batch size counts the carts.",
            "steps",
            (0, 500_000),
            (0, 10_000),
            live=True,
            needs=when(goal="balance", objective="finite-horizon")
            + when(goal="balance", batching="episodes"),
        ),
    )
    horizon: int = field(
        250,
        Setting(
            "Horizon",
            "How many steps each cart runs in one iteration. Under the finite-horizon objective that is its "
            "whole episode. Longer shows more of what an action leads to, but each iteration takes longer.",
            "steps",
            (1, 10_000),
            (8, 500),
            live=True,
            needs=SWING_UP + when(objective="discounted", batching="steps"),
        ),
    )
    action_time: float = field(
        0.0,
        Setting(
            "Action time",
            "Training holds each action for about this long, in the pole's own time, so that every machine "
            "feels alike. That is then one step, for γ and the horizon. The trained policy acts at every "
            "time step. 0 is off.",
            "√(l/g)",
            (0, 1),
            (0, 0.4),
            needs=SWING_UP,
        ),
    )
    discount: float = field(
        0.99,
        Setting(
            "Discount γ",
            "What a reward one step later is worth, beside the same reward now. At 0.99 the learner looks "
            "about 100 steps ahead. Lower is less noisy but short-sighted; nearer 1 is far-sighted but "
            "noisier.",
            "per step",
            (0, 0.9999),
            (0.3, 0.999),
            live=True,
            primary=True,
            needs=_DISCOUNTED,
        ),
    )
    initial_sigma: float = field(
        0.5,
        Setting(
            "Initial σ",
            "σ is the size of the random noise added to each force, so that the policy explores. It starts "
            "at this share of the force limit, or less on a lively machine if actions are held, and is then "
            "learned.",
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
            "The exploration noise σ never falls below this, in the unit of Initial σ. Raise it to keep the "
            "policy trying new things.",
            "× limit",
            (0.01, 2),
            (0.01, 1),
            live=True,
            needs=_GAUSSIAN,
        ),
    )
    sigma_decay: float = field(
        0.0,
        Setting(
            "Least σ decay",
            "Lowers the least σ as training goes on, dividing it by 1 + this × iteration. Much noise finds "
            "the swing, and little lets the policy learn to balance finely. 0 is off.",
            "1/iter",
            (0, 10),
            (0, 0.02),
            live=True,
            needs=_GAUSSIAN,
        ),
    )
    max_sigma: float = field(
        3.0,
        Setting(
            "Most σ",
            "The exploration noise σ never rises above this many times the force limit. By 3, most actions "
            "ask for more than the motor has, and are clipped to its limit.",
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
            "How many forces a softmax policy chooses among, spread evenly from full left to full right. "
            "More gives finer control, but more choices to learn about.",
            "count",
            (2, 21),
            (2, 11),
            needs=when(policy="softmax linear-softmax"),
        ),
    )
    network: str = field(
        "mlp",
        Setting(
            "Network",
            "The function that turns the cart's state into the policy's choice. mlp is a multilayer "
            "perceptron, the ordinary neural network. In twins each unit has a mirror image, which suits a "
            "chain. Any other comes from a plugin.",
            needs=_NETWORK,
            registry=NETWORKS,
        ),
    )
    inputs: Literal["tailored", "extended", "plain"] = field(
        "tailored",
        Setting(
            "Inputs",
            "What the network is shown. tailored: inputs made for this task, scaled to the machine. "
            "extended: those, and two that tell a fast swing from a slow one. plain: just the position, "
            "speed, sin θ, cos θ and spin.",
        ),
    )
    activation: Literal["isru", "tanh", "relu"] = field(
        "isru",
        Setting(
            "Activation",
            "The bend in each hidden unit, which lets the network learn curves. tanh: a smooth S from −1 to "
            "1. isru: z/√(1 + z²), a like shape that is quicker to compute. relu: max(0, z).",
            needs=_MLP,
        ),
    )
    width: int = field(
        16,
        Setting(
            "Network width",
            "How many units each hidden layer of the policy's network has. More can express finer "
            "behaviour, but there are more weights to learn and each iteration takes longer.",
            "units",
            (1, 512),
            (4, 256),
            needs=_MLP,
        ),
    )
    depth: int = field(
        1,
        Setting(
            "Network depth",
            "How many hidden layers lie between the network's inputs and its output. More can express more "
            "intricate behaviour, but take longer. 0 is a linear policy: a weighted sum of the inputs.",
            "layers",
            (0, 4),
            (0, 3),
            needs=_MLP,
        ),
    )
    mirror: bool = field(
        True,
        Setting(
            "Mirror symmetry",
            "Builds in that left and right are alike: a mirrored state gets the opposite force. What is "
            "learned on one side then holds on the other too.",
            needs=_SYMMETRIC,
        ),
    )
    normalise: bool = field(
        False,
        Setting(
            "Normalise",
            "Shifts and scales each batch's credit to mean 0 and spread 1. Actions that did better than the "
            "batch's average become likelier, and the step no longer depends on the size of the rewards.",
        ),
    )
    discount_weighting: bool = field(
        False,
        Setting(
            "Weight by γ^t",
            "Multiplies the credit at step t of an episode by γ^t, as the exact gradient of the discounted "
            "return requires. On is unbiased, but late steps count for little. Most code leaves it off.",
            needs=_DISCOUNTED,
        ),
    )
    gae_lambda: float = field(
        0.9,
        Setting(
            "Trace λ",
            "How far the gae estimator, and the critic's own fit, rely on real rewards over the critic's "
            "prediction V. 0 trusts V after one step: steady, but wrong if V is. 1 trusts the rewards: "
            "right on average, but noisy.",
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
            "How many carts are added to the batch at each iteration; 0 is off. Small batches find the way "
            "sooner, and large ones are better for fine tuning.",
            "carts",
            (0, 1000),
            (0, 4),
            live=True,
        ),
    )
    most_worlds: int = field(
        512,
        Setting(
            "Grown batch",
            "The batch stops growing at this many carts. It matters only while batch growth is above 0.",
            "carts",
            (1, 100_000),
            (64, 4096),
            live=True,
        ),
    )
    discount_warmup: int = field(
        0,
        Setting(
            "Warm-up",
            "The learner starts short-sighted: how far γ looks ahead, the episodes' length, the hanging "
            "starts and the stop penalty all grow to their full values over this many iterations. The "
            "first steps are then far less noisy. 0 is off.",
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
            "How many steps a cart runs, on average, before it restarts from a new random state. Shorter "
            "gives more practice at swinging up; longer gives more at balancing.",
            "steps",
            (1, 1_000_000),
            (50, 2000),
            live=True,
            needs=when(objective="discounted average-reward", goal="swing-up"),
        ),
    )
    critic: Literal["linear", "neural", "kfac"] = field(
        "linear",
        Setting(
            "Critic",
            "The critic learns to predict V, the return to expect from a state, so that actions can be "
            "judged against it. linear: fixed features, fitted by least squares. neural: a second network, "
            "trained by Adam. kfac: twins, by natural steps.",
            needs=_CRITIC,
        ),
    )
    critic_width: int = field(
        64,
        Setting(
            "Critic width",
            "How many units are in each of the neural critic's two hidden layers. More can predict the "
            "return in finer detail, but take longer to train.",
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
            "How far one update moves the neural critic: each weight under Adam, or the predictions under "
            "kfac. Too small and they lag behind the policy; too large and they jump about.",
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
            "The linear critic predicts the return by adding up fixed shapes, and this many of them are "
            "random cosine waves. More fit the swing in finer detail, but take longer and need more data.",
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
            "How much earlier batches count in the linear critic's fit: each iteration multiplies their "
            "share by this. 0 uses the newest batch alone. Higher is steadier, but lags behind a changing "
            "policy.",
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
            "Pulls the linear critic's weights toward 0, so that it does not chase the noise in a batch. "
            "Higher steadies the fit, but too high flattens its predictions.",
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
            "Steadies the natural gradient and the compatible fit. It is added to the diagonal of the "
            "Fisher matrix, which says how much each weight changes the policy. Higher is safer, and turns "
            "the step toward the plain gradient.",
            "1/w²",
            (1e-6, 1e3),
            (1e-3, 1),
            live=True,
            needs=_FISHER + _KFAC,
        ),
    )
    momentum: float = field(
        0.0,
        Setting(
            "Momentum",
            "How much earlier minibatches count in each kfac step: every step multiplies their share of the "
            "gradient by this. Higher averages out their noise, but overshoots. 0 is off.",
            "ratio",
            (0, 0.999),
            (0, 0.95),
            live=True,
            needs=_KFAC + when(HAS_CRITIC, critic="kfac"),
        ),
    )
    solver_steps: int = field(
        10,
        Setting(
            "Solver steps",
            "The natural gradient and the compatible fit are found by improving a guess this many times "
            "(conjugate gradients). More is more exact but slower. 0 solves exactly, for a small network "
            "only.",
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
            "Saves time by using only one step in this many to fit the linear critic's V and the natural "
            "update's Fisher matrix. Neighbouring steps are alike, so little is lost. 1 uses every step.",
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
            "PPO's brake: once an action's probability has moved the helpful way past 1 ± this times what "
            "it was, going further gains nothing. Lower keeps each iteration's change smaller.",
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
            "Epochs",
            "How many passes ppo, kfac and a neural critic make over each batch. More learns more from the "
            "same carts, but takes longer and may fit their luck.",
            "passes",
            (1, 100),
            (1, 20),
            live=True,
            needs=_MINIBATCHES,
        ),
    )
    minibatches: int = field(
        4,
        Setting(
            "Minibatches",
            "Each pass shuffles the batch into this many parts, and the weights are updated once on each. "
            "More parts give more updates, each of them noisier.",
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
            "Sizes each minibatch in steps, which then sets how many there are in a pass. 0 is off, and the "
            "number of minibatches is used instead.",
            "steps",
            (0, 2_000_000),
            (0, 2048),
            live=True,
            needs=_MINIBATCHES,
        ),
    )
    entropy_bonus: float = field(
        0.0,
        Setting(
            "Entropy bonus",
            "A bonus for staying random: this much of the policy's entropy, a measure of its randomness, is "
            "added to the objective. Higher keeps it exploring for longer, but acting less precisely. 0 is "
            "off.",
            "per nat",
            (0, 1e3),
            (0, 0.1),
            live=True,
        ),
    )
    max_grad_norm: float = field(
        0.0,
        Setting(
            "Gradient clip",
            "A gradient longer than this is cut to this length, keeping its direction, so that one freak "
            "batch cannot throw the weights far. Natural steps ignore it. 0 is off.",
            "length",
            (0, 1e9),
            (0, 5),
            live=True,
            needs=when(update="ascent adam ppo") + when(HAS_CRITIC, critic="neural"),
        ),
    )
    anneal_over: int = field(
        0,
        Setting(
            "Anneal over",
            "The step size falls in a straight line to almost nothing over this many iterations, and stays "
            "there, so that the policy settles. 0 is off.",
            "iters",
            (0, MAX_ITERATIONS),
            (0, 2000),
            live=True,
        ),
    )
    anneal_clip: bool = field(
        False,
        Setting(
            "Anneal the clip",
            "Makes PPO's clip ratio fall in the same straight line as the step size, so that late "
            "iterations change the policy even less. It needs Anneal over to be above 0.",
            needs=_PPO,
        ),
    )
    step_decay: float = field(
        0.0,
        Setting(
            "Step decay",
            "Shrinks the step size as training goes on, dividing it by 1 + this × iteration, so that noise "
            "does not keep the policy wandering. At 0.01 it is halved by iteration 100. 0 is off.",
            "1/iter",
            (0, 10),
            (0, 0.1),
            live=True,
        ),
    )
    position_boost: float = field(
        1.0,
        Setting(
            "Position boost",
            "In training only, multiplies the x² cost by this, with the extra in the machine's own "
            "lengths. The true cost is faint, so raising it helps to teach the cart to park. 1 is off.",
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
            "Fades the position boost back toward the true cost: the extra is divided by 1 + this × "
            "iteration. Higher fades it sooner, and 0 keeps it for good.",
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
            "In training only, takes this × (force/limit)² off each reward. Raise it for gentler pushes, "
            "and a force that does not chatter back and forth. 0 is off.",
            "1/limit²",
            (0, 1e3),
            (0, 0.1),
            live=True,
            needs=BUILT_IN_COST,
        ),
    )
    standing_weight: float = field(
        0.0,
        Setting(
            "Standing weight",
            "In training only, takes up to this off each reward unless every rod is up and nearly still. θ² "
            "alone is content with most of a chain upright, or with all of it whirling. 0 is off.",
            "per step",
            (0, 1e6),
            (0, 50),
            live=True,
            needs=BUILT_IN_COST,
        ),
    )
    homing_weight: float = field(
        0.0,
        Setting(
            "Homing weight",
            "In training only, takes about this off each reward for each width of home that the cart is "
            "away. Unlike x², it does not let a runaway cart outweigh all the others. 0 is off.",
            "per step",
            (0, 1e6),
            (0, 5),
            live=True,
            needs=BUILT_IN_COST,
        ),
    )
    stop_penalty: float = field(
        0.0,
        Setting(
            "Stop penalty",
            "In training only, takes this × (x/rail limit)^4 off each reward, and five times this for "
            "touching an end stop. Raise it to keep the cart off the stops. 0 is off.",
            "per step",
            (0, 1e4),
            (0, 50),
            live=True,
            needs=when(BUILT_IN_REWARD, HAS_RAIL, goal="swing-up"),
        ),
    )
    hanging_share: float = field(
        0.0,
        Setting(
            "Hanging starts",
            "The share of training's episodes that start hanging nearly still. Starts at a random angle "
            "seldom practise the first push. 0 is off.",
            "share",
            (0, 1),
            (0, 0.5),
            live=True,
            needs=SWING_UP,
        ),
    )
    upright_share: float = field(
        0.0,
        Setting(
            "Upright starts",
            "The share of training's other episodes that start near upright. A chain would hardly ever get "
            "there by chance, and so could not learn to balance. 0 is off.",
            "share",
            (0, 1),
            (0, 0.8),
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
            "Fixes the first weights and all the random noise, so the same seed and settings repeat a run "
            "on this computer. Try another to see how much was luck.",
            "number",
            (0, 2**31 - 1),
            (0, 99),
        ),
    )
    iterations: int = field(
        1000,
        Setting(
            "Iterations",
            "Training stops after this many iterations. Each one runs a batch of carts, gives every action "
            "its credit, and updates the weights.",
            "iters",
            (0, MAX_ITERATIONS),
            (10, 20_000),
            live=True,
        ),
    )
    threads: int = field(
        0,
        Setting(
            "Threads",
            "How many processor threads share the work of a large batch; 0 is one for each core. It changes "
            "only the speed, not what is learned.",
            "threads",
            (0, 256),
            (0, 8),
        ),
    )
    pace: int = field(
        25,
        Setting(
            "Pace",
            "The window slows training so that you can watch, and shows this many iterations in its first "
            "20 s. Higher is quicker, and what is learned stays the same.",
            "iters",
            (1, 1_000_000),
            (5, 5000),
            live=True,
        ),
    )
