"""Names and chat, made fit for others to see."""

import unicodedata
from collections.abc import Iterable
from itertools import count

from game.online.protocol.messages import MAX_NAME_LENGTH
from models.formats.files import one_line

UNNAMED = "Player"
# Python takes these for printable, but they draw nothing.
_BLANKS = (0x34F, 0x115F, 0x1160, 0x17B4, 0x17B5, 0x2800, 0x3164, 0xFFA0, 0xFFFC, 0x1D159)
_VARIATION_SELECTORS = (*range(0x180B, 0x1810), *range(0xFE00, 0xFE10), *range(0xE0100, 0xE01F0))
_INVISIBLE = dict.fromkeys(_BLANKS + _VARIATION_SELECTORS)


def visible_text(text: str) -> str:
    """Empty if there is nothing to see."""
    line = one_line(text.translate(_INVISIBLE))
    only_accents = all(unicodedata.category(letter)[0] in "MZ" for letter in line)
    return "" if only_accents else line


def unique_name(asked: str, taken: Iterable[str]) -> str:
    """A number is added to a name that differs from one of `taken` only in its letters' case or width."""
    name = visible_text(asked) or UNNAMED
    in_use = set(map(_folded, taken))
    unique = name
    numbers = count(2)
    while _folded(unique) in in_use:
        suffix = f" {next(numbers)}"
        unique = name[: MAX_NAME_LENGTH - len(suffix)].rstrip() + suffix
    return unique


def plain_name(name: str) -> str:
    """The same for names that differ only in their letters' case or width, or in spaces and punctuation."""
    return "".join(letter for letter in _folded(visible_text(name)) if unicodedata.category(letter)[0] not in "PZ")


def _folded(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold()
