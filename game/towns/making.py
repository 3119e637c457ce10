"""From a map to the text of a town's file, for the menus and the command line alike."""

from dataclasses import replace
from pathlib import Path

from models.formats.files import Source
from models.towns.build import build_town
from models.towns.file import town_source
from models.towns.map import Progress, TownMap
from models.towns.sources.naming import title
from models.towns.sources.osm import read_map
from models.towns.sources.reporting import stage_of
from models.towns.town import Town

from .orders import ImportFile

READING_SHARE = 0.2  # of an import's time
PACKING_SHARE = 0.05  # of a build's time


def import_town(order: ImportFile, progress: Progress) -> tuple[Town, Source]:
    """Raises FileError."""
    heights = Path(order.heights) if order.heights else None
    town_map = read_map(Path(order.path), order.centre, order.size, heights, stage_of(progress, 0.0, READING_SHARE))
    return make_town(town_map, order.name, stage_of(progress, READING_SHARE, 1.0))


def make_town(town_map: TownMap, name: str | None, progress: Progress) -> tuple[Town, Source]:
    """With no `name` it has the map's. Raises FileError."""
    named = replace(town_map, name=title(name or "") or town_map.name)
    town = build_town(named, stage_of(progress, 0.0, 1.0 - PACKING_SHARE))
    progress("Saving the town", 1.0 - PACKING_SHARE)
    return town, town_source(town)
