"""Choosing a file of the player's: one of the latest downloads, or any other by way of its folder."""

from concurrent.futures import Future, ThreadPoolExecutor
from datetime import date
from functools import partial
from pathlib import Path

from game.saves.ride_files import FolderEntry, browse, drives
from game.shell.screen import Ui

from .menu import Menu, Row

# The folders are listed again and again, so that a file appears soon after it is downloaded.
RESCAN_SECONDS = 2.0


class FileListScreen(Menu):
    """Lists what is in `folder` or, if that is None, the `recent_files`."""

    width = 440.0
    where_to_get_one = ""

    def __init__(self, ui: Ui, folder: Path | None) -> None:
        super().__init__(ui)
        self._folder = folder
        self._worker = ThreadPoolExecutor(1, "listing")
        self._entries: list[FolderEntry] | None = None
        self._listing: Future[list[FolderEntry]] | None = None
        self._rescan_in = 0.0

    def recent_files(self) -> list[FolderEntry]:
        """It is called on another thread, as `is_wanted` is."""
        raise NotImplementedError

    def is_wanted(self, path: Path) -> bool:
        raise NotImplementedError

    def browsing(self, folder: Path) -> "FileListScreen":
        """Another like this one, for that folder."""
        raise NotImplementedError

    def open(self, path: Path) -> None:
        raise NotImplementedError

    def rows(self) -> list[Row]:
        rows = [self._row_for(entry) for entry in self._entries or ()]
        if self._folder is None:
            return [*rows, Row("Look in another folder", self._browse, note=self.where_to_get_one)]
        up = partial(self._go_to, self._folder.parent)
        return [Row("Up a folder", up, note=f"This is {self._folder}"), *rows]

    def handle(self, dt: float) -> None:
        self._rescan_in -= dt
        if self._listing and self._listing.done():
            self._set_entries(self._listing.result())
            self._listing = None
            self._rescan_in = RESCAN_SECONDS
        elif not self._listing and self._rescan_in <= 0.0:
            self._listing = self._worker.submit(self._list, self._folder)
        super().handle(dt)

    def close(self) -> None:
        self._worker.shutdown(wait=False, cancel_futures=True)

    def _list(self, folder: Path | None) -> list[FolderEntry]:
        if folder is None:
            return self.recent_files()
        other_drives = drives() if folder in (folder.parent, Path.home()) else []
        return [
            *browse(folder, self.is_wanted),
            *(FolderEntry(drive, 0.0, True) for drive in other_drives if drive != folder),
        ]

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
        return Row(path.name, partial(self.open, path), _day_text(entry.modified), note=f"In {path.parent}")

    def _browse(self) -> None:
        self.ui.screens.push(self.browsing(Path.home()))

    def _go_to(self, folder: Path) -> None:
        self._folder = folder
        self._entries = None
        self._listing = None
        self._rescan_in = 0.0
        self.focus = 0


def _day_text(modified: float) -> str:
    try:
        day = date.fromtimestamp(modified)
    except (OSError, OverflowError, ValueError):  # A device with no clock can give a file an impossible date.
        return ""
    return "Today" if day == date.today() else day.isoformat()
