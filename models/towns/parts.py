"""A town file in two parts, so that its megabytes are stored or sent once, whatever its route, weather or name."""

import base64
import hashlib
from functools import lru_cache
from typing import NamedTuple

from msgspec.structs import replace

from models.formats.files import FileError, Source

from .file import DATA_KEY, SUFFIX, parse_town, town_file_text


class TownParts(NamedTuple):
    heading: str  # the file up to its data, written afresh, so that no comment goes with it
    data: bytes  # the packed town

    def source(self, name: str = "town") -> Source:
        return Source(name + SUFFIX, f"{self.heading}{DATA_KEY}{base64.b64encode(self.data).decode()}'\n")


def town_parts(source: Source) -> TownParts:
    """Raises FileError."""
    file = parse_town(source)
    heading = town_file_text(replace(file, left_out=(), data="")).rpartition(DATA_KEY)[0]
    try:
        return TownParts(heading, _decoded(file.data))
    except ValueError as error:
        raise FileError(f"the town {file.name} is damaged, so import it again") from error


@lru_cache(maxsize=2)
def _decoded(data: str) -> bytes:
    return base64.b64decode(data, validate=True)


@lru_cache(maxsize=2)
def data_digest(data: bytes) -> bytes:
    return hashlib.sha256(data).digest()
