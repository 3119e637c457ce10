"""Finds the sea. A map draws only the coastline, with the land on its left."""

from collections.abc import Sequence
from itertools import count

import numpy as np
import shapely
from shapely import Polygon

from models.geometry.mesh import Array

from .clipping import clip_line
from .polygons import parts_within

SIDE_STEP = 0.05  # m from the coastline, at which each side of it is sampled
OVERSHOOT = 1.0  # m past the square, so that a coastline is sure to cut its edge
MAX_FLOODED_SHARE = 0.1  # of the dry land; some streets do run along piers
MAX_GAP = 400.0  # m; a longer break in the coastline is where the extract ends


def sea_polygons(coastlines: Sequence[Array], reach: float, dry_land: Array) -> tuple[list[Polygon], bool]:
    """The sea within `reach` of both axes, and whether that is all of it.

    A coastline's points are NaN where the file lacks them. `dry_land` has points that are known not to be at sea.
    """
    edge = reach + OVERSHOOT
    pieces = [points for line in coastlines for points, _ in clip_line(line, np.zeros(len(line)), edge, count())]
    if not pieces:
        return [], True
    merged = shapely.line_merge(shapely.MultiLineString(pieces), directed=True)
    coasts = [shapely.get_coordinates(line) for line in shapely.get_parts(merged)]
    if not coasts:
        return [], True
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
    sea = faces[votes > 0.0]
    # Where a coastline was mended wrongly, or drawn backwards, a town is better dry than drowned.
    flooded = np.array([shapely.contains_xy(face, dry_land).sum() for face in sea])
    believed = flooded <= MAX_FLOODED_SHARE * len(dry_land)
    parts, _ = parts_within(np.array([shapely.union_all(sea[believed])]), reach)
    return parts, bool(believed.all())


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
