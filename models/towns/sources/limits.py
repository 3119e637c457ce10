"""What may be asked of an import. It loads none of the readers, so that menus and the command line start quickly."""

import re
from pathlib import PurePath

from models.formats.files import FileError

from ..map import MAX_SIZE, MIN_SIZE
from .projection import MAX_LATITUDE

DEFAULT_SIZE = 2000.0  # m along each side
MAP_ENDINGS = (".osm", ".pbf", ".osm.gz", ".osm.bz2", ".osm.xml")
DEGREES = r"([-+]?\d+(?:\.\d*)?)\s*°?\s*"
CENTRE = re.compile(rf"\(?\s*{DEGREES}([NS]?)(?:\s*[,;/]\s*|\s+){DEGREES}([EW]?)\s*\)?", re.IGNORECASE)


def is_map_file(path: PurePath) -> bool:
    return path.name.lower().endswith(MAP_ENDINGS)


def parse_centre(text: str) -> tuple[float, float] | None:
    """The latitude and longitude in `-33.86,151.21`, or as maps show them, in `33.86° S, 151.21° E`."""
    match = CENTRE.fullmatch(text.strip().replace("\N{MINUS SIGN}", "-"))
    if not match:
        return None
    latitude, longitude = float(match[1]), float(match[3])
    return -abs(latitude) if match[2] in ("S", "s") else latitude, -abs(longitude) if match[4] in (
        "W",
        "w",
    ) else longitude


def check_square(centre: tuple[float, float] | None, size: float | None) -> None:
    """Raises FileError for one that no town can have."""
    if size is not None and not MIN_SIZE <= size <= MAX_SIZE:
        raise FileError(
            f"a town is from {MIN_SIZE / 1000:g} km to the limit of {MAX_SIZE / 1000:g} km along each side, "
            f"and not {size / 1000:g} km"
        )
    if centre and not (abs(centre[0]) <= MAX_LATITUDE and abs(centre[1]) <= 180.0):
        raise FileError(
            f"a town's centre is a latitude from -{MAX_LATITUDE:g} to {MAX_LATITUDE:g} and then a longitude "
            f"from -180 to 180, and not {centre_text(centre)}"
        )


def centre_text(centre: tuple[float, float]) -> str:
    """As `--centre` takes it."""
    return f"{centre[0]:.4f},{centre[1]:.4f}"
