"""Gymnasium's own tools on swingup's environment. The video needs `pip install moviepy`."""

import gymnasium
import numpy as np

from swingup.policy import Config, Trainer

trainer = Trainer(Config.preset("fast"))
for _ in range(60):
    trainer.step()


def actions_for(observations: np.ndarray) -> np.ndarray:
    x, x_dot, sin, cos, theta_dot = observations.T
    return trainer.policy.act(np.stack([x, x_dot, np.arctan2(sin, cos), theta_dot], axis=1))[:, None] / 10


envs = gymnasium.make_vec("swingup.sim.gym:SwingUp-v0", 256)
observations, _ = envs.reset(seed=0)
returns = np.zeros(256)
for _ in range(500):
    observations, rewards, *_ = envs.step(actions_for(observations))
    returns += rewards
print(f"The mean return of 256 episodes is {returns.mean():.0f}.")

env = gymnasium.make("swingup.sim.gym:SwingUp-v0", render_mode="rgb_array", max_episode_steps=200)
with gymnasium.wrappers.RecordVideo(env, "videos") as env:
    (observation, _), is_over = env.reset(options={"state": [0, 0, np.pi, 0]}), False
    while not is_over:
        observation, _, _, is_over, _ = env.step(actions_for(observation[None])[0])
