"""Reads a square of an OpenStreetMap file as a town's map."""

from itertools import count
from pathlib import Path

import numpy as np
import osmium

from models.formats.files import FileError

from ..map import HORIZON_MARGIN, MARGIN, Area, Progress, Spot, TownMap, Way
from .clipping import clip_line
from .extract import Extract, read_extract
from .polygons import filled, known, multipolygon, parts_within
from .projection import Projection
from .sea import sea_polygons
from .srtm import SRTM_CREDIT, read_srtm
from .tags import COASTLINE, is_area, is_line, is_street

MAP_CREDIT = "Map data © OpenStreetMap contributors, under the Open Database License"
SEA_TAGS = {"natural": "water", "water": "sea"}


def read_map(
    path: Path,
    centre: tuple[float, float] | None = None,
    size: float | None = None,
    heights: Path | None = None,
    progress: Progress = lambda doing, share: None,
) -> TownMap:
    """`centre` is in degrees of latitude and longitude, and `size` in m. Raises FileError."""
    try:
        extract = read_extract(osmium.io.File(str(path)), lambda: progress("Reading the map", 0.0))
    except RuntimeError as error:
        raise FileError(f"{path}: {error}") from error
    streets = np.concatenate([known(line.places) for line in extract.lines.values() if is_street(line.tags)])
    projection = Projection(*(centre or np.median(streets, axis=0).tolist()))
    size = size or float(np.clip(2 * np.quantile(np.abs(projection.to_metres(streets)), 0.99), 200, 3000))
    ways, areas, spots = _cut(extract, projection, size)
    grid = read_srtm(Path(heights), projection, size) if heights else None
    credits = (MAP_CREDIT, SRTM_CREDIT) if grid else (MAP_CREDIT,)
    return TownMap(
        Path(path).name.split(".")[0].title(), size, ways, areas, spots, grid, tuple(projection), False, credits
    )


def _cut(extract: Extract, projection: Projection, size: float) -> tuple[list[Way], list[Area], list[Spot]]:
    half = 0.5 * size
    points = {number: projection.to_metres(line.places) for number, line in extract.lines.items()}
    new_numbers = count(1 + max(int(line.nodes.max()) for line in extract.lines.values()))
    ways, tags, outlines, coasts = [], [], [], []
    for number, line in extract.lines.items():
        closed = line.nodes[0] == line.nodes[-1]
        if is_line(line.tags, closed):
            ways += [Way(line.tags, *piece) for piece in clip_line(points[number], line.nodes, half, new_numbers)]
        if closed and is_area(line.tags) and len(outline := known(points[number])) >= 4:
            tags.append(line.tags)
            outlines.append(outline)
        if COASTLINE in line.tags.items():
            coasts.append(points[number])
    shapes = list(filled(outlines))
    for relation in extract.multipolygons:
        tags.append(relation.tags)
        shapes.append(multipolygon(*([points[way] for way in ways if way in points] for ways in relation[1:])))
    polygons, owners = parts_within(np.array(shapes, object), half + MARGIN)
    areas = [Area(tags[owner], polygon) for polygon, owner in zip(polygons, owners, strict=True)]
    areas += [Area(SEA_TAGS, polygon) for polygon in sea_polygons(coasts, half + HORIZON_MARGIN)]
    places = projection.to_metres(extract.spot_places).tolist()
    spots = [
        Spot(tags, x, y) for tags, (x, y) in zip(extract.spot_tags, places, strict=True) if abs(x) <= half >= abs(y)
    ]
    return ways, areas, spots
