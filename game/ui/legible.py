"""Respells a map's text in the letters that the typeface has, which are the Latin ones."""

# ruff: noqa: RUF001 (the letters that look Latin are meant)

import re
import unicodedata
from functools import lru_cache

from .spelling import respelt
from .text import can_show

MAX_LENGTH = 1000  # characters


@lru_cache(maxsize=4096)
def legible(text: str, otherwise: str = "") -> str:
    """Scripts with no Latin spelling are left out, and if no letter is left then the result is `otherwise`."""
    text = unicodedata.normalize("NFC", text[:MAX_LENGTH])
    latin = "".join(respelt(letter, can_show) for letter in re.sub("(?<=[Οο])[υύ]", "u", text))
    if latin == text:
        return text.strip() or otherwise
    if any(map(str.isalpha, text)) and not any(map(str.isalpha, latin)):
        return otherwise
    # What was left out may leave empty brackets, or commas with nothing between them.
    tidied = re.sub(r"(\s*,)+", ",", re.sub(r"\(\s*\)", "", latin))
    return " ".join(tidied.split()).strip(",-/ ") or otherwise
