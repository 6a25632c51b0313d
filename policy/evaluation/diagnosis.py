"""How a controller falls short, in a sentence."""

from collections.abc import Mapping

from swingup.policy.evaluation.standard import PASS_RATE
from swingup.sim.limits import why_impossible
from swingup.sim.plant import Plant
from swingup.sim.task import Task

CHATTER = 0.05  # of the force limit, once parked
_FAULTS = {
    "never_up": "never swung up",
    "whirls": "whirls",
    "falls": "does not stay up",
    "drifts": "drifts from home",
    "hit_stop": "hits a stop",
}


def diagnosis(figures: Mapping[str, float], task: Task, plant: Plant | None = None) -> str:
    """Empty if it succeeds, and calmly; and under a user's reward, which may well ask for something else.

    Given the plant, it also says if no controller could have swung the pole up.
    """
    if task.reward:
        return ""
    sentences = []
    if figures["success"] < PASS_RATE:
        shares = {name: figures[name] for name in _FAULTS if figures[name] > 0}
        least = min(1 - PASS_RATE, max(shares.values()))  # a rarer fault is named only if it is the worst
        first, *others = (
            f"{_FAULTS[name]} in {share:.0%}" for name, share in shares.items() if share >= least
        )
        *before, last = f"{first} of starts", *others
        sentences.append(f"It {', '.join(before)}{', and ' if before else ''}{last}.")
        if plant and not task.can_fail and (reason := why_impossible(plant)):
            sentences.append(reason)
    if figures["rest_force"] >= CHATTER:
        sentences.append(
            f"It chatters: once parked, it still uses {figures['rest_force']:.0%} of the force limit."
        )
    return " ".join(sentences)
