from contextlib import closing

from msgspec.structs import replace

from game.saves.document import Document
from game.saves.settings import Settings
from game.saves.storage import Storage


def change(home, **changes):
    """One whole run of the game. Returns the settings it ended with, and what it told the player."""
    with closing(Storage()) as storage:
        document = Document(storage, home / "settings.json", Settings)
        if changes:
            document.change(lambda settings: replace(settings, **changes))
    return document.value, list(storage.notices)
