"""Latin spellings of the letters that a typeface lacks."""

# ruff: noqa: RUF001 (the letters that look Latin are meant)

import unicodedata
from collections.abc import Callable

_CYRILLIC = (
    "а:a б:b в:v г:g д:d е:e ё:yo ж:zh з:z и:i й:y к:k л:l м:m н:n о:o п:p р:r с:s т:t у:u ф:f х:kh ц:ts ч:ch "
    "ш:sh щ:shch ъ: ы:y ь: э:e ю:yu я:ya і:i ї:yi є:ye ґ:g ђ:dj ј:j љ:lj њ:nj ћ:ć џ:dž ѕ:dz ә:a ғ:gh қ:q ң:ng "
    "ө:ö ұ:u ү:ü һ:h"
)
_GREEK = "α:a β:v γ:g δ:d ε:e ζ:z η:i θ:th ι:i κ:k λ:l μ:m ν:n ξ:x ο:o π:p ρ:r σ:s ς:s τ:t υ:y φ:f χ:ch ψ:ps ω:o"
_OTHERS = "ə:e ơ:o ư:u ʻ:' ʼ:'"
SPELLINGS = {pair[0]: pair[2:] for pair in f"{_CYRILLIC} {_GREEK} {_OTHERS}".split()}


def respelt(letter: str, can_show: Callable[[str], bool], otherwise: str = "") -> str:
    """Cyrillic and Greek are transliterated, and an accent that cannot be shown is dropped."""
    if letter.isspace():
        return " "
    if letter.isprintable() and can_show(letter):
        return letter
    if (spelling := SPELLINGS.get(letter.lower())) is not None:
        return spelling.capitalize() if letter.isupper() else spelling
    parts = unicodedata.normalize("NFKD", letter)
    if parts == letter:
        return "" if unicodedata.combining(letter) else otherwise
    return "".join(respelt(part, can_show, otherwise) for part in parts if not unicodedata.combining(part))
