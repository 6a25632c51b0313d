"""Finding a setting by its name or by what it does."""

import functools

from swingup.policy.config import SETTINGS
from swingup.sim.setting import Setting

_SPELT = str.maketrans({"γ": "gamma", "λ": "lambda", "σ": "sigma", "θ": "theta", "_": " ", "-": " "})


def _plain(text: str) -> str:
    return text.casefold().translate(_SPELT)


@functools.lru_cache(4)
def matching(search: str) -> list[Setting]:
    """Those with every word in their names come first."""

    def holds_words(*texts: str) -> bool:
        return all(word in _plain(" ".join(texts)) for word in _plain(search).split())

    found = [
        each for each in SETTINGS.values() if holds_words(each.name, each.label, each.help, *each.choices)
    ]
    return sorted(found, key=lambda each: not holds_words(each.name, each.label))
