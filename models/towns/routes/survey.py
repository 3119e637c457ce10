"""Measures a town's real ground and walls along a line: how high the street is, and how much room there is."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from models.geometry import curves
from models.geometry.mesh import Array
from models.geometry.neighbours import pairs_within, spans
from models.towns.ground import CARRIAGEWAY, Cover
from models.towns.probe import GroundProbe
from models.tracks.road import LEFT, RIGHT, SIGNS

from .centre_line import CentreLine

MAX_REACH = 16.0  # m to each side
PROBE_STEP = 0.3  # m across the street
TILT_STEPS = 4  # probes to each side, over which the street's tilt is measured
MAX_TILT = 0.15  # m of rise for each metre across
MAX_STEP = 0.3  # m that the ground may be above or below the street's plane, and still be run on to
WALL_HEIGHT = 0.7  # m above the street, at which walls are looked for
WALL_STEP = 6.0  # m between the points by which a long wall is found
CELL_SIZE = 32.0  # m


class Survey(NamedTuple):
    """The last three are (2, n): m to the LEFT and to the RIGHT of each point."""

    heights: Array
    tilt: Array  # m of rise for each metre to the left
    carriageway: Array  # to its edge
    level_ground: Array  # to a drop, a bank or water
    walls: Array  # to anything solid


class Surveyor:
    """It keeps only the walls that are near the line, so it can measure any other line close to that one."""

    def __init__(self, probe: GroundProbe, solids: Iterable[Array], line: CentreLine) -> None:
        """`solids` are (n, 3, 3) triangles."""
        self._probe = probe
        self._walls = np.concatenate([np.zeros((0, 3, 3)), *(_near(triangles, line.xy) for triangles in solids)])
        # Seen from above, an upright triangle is its longest side.
        sides = np.roll(self._walls, -1, axis=1)[..., :2] - self._walls[..., :2]
        lengths = np.linalg.norm(sides, axis=2)
        counts = (lengths.max(axis=1) / WALL_STEP).astype(int) + 1
        self._owners, within = spans(np.zeros(len(counts), int), counts)
        longest = self._owners, lengths.argmax(axis=1)[self._owners]
        self._marks = self._walls[longest][:, :2] + sides[longest] * ((within + 0.5) / counts[self._owners])[:, None]

    def measure(self, line: CentreLine, rough_heights: Array, reach: Array) -> Survey:
        """`rough_heights` say which level the line is on. The ground is measured `reach` m to each side."""
        found = self._probe.at(np.column_stack([line.xy, rough_heights])).heights
        heights = np.where(np.isnan(found), rough_heights, found)
        across = PROBE_STEP * np.arange(1, round(MAX_REACH / PROBE_STEP))
        side, point, step = np.nonzero(np.broadcast_to(across < reach[:, None], (2, len(reach), len(across))))
        places = line.xy[point] + line.left[point] * (SIGNS[side] * across[step, None])
        rises, covers = np.full((2, 2, len(reach), len(across)), np.nan)
        rises[side, point, step], covers[side, point, step] = self._probe.at(np.column_stack([places, heights[point]]))
        rises -= heights[:, None]
        paved = np.logical_and.accumulate(np.isin(covers, CARRIAGEWAY), axis=2)
        near_rises = np.where(paved, rises, 0.0)[..., :TILT_STEPS].sum(axis=2)
        near_spans = (paved * across)[..., :TILT_STEPS].sum(axis=(0, 2))
        tilt = (near_rises[LEFT] - near_rises[RIGHT]) / np.maximum(near_spans, PROBE_STEP)
        tilt = curves.blur(tilt.clip(-MAX_TILT, MAX_TILT), 1.0, line.closed)
        level = (np.abs(rises - (SIGNS * tilt)[..., None] * across) < MAX_STEP) & (covers != Cover.WATER)
        level = np.logical_and.accumulate(level | paved, axis=2)
        carriageway, level_ground = (PROBE_STEP * (each.sum(axis=2) + 0.5) for each in (paved, level))
        return Survey(heights, tilt, carriageway, level_ground, self.to_walls(line, heights))

    def to_walls(self, line: CentreLine, heights: Array) -> Array:
        """(2, n) m to each side. Each point answers for the strip from the point before it to the point after it."""
        point, mark, _ = pairs_within(line.xy, self._marks, MAX_REACH + 0.5 * WALL_STEP)
        corners = self._walls[self._owners[mark]] - np.column_stack([line.xy, heights + WALL_HEIGHT])[point, None]
        above = corners[..., 2] > 0.0
        cut = above.any(axis=1) & ~above.all(axis=1)
        point, corners, above = point[cut], corners[cut], above[cut]
        # Where a triangle passes through that height, it does so between the corner that is alone and the other two.
        alone, rows = (above != (above.sum(axis=1) == 2)[:, None]).argmax(axis=1), np.arange(len(point))
        tip, left = corners[rows, alone], line.left[point]
        ends = []
        for step in (1, 2):
            other = corners[rows, (alone + step) % 3]
            xy = (tip + (other - tip) * (tip[:, 2] / (tip[:, 2] - other[:, 2]))[:, None])[:, :2]
            ends.append((curves.cross(xy, left), (xy * left).sum(axis=1)))
        along, lateral = np.array(ends).transpose(1, 0, 2)
        half_length = 0.6 * line.length / len(line.xy)
        in_strip = (along.min(axis=0) < half_length) & (along.max(axis=0) > -half_length)
        run = np.where(along[1] == along[0], 1.0, along[1] - along[0])
        lateral += (along.clip(-half_length, half_length) - along) * (lateral[1] - lateral[0]) / run
        walls = np.full((2, len(line.xy)), MAX_REACH)
        for side in (LEFT, RIGHT):
            outward = SIGNS[side] * lateral
            on_this_side = in_strip & (outward.max(axis=0) > 0.0)
            np.minimum.at(walls[side], point[on_this_side], outward.min(axis=0)[on_this_side].clip(0.0))
        return walls


def _near(triangles: Array, xy: Array) -> Array:
    """The triangles whose boxes come within about MAX_REACH of a point. A summed-area table tests them all at once."""
    origin = xy.min(axis=0) - 2.0 * CELL_SIZE
    cells = ((xy - origin) / CELL_SIZE).astype(int)
    counts = np.zeros(cells.max(axis=0) + 4, int)
    counts[cells[:, 0] + 1, cells[:, 1] + 1] = 1
    table = counts.cumsum(axis=0).cumsum(axis=1)
    first, second, third = (triangles[:, corner, :2] for corner in range(3))
    low = np.minimum(np.minimum(first, second), third) - MAX_REACH
    high = np.maximum(np.maximum(first, second), third) + MAX_REACH + CELL_SIZE
    (west, south), (east, north) = (
        ((bound - origin) / CELL_SIZE).astype(int).clip(0, np.subtract(table.shape, 1)).T for bound in (low, high)
    )
    return np.asarray(triangles[table[east, north] + table[west, south] > table[west, north] + table[east, south]])
