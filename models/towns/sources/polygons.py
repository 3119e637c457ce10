"""Makes valid polygons of a map's outlines, which may cross themselves, come in pieces, or lack some of them."""

from collections.abc import Sequence

import numpy as np
import shapely
from shapely import Geometry, Polygon

from models.geometry.mesh import Array

MIN_AREA = 0.25  # m²


def known(points: Array) -> Array:
    """Without the points that the file lacks."""
    return np.asarray(points[~np.isnan(points[:, 0])])


def filled(outlines: Sequence[Array]) -> Array:
    """A valid geometry for each outline, which has three or more points."""
    if not outlines:
        return np.empty(0, object)
    owners = np.repeat(np.arange(len(outlines)), [len(outline) for outline in outlines])
    shapes = np.asarray(shapely.polygons(shapely.linearrings(np.concatenate(outlines), indices=owners)))
    broken = ~shapely.is_valid(shapes)
    shapes[broken] = shapely.make_valid(shapes[broken], method="structure", keep_collapsed=False)
    return shapes


def multipolygon(outer: Sequence[Array], inner: Sequence[Array]) -> Geometry:
    """Of the lines that make up its rings, in any order and direction."""
    shells, holes = filled(_rings(outer)), filled(_rings(inner))
    # An outer ring may be an island in a hole, so a hole is cut only from the rings that are larger than it.
    hole_areas = shapely.area(holes)
    return shapely.union_all([shell - shapely.union_all(holes[hole_areas < shell.area]) for shell in shells])


def parts_within(shapes: Array, reach: float) -> tuple[list[Polygon], list[int]]:
    """The polygons that are left of `shapes` within `reach` of both axes, and the index of the shape of each."""
    shapes = shapes.copy()
    crossing = (np.abs(shapely.bounds(shapes)) > reach).any(axis=1)
    shapes[crossing] = shapely.intersection(shapes[crossing], shapely.box(-reach, -reach, reach, reach))
    parts, owners = shapely.get_parts(shapes, return_index=True)
    kept = (shapely.get_type_id(parts) == shapely.GeometryType.POLYGON) & (shapely.area(parts) >= MIN_AREA)
    return parts[kept].tolist(), owners[kept].tolist()


def _rings(lines: Sequence[Array]) -> list[Array]:
    """Where the extract has cut a ring off, each loose end is joined to the nearest other."""
    whole = [shapely.LineString(line) for line in map(known, lines) if len(line) >= 2]
    merged = shapely.get_parts(shapely.line_merge(shapely.MultiLineString(whole)))
    rings = [shapely.get_coordinates(line) for line in merged if line.is_closed]
    loose = [shapely.get_coordinates(line) for line in merged if not line.is_closed]
    while loose:
        ring = loose.pop()
        while loose:
            gaps = np.linalg.norm(np.array([line[[0, -1]] for line in loose]) - ring[-1], axis=2)
            if gaps.min() >= np.linalg.norm(ring[0] - ring[-1]):
                break
            nearest, backwards = divmod(int(gaps.argmin()), 2)
            ring = np.concatenate([ring, loose.pop(nearest)[:: -1 if backwards else 1]])
        rings.append(ring)
    return [ring for ring in rings if len(ring) >= 3]
