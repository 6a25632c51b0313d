"""The window's icon, and the example policies and the lessons that ship."""

from pathlib import Path

EXAMPLES = {
    Path(__file__).parent / "policies" / f"{name}.safetensors": summary
    for name, summary in {
        "early": "flails",
        "halfway": "swings up, clumsily",
        "expert": "swings up and parks",
        "double": "two rods",
        "triple": "three rods",
    }.items()
}

# In the order of teaching.
LESSONS = {
    name: Path(__file__).parent / "lessons" / f"{name}.toml"
    for name in (
        "goal",
        "return",
        "update",
        "rewards-to-go",
        "baseline",
        "discount",
        "step-size",
        "natural-gradient",
    )
}
