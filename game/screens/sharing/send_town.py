"""The page that saves a town, or a lap in one, as a file to send."""

from collections.abc import Callable
from pathlib import Path

from game.saves.storage import Storage
from game.screens.common.explained_menu import ExplainedMenu
from game.screens.common.menu import Row
from game.sharing.attachments import Attachment, lap_attachment, town_attachment
from game.shell.screen import Status, Ui
from models.towns.privacy import real_town_name
from models.tracks.track import Track

from .consent import ask_before_sending

TOWN_ADVICE = 'Attach it to a message. Your friend chooses "Import a file" under Towns.'
LAP_ADVICE = "Attach it to a message. Your friend puts it among their replays, and races its ghost."


class SendTownScreen(ExplainedMenu):
    title = "Send it as a file"
    width = 460.0

    def __init__(self, ui: Ui, storage: Storage, track: Track, lap: Path | None) -> None:
        """`lap` is a replay or a ghost on that track."""
        super().__init__(ui, f"{track.name} is too large for a code, so it goes as a file, into your Downloads.")
        self._storage = storage
        self._track = track
        self._lap = lap

    def rows(self) -> list[Row]:
        track, lap = self._track, self._lap
        what = "Save the town and route" if track.route else "Save the town"
        rows = [Row(what, lambda: self._save(lambda: town_attachment(track)), note=TOWN_ADVICE)]
        if lap:
            with_lap = Row("Save it with the lap", lambda: self._save(lambda: lap_attachment(track, lap)))
            rows.insert(0, with_lap._replace(note=LAP_ADVICE))
        return [*rows, Row("Back", self.back)]

    def status(self) -> Status:
        return super().status() | {"title": self.title}

    def _save(self, make: Callable[[], Attachment]) -> None:
        storage = self._storage

        def save() -> None:
            storage.in_background("the file", lambda: storage.notices.append(f"Saved {make().save(storage)}"))
            self.back()

        ask_before_sending(self.ui, real_town_name(self._track.source), "Whoever has the file", "Save the file", save)
