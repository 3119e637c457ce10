"""The road's height along its length, with its points to drag."""

import numpy as np

from game.ui.canvas import Pen
from game.ui.palette import ACCENT, COOL, MUTED, WHITE
from models.geometry.mesh import Array
from models.tracks.road_builder import MAX_GRADE

from .camera import ScreenPoint
from .markers import draw_handles
from .workbench import HINTS_HEIGHT, PANEL_WIDTH, PROFILE_HEIGHT, Workbench

LEFT_MARGIN = 62.0  # canvas units, with room for the height labels
MARGIN = 14.0  # canvas units, on the other three sides
MIN_HEIGHT_RANGE = 30.0  # m
MAX_DRAWN_SAMPLES = 300


class HeightProfile:
    def __init__(self, bench: Workbench) -> None:
        self._bench = bench
        self._low = 0.0  # m, the height at the bottom of the graph
        self._range = MIN_HEIGHT_RANGE  # m from the bottom of the graph to its top
        self.frozen = False
        """This is set during a drag, so that the scale does not change under the pointer."""

    @property
    def metres_per_unit(self) -> float:
        return self._range / (PROFILE_HEIGHT - 2 * MARGIN)

    def covers(self, spot: ScreenPoint) -> bool:
        width, height = self._bench.camera.screen
        return spot[0] < width - PANEL_WIDTH and 0.0 < height - HINTS_HEIGHT - spot[1] < PROFILE_HEIGHT

    def point_at(self, spot: ScreenPoint) -> int | None:
        if len(self._bench.draft.places) < 2:
            return None
        return int(np.abs(self._handles()[:, 0] - spot[0]).argmin())

    def draw(self, pen: Pen) -> None:
        shape, draft = self._bench.outline, self._bench.draft
        if len(shape.along) < 2:
            return
        if not self.frozen:
            self._range = max(MIN_HEIGHT_RANGE, 1.2 * np.ptp(draft.places[:, 2]))
            self._low = 0.5 * (draft.places[:, 2].min() + draft.places[:, 2].max() - self._range)
        stride = len(shape.along) // MAX_DRAWN_SAMPLES + 1
        along, z = shape.along[::stride], shape.centre[::stride, 2]
        steep = np.abs(np.gradient(z) / (np.gradient(along) + 1e-9)) > MAX_GRADE
        pen.stroke(self._spots(along, z), 2.0, np.where(steep[:, None], ACCENT, COOL))
        draw_handles(pen, self._handles(), draft.selected if draft.part == "points" else (), WHITE, 3.5)
        top = pen.height - HINTS_HEIGHT - PROFILE_HEIGHT
        for y, metres in ((top + MARGIN + 4, self._low + self._range), (top + PROFILE_HEIGHT - MARGIN + 4, self._low)):
            pen.text(f"{metres:.0f} m", LEFT_MARGIN - 14, y, 12, MUTED, "right", "Medium")

    def _handles(self) -> Array:
        return self._spots(self._bench.outline.anchors, self._bench.draft.places[:, 2])

    def _spots(self, along: Array, z: Array) -> Array:
        width, height = self._bench.camera.screen
        x = LEFT_MARGIN + along / max(1.0, self._bench.outline.along[-1]) * (width - PANEL_WIDTH - LEFT_MARGIN - MARGIN)
        return np.column_stack([x, height - HINTS_HEIGHT - MARGIN - (z - self._low) / self.metres_per_unit])
