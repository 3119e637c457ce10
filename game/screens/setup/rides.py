"""Importing a ride: choosing its file, and then which part of it to drive."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from datetime import date
from functools import partial
from pathlib import Path
from typing import NamedTuple

from game.editor.model.saved_track import add_track
from game.saves.profile import Profile
from game.saves.ride_files import FolderEntry, browse, drives, recent_rides
from game.screens.common.menu import LEFT, Menu, Row, choice
from game.shell.screen import Status, Ui
from game.ui.canvas import Pen
from models.imports.preview import Preview
from models.tracks.centre_line import MAX_LENGTH

from .ride_previewer import RidePreviewer

# The folders are listed again and again, so that a file appears soon after it is downloaded.
RESCAN_SECONDS = 2.0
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


class RidesScreen(Menu):
    """Lists what is in `folder` or, if that is None, the recordings in the usual download folders."""

    title = "Import a ride"
    width = 440.0

    def __init__(self, ui: Ui, profile: Profile, exits: RideExits, folder: Path | None = None) -> None:
        super().__init__(ui)
        self._profile = profile
        self._exits = exits
        self._folder = folder
        self._previewer = RidePreviewer()
        self._worker = ThreadPoolExecutor(1, "listing")
        self._entries: list[FolderEntry] | None = None
        self._listing: Future[list[FolderEntry]] | None = None
        self._rescan_in = 0.0

    def rows(self) -> list[Row]:
        rows = [self._row_for(entry) for entry in self._entries or ()]
        if self._folder is None:
            return [*rows, Row("Look in another folder", self._browse, note=EXPORT_HELP)]
        up = partial(self._go_to, self._folder.parent)
        return [Row("Up a folder", up, note=f"This is {self._folder}"), *rows]

    def decorate(self, pen: Pen) -> None:
        entry = self._entry_in_focus()
        self._previewer.show(entry.path if entry and not entry.is_folder else None)
        self._previewer.draw(pen, LEFT + self.width + CARD_GAP, self._profile.settings.value.miles)

    def handle(self, dt: float) -> None:
        self._rescan_in -= dt
        if self._listing and self._listing.done():
            self._set_entries(self._listing.result())
            self._listing = None
            self._rescan_in = RESCAN_SECONDS
        elif not self._listing and self._rescan_in <= 0.0:
            self._listing = self._worker.submit(self._list, self._folder)
        if self._previewer.update(dt):
            self.ui.screens.redraw()
        super().handle(dt)

    def close(self) -> None:
        self._previewer.close()
        self._worker.shutdown(wait=False, cancel_futures=True)

    def _list(self, folder: Path | None) -> list[FolderEntry]:
        if folder is None:
            return recent_rides(self._profile.storage.data / "tracks")
        other_drives = drives() if folder in (folder.parent, Path.home()) else []
        return [*browse(folder), *(FolderEntry(drive, 0.0, True) for drive in other_drives if drive != folder)]

    def _set_entries(self, entries: list[FolderEntry]) -> None:
        """The focus stays on its file, unless one has just arrived."""
        if entries == self._entries:
            return
        paths = [entry.path for entry in entries]
        focused = self._entry_in_focus()
        known = {entry.path for entry in self._entries or ()}
        wanted = next((path for path in paths if path not in known), focused.path if focused else None)
        self._entries = entries
        self.focus = paths.index(wanted) + self._first_entry_row if wanted in paths else 0
        self.ui.screens.redraw()

    @property
    def _first_entry_row(self) -> int:
        return 0 if self._folder is None else 1

    def _entry_in_focus(self) -> FolderEntry | None:
        index = self.focus - self._first_entry_row
        return self._entries[index] if self._entries and 0 <= index < len(self._entries) else None

    def _row_for(self, entry: FolderEntry) -> Row:
        path = entry.path
        if entry.is_folder:
            return Row(path.name or str(path), partial(self._go_to, path), "folder", note=f"This is {self._folder}")
        return Row(path.name, partial(self._open, path), _day_text(entry.modified), note=f"In {path.parent}")

    def _browse(self) -> None:
        self.ui.screens.push(RidesScreen(self.ui, self._profile, self._exits, Path.home()))

    def _go_to(self, folder: Path) -> None:
        self._folder = folder
        self._entries = None
        self._listing = None
        self._rescan_in = 0.0
        self.focus = 0

    def _open(self, path: Path) -> None:
        self._previewer.show(path)
        if not self._previewer.problem:
            self.ui.screens.push(RideScreen(self.ui, self._profile, self._exits, path, self._previewer))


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


def _day_text(modified: float) -> str:
    try:
        day = date.fromtimestamp(modified)
    except (OSError, OverflowError, ValueError):  # A device with no clock can give a file an impossible date.
        return ""
    return "Today" if day == date.today() else day.isoformat()
