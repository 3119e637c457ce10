"""A row of pictures to choose from. They are made on another thread, and appear as they are ready."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import NamedTuple

from models.geometry.mesh import Array

from .canvas import Pen
from .palette import ACCENT, INK, MUTED, WHITE

WIDTH, HEIGHT, CAPTION, GAP = 144.0, 81.0, 26.0, 12.0


class Exhibit(NamedTuple):
    key: Hashable
    make: Callable[[], tuple[str, Array]]  # its caption and its picture. It may raise FileError.
    choose: Callable[[], object]
    chosen: bool


class Gallery:
    """Always `close` it."""

    def __init__(self) -> None:
        self._worker = ThreadPoolExecutor(1, "pictures")
        self._made: dict[Hashable, Future[tuple[str, Array]]] = {}
        self._awaited: list[Future[tuple[str, Array]]] = []

    @property
    def has_news(self) -> bool:
        return any(future.done() for future in self._awaited)

    def draw(
        self, pen: Pen, right: float, top: float, room: float, exhibits: Sequence[Exhibit]
    ) -> Iterator[tuple[float, Exhibit]]:
        """As many as there is `room` for, round the chosen one. Yields each with its left edge."""
        fitting = max(1, int((room + GAP) / (WIDTH + GAP)))
        chosen = next((index for index, exhibit in enumerate(exhibits) if exhibit.chosen), 0)
        first = max(0, min(chosen - fitting // 2, len(exhibits) - fitting))
        shown, self._awaited = exhibits[first : first + fitting], []
        for index, exhibit in enumerate(shown):
            if exhibit.key not in self._made:
                self._made[exhibit.key] = self._worker.submit(exhibit.make)
            future, x = self._made[exhibit.key], right + GAP - (len(shown) - index) * (WIDTH + GAP)
            pen.box(x - 4, top - 4, WIDTH + 8, HEIGHT + CAPTION + 4, ACCENT if exhibit.chosen else INK, 7)
            if not future.done():
                self._awaited.append(future)
            elif future.exception():
                pen.text("Cannot be read", x + 0.5 * WIDTH, top + 50, 14, INK if exhibit.chosen else MUTED, "centre")
            else:
                caption, picture = future.result()
                pen.picture(picture, x, top, WIDTH, HEIGHT)
                pen.text(
                    caption,
                    x + 0.5 * WIDTH,
                    top + HEIGHT + 18,
                    14,
                    INK if exhibit.chosen else WHITE,
                    "centre",
                    fit=WIDTH,
                )
            yield x, exhibit

    def close(self) -> None:
        self._worker.shutdown(wait=False, cancel_futures=True)
