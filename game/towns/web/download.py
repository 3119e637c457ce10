"""Fetches a place's map and heights, and builds the town."""

import asyncio
import tempfile
from pathlib import Path

from game.saves.services import Services
from models.formats.files import FileError, Source
from models.towns.map import Progress, TownMap
from models.towns.sources.limits import check_square
from models.towns.sources.osm import NoStreetsError, read_map, with_heights
from models.towns.sources.projection import Projection
from models.towns.sources.reporting import stage_of
from models.towns.town import Town

from ..making import make_town
from ..orders import Download
from .client import ServiceError
from .overpass import fetch_map
from .search import POSITION
from .terrain import fetch_heights, height_credits

# The share of the whole job that is done after each step.
MAP_FETCHED = 0.4
MAP_READ = 0.47
HEIGHTS_FETCHED = 0.55


def download_town(order: Download, services: Services, progress: Progress) -> tuple[Town, Source]:
    """Raises FileError."""
    name = order.name or (None if order.place.kind == POSITION else order.place.name)
    return make_town(download_map(order, services, progress), name, stage_of(progress, HEIGHTS_FETCHED, 1.0))


def download_map(order: Download, services: Services, progress: Progress) -> TownMap:
    """If the heights cannot be had, the land is level. Raises FileError."""
    projection = Projection(order.place.latitude, order.place.longitude)
    check_square(projection, order.size)
    xml = asyncio.run(fetch_map(services.map, projection, order.size, stage_of(progress, 0.0, MAP_FETCHED)))
    town_map = _read(xml, order, stage_of(progress, MAP_FETCHED, MAP_READ))
    fetching = fetch_heights(services.heights, projection, order.size, stage_of(progress, MAP_READ, HEIGHTS_FETCHED))
    try:
        return with_heights(town_map, asyncio.run(fetching), height_credits(projection), [])
    except ServiceError as error:
        return with_heights(town_map, None, [], [f"The heights, so the land is level. {error}"])


def _read(xml: bytes, order: Download, progress: Progress) -> TownMap:
    place = order.place
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        path = Path(folder, "map.osm")
        try:
            path.write_bytes(xml)
            return read_map(path, (place.latitude, place.longitude), order.size, None, progress, place.country)
        except NoStreetsError as error:
            advice = "Try a larger size, or search for a street or a village there."
            raise FileError(f"The map has no streets round {place.name}. {advice}") from error
        except FileError as error:
            raise FileError(str(error).replace(f"{path}:", "The map that was sent:")) from error
        except OSError as error:
            raise FileError(f"The map could not be kept in {folder}: {error.strerror}.") from error
