"""A controller is a file with act(states). Try: swingup examples/my_controller.py, then edit it and save."""

import numpy as np
from numpy.typing import NDArray


def act(states: NDArray[np.float64]) -> NDArray[np.float64]:
    """One force in newtons for each row of states [n, 4]. theta is 0 upright."""
    x, x_dot, theta, theta_dot = states.T

    # Swing: push with the pole until it has the energy to stand up. That is 0 here, and -2 when it hangs.
    energy = theta_dot**2 / 29.4 + np.cos(theta) - 1
    with_the_pole = np.tanh(5 * theta_dot * np.cos(theta) + 0.1)
    swing = 20 * (energy - 0.1) * with_the_pole - x - 2 * x_dot

    # Balance: drive the cart under the pole, and lean the pole toward home.
    balance = 40 * theta + 10 * theta_dot + 1.5 * x.clip(-2, 2) + 3 * x_dot

    return np.where(np.abs(theta) < 0.6, balance, swing)
