"""Tells a recording or a track from the other files that people keep, without reading much of any."""

import re
import zipfile
from pathlib import Path, PurePath

from models.formats.archives import UNPACKING_ERRORS

from .importer import MAX_BYTES

ROUTE_SUFFIXES = (".gpx", ".fit", ".tcx", ".kml", ".kmz", ".geojson")
SNIFF_BYTES = 16_384  # how much of a file's start is searched
_TABLE = re.compile(rb"(?i)\blat(itude)?\b|gps_lat|x_m\b|left_bound_x")
# Files of these kinds may be about anything, so their first words must show that they hold a road.
ROAD_PATTERNS = {
    ".csv": _TABLE,
    ".tsv": _TABLE,
    ".json": re.compile(rb'"(LineString|MultiLineString|routes|elements|trip)"'),
    ".toml": re.compile(rb"(?im)^\W*points\W*(=|\]\])"),
}


def looks_like_a_road(path: Path) -> bool:
    suffix = path.suffix.lower()
    if suffix == ".gz":
        return _is_for_routes(path.stem)
    try:
        if suffix == ".zip" and path.stat().st_size <= MAX_BYTES:
            with zipfile.ZipFile(path) as archive:
                return any(map(_is_for_routes, archive.namelist()))
        if suffix in ROAD_PATTERNS:
            with path.open("rb") as file:
                return bool(ROAD_PATTERNS[suffix].search(file.read(SNIFF_BYTES)))
    except UNPACKING_ERRORS:
        return False
    return _is_for_routes(path.name)


def _is_for_routes(name: str) -> bool:
    return PurePath(name).suffix.lower() in ROUTE_SUFFIXES
