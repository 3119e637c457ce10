"""Tells a recording or a track from the other files that people keep, without reading much of any."""

import re
import zipfile
from pathlib import Path, PurePath

from .archives import DAMAGE
from .importer import MAX_BYTES

ONLY_FOR_ROUTES = (".gpx", ".fit", ".tcx", ".kml", ".kmz", ".geojson")
HEAD = 16_384  # bytes
_TABLE = re.compile(rb"(?i)\blat(itude)?\b|gps_lat|x_m\b|left_bound_x")
# Files of these kinds are about anything, and only their first words tell.
TELLTALES = {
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
        if suffix in TELLTALES:
            with path.open("rb") as file:
                return bool(TELLTALES[suffix].search(file.read(HEAD)))
    except DAMAGE:
        return False
    return _is_for_routes(path.name)


def _is_for_routes(name: str) -> bool:
    return PurePath(name).suffix.lower() in ONLY_FOR_ROUTES
