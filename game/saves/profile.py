"""Everything that one player has saved."""

from .championship import Season
from .document import Document
from .medals import Medals
from .records import Records
from .settings import SettingsFile
from .storage import Storage


class Profile:
    """Always `close` it, which waits for what is still to be written."""

    def __init__(self) -> None:
        self.storage = storage = Storage()
        self.settings = SettingsFile(storage)
        self.season = Document(storage, storage.data / "championship.json", Season)
        self.records, self.medals = Records(storage), Medals(storage)

    def save_season(self, season: Season) -> None:
        self.season.change(lambda saved: saved.saving(season))

    def close(self) -> None:
        self.medals.close()
        self.storage.close()
