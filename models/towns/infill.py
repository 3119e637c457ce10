"""Guesses houses for the residential streets of a place whose buildings nobody has mapped yet."""

import numpy as np
import shapely

from models.geometry.mesh import Array
from models.geometry.neighbours import pairs_within

from .buildings.tags import is_building
from .ground import Cover
from .map import Area, TownMap
from .site import Site
from .streetscape.lines import spaced
from .streetscape.survey import Survey, ways_where

LIVED_ON = ("residential", "living_street")
PLOT_WIDTH = 21.0  # m
FRONTS = (9.0, 13.0)  # m along the street, least and most
DEPTHS = (8.0, 10.0)  # m, likewise
SETBACKS = (14.5, 16.5)  # m from the middle of the street to the middle of a house, likewise
MAPPED_REACH = 60.0  # m round a mapped building, within which an empty plot is taken to be really empty
# A lone street is a country lane, whatever its tags say.
NEIGHBOURHOOD = 130.0  # m
MIN_NEIGHBOURS = 17  # plots' widths of street within that; a straight street alone has 13
FROM_KERB = 3.5  # m to any corner of a house
MIN_SPACING = 17.0  # m between the middles of two houses, at which the largest cannot touch
MAX_RISE = 4.0  # m from a house's lowest corner to its highest
OPEN_LAND = (Cover.GRASS, Cover.GARDEN)
MIN_HOUSES = 10  # With room for fewer, the place is well mapped.
MAX_HOUSES = 8000
CORNERS = np.array([-0.5 - 0.5j, 0.5 - 0.5j, 0.5 + 0.5j, -0.5 + 0.5j, 0.0])  # with the middle last


def guess_houses(town_map: TownMap, site: Site) -> list[Area]:
    lines = ways_where(town_map, lambda tags: tags.get("highway") in LIVED_ON)
    line, along, _ = spaced(0.0, lines.lengths, PLOT_WIDTH)
    on_street = lines.at(line, along)
    wanted = np.bincount(pairs_within(on_street, on_street, NEIGHBOURHOOD)[0], minlength=len(line)) >= MIN_NEIGHBOURS
    mapped = shapely.STRtree([area.polygon for area in town_map.areas if is_building(area.tags)])
    wanted[mapped.query_nearest(shapely.points(on_street[:, :2]), MAPPED_REACH)[0]] = False
    line, along = line[wanted].repeat(2), along[wanted].repeat(2)

    rng = np.random.default_rng(len(line))
    fronts, depths, setbacks = (rng.uniform(*limits, (len(line), 1)) for limits in (FRONTS, DEPTHS, SETBACKS))
    sides = np.tile((1.0, -1.0), len(line) // 2)[:, None]
    place, ahead = (vectors[:, :2] @ (1.0, 1.0j) for vectors in (lines.at(line, along), lines.ahead(line, along)))
    offsets = fronts * CORNERS.real + 1j * (depths * CORNERS.imag + sides * setbacks)
    corners = place[:, None] + ahead[:, None] * offsets
    houses = np.stack([corners.real, corners.imag], axis=-1)
    houses = _apart(houses[_has_room(houses, site)])[:MAX_HOUSES]
    if len(houses) < MIN_HOUSES:
        return []
    return [Area({"building": "house"}, shapely.Polygon(house[:-1])) for house in houses]


def _has_room(houses: Array, site: Site) -> Array:
    places = houses.reshape(-1, 2)
    found = site.probe.at(places)
    is_clear = np.isin(found.covers, OPEN_LAND)
    is_clear[Survey([*site.streets, *site.railways]).beside(places, FROM_KERB).places] = False
    rises = np.ptp(found.heights.reshape(-1, len(CORNERS)), axis=1)
    return np.asarray(is_clear.reshape(-1, len(CORNERS)).all(axis=1) & (rises < MAX_RISE))


def _apart(houses: Array) -> Array:
    """Of two that are too close, the first stays."""
    first, second, _ = pairs_within(houses[:, -1], houses[:, -1], MIN_SPACING)
    stays = np.ones(len(houses), bool)
    for earlier, later in sorted(zip(first[first < second].tolist(), second[first < second].tolist(), strict=True)):
        if stays[earlier]:
            stays[later] = False
    return np.asarray(houses[stays])
