"""The line along the bottom of the window that credits a town's sources. It stays in a photo."""

from collections.abc import Sequence

from .canvas import Canvas, Pen
from .legible import legible
from .palette import GLASS

SIZES = (12.0, 11.0, 10.0, 9.0)  # canvas units; the largest that fits on one line is used
PADDING = 8.0  # canvas units
MAX_CHARACTERS = 500
MAX_LINES = 2  # the map's and the heights'; the page about a town has any others


def _width_of(pen: Pen, text: str, size: float) -> float:
    trial = pen.text(text, 0, 0, size, weight="Medium")
    width = trial.size[0]
    trial.path.remove_node()
    return width


class Credits:
    def __init__(self, canvas: Canvas) -> None:
        self._canvas = canvas
        self._pen = canvas.layer()
        self._shown: Sequence[str] = ()

    def resize(self) -> None:
        self._pen.path.remove_node()
        self._pen = self._canvas.layer(1, always_shown=True)
        self._shown = ()

    def show(self, credits: Sequence[str]) -> None:
        if credits == self._shown:
            return
        self._shown = credits
        self._pen.clear()
        if text := "  \N{MIDDLE DOT}  ".join(filter(None, map(legible, credits[:MAX_LINES])))[:MAX_CHARACTERS]:
            pen = self._pen.group()
            behind = pen.group()
            right = pen.width - PADDING
            size = next((size for size in SIZES if _width_of(pen, text, size) < right - PADDING), SIZES[-1])
            label = pen.text(text, right, size + 2, size, align="right", weight="Medium", wrap=right - PADDING)
            width, height = label.size
            behind.box(right - width - PADDING, 0, width + 4 * PADDING, height + 2 * PADDING, GLASS, 6)
            pen.move(0.0, round((pen.height - height - 5) * pen.scale) / pen.scale)
