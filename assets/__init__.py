"""The window's icon, and the example policies that ship."""

from pathlib import Path

EXAMPLES = {
    Path(__file__).parent / "policies" / f"{name}.safetensors": summary
    for name, summary in {
        "early": "flails",
        "halfway": "swings up, clumsily",
        "expert": "swings up and parks",
    }.items()
}
