"""What is asked of the machine: what each step earns, and what counts as failing.

Plain arithmetic on states [state size, ...], so that reading the settings needs no numpy.
"""

import math
from dataclasses import dataclass
from typing import Any, Literal

from swingup.sim.formula import Formula, parse_formula
from swingup.sim.plant import ANGLES, Plant, X
from swingup.sim.setting import Group, Setting, field, when

UPRIGHT_ANGLE = 0.2  # rad either side of vertical
FAIL_ANGLE, FAIL_DISTANCE = math.radians(12), 2.4  # where balancing fails, as in Gymnasium

BUILT_IN_REWARD = "the reward is the built-in one"
SWING_UP, BALANCE = when(goal="swing-up"), when(goal="balance")
BUILT_IN_COST = when(BUILT_IN_REWARD, goal="swing-up")


@dataclass(frozen=True)
class Task(Group):
    goal: Literal["swing-up", "balance"] = field(
        "swing-up",
        Setting(
            "Goal",
            "What the cart must learn. swing-up: from any angle, bring the pole upright and keep it there. "
            "balance: start upright and only stay up; an episode fails past 12° or 2.4 m.",
        ),
    )
    reward: str = field(
        "",
        Setting(
            "Reward",
            "Your own formula for what each step earns, in x, x_dot, theta, theta_dot and force, such as "
            "cos(theta) - 0.01*x**2. theta is 0 upright, and a chain has theta1, theta2_dot and so on. "
            "Empty is the built-in reward.",
        ),
    )
    angle_weight: float = field(
        1.0,
        Setting(
            "Angle weight",
            "What leaning costs: each step's reward loses this × θ², where θ is the pole's angle from "
            "upright. Higher makes the pole matter more beside the cart's position.",
            "1/rad²",
            (1e-6, 1e6),
            (0.1, 10),
            needs=BUILT_IN_COST,
        ),
    )
    position_weight: float = field(
        0.001,
        Setting(
            "Position weight",
            "What straying costs: each step's reward loses this × x², where x is the cart's distance from "
            "the centre. At 0, a cart that balances while it rolls away is perfect.",
            "1/m²",
            (0, 1e6),
            (1e-4, 0.1),
            needs=BUILT_IN_COST,
        ),
    )
    step_limit: int = field(
        500,
        Setting(
            "Step limit",
            "A balancing episode is cut off after this many steps, and lasting that long counts as success. "
            "Gymnasium's CartPole-v1 has 500, and v0 has 200.",
            "steps",
            (1, 10_000),
            (50, 1000),
            needs=BALANCE,
        ),
    )

    @property
    def can_fail(self) -> bool:
        return self.goal == "balance"

    @property
    def has_cost(self) -> bool:
        """Whether its return is reported as a cost. Any other is reported as it is."""
        return not self.reward and not self.can_fail

    def built_in_reward(self, plant: Plant) -> str:
        """As it would be typed."""
        factor = "" if self.angle_weight == 1 else f"{self.angle_weight:g}*"
        squares = " + ".join(f"theta{rod}**2" for rod in plant.rod_names)
        mean = squares if plant.poles == 1 else f"({squares})/{plant.poles}"
        return "1" if self.can_fail else f"-{factor}{mean} - {self.position_weight:g}*x**2"

    def formula(self, plant: Plant) -> Formula | None:
        return parse_formula(self.reward, (*plant.state_names, "force")) if self.reward else None

    def centre(self, plant: Plant) -> float | None:
        """Where on the track a mirror would leave the task as it is, if there is such a place."""
        formula = self.formula(plant)
        centre = formula.centre if formula else 0.0
        reach = min(plant.rail_limit or math.inf, FAIL_DISTANCE if self.can_fail else math.inf)
        # The ends of the track are not alike about it, but a cart that keeps near it meets neither.
        return centre if centre is not None and abs(centre) < reach else None

    def wanted_x(self, plant: Plant) -> float | None:
        """Roughly where it wants the cart. None if the reward takes no notice of x."""
        formula = self.formula(plant)
        return formula.term.centre if formula else 0.0

    def rewards(self, plant: Plant, states: Any, forces: Any, alive: Any = None) -> Any:
        """For reaching these states under these forces: the motor's, after its limit and its delay.

        A step earns nothing where `alive` is 0, since its episode had failed already.
        """
        if formula := self.formula(plant):
            return formula(*states, forces, where=alive)
        if self.can_fail:
            return 0 * forces + 1 if alive is None else alive.astype(forces.dtype)
        return -(self.angle_cost(states) + self.position_cost(states))

    def angle_cost(self, states: Any) -> Any:
        """Of the mean θ² over the rods."""
        lowest, *others = angles = states[ANGLES]
        return self.angle_weight / len(angles) * sum((theta * theta for theta in others), lowest * lowest)

    def position_cost(self, states: Any) -> Any:
        return self.position_weight * states[X] * states[X]

    def has_failed(self, states: Any) -> Any:
        """Only of a task that can fail."""
        return (abs(states[ANGLES]) > FAIL_ANGLE).any(0) | (abs(states[X]) > FAIL_DISTANCE)


def is_upright(states: Any) -> Any:
    """Every rod."""
    return (abs(states[ANGLES]) < UPRIGHT_ANGLE).all(0)
