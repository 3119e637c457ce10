"""Choosing what to edit, and the menu over the editor."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from game.editor.model.document import TrackDocument, drafts_folder, read_unsaved
from game.saves.profile import Profile
from game.screens.common.demo import Demo
from game.screens.common.menu import Menu, Row
from game.screens.setup.race import SetupScreen
from game.screens.setup.track_picker import ROAD_KINDS, TrackPicker
from game.shell.screen import Ui
from models.catalogue import TrackChoice
from models.formats.files import FileError

from .opening import EditorOpeningScreen


def unsaved_work(profile: Profile) -> dict[Path, str]:
    """The track name in each draft file that can be recovered, the latest first."""
    found = []
    for path in drafts_folder(profile.storage).glob("*.json"):
        with suppress(FileError, OSError):
            found.append((path.stat().st_mtime, path, read_unsaved(path).file.name))
    return {path: name for _, path, name in sorted(found, reverse=True)}


class EditorStartScreen(SetupScreen):
    title = "Track editor"

    def __init__(self, ui: Ui, profile: Profile, demo: Demo, edit: Callable[[TrackDocument], None]) -> None:
        self._picker = TrackPicker(profile, ROAD_KINDS, self._choose_track, reversible=False)
        super().__init__(ui, profile, demo, self._picker.choice)
        self._edit = edit
        self._unsaved = unsaved_work(profile)

    def rows(self) -> list[Row]:
        storage = self._profile.storage
        drafts = []
        for path, name in self._unsaved.items():
            recover = partial(TrackDocument.recover, storage, path)
            drafts.append(Row(name, partial(self._open, recover), "unsaved", note="Carry on with it."))
        open_chosen = partial(TrackDocument.open, storage, self._track_choice.name)
        about = "Your own tracks are edited in place. Anything else opens as a copy."
        return [
            *drafts,
            Row(
                "Draw a new track",
                lambda: self._edit(TrackDocument(storage)),
                note="One stroke of the mouse is enough.",
            ),
            Row("Edit this one:", partial(self._open, open_chosen), note=about),
            *self._picker.rows(self._demo.track, self._demo.problem),
        ]

    def _open(self, read: Callable[[], TrackDocument]) -> None:
        def failed(error: FileError) -> None:
            self.ui.screens.pop()
            self.ui.notify(str(error))

        self.ui.screens.push(EditorOpeningScreen(read, self._edit, failed))

    def _choose_track(self, chosen: TrackChoice) -> None:
        self._track_choice = chosen
        self._preview()


class EditorMenu(Menu):
    title = "Track editor"
    width = 360.0

    def __init__(self, ui: Ui, choices: Callable[[], list[Row]], title: str = title) -> None:
        super().__init__(ui)
        self._choices = choices
        self.title = title

    def rows(self) -> list[Row]:
        return [Row("Carry on editing", self.back), *self._choices()]
