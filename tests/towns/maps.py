"""Small maps for tests, written as a mapper would tag them."""

from functools import cache

import numpy as np
import shapely

from models.towns.build import build_town
from models.towns.file import town_source
from models.towns.heights import HeightGrid
from models.towns.map import Area, TownMap, Way
from models.towns.track import TownTrack


def way(*points, **tags):
    """A residential street, unless the tags say otherwise. Ways meet wherever they have a point in common."""
    places = np.array(points, float)
    if not {"railway", "waterway", "barrier"} & set(tags):
        tags = {"highway": "residential", **tags}
    return Way(tags, places, np.rint(places * 10 + 50_000).astype(np.int64) @ (1, 100_000))


def block(west, south, east, north, **tags):
    """A building, unless the tags say otherwise."""
    return Area(tags or {"building": "yes"}, shapely.box(west, south, east, north))


def hill(height_at, reach=400.0):
    """Heights from a function of X and Y."""
    lines = np.arange(-reach, reach + 1.0, 10.0)
    return HeightGrid(10.0, height_at(*np.meshgrid(lines, lines)))


def street_grid(lines=(-120, 0, 120)):
    along_x = [way(*[(x, y) for x in lines], name=f"Street {number}") for number, y in enumerate(lines, 1)]
    return along_x + [way(*[(x, y) for y in lines], name=f"Avenue {number}") for number, x in enumerate(lines, 1)]


def hamlet_map():
    """Four blocks with a few houses and a pond. A bypass leaves by a bridge, and comes back through a tunnel."""
    bypass = [
        way((-120, -120), (-200, -120), (-200, -20), highway="tertiary", name="Bypass"),
        way((-200, -20), (-200, 20), highway="tertiary", name="Bypass", bridge="yes"),
        way((-200, 20), (-200, 200), (-30, 200), highway="tertiary", name="Bypass"),
        way((-30, 200), (30, 200), highway="tertiary", name="Bypass", tunnel="yes"),
        way((30, 200), (120, 200), (120, 120), highway="tertiary", name="Bypass"),
    ]
    lanes = [way((-120, 0), (-240, 0), name="Low Lane"), way((0, 120), (0, 240), name="High Lane", surface="sett")]
    houses = [block(x, 10, x + 12, 22) for x in (20, 45, 70)] + [block(-100, -50, -20, -10)]
    pond = block(30, -90, 90, -30, natural="water")
    return TownMap("Hamlet", 500.0, [*street_grid(), *bypass, *lanes], [*houses, pond])


def track_of(town_map):
    return TownTrack(town_source(build_town(town_map)))


@cache
def hamlet():
    """As a TownTrack. Its `source` is the town's file, and its `town` the Town."""
    return track_of(hamlet_map())
