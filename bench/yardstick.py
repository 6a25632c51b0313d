"""The outside judge and the peers, where ../shared/yardstick lies beside this checkout."""

import sys
from pathlib import Path

from swingup.policy import evaluate
from swingup.policy.control.controller import Controller

FOLDER = Path(__file__).resolve().parents[2] / "shared" / "yardstick"
sys.path.append(str(FOLDER))


def verdict_on(policy: Controller) -> tuple[float, ...]:
    """Upright, parked and cost: the judge's if it is there, and otherwise our own."""
    if not FOLDER.is_dir():
        return evaluate(policy)[:3]
    from judge import judge

    return judge(policy.act)[:3]
