"""Everything that one player has saved."""

from msgspec.structs import replace

from .career import CareerProgress
from .championship import Season, SeasonBook
from .daily import DailyResults
from .document import Document
from .medals import Medals
from .records import Records
from .settings import SettingsFile
from .storage import Storage
from .towns import TownChoicesFile


class Profile:
    """Always `close` it, which waits for what is still to be written."""

    def __init__(self) -> None:
        self.storage = storage = Storage()
        self.settings = SettingsFile(storage)
        self.seasons = Document(storage, storage.data / "championship.json", SeasonBook)
        self.career = Document(storage, storage.data / "career.json", CareerProgress)
        self.daily = Document(storage, storage.data / "daily.json", DailyResults)
        self.towns = TownChoicesFile(storage)
        self.records = Records(storage)
        self.medals = Medals(storage)
        self.records.keep_medals(self.medals.won)

    def save_season(self, season: Season) -> None:
        self.seasons.change(lambda book: book.with_season(season))

    def give_up_season(self, season: Season) -> None:
        self.seasons.change(lambda book: book.with_season_given_up(season))

    def take_unshown_seasons(self) -> list[Season]:
        """Returns the finished seasons whose standings are still unseen, the oldest first, and marks them shown."""
        unshown = [season for season in reversed(self.seasons.value.finished()) if not season.shown]
        for season in unshown:
            self.save_season(replace(season, shown=True))
        return unshown

    def save_photo(self, png: bytes) -> None:
        storage = self.storage
        storage.in_background("the photo", lambda: storage.save_new(storage.data / "photos", ".png", png))

    def close(self) -> None:
        self.medals.close()
        self.records.keep_medals(self.medals.won)
        self.storage.close()
