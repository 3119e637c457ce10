"""Asks in the terminal before a real town leaves this computer."""

import sys
from contextlib import suppress

from models.formats.files import FileError, Source
from models.towns.privacy import privacy_warning, real_town_name

OPTION = "--share-town"


def require_consent(source: Source, recipients: str, is_given: bool) -> None:
    """It does nothing unless the track is a real town. Raises FileError if the answer is no, or nobody can answer."""
    if is_given or not (name := real_town_name(source)):
        return
    warning = privacy_warning(name, recipients)
    if not (sys.stdin and sys.stdin.isatty() and sys.stderr.isatty()):
        raise FileError(f"{warning} To go ahead, add {OPTION}")
    print(f"{warning}\nGo ahead? [y/N] ", end="", file=sys.stderr, flush=True)
    with suppress(EOFError, UnicodeDecodeError):
        if input().strip().lower() in ("y", "yes"):
            return
    raise FileError(f"{name} stays private, and nothing was sent")
