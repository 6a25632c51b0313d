"""The classic experiment, as the two figures in docs/classic.md.

Usage: python bench/classic.py [SEED]
"""

import sys
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np

from swingup.policy import Config, Trainer
from swingup.policy.evaluation.evaluator import curve_metrics
from swingup.policy.rollout.trajectories import roll_out
from swingup.policy.store.history import Checkpoint, History, is_milestone
from swingup.sim import Plant
from swingup.sim.episodes import hanging, random_starts
from swingup.sim.physics import plotted_degrees

DOCS = Path(__file__).resolve().parents[1] / "docs"
STEPS = 500
BLUE, ORANGE = "#2769b5", "#d9820f"


def train(seed: int) -> History:
    trainer = Trainer(Config.preset("rewards-to-go", seed=seed))
    history, last = History(trainer.config), trainer.config.run.iterations
    for iteration in range(last + 1):
        if iteration:
            trainer.step()
        if is_milestone(iteration) or iteration == last:
            history = history.extended(
                Checkpoint(trainer.policy, trainer.stats, curve_metrics(trainer.policy))
            )
    return history


def draw_statistics(history: History) -> None:
    figure, axes = plt.subplots(2, 2, figsize=(9, 5), sharex=True, layout="constrained")
    columns = history.columns
    labels = {
        "reward": "return of 10 s",
        "upright": "share of starts that are upright",
        "sigma": "σ (force limits)",
        "gradient_norm": "length of the gradient estimate",
    }
    for axis, (metric, label) in zip(axes.flat, labels.items(), strict=True):
        axis.plot(columns["iteration"], columns[metric], color=BLUE)
        axis.set_title(label)
        axis.set_xscale("symlog", linthresh=1, linscale=0.3)
    axes[0, 0].fill_between(
        columns["iteration"], columns["reward_p10"], columns["reward_p90"], color=BLUE, alpha=0.2, linewidth=0
    )
    axes[1, 1].set(yscale="log", xlim=(0, history.iteration))
    figure.supxlabel("iteration", size="medium")
    figure.savefig(DOCS / "classic-training.png")


def draw_trajectories(history: History) -> None:
    """Midway is halfway from the first return to the last, which comes long before half of the iterations."""
    rewards = history.columns["reward"]
    midway = int(np.argmax(rewards > (rewards[0] + rewards[-1]) / 2))
    figure, axes = plt.subplots(2, 3, figsize=(9, 5), sharex=True, sharey="row", layout="constrained")
    starts = np.vstack([random_starts(Plant(), np.random.default_rng(1), 5), hanging(Plant())])
    times = history.config.plant.dt * np.arange(STEPS + 1)
    for (angles, places), (name, index) in zip(
        axes.T, {"early": 1, "midway": midway, "end": -1}.items(), strict=True
    ):
        policy = history.checkpoints[index].policy
        x, _, theta, _ = roll_out(policy.plant, policy, starts, STEPS).states
        for axis, paths, colour in ((angles, plotted_degrees(theta.T).T, ORANGE), (places, x, BLUE)):
            axis.plot(times, paths[:, :-1], color=colour, alpha=0.35, linewidth=1)
            axis.plot(times, paths[:, -1], color=colour, linewidth=2)
        angles.set_title(f"{name}: iteration {policy.iteration:,}")
        places.set_xlabel("time (s)")
    axes[0, 0].set(ylabel="angle (°)", yticks=range(-180, 181, 90))
    axes[1, 0].set(ylabel="position (m)", ylim=(-15, 15))
    figure.savefig(DOCS / "classic-trajectories.png")


if __name__ == "__main__":
    plt.rcParams |= {"axes.spines.top": False, "axes.spines.right": False, "axes.titlesize": "medium"}
    run = train(int(sys.argv[1]) if sys.argv[1:] else 0)
    draw_statistics(run)
    draw_trajectories(run)
