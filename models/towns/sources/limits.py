"""What may be asked of an import. It loads none of the readers, so that menus and the command line start quickly."""

import re
from pathlib import PurePath

from models.formats.files import FileError

from ..map import MAX_SIZE, MIN_SIZE
from .projection import MAX_LATITUDE

DEFAULT_SIZE = 2000.0  # m along each side
MAP_ENDINGS = (".osm", ".pbf", ".osm.gz", ".osm.bz2", ".osm.xml")
SIXTIETHS = r"([0-5]?\d(?:[.,]\d+)?)\s*"
# Its groups are the sign, the degrees, the minutes and the seconds.
ANGLE = (
    r"([-+]?)(\d+(?:\.\d*|,\d+)?)\s*"
    rf"""(?:[°º]\s*(?:{SIXTIETHS}['\u2019\u2032]\s*(?:{SIXTIETHS}(?:["\u201d\u2033]|'')\s*)?)?)?"""
)
CENTRE = re.compile(rf"\(?\s*{ANGLE}([NS]?)(?:\s*[,;/]\s*|\s+){ANGLE}([EW]?)\s*\)?", re.IGNORECASE)
# In `43,7,7` either comma could be a decimal point.
THREE_NUMBERS = re.compile(r"[^,]*\d,\d+,\d[^,]*")


def is_map_file(path: PurePath) -> bool:
    return path.name.lower().endswith(MAP_ENDINGS)


def parse_centre(text: str) -> tuple[float, float] | None:
    """The latitude and longitude in `-33.86,151.21`, or as maps show them: `33.86° S, 151.21° E`, `33°51'36"S ...`."""
    text = " ".join(text.replace("\N{MINUS SIGN}", "-").split())
    match = CENTRE.fullmatch(text)
    if not match or THREE_NUMBERS.fullmatch(text):
        return None
    return _degrees(*match.groups("")[:5]), _degrees(*match.groups("")[5:])


def parse_number(text: str) -> float:
    """With a decimal point or a decimal comma. Raises ValueError."""
    return float(text.replace(",", "."))


def _degrees(sign: str, degrees: str, minutes: str, seconds: str, direction: str) -> float:
    angle = parse_number(degrees) + parse_number(minutes or "0") / 60 + parse_number(seconds or "0") / 3600
    return -angle if sign == "-" or direction.upper() in ("S", "W") else angle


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
