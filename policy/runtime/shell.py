"""Commands as text, for the user to paste into a terminal."""

import re
import shlex
import sys
from collections.abc import Iterable


def command_line(words: Iterable[str]) -> str:
    return " ".join(map(quoted_for_windows if sys.platform == "win32" else shlex.quote, words))


def quoted_for_windows(word: str) -> str:
    """For PowerShell. The Command Prompt reads it alike, unless it holds $, %, ` or a curly quote."""
    # PowerShell would cut a word such as -x+0.1 at its point.
    if re.fullmatch(r"(?!-[^-\d])[\w+=:./\\-]+", word):
        return word
    return '"' + re.sub("[$`“”„]", r"`\g<0>", word).replace('"', '""') + '"'
