"""Importing a ride: choosing its file, and then which part of it to drive."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from game.editor.model.saved_track import add_track
from game.saves.profile import Profile
from game.saves.ride_files import FolderEntry, may_be_a_ride, recent_rides
from game.screens.common.file_list import FileListScreen
from game.screens.common.menu import LEFT, Menu, Row, choice
from game.shell.screen import Status, Ui
from game.ui.canvas import Pen
from models.imports.preview import Preview
from models.tracks.centre_line import MAX_LENGTH

from .ride_previewer import RidePreviewer

CARD_GAP = 50.0  # canvas units between the rows and the card
START_STEP = 5000  # m between the places where the road can start
# A ride that would offer more starting places than this gets longer steps between them.
MAX_START_CHOICES = 60
EXPORT_HELP = (
    "Export a ride, a run or a route from your app, as GPX, FIT, TCX or KML. "
    "It appears here once it is in Downloads, Desktop or Documents."
)


class RideExits(NamedTuple):
    """Each is given the new track's file."""

    drive: Callable[[Path], None]
    edit: Callable[[Path], None]


class RidesScreen(FileListScreen):
    title = "Import a ride"
    where_to_get_one = EXPORT_HELP

    def __init__(self, ui: Ui, profile: Profile, exits: RideExits, folder: Path | None = None) -> None:
        super().__init__(ui, folder)
        self._profile = profile
        self._exits = exits
        self._previewer = RidePreviewer()

    def recent_files(self) -> list[FolderEntry]:
        return recent_rides(self._profile.storage.data / "tracks")

    def is_wanted(self, path: Path) -> bool:
        return may_be_a_ride(path)

    def browsing(self, folder: Path) -> FileListScreen:
        return RidesScreen(self.ui, self._profile, self._exits, folder)

    def open(self, path: Path) -> None:
        self._previewer.show(path)
        if not self._previewer.problem:
            self.ui.screens.push(RideScreen(self.ui, self._profile, self._exits, path, self._previewer))

    def decorate(self, pen: Pen) -> None:
        entry = self._entry_in_focus()
        self._previewer.show(entry.path if entry and not entry.is_folder else None)
        self._previewer.draw(pen, LEFT + self.width + CARD_GAP, self._profile.settings.value.miles)

    def handle(self, dt: float) -> None:
        if self._previewer.update(dt):
            self.ui.screens.redraw()
        super().handle(dt)

    def close(self) -> None:
        self._previewer.close()
        super().close()


class RideScreen(Menu):
    title = RidesScreen.title
    width = RidesScreen.width

    def __init__(self, ui: Ui, profile: Profile, exits: RideExits, path: Path, previewer: RidePreviewer) -> None:
        super().__init__(ui)
        self._profile = profile
        self._exits = exits
        self._path = path
        self._previewer = previewer
        self._start = 0
        # What the player has chosen to do with the track. It waits until the road is ready.
        self._pending_action: Callable[[Path], None] | None = None
        # That action, bound to the track's file. The saving thread sets this once it has written the file.
        self._after_saving: Callable[[], None] | None = None

    def rows(self) -> list[Row]:
        if self._previewer.problem and not self._previewer.preview:
            return [Row("Choose another file", self.back)]
        kept = "It is kept among your own tracks, with no trace of where on Earth it is."
        return [
            Row("Drive it", partial(self._request, self._exits.drive), note=kept),
            *self._start_rows(self._previewer.preview),
            Row(
                "Open it in the editor",
                partial(self._request, self._exits.edit),
                note="Choose its scenery and surface.",
            ),
            Row("Keep it for later", partial(self._request, self._on_kept), note=kept),
        ]

    def decorate(self, pen: Pen) -> None:
        self._previewer.draw(pen, LEFT + self.width + CARD_GAP, self._profile.settings.value.miles)

    def handle(self, dt: float) -> None:
        previewer = self._previewer
        if previewer.update(dt):
            self.ui.screens.redraw()
        if self._pending_action and not previewer.is_busy:
            if previewer.preview and not previewer.problem:
                save = partial(self._save, previewer.preview, self._pending_action)
                self._profile.storage.in_background("the track", save)
            self._pending_action = None
        if self._after_saving:
            leave, self._after_saving = self._after_saving, None
            leave()
        else:
            super().handle(dt)

    def status(self) -> Status:
        return super().status() | {"reading": self._previewer.is_busy}

    def _start_rows(self, preview: Preview | None) -> list[Row]:
        if not preview or preview.ride_length <= MAX_LENGTH:
            return []
        step = START_STEP * (1 + int(preview.ride_length / START_STEP / MAX_START_CHOICES))
        starts = range(0, int(preview.ride_length) - START_STEP, step)
        note = f"A road can be {MAX_LENGTH / 1000:.0f} km long. Choose which part of your ride to drive."
        return [choice("Start at", starts, self._start, self._choose_start, f"{self._start // 1000} km", note)]

    def _choose_start(self, start: int) -> None:
        self._start = start
        self._previewer.show(self._path, start)

    def _request(self, then: Callable[[Path], None]) -> None:
        self._pending_action = then

    def _save(self, preview: Preview, then: Callable[[Path], None]) -> None:
        """This runs on the saving thread."""
        self._after_saving = partial(then, add_track(self._profile.storage, preview.title, preview.text))

    def _on_kept(self, path: Path) -> None:
        self._profile.settings.set(track=str(path))
        self.ui.notify("It is now among your own tracks, in every mode.")
        self.back()
