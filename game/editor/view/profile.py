"""The road's height along its length, with its stunts, and its points to drag."""

import numpy as np

from game.editor.model.features import Feature
from game.ui.canvas import Pen
from game.ui.palette import ACCENT, COOL, MUTED, WHITE
from models.geometry.mesh import Array
from models.tracks.road_builder import MAX_GRADE
from models.tracks.stunts import stunt_shape

from .badges import Badge, BadgePainter, colour_of, uncrowded
from .camera import ScreenPoint
from .markers import draw_handles
from .workbench import HINTS_HEIGHT, PANEL_WIDTH, PROFILE_HEIGHT, Workbench

LEFT_MARGIN = 62.0  # canvas units, with room for the height labels
MARGIN = 14.0  # canvas units, on the other three sides
MIN_HEIGHT_RANGE = 30.0  # m
MAX_DRAWN_SAMPLES = 300
BADGE_ZOOM = 0.7
BADGE_DEPTH = 14.0  # canvas units below the top of the profile
BADGE_OFFSET = 12.0  # canvas units from the start of a stunt, which leaves its shape in sight
BAND_OPACITY = 0.16
STUNT_STRIDE = 4  # of the points of a stunt's shape, one in this many is drawn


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

    def badges(self) -> list[Badge]:
        features = self._bench.features
        if not features:
            return []
        top = self._bench.camera.screen[1] - HINTS_HEIGHT - PROFILE_HEIGHT + BADGE_DEPTH
        along = np.array([(feature.start, feature.middle) for feature in features])
        starts, middles = self._across(along).T
        is_tall = [feature.piece.key == "stunt" and feature.piece.value != "gap" for feature in features]
        spots = [(x, top) for x in np.where(is_tall, np.minimum(starts + BADGE_OFFSET, middles), middles).tolist()]
        return uncrowded(map(Badge, features, spots, spots))

    def draw(self, pen: Pen, painter: BadgePainter) -> None:
        shape, draft = self._bench.outline, self._bench.draft
        if len(shape.along) < 2:
            return
        badges = self.badges()
        stunts = [self._side_view(badge.feature) for badge in badges if badge.feature.piece.key == "stunt"]
        if not self.frozen:
            heights = np.concatenate([draft.places[:, 2], *(z for _, z, _ in stunts)])
            self._range = max(MIN_HEIGHT_RANGE, 1.1 * np.ptp(heights))
            self._low = 0.5 * (heights.min() + heights.max() - self._range)
        top = pen.height - HINTS_HEIGHT - PROFILE_HEIGHT
        for feature, _, _ in badges:
            left, right = self._across(np.clip([feature.start, feature.end], 0.0, shape.along[-1]))
            band = np.array([(left, top + 0.5 * PROFILE_HEIGHT), (max(right, left + 2.0), top + 0.5 * PROFILE_HEIGHT)])
            pen.stroke(band, PROFILE_HEIGHT - 4.0, np.array((*colour_of(feature.piece)[:3], BAND_OPACITY)))
        stride = len(shape.along) // MAX_DRAWN_SAMPLES + 1
        along, z = shape.along[::stride], shape.centre[::stride, 2]
        steep = np.abs(np.gradient(z) / (np.gradient(along) + 1e-9)) > MAX_GRADE
        pen.stroke(self._spots(along, z), 2.0, np.where(steep[:, None], ACCENT, COOL))
        for along, z, is_built in stunts:
            pen.stroke(self._spots(along, z), 2.5, np.array(ACCENT), is_built)
        painter.draw(pen, badges, self._bench.feature, BADGE_ZOOM)
        draw_handles(pen, self._handles(), draft.selected if draft.part == "points" else (), WHITE, 3.0)
        for y, metres in ((top + MARGIN + 4, self._low + self._range), (top + PROFILE_HEIGHT - MARGIN + 4, self._low)):
            pen.text(f"{metres:.0f} m", LEFT_MARGIN - 14, y, 12, MUTED, "right", "Medium")

    def _handles(self) -> Array:
        return self._spots(self._bench.outline.anchors, self._bench.draft.places[:, 2])

    def _side_view(self, feature: Feature) -> tuple[Array, Array, Array]:
        """Distances and heights along a loop, a corkscrew or a gap, and whether there is road at each."""
        shape, file = self._bench.outline, self._bench.draft.file
        point = file.points[feature.points[0]]
        assert point.stunt
        stunt = stunt_shape(point.stunt, point.size, 1.0, point.width or file.width)
        _, ahead, up = stunt.points[::STUNT_STRIDE].T
        along = feature.middle + ahead
        is_built = ~stunt.core[::STUNT_STRIDE] | (point.stunt != "gap")
        return along, np.interp(along, shape.along, shape.centre[:, 2]) + up, is_built

    def _across(self, along: Array) -> Array:
        width = self._bench.camera.screen[0] - PANEL_WIDTH - LEFT_MARGIN - MARGIN
        return np.asarray(LEFT_MARGIN + along / max(1.0, self._bench.outline.along[-1]) * width)

    def _spots(self, along: Array, z: Array) -> Array:
        height = self._bench.camera.screen[1]
        return np.column_stack(
            [self._across(along), height - HINTS_HEIGHT - MARGIN - (z - self._low) / self.metres_per_unit]
        )
