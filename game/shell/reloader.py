"""Reads the track again while the drive goes on."""

import sys
from collections.abc import Callable
from concurrent.futures import Future

from game.view.world.track_view import TrackView
from models.catalogue import TrackChoice
from models.formats.files import FileError

from .graphics import Graphics


class Reloader:
    def __init__(self, graphics: Graphics, choice: TrackChoice | None, notify: Callable[[str], None]) -> None:
        self._graphics = graphics
        self._choice = choice
        self._notify = notify
        self._loading: Future[TrackView] | None = None

    def start(self) -> None:
        if self._choice:
            self._loading = self._graphics.load(self._choice.load)

    def poll(self) -> TrackView | None:
        """The new track, on the frame that it is ready. A mistake in the file is shown instead."""
        if not self._loading or not self._loading.done():
            return None
        loaded = self._loading
        self._loading = None
        try:
            return loaded.result()
        except FileError as error:
            self._notify(str(error))
            print(f"tandem-drive: {error}", file=sys.stderr)
            return None
