"""A progress bar, while a track is built."""

from collections.abc import Callable
from concurrent.futures import wait

from game.shell.app import App, Screen
from game.ui.canvas import Pen
from game.ui.palette import ACCENT, FAINT
from game.view.track_view import TrackView
from models.catalogue import Track
from models.formats.files import FileError

BAR = 360.0


class LoadingScreen(Screen):
    """A FileError, from `find` or from `then`, leads back to the title with its message."""

    def __init__(self, app: App, find: Callable[[], Track], then: Callable[[TrackView], Screen]) -> None:
        super().__init__(app)
        self._track_view, self._then = app.loader.load(find, app.quality), then

    def build(self, pen: Pen) -> None:
        pen = pen.group(0.5 * (pen.width - BAR), 0.5 * pen.height)
        pen.text("TANDEM", 0.5 * BAR, -24, 44, align="centre", weight="BlackItalic")
        pen.box(0, 0, BAR, 6, FAINT, 1)
        self._bar = pen.box(0, 0, BAR, 6, ACCENT, 1)

    def handle(self, dt: float) -> None:
        self._bar.set_sx(max(0.01, self.app.loader.progress))
        # Waiting a moment gives the worker the GIL, and is too short to feel.
        if wait([self._track_view], timeout=0.02).done:
            try:
                self.app.switch(lambda: self._then(self._track_view.result()))
            except FileError as error:
                self.app.notify(str(error))
                self.app.go_home()
