"""Finds the sea. A map draws only the coastline, with the land on its left."""

from collections.abc import Sequence
from itertools import count

import numpy as np
import shapely
from shapely import Polygon

from models.geometry.mesh import Array

from .clipping import clip_line
from .polygons import MIN_AREA

SIDE_STEP = 0.05  # m from the coastline, at which each side of it is sampled
OVERSHOOT = 1.0  # m past the square, so that a coastline is sure to cut its edge
MAX_GAP = 400.0  # m; a longer break in the coastline is where the extract ends


def sea_polygons(coastlines: Sequence[Array], reach: float) -> list[Polygon]:
    """Within `reach` of both axes. A coastline's points are NaN where the file lacks them."""
    edge = reach + OVERSHOOT
    pieces = [points for line in coastlines for points, _ in clip_line(line, np.zeros(len(line)), edge, count())]
    if not pieces:
        return []
    merged = shapely.line_merge(shapely.MultiLineString(pieces), directed=True)
    coasts = [shapely.get_coordinates(line) for line in shapely.get_parts(merged)]
    if not coasts:
        return []
    square = shapely.box(-reach, -reach, reach, reach)
    lines = [square.exterior, *map(shapely.LineString, coasts + _mendings(coasts, edge))]
    faces = shapely.get_parts(shapely.polygonize([shapely.union_all(lines)]))
    # Each stretch of coast votes, by its length, that the face on its right is sea and the one on its left is land.
    starts, ends = np.concatenate([coast[:-1] for coast in coasts]), np.concatenate([coast[1:] for coast in coasts])
    lengths = np.hypot(*(ends - starts).T)
    right = (ends - starts)[:, ::-1] * (1.0, -1.0) / np.maximum(lengths, SIDE_STEP)[:, None]
    votes = np.zeros(len(faces))
    for side in (1.0, -1.0):
        samples = shapely.points(0.5 * (starts + ends) + side * SIDE_STEP * right)
        face, sample = shapely.STRtree(samples).query(faces, predicate="contains")
        np.add.at(votes, face, side * lengths[sample])
    sea = shapely.intersection(shapely.union_all(faces[votes > 0.1 * SIDE_STEP]), square)
    return [part for part in shapely.get_parts(sea) if isinstance(part, Polygon) and part.area >= MIN_AREA]


def _mendings(coasts: Sequence[Array], edge: float) -> list[Array]:
    """Lines that join each loose end to the start of more coast, or else take it straight out of the square."""
    loose = [coast for coast in coasts if (coast[0] != coast[-1]).any()]
    starts, ends = (
        np.array([coast[end] for coast in loose if np.abs(coast[end]).max() < edge - 0.5 * OVERSHOOT]).reshape(-1, 2)
        for end in (0, -1)
    )
    gaps = np.linalg.norm(ends[:, None] - starts, axis=2)
    ways_out = (edge - np.abs(ends).max(axis=1))[:, None] + (edge - np.abs(starts).max(axis=1))
    joins = np.argwhere(gaps < np.minimum(ways_out, MAX_GAP))
    free_ends, free_starts = set(range(len(ends))), set(range(len(starts)))
    lines = []
    for end, start in joins[np.argsort(gaps[joins[:, 0], joins[:, 1]], kind="stable")].tolist():
        if end in free_ends and start in free_starts:
            free_ends.remove(end)
            free_starts.remove(start)
            lines.append(np.array([ends[end], starts[start]]))
    for point in (*ends[sorted(free_ends)], *starts[sorted(free_starts)]):
        outside = point.copy()
        axis = np.abs(point).argmax()
        outside[axis] = np.copysign(edge, point[axis])
        lines.append(np.array([point, outside]))
    return lines
