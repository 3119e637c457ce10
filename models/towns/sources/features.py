"""Cuts a map's ways, areas and spots to the town's square."""

from collections import Counter
from itertools import accumulate, count
from typing import NamedTuple

import numpy as np

from models.geometry.mesh import Array

from ..map import HORIZON_MARGIN, MARGIN, Area, Spot, Tags, Way
from .clipping import clip_line
from .extract import Extract
from .naming import with_latin_name
from .polygons import filled, known, multipolygon, parts_within
from .projection import Projection
from .sea import sea_polygons
from .tags import COASTLINE, is_area, is_line, is_street

SEA_TAGS = {"natural": "water", "water": "sea"}


class Line(NamedTuple):
    tags: Tags
    nodes: Array
    points: Array  # NaN for a node that the file lacks


class Features(NamedTuple):
    ways: list[Way]
    areas: list[Area]
    spots: list[Spot]
    left_out: list[str]


def cut_features(extract: Extract, projection: Projection, size: float) -> Features:
    half = 0.5 * size
    lines = _in_metres(extract, projection)
    near = [lines[number] for number in extract.near]
    # Cut ends are numbered downwards from below all the nodes.
    new_numbers = count(min([0, *(min(way.nodes) for way in extract.ways.values())]) - 1, -1)
    ways = [
        Way(with_latin_name(line.tags), *piece)
        for line in near
        if is_line(line.tags, closed=line.nodes[0] == line.nodes[-1])
        for piece in clip_line(line.points, line.nodes, half, new_numbers)
    ]
    areas, lost = _areas(extract, lines, near, half)
    coasts = [line.points for line in lines.values() if COASTLINE in line.tags.items()]
    dry = [way.points for way in ways if is_street(way.tags) and {"bridge", "tunnel"}.isdisjoint(way.tags)]
    sea, whole = sea_polygons(coasts, half + HORIZON_MARGIN, np.concatenate([np.zeros((0, 2)), *dry]))
    areas += [Area(SEA_TAGS, polygon) for polygon in sea]
    points = projection.to_metres(extract.spot_places)
    inside = np.flatnonzero((np.abs(points) <= half).all(axis=1)).tolist()
    spots = [Spot(with_latin_name(extract.spot_tags[index]), *points[index].tolist()) for index in inside]
    left_out = [f"{_counted(number, kind)} whose outline is broken in the map." for kind, number in lost.items()]
    if not whole:
        left_out.append("Some of the sea, because the map's coastline is broken.")
    return Features(ways, areas, spots, left_out)


def _in_metres(extract: Extract, projection: Projection) -> dict[int, Line]:
    """The extract's ways, by their numbers."""
    ways = extract.ways
    points = projection.to_metres(np.concatenate([np.zeros((0, 2)), *(way.places for way in ways.values())]))
    ends = accumulate(len(way.nodes) for way in ways.values())
    return {
        number: Line(way.tags, np.array(way.nodes), points[end - len(way.nodes) : end])
        for (number, way), end in zip(ways.items(), ends, strict=True)
    }


def _areas(extract: Extract, lines: dict[int, Line], near: list[Line], half: float) -> tuple[list[Area], Counter[str]]:
    """And how many of each kind in the square were lost."""
    reach = half + MARGIN
    tags, outlines = [], []
    lost: Counter[str] = Counter()
    for line in near:
        closed = line.nodes[0] == line.nodes[-1]
        if is_area(line.tags) and (closed or "building" in line.tags):
            outline = known(line.points)
            # A field that lacks some corners is still a field, but a building might stand across a street.
            if closed and len(outline) >= (max(len(line.points), 4) if "building" in line.tags else 3):
                tags.append(line.tags)
                outlines.append(outline)
            elif (np.abs(outline) < half).all():
                lost[_kind(line.tags)] += 1
    shapes = list(filled(outlines))
    for relation in extract.multipolygons:
        outer = [lines[number].points for number in relation.outer if number in lines]
        inner = [lines[number].points for number in relation.inner if number in lines]
        points = known(np.concatenate([np.zeros((0, 2)), *outer]))
        if len(points) and (points.min(axis=0) <= reach).all() and (points.max(axis=0) >= -reach).all():
            tags.append(relation.tags)
            shapes.append(multipolygon(outer, inner))
            if shapes[-1].is_empty:
                lost[_kind(relation.tags)] += 1
    polygons, owners = parts_within(np.array(shapes, object), reach)
    return [Area(with_latin_name(tags[owner]), polygon) for polygon, owner in zip(polygons, owners, strict=True)], lost


def _kind(tags: Tags) -> str:
    return "building" if "building" in tags else "area"


def _counted(number: int, kind: str) -> str:
    return f"{number:,} {kind}{'' if number == 1 else 's'}"
