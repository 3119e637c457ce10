"""A row of pictures to choose from. They are made on another thread, and appear as they are ready."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import NamedTuple

from models.geometry.mesh import Array

from .canvas import Pen
from .palette import ACCENT, INK, MUTED, WHITE

PICTURE_WIDTH = 144.0  # canvas units
PICTURE_HEIGHT = 81.0  # canvas units
CAPTION_HEIGHT = 26.0  # canvas units
GAP = 12.0  # canvas units


class Thumbnail(NamedTuple):
    key: Hashable
    make: Callable[[], tuple[str, Array]]  # Returns the caption and the picture, or raises FileError.
    choose: Callable[[], object]
    chosen: bool


class Gallery:
    """It owns a thread, so always `close` it."""

    def __init__(self) -> None:
        self._worker = ThreadPoolExecutor(1, "pictures")
        self._pictures: dict[Hashable, Future[tuple[str, Array]]] = {}
        self._pending: list[Future[tuple[str, Array]]] = []

    @property
    def needs_redraw(self) -> bool:
        return any(future.done() for future in self._pending)

    def draw(
        self, pen: Pen, right: float, top: float, room: float, thumbnails: Sequence[Thumbnail], otherwise: int = 0
    ) -> Iterator[tuple[float, Thumbnail]]:
        """Draw as many as fit in the width `room`, around the chosen one, or else the one at the index `otherwise`.

        Yields each with its left edge.
        """
        max_shown = max(1, int((room + GAP) / (PICTURE_WIDTH + GAP)))
        chosen = next((index for index, thumbnail in enumerate(thumbnails) if thumbnail.chosen), otherwise)
        first = max(0, min(chosen - max_shown // 2, len(thumbnails) - max_shown))
        shown = thumbnails[first : first + max_shown]
        self._pending = []
        for index, thumbnail in enumerate(shown):
            if thumbnail.key not in self._pictures:
                self._pictures[thumbnail.key] = self._worker.submit(thumbnail.make)
            future = self._pictures[thumbnail.key]
            x = right + GAP - (len(shown) - index) * (PICTURE_WIDTH + GAP)
            pen.box(
                x - 4,
                top - 4,
                PICTURE_WIDTH + 8,
                PICTURE_HEIGHT + CAPTION_HEIGHT + 4,
                ACCENT if thumbnail.chosen else INK,
                7,
            )
            if not future.done():
                self._pending.append(future)
            elif future.exception():
                pen.text(
                    "Cannot be read",
                    x + 0.5 * PICTURE_WIDTH,
                    top + 50,
                    14,
                    INK if thumbnail.chosen else MUTED,
                    "centre",
                )
            else:
                caption, picture = future.result()
                pen.picture(picture, x, top, PICTURE_WIDTH, PICTURE_HEIGHT)
                colour = INK if thumbnail.chosen else WHITE
                pen.text(
                    caption, x + 0.5 * PICTURE_WIDTH, top + PICTURE_HEIGHT + 18, 14, colour, "centre", fit=PICTURE_WIDTH
                )
            yield x, thumbnail

    def close(self) -> None:
        self._worker.shutdown(wait=False, cancel_futures=True)
