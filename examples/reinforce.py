"""REINFORCE in plain torch, on swingup's simulator. It learns to balance, and then shows the result."""

import numpy as np
import torch
from torch import nn

from swingup.app import watch
from swingup.policy import evaluate
from swingup.sim import Plant, step

CARTS, STEPS, ITERATIONS, SIGMA = 128, 150, 100, 3.0
plant, rng = Plant(), np.random.default_rng(0)
torch.manual_seed(0)
network = nn.Sequential(nn.Linear(4, 32), nn.Tanh(), nn.Linear(32, 1))
optimiser = torch.optim.Adam(network.parameters(), lr=0.01)


def mean_force(states: np.ndarray) -> torch.Tensor:
    return plant.max_force * network(torch.tensor(states, dtype=torch.float32))[..., 0]


for _ in range(ITERATIONS):
    # Collect: each step earns 1, until the pole or the cart is out of bounds.
    states, alive = rng.uniform(-0.05, 0.05, (CARTS, 4)), np.ones(CARTS, bool)
    visited = np.empty((STEPS, CARTS, 4))
    forces, rewards = torch.empty(STEPS, CARTS), torch.empty(STEPS, CARTS)
    with torch.no_grad():
        for t in range(STEPS):
            visited[t], rewards[t] = states, torch.tensor(alive)
            forces[t] = mean_force(states) + SIGMA * torch.randn(CARTS)
            states = step(plant, states, forces[t].numpy())
            alive &= (np.abs(states[:, 2]) < 0.2) & (np.abs(states[:, 0]) < 1)

    # Estimate: an action's credit is the rewards that came after it, less the mean over the carts.
    returns = rewards.flip(0).cumsum(0).flip(0)
    credit = rewards * (returns - returns.mean(1, keepdim=True))

    # Step.
    log_probs = torch.distributions.Normal(mean_force(visited), SIGMA).log_prob(forces)
    loss = -(log_probs * credit).sum(0).mean()
    optimiser.zero_grad()
    loss.backward()
    optimiser.step()

print(f"It balances for {evaluate(mean_force, goal='balance').steps:.0f} steps of 500.")
watch(mean_force, goal="balance")
