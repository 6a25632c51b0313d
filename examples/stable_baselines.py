"""Train a Stable-Baselines3 agent on swingup's environment, and put it in the window.

It needs `pip install stable-baselines3`, and about a minute. Usage: python stable_baselines.py [STEPS]
"""

import sys

import numpy as np
from stable_baselines3 import PPO
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.vec_env import VecNormalize

from swingup.app import watch
from swingup.policy import evaluate

reward = "cos(theta) - 0.02*theta_dot**2 - 0.05*abs(x)"  # the cost on spin is to discourage whirling
env = VecNormalize(make_vec_env("swingup.sim.gym:SwingUp-v0", 32, seed=0, env_kwargs={"reward": reward}))
settings = {"n_steps": 64, "batch_size": 512, "n_epochs": 5, "gamma": 0.98, "seed": 0}
agent = PPO("MlpPolicy", env, lambda left: 4e-3 * left, policy_kwargs={"log_std_init": -0.5}, **settings)
agent.learn(int(sys.argv[1]) if sys.argv[1:] else 300_000)


def act(states: np.ndarray) -> np.ndarray:
    """From states to the environment's observations, and from its actions to newtons."""
    x, x_dot, theta, theta_dot = states.T
    observations = np.stack([x, x_dot, np.sin(theta), np.cos(theta), theta_dot], axis=1)
    actions, _ = agent.predict(env.normalize_obs(observations), deterministic=True)
    return 10 * actions


print(f"Upright from {evaluate(act).upright:.0%} of the starts.")
watch(act)
