"""A town as the flat shapes that its map is painted from. They are worked out once, and culled for each picture."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
import shapely

from models.geometry.mesh import Array
from models.towns.ground import Storey
from models.towns.heights import HeightGrid
from models.towns.street import Level, Street, StreetKind
from models.towns.town import Town

from .style import AREA_COLOURS

DISC_CORNERS = 12
RAIL_GAUGE = 1.5  # m
SUN = np.array([-0.7, 0.7])  # towards the north-west, from where maps are usually lit
MAX_SLOPE_SHOWN = 0.5  # rise over run
MIN_RELIEF = 3.0  # m; flatter land is not shaded


def _overlapping(low: Array, high: Array, bounds: Array) -> Array:
    """The indices of the boxes that touch `bounds`, which is a south-west corner and a north-east one."""
    (west, south), (east, north) = bounds
    return np.flatnonzero((high[:, 0] >= west) & (low[:, 0] <= east) & (high[:, 1] >= south) & (low[:, 1] <= north))


class Triangles:
    def __init__(self, corners: Array) -> None:
        self._corners = corners.astype(np.float32)
        first, second, third = self._corners.transpose(1, 0, 2)
        self._low = np.minimum(np.minimum(first, second), third)
        self._high = np.maximum(np.maximum(first, second), third)

    def within(self, bounds: Array) -> Array:
        return self._corners[_overlapping(self._low, self._high, bounds)]


class Strokes:
    """Lines with round ends. They are widened only when painted, so that a thin one still shows from far away."""

    def __init__(self, lines: Sequence[Array], widths: Sequence[float]) -> None:
        counts = np.array([len(line) for line in lines], int)
        points = np.concatenate([np.zeros((0, 2)), *(line[:, :2] for line in lines)]).astype(np.float32)
        lasts = counts.cumsum() - 1
        firsts = lasts - counts + 1
        following = np.arange(len(points)) + 1
        preceding = following - 2
        following[lasts] = lasts
        preceding[firsts] = firsts
        along = points[following] - points[preceding]
        self._points = points
        self._left = along[:, ::-1] * np.array((-1, 1), np.float32) / (np.hypot(*along.T)[:, None] + np.float32(1e-6))
        self._widths = np.repeat(np.asarray(widths, np.float32), counts)
        self._ends = np.r_[firsts, lasts]
        self._segments = np.delete(np.arange(len(points)), lasts)
        self._low = np.minimum(points[self._segments], points[self._segments + 1])
        self._high = np.maximum(points[self._segments], points[self._segments + 1])

    def within(self, bounds: Array, min_width: float, border: float = 0.0, round_ends: bool = True) -> Array:
        """Quadrilaterals that all wind one way. The lines are at least `min_width` wide, with `border` on each side."""
        reach = 0.5 * max(min_width, float(self._widths.max(initial=0.0))) + border
        bounds = bounds + np.array([[-reach], [reach]])

        def half_widths(chosen: Array) -> Array:
            return np.asarray(0.5 * np.maximum(self._widths[chosen], min_width) + border)[:, None, None]

        corners = self._segments[_overlapping(self._low, self._high, bounds), None] + (0, 1, 1, 0)
        sides = self._left[corners] * np.array([[-1], [-1], [1], [1]], np.float32)
        strips = self._points[corners] + sides * half_widths(corners[:, 0])
        if not round_ends:
            return np.asarray(strips)
        ends = self._ends[_overlapping(self._points[self._ends], self._points[self._ends], bounds)]
        discs = self._points[ends, None] + _UNIT_DISC.reshape(-1, 2) * half_widths(ends)
        return np.concatenate([strips, discs.reshape(-1, 4, 2)])


def _unit_disc() -> Array:
    """As a row of anticlockwise quadrilaterals."""
    angles = (np.arange(DISC_CORNERS) + 0.5) * 2.0 * np.pi / DISC_CORNERS
    rim = np.column_stack([np.cos(angles), np.sin(angles)]).astype(np.float32)
    return np.array([rim[[step, step + 1, -step - 2, -step - 1]] for step in range(DISC_CORNERS // 2 - 1)])


_UNIT_DISC = _unit_disc()


def _strokes_of(streets: Sequence[Street]) -> Strokes:
    return Strokes([street.points for street in streets], [street.width for street in streets])


def _fans(polygons: Array) -> Array:
    """A triangle from each ring's first corner to each of its sides. By their winding, they add up to the polygon."""
    rings = shapely.get_rings(shapely.normalize(polygons))
    corners, ring = shapely.get_coordinates(rings, return_index=True)
    side = np.flatnonzero(ring[:-1] == ring[1:])
    return np.stack([corners[np.searchsorted(ring, ring[side])], corners[side], corners[side + 1]], axis=1)


def _hill_shading(land: HeightGrid) -> HeightGrid | None:
    """From -1 on a steep slope in shadow to 1 on one that faces the sun."""
    if np.ptp(land.heights) < MIN_RELIEF:
        return None
    north, east = np.gradient(land.heights, land.cell)
    return HeightGrid(land.cell, np.tanh(-(east * SUN[0] + north * SUN[1]) / MAX_SLOPE_SHOWN).astype(np.float32))


class MapShapes:
    def __init__(self, town: Town) -> None:
        site = town.site
        ground = site.ground
        on_land = ground.storeys == Storey.LAND
        self.reach = float(np.abs(ground.vertices[:, :2]).max())
        """m from the middle to the edge of the land."""
        self.areas = {
            colour: Triangles(ground.corners(np.flatnonzero(on_land & np.isin(ground.covers, covers)))[..., :2])
            for covers, colour in AREA_COLOURS.items()
        }
        self.shading = _hill_shading(site.land)
        self.buildings = Triangles(_fans(town.buildings.footprints()))
        rails = [each.points for each in site.railways if each.level != Level.TUNNEL]
        self.railways = Strokes(rails, [RAIL_GAUGE] * len(rails))
        self.tunnels = _strokes_of([each for each in site.streets if each.level == Level.TUNNEL])
        self.streets = self._by_kind([each for each in site.streets if each.level in (Level.GROUND, Level.ARCHWAY)])
        self.bridges = self._by_kind([each for each in site.streets if each.level == Level.BRIDGE])

    @staticmethod
    def _by_kind(streets: Sequence[Street]) -> dict[StreetKind, Strokes]:
        """The least important first, which is the order to paint them in."""
        kinds = sorted({street.kind for street in streets}, reverse=True)
        return {kind: _strokes_of([street for street in streets if street.kind == kind]) for kind in kinds}


@lru_cache(maxsize=1)
def shapes_of(town: Town) -> MapShapes:
    """It is slow for a large town, so keep it off the main task."""
    return MapShapes(town)
