"""What someone must know to put an exported policy on a machine. Only users' own text is not ASCII."""

import math
from importlib.metadata import version

from swingup.policy.models.policy import Policy
from swingup.sim.plant import Plant
from swingup.sim.setting import as_text
from swingup.sim.task import FAIL_ANGLE, FAIL_DISTANCE

_IN_ASCII = str.maketrans({"²": "^2", "·": " ", "×": "x", "θ": "theta"})


def in_ascii(text: str) -> str:
    return text.translate(_IN_ASCII).encode("ascii", "backslashreplace").decode()


def head(policy: Policy, name: str) -> str:
    plant, task = policy.plant, policy.config.task
    period, goal = plant.control_period, "to swing the pole up and balance it"
    if task.can_fail:
        bounds = f"{math.degrees(FAIL_ANGLE):g} degrees and {FAIL_DISTANCE:g} m"
        goal = f"only to balance, within {bounds}; it has not learned to swing up"
    elif task.reward:
        goal = "from any angle, on a reward of the user's own"
    chain = "\nRod 1 is on the cart. Each angle is from the vertical, not from the rod below." * (
        plant.poles > 1
    )
    return f"""\
A cart-pole controller, exported by swingup {version("swingup")}.

Policy   {name!r}, at iteration {policy.iteration}
Trained  {goal}
Reward   {task.reward or task.built_in_reward(plant)!r}

Control period: {period:g} s ({1 / period:g} Hz), which is dt times hold_steps.
Call it once in each period, and hold its force until the next. It has no memory.

In: the state, in SI units. Each part must be finite.
{_state(plant)}
An angle may be of any number of turns. Hanging straight down is pi or -pi.{chain}

Out: the force on the cart in newtons, positive toward +x, and within +/-{as_text(plant.max_force)} N.
It is the likeliest action of a {policy.config.learner.policy} policy, with no exploration noise.

The plant that it was trained on. Each rod is measured from end to end, and a
rail_limit of 0 is an endless track. Any delay and noise are the rig's own: add none.
{_settings(plant)}"""


def _state(plant: Plant) -> str:
    lines = []
    for index, name in enumerate(plant.state_names):
        coordinate = name.removesuffix("_dot")
        unit, meaning = "m", "the cart's position, from the centre of the track"
        if plant.state_names.index(coordinate) in plant.angles:
            unit, meaning = "rad", f"{_rod(coordinate)} angle: 0 upright, positive leaning toward +x"
        if name != coordinate:
            unit, meaning = f"{unit}/s", f"the rate of change of {coordinate}"
        lines.append(f"  state[{index}]  {name:10} {unit:6} {meaning}")
    return "\n".join(lines)


def _rod(angle: str) -> str:
    number = angle.removeprefix("theta")
    return f"rod {number}'s" if number else "the pole's"


def _settings(plant: Plant) -> str:
    return "\n".join(
        f"  {each.name:16} {as_text(getattr(plant, each.name))} {in_ascii(each.unit)}".rstrip()
        for each in Plant.settings()
    )
