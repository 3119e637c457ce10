"""Previews the road that the selected file would give. The work is done on another thread."""

from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

from game.ui.canvas import Pen
from game.ui.ride_card import draw_notes_card, draw_ride_card, without_folder
from models.formats.files import FileError
from models.imports.importer import RECORDING_SUFFIXES, read_ride
from models.imports.preview import Preview, preview_of_ride, preview_of_track
from models.imports.ride import Ride

# A choice is previewed once it has stood for this long, so that stepping through a list does not read every file.
PREVIEW_DELAY = 0.15  # s
VERTICAL_MARGIN = 40.0  # canvas units
RIGHT_MARGIN = 40.0  # canvas units
MAX_WIDTH = 560.0  # canvas units


class RidePreviewer:
    """Only the latest choice is worked on. Always `close` it."""

    def __init__(self) -> None:
        self.preview: Preview | None = None
        """The preview of the chosen file. It stays while another part of that file is worked on."""
        self.problem = ""
        self._wanted: tuple[Path, float] | None = None
        self._delay_left: float | None = None
        self._worker = ThreadPoolExecutor(1, "importing")
        self._job: Future[Preview] | None = None
        self._ride: Ride | None = None  # Only the worker thread uses this.

    @property
    def is_busy(self) -> bool:
        return self._delay_left is not None or self._job is not None

    def show(self, path: Path | None, start: float = 0.0) -> None:
        wanted = (path, start) if path else None
        if wanted == self._wanted:
            return
        if not (self._wanted and self._wanted[0] == path):
            self.preview = None
        if self._job:
            self._job.cancel()
        self._wanted = wanted
        self._delay_left = PREVIEW_DELAY if wanted else None
        self._job = None
        self.problem = ""

    def update(self, dt: float) -> bool:
        """Returns whether there is something new to draw."""
        if self._wanted and self._delay_left is not None:
            self._delay_left -= dt
            if self._delay_left <= 0.0:
                self._delay_left = None
                self._job = self._worker.submit(self._make, *self._wanted, self.preview is None)
        if not (self._wanted and self._job and self._job.done()):
            return False
        job, self._job = self._job, None
        try:
            self.preview = job.result()
        except FileError as error:
            self.problem = without_folder(str(error), self._wanted[0])
        return True

    def draw(self, pen: Pen, left: float, miles: bool) -> None:
        """Draw the card in the space to the right of `left`."""
        width, height = min(MAX_WIDTH, pen.width - left - RIGHT_MARGIN), pen.height - 2 * VERTICAL_MARGIN
        card = pen.group(pen.width - RIGHT_MARGIN - width, VERTICAL_MARGIN)
        if self.problem:
            draw_notes_card(card, "This cannot be driven", [self.problem], width, height)
        elif self.preview:
            draw_ride_card(card, self.preview, width, height, miles)
        elif self._wanted:
            draw_notes_card(card, "Reading\N{HORIZONTAL ELLIPSIS}", [self._wanted[0].name], width, height)

    def close(self) -> None:
        self._worker.shutdown(wait=False, cancel_futures=True)

    def _make(self, path: Path, start: float, reread: bool) -> Preview:
        if path.suffix.lower() not in RECORDING_SUFFIXES:
            return preview_of_track(path)
        if reread or not self._ride:
            self._ride = read_ride(path)
        return preview_of_ride(self._ride, start)
