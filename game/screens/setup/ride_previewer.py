"""Works out, on another thread, what the file that the player is looking at would give."""

from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

from game.ui.canvas import Pen
from game.ui.ride_card import draw_notes_card, draw_ride_card, without_folder
from models.formats.files import FileError
from models.imports.importer import RECORDING_SUFFIXES, read_ride
from models.imports.preview import Preview, preview_of_ride, preview_of_track
from models.imports.ride import Ride

SETTLE = 0.15  # s that a choice must stand before it is worked on
TOP = 40.0
RIGHT = 40.0
WIDEST = 560.0


class RidePreviewer:
    """Only the latest choice is worked on. Always `close` it."""

    def __init__(self) -> None:
        self.preview: Preview | None = None
        """Of the file that is chosen. It stays while another part of that file is worked on."""
        self.problem = ""
        self._wanted: tuple[Path, float] | None = None
        self._wait: float | None = None
        self._worker = ThreadPoolExecutor(1, "importing")
        self._making: Future[Preview] | None = None
        self._ride: Ride | None = None  # the worker's

    @property
    def is_busy(self) -> bool:
        return self._wait is not None or self._making is not None

    def show(self, path: Path | None, start: float = 0.0) -> None:
        wanted = (path, start) if path else None
        if wanted == self._wanted:
            return
        if not (self._wanted and self._wanted[0] == path):
            self.preview = None
        if self._making:
            self._making.cancel()
        self._wanted, self._wait, self._making, self.problem = wanted, SETTLE if wanted else None, None, ""

    def update(self, dt: float) -> bool:
        """Whether there is something new to draw."""
        if self._wanted and self._wait is not None:
            self._wait -= dt
            if self._wait <= 0.0:
                self._wait, self._making = None, self._worker.submit(self._make, *self._wanted, self.preview is None)
        if not (self._wanted and self._making and self._making.done()):
            return False
        made, self._making = self._making, None
        try:
            self.preview = made.result()
        except FileError as error:
            self.problem = without_folder(str(error), self._wanted[0])
        return True

    def draw(self, pen: Pen, left: float, miles: bool) -> None:
        """In the room to the right of `left`."""
        width, height = min(WIDEST, pen.width - left - RIGHT), pen.height - 2 * TOP
        card = pen.group(pen.width - RIGHT - width, TOP)
        if self.problem:
            draw_notes_card(card, "This cannot be driven", [self.problem], width, height)
        elif self.preview:
            draw_ride_card(card, self.preview, width, height, miles)
        elif self._wanted:
            draw_notes_card(card, "Reading\N{HORIZONTAL ELLIPSIS}", [self._wanted[0].name], width, height)

    def close(self) -> None:
        self._worker.shutdown(wait=False, cancel_futures=True)

    def _make(self, path: Path, start: float, afresh: bool) -> Preview:
        if path.suffix.lower() not in RECORDING_SUFFIXES:
            return preview_of_track(path)
        if afresh or not self._ride:
            self._ride = read_ride(path)
        return preview_of_ride(self._ride, start)
