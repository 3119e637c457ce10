"""Waits while a track or a draft is read for the editor. A long one takes a second or two."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait

from game.editor.model.document import TrackDocument
from game.shell.screen import Screen
from game.ui.canvas import Pen
from models.formats.files import FileError


class EditorOpeningScreen(Screen):
    def __init__(
        self,
        read: Callable[[], TrackDocument],
        then: Callable[[TrackDocument], None],
        failed: Callable[[FileError], None],
    ) -> None:
        self._then = then
        self._failed = failed
        reader = ThreadPoolExecutor(1, "opening")
        self._document = reader.submit(read)
        reader.shutdown(wait=False)

    def build(self, pen: Pen) -> None:
        pen.text("Opening the track...", 0.5 * pen.width, 0.5 * pen.height, 28, align="centre", shadow=True)

    def handle(self, dt: float) -> None:
        # Waiting a moment gives the reader the GIL, and is too short to feel.
        if wait([self._document], timeout=0.02).done:
            try:
                document = self._document.result()
            except FileError as error:
                self._failed(error)
            else:
                self._then(document)
