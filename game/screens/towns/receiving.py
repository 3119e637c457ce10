"""Puts a town's file that a friend has sent among the player's own. It needs no window."""

from pathlib import Path
from typing import NamedTuple

from game.saves.storage import Storage
from game.towns.library import SavedTown, TownLibrary
from models.formats.files import read_source
from models.towns.file import MAX_TOWN_BYTES, SUFFIX, parse_town, town_of
from models.towns.finding import town_variant, with_route
from models.towns.route_path import RoutePath
from models.towns.routes.planning import draft_of


class ReceivedTown(NamedTuple):
    town: SavedTown
    route: RoutePath | None  # that came with it


def is_town_file(path: Path) -> bool:
    return path.suffix.lower() == SUFFIX


def receive_town(storage: Storage, path: Path) -> ReceivedTown:
    """The copy has no route or weather, so that it can be roamed, and a town that is sent twice is kept once.

    It unpacks the town, so keep it off the main task. Raises FileError and OSError.
    """
    source = read_source(path, MAX_TOWN_BYTES)
    file = parse_town(source)
    site = town_of(file).site
    if file.route:
        draft_of(site, file.route)  # It refuses a route that is another town's.
    text = town_variant(with_route(source, None), None, False, {"weather": "dry", "time": None}).text
    content = text.encode()
    library = TownLibrary(storage)
    same = (town for town in library.towns() if town.bytes == len(content) and town.path.read_bytes() == content)
    return ReceivedTown(next(same, None) or library.save(file.name, text), file.route)
