"""Text that Panda3D passes on from the system or a driver."""

import locale
from collections.abc import Callable


def native_text(read: Callable[[], str]) -> str:
    """Panda3D takes all text for UTF-8, and raises on a name that is in the system's own code page."""
    try:
        return read()
    except UnicodeDecodeError as error:
        return error.object.decode(locale.getencoding(), "replace")
