"""Finding a setting by its name or by what it does."""

import functools

from swingup.policy.config import SETTINGS
from swingup.sim.setting import Setting

_SPELT = str.maketrans({"γ": "gamma", "λ": "lambda", "σ": "sigma", "θ": "theta", "_": " ", "-": " "})

_OTHER_NAMES = {
    **dict.fromkeys(("ascent_rate", "learning_rate", "kl_radius"), "learning rate lr alpha"),
    "update": "optimiser optimizer",
    "dt": "timestep",
    "clip_ratio": "epsilon",
}


def _plain(text: str) -> str:
    return text.casefold().translate(_SPELT)


@functools.lru_cache(4)
def matching(search: str) -> list[Setting]:
    """Those with every word in their names come first."""

    def holds_words(*texts: str) -> bool:
        return all(word in _plain(" ".join(texts)) for word in _plain(search).split())

    def names(setting: Setting) -> str:
        return f"{setting.name} {setting.label} {_OTHER_NAMES.get(setting.name, '')}"

    found = [each for each in SETTINGS.values() if holds_words(names(each), each.help, *each.choices)]
    return sorted(found, key=lambda each: not holds_words(names(each)))
