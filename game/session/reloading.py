"""F5: reads the track again while the drive goes on."""

import sys
from concurrent.futures import Future

from game.shell.app import App
from game.view.track_view import TrackView
from models.catalogue import load_track
from models.formats.files import FileError


class Reloader:
    def __init__(self, app: App, track_name: str | None) -> None:
        self._app, self._name = app, track_name
        self._loading: Future[TrackView] | None = None

    def poll(self) -> TrackView | None:
        """The new track, on the frame that it is ready. A mistake in the file is shown instead."""
        app, name = self._app, self._name
        if name and "f5" in app.devices.keyboard.pressed:
            self._loading = app.loader.load(lambda: load_track(name), app.quality)
        if not self._loading or not self._loading.done():
            return None
        loaded, self._loading = self._loading, None
        try:
            return loaded.result()
        except FileError as error:
            app.notify(str(error))
            print(f"tandem-drive: {error}", file=sys.stderr)
            return None
