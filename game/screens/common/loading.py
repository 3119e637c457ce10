"""A progress bar, while a track is built."""

from collections.abc import Callable
from concurrent.futures import wait

from game.shell.graphics import Graphics
from game.shell.screen import Screen, ScreenStack
from game.ui.canvas import Pen
from game.ui.palette import ACCENT, FAINT
from game.view.world.track_view import TrackView
from models.formats.files import FileError
from models.tracks.track import Track

BAR_WIDTH = 360.0  # canvas units


class LoadingBar:
    def __init__(self, pen: Pen, heading: str = "TANDEM") -> None:
        pen = pen.group(0.5 * (pen.width - BAR_WIDTH), 0.5 * pen.height)
        pen.text(heading, 0.5 * BAR_WIDTH, -24, 44, align="centre", weight="BlackItalic", fit=pen.width - 80)
        pen.box(0, 0, BAR_WIDTH, 6, FAINT, 1)
        self._bar = pen.box(0, 0, BAR_WIDTH, 6, ACCENT, 1)

    def show(self, progress: float) -> None:
        self._bar.set_sx(max(0.01, progress))


class LoadingScreen(Screen):
    """Loads the track that `find` returns, and switches to `then`. If either raises FileError, it calls `failed`."""

    music = "driving"

    def __init__(
        self,
        screens: ScreenStack,
        graphics: Graphics,
        find: Callable[[], Track],
        then: Callable[[TrackView], Screen],
        failed: Callable[[FileError], None],
    ) -> None:
        self._screens = screens
        self._loader = graphics.loader
        self._then = then
        self._failed = failed
        self._track_view = graphics.load(find)

    def build(self, pen: Pen) -> None:
        self._bar = LoadingBar(pen)

    def handle(self, dt: float) -> None:
        self._bar.show(self._loader.progress)
        # Waiting a moment gives the worker the GIL, and is too short to feel.
        if wait([self._track_view], timeout=0.02).done:
            try:
                self._screens.switch(lambda: self._then(self._track_view.result()))
            except FileError as error:
                self._failed(error)
