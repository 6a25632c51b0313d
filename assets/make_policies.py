"""Remakes the example policies: python -m swingup.assets.make_policies"""

from pathlib import Path

from swingup.policy import Config, Trainer, save_policy

SEED = 1
ITERATIONS = {"early": 2, "halfway": 4, "expert": 600}


def main() -> None:
    trainer = Trainer(Config.preset("fast", seed=SEED, iterations=ITERATIONS["expert"]))
    for name, iteration in ITERATIONS.items():
        while trainer.stats.iteration < iteration:
            trainer.step()
        save_policy(
            trainer.policy, Path(__file__).parent / "policies" / f"{name}.safetensors", overwrite=True
        )


if __name__ == "__main__":
    main()
