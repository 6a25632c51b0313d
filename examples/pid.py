"""A controller with a memory also has reset(). This one only balances.

swingup examples/pid.py --goal balance
"""

import numpy as np
from numpy.typing import NDArray

DT = 0.02
PROPORTIONAL, INTEGRAL, DERIVATIVE = 40.0, 20.0, 8.0

integral: NDArray[np.float64] | float = 0.0  # of each cart's error


def reset() -> None:
    global integral
    integral = 0.0


def act(states: NDArray[np.float64]) -> NDArray[np.float64]:
    global integral
    x, x_dot, theta, theta_dot = states.T
    wanted_angle = -(0.03 * x + 0.06 * x_dot).clip(-0.1, 0.1)  # to get home, it must first lean that way
    error = theta - wanted_angle
    integral = integral + error * DT
    return PROPORTIONAL * error + INTEGRAL * integral + DERIVATIVE * theta_dot
