"""Reads a square of an OpenStreetMap file as a town's map."""

from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from models.formats.files import FileError

from ..heights import HeightGrid
from ..map import Progress, TownMap
from .driving_side import drives_on_left
from .extract import Extract, extract_square, street_ends
from .features import SEA_TAGS, cut_features
from .framing import Square, choose_square
from .limits import centre_text, check_square
from .map_file import MapFile
from .naming import town_name
from .opening import with_map_file
from .reporting import Report, part_of
from .srtm import SRTM_CREDIT, read_tile, srtm_heights
from .tags import is_street

MAP_CREDIT = "Map data © OpenStreetMap contributors (ODbL), openstreetmap.org/copyright"


class NoStreetsError(FileError):
    """The square holds nothing to drive on."""


def read_map(
    path: Path,
    centre: tuple[float, float] | None = None,
    size: float | None = None,
    heights: Path | None = None,
    progress: Progress = lambda doing, share: None,
    country: str = "",
) -> TownMap:
    """`centre` is in degrees of latitude and longitude, `size` in m, and `country` an ISO code. Raises FileError."""
    check_square(centre, size)
    tile = read_tile(heights) if heights else None
    report = partial(progress, "Reading the map")
    report(0.0)
    read = partial(_read, path, centre, size, part_of(report, 0.1, 0.9))
    square, extract = with_map_file(path, read, part_of(report, 0.0, 0.1))
    projection, size = square.projection, square.size
    ways, areas, spots, left_out = cut_features(extract, projection, size)
    where = f"the {size / 1000:g} km square at {centre_text(projection)}"
    if not any(is_street(way.tags) for way in ways):
        raise NoStreetsError(f"{path}: there are no streets in {where}{_hint(path) if centre else ''}")
    if square.is_part:
        left_out.insert(0, f"The map outside {where}, which is where its streets are densest.")
    centre = (projection.latitude, projection.longitude)
    name = town_name(extract.spot_tags, projection.to_metres(extract.spot_places), size, path)
    left = drives_on_left(ways, centre, country)
    town_map = TownMap(name, size, ways, areas, spots, None, centre, left, (MAP_CREDIT,), left_out)
    if tile:
        grid, lacking = srtm_heights(tile, projection, size)
        town_map = with_heights(town_map, grid, [SRTM_CREDIT], lacking)
    report(1.0)
    return town_map


def with_heights(town_map: TownMap, grid: HeightGrid | None, credits: list[str], left_out: list[str]) -> TownMap:
    """Heights may include the sea floor, which would drag the shore under, so beside the sea none is below it."""
    if grid and any(area.tags == SEA_TAGS for area in town_map.areas):
        grid = HeightGrid(grid.cell, np.maximum(grid.heights, 0.0))
    return replace(
        town_map, heights=grid, credits=(*town_map.credits, *credits), left_out=(*town_map.left_out, *left_out)
    )


def _read(
    path: Path, centre: tuple[float, float] | None, size: float | None, report: Report, file: MapFile
) -> tuple[Square, Extract]:
    searched = 0.0 if centre and size else 0.5
    try:
        square = choose_square(centre, size, file.bounds(), lambda: street_ends(file, part_of(report, 0.0, searched)))
        check_square(square.projection, square.size)
        return square, extract_square(file, square.projection, square.size, part_of(report, searched, 1.0))
    except FileError as error:
        raise FileError(f"{path}: {error}") from error


def _hint(path: Path) -> str:
    """Where the file's streets are, since the usual mistake is to swap latitude and longitude, or to drop a sign."""

    def densest(file: MapFile) -> str:
        square = choose_square(None, None, file.bounds(), lambda: street_ends(file, lambda share: None))
        return f". The map lies round {centre_text(square.projection)} (latitude, then longitude)"

    try:
        return with_map_file(path, densest, lambda share: None)
    except FileError:
        return ""
