"""What a `TownJob` can be asked to do, and what passes between it and its process."""

import json
from typing import TypeVar

import msgspec
from msgspec import Struct

from game.saves.services import Services
from models.towns.sources.limits import DEFAULT_SIZE, is_map_file

__all__ = ["DEFAULT_SIZE", "SIZES", "Download", "ImportFile", "Order", "Place", "Search", "is_map_file"]

SIZES = (1000.0, 2000.0, 3000.0, 4000.0)  # m along each side, to offer

T = TypeVar("T")


class Place(Struct, frozen=True):
    name: str  # such as "Kotka"
    description: str  # such as "Kymenlaakso, Finland"
    kind: str  # such as "town"
    latitude: float  # degrees
    longitude: float
    country: str = ""  # its ISO 3166 code


class Search(Struct, frozen=True, tag=True):
    """Send one only when the player asks. The service forbids searching while they type."""

    text: str


class Download(Struct, frozen=True, tag=True):
    place: Place
    size: float = DEFAULT_SIZE  # m along each side
    name: str | None = None  # None for the place's own


class ImportFile(Struct, frozen=True, tag=True):
    path: str
    centre: tuple[float, float] | None = None  # degrees of latitude and longitude
    size: float | None = None  # m along each side
    heights: str | None = None  # the path of an SRTM file
    name: str | None = None


Order = Search | Download | ImportFile


class Request(Struct, frozen=True):
    """The process's standard input."""

    order: Order
    services: Services
    cache: str  # the folder for earlier searches
    scratch: str  # a folder for its temporary files, which the job removes even if it has killed the process


class Report(Struct, frozen=True, omit_defaults=True):
    """A line of the process's standard output. The last has a failure, the places or a town."""

    doing: str = ""
    share: float = 0.0
    failure: str = ""
    places: list[Place] | None = None
    town_name: str = ""
    town_text: str = ""


def encode_line(content: Request | Report) -> str:
    """Python's own JSON can carry a path that is not valid Unicode, which msgspec's cannot."""
    return json.dumps(msgspec.to_builtins(content))


def decode_line(line: str, kind: type[T]) -> T:
    """Raises ValueError."""
    return msgspec.convert(json.loads(line), kind)
