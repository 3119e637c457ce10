"""A map that fills the window, to pan and zoom.

A coarse picture of the whole town lies under a sharp one of what is in view, which is painted again when that changes.
"""

from collections.abc import Sequence
from functools import partial
from math import ceil, sqrt

import numpy as np

from game.ui.canvas import Pen
from game.ui.latest import Latest
from game.ui.palette import WHITE
from models.geometry.mesh import Array
from models.towns.map import MARGIN
from models.towns.town import Town

from .painting import Sheet, sheet_around
from .prints import MAP_WORKER, Print, print_map
from .street_names import NAME_SIZE

Spot = tuple[float, float]

OVERVIEW_PIXELS = 720
MAX_SHEET_PIXELS = 4_000_000
MIN_SCALE = 0.2  # m to the canvas unit
FRAMING_MARGIN = 1.12  # times the size of what is framed
MAX_NAME_ZOOM = 1.5  # times their size, beyond which the last picture's names are hidden


class MapView:
    """`covered` is how much of the window's left side is under a panel, in canvas units."""

    def __init__(self, town: Town, covered: float) -> None:
        self._town = town
        self._covered = covered
        self._middle = np.zeros(2)  # m, at the middle of the part that is not covered
        self.scale = 1.0
        """m to the canvas unit."""
        self._to_frame: tuple[Array, float] | None = None
        self._size = (1.0, 1.0)
        self._unit = 1.0
        self._printing = Latest[Print](MAP_WORKER)
        self._overviewing = Latest[Print](MAP_WORKER)
        self._asked: Sheet | None = None
        self._detail: Print | None = None
        self._overview: Print | None = None
        self._placed: object = None

    @property
    def is_sharp(self) -> bool:
        return bool(self._detail and self._detail.sheet == self._sheet_in_view())

    @property
    def outlook(self) -> object:
        """It changes whenever `to_screen` does."""
        return (*self._middle, self.scale, self._size)

    @property
    def middle_spot(self) -> Spot:
        return 0.5 * (self._covered + self._size[0]), 0.5 * self._size[1]

    def to_screen(self, points: Array | Sequence[float]) -> Array:
        return np.asarray((np.asarray(points)[..., :2] - self._middle) * (1.0, -1.0) / self.scale + self.middle_spot)

    def to_town(self, spot: Spot) -> Spot:
        x, y = self._middle + np.subtract(spot, self.middle_spot) * (1.0, -1.0) * self.scale
        return float(x), float(y)

    def frame(self, points: Array, margin: float = FRAMING_MARGIN) -> None:
        """Bring all of them into view, at the next `update`."""
        self._to_frame = points, margin

    def pan(self, right: float, down: float) -> None:
        """Move the view by that many canvas units."""
        reach = 0.5 * self._town.site.size
        self._middle = (self._middle + np.array([right, -down]) * self.scale).clip(-reach, reach)

    def zoom(self, factor: float, about: Spot) -> None:
        fixed = self.to_town(about)
        farthest = (self._town.site.size + 2.0 * MARGIN) / min(self._size[0] - self._covered, self._size[1])
        self.scale = max(MIN_SCALE, min(farthest, self.scale / factor))
        self.pan(*(self.to_screen(fixed) - about))

    def build(self, pen: Pen) -> None:
        """The streets' names go on whatever is drawn before `build_names`."""
        self._size = pen.width, pen.height
        self._unit = pen.scale
        pen.plate(pen.box_outline(-4, -4, pen.width + 8, pen.height + 8, 1))
        self._overview_pen = pen.group()
        self._detail_pen = pen.group()

    def build_names(self, pen: Pen) -> None:
        self._names_pen = pen.group()
        self._draw()
        self.update()

    def update(self) -> None:
        if self._to_frame is not None:
            width, height = round(self._size[0] - self._covered), round(self._size[1])
            points, margin = self._to_frame
            sheet = sheet_around(points, width, height, 1.0, margin)
            self._middle, self.scale, self._to_frame = np.array([sheet.x, sheet.y]), max(MIN_SCALE, sheet.scale), None
        if (wanted := self._sheet_in_view()) != self._asked:
            self._printing.ask(partial(print_map, self._town, wanted, named=True))
            if not self._asked:
                scale = (self._town.site.size + 2.0 * MARGIN) / OVERVIEW_PIXELS
                whole = Sheet(0.0, 0.0, OVERVIEW_PIXELS, OVERVIEW_PIXELS, scale, 0.7)
                self._overviewing.ask(partial(print_map, self._town, whole))
            self._asked = wanted
        detail, overview = self._printing.poll(), self._overviewing.poll()
        if detail or overview:
            self._detail = detail or self._detail
            self._overview = overview or self._overview
            self._draw()
        if self._placed != self.outlook:
            self._placed = self.outlook
            self._place(self._overview_pen, self._overview)
            self._place(self._detail_pen, self._detail)
            zoom = self._place(self._names_pen, self._detail)
            self._names_pen.show(1.0 / MAX_NAME_ZOOM < zoom < MAX_NAME_ZOOM)
            self._overview_pen.show(not self.is_sharp)

    def _sheet_in_view(self) -> Sheet:
        """Its pixels are the window's own, unless the window has a great many."""
        left = round(self._covered * self._unit) / self._unit
        width, height = self._size[0] - left, self._size[1]
        unit = min(self._unit, sqrt(MAX_SHEET_PIXELS / (width * height)))
        columns, rows = ceil(width * unit - 1e-6), ceil(height * unit - 1e-6)
        x, y = self.to_town((left + 0.5 * columns / unit, 0.5 * rows / unit))
        return Sheet(x, y, columns, rows, self.scale / unit, unit)

    def _draw(self) -> None:
        self._placed = None
        for pen, printed in ((self._overview_pen, self._overview), (self._detail_pen, self._detail)):
            pen.clear()
            if printed:
                sheet = printed.sheet
                pen.picture(printed.texture, 0, 0, sheet.width / sheet.unit, sheet.height / sheet.unit)
        self._names_pen.clear()
        for name, x, y, angle in self._detail.names if self._detail else ():
            along = self._names_pen.group(x, y)
            along.path.set_r(angle)
            along.haloed_text(name, 0, 0.35 * NAME_SIZE, NAME_SIZE, WHITE, "centre")

    def _place(self, pen: Pen, printed: Print | None) -> float:
        """Returns how much it is enlarged."""
        if not printed:
            return 1.0
        sheet = printed.sheet
        (west, _), (_, north) = sheet.bounds
        zoom = sheet.scale * sheet.unit / self.scale
        pen.move(*self.to_screen((west, north)).tolist())
        pen.path.set_scale(zoom)
        return zoom
