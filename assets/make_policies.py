"""Remakes the example policies: python -m swingup.assets.make_policies [PRESET ...]"""

import sys
from pathlib import Path

from swingup.policy import Config, Trainer, save_policy

SEED = 1
# For each preset, the name of each policy and its iteration.
RUNS = {
    "fast": {"early": 2, "halfway": 4, "expert": 600},
    "double": {"double": 1500},
    "triple": {"triple": 3000},
}


def main(*presets: str) -> None:
    for preset in presets or RUNS:
        trainer = Trainer(Config.preset(preset, seed=SEED, iterations=max(RUNS[preset].values())))
        for name, iteration in RUNS[preset].items():
            while trainer.stats.iteration < iteration:
                trainer.step()
            path = Path(__file__).parent / "policies" / f"{name}.safetensors"
            save_policy(trainer.policy, path, overwrite=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
