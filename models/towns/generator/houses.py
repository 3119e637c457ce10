"""Lines the streets with the buildings of their district."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import shapely
from shapely import Polygon

from models.geometry.mesh import Array
from models.towns.map import Area, Spot, Tags
from models.towns.street import Level
from models.tracks.generating import GeneratorRandom

from .geography import SIZE, District, Geography
from .lines import headings, lengths_along, polygons, xy
from .names import Names
from .network import ROUNDABOUT_RADIUS, Network, Road
from .sights import spot

PAVEMENT_ROOM = 2.6  # m from the kerb to the nearest wall
RAILWAY_ROOM = 9.0  # m from the middle of the line
RAMP_ROOM = 14.0  # m from the middle of a bridge or a tunnel
SHARED_WALL = 0.05  # m by which neighbours may seem to overlap, through rounding
SHOP_SHARE = 0.55  # of the old town's houses
FARM_SHARE = 0.07  # of the plots in the country


class Plots(NamedTuple):
    """How a district is built up. Each pair is the least and the most."""

    building: str
    front: tuple[float, float]  # m along the street
    depth: tuple[float, float]  # m
    spacing: tuple[float, float]  # m to the next building
    setback: tuple[float, float]  # m from the kerb
    storeys: Sequence[int]
    roofs: Sequence[str]

    @property
    def is_terrace(self) -> bool:
        return self.spacing[1] == 0.0


PLOTS = {
    District.OLD_TOWN: Plots("apartments", (7, 12), (10, 14), (0, 0), (3, 3), (3, 3, 4, 4, 5), ("gabled",)),
    District.TERRACES: Plots("apartments", (12, 20), (11, 13), (0, 0), (4, 4), (3, 4, 5), ("gabled", "flat")),
    District.SUBURB: Plots("detached", (9, 14), (8, 10), (5, 10), (7, 10), (1, 2, 2), ("gabled", "hipped")),
    District.WORKS: Plots("warehouse", (22, 48), (16, 27), (6, 12), (6, 9), (2, 2, 3), ("flat", "gabled")),
    District.COUNTRY: Plots("farm", (12, 22), (8, 11), (6, 12), (9, 16), (1, 2), ("gabled",)),
}


class House(NamedTuple):
    district: District
    tags: Tags
    corners: tuple[complex, ...]  # the two on the street come first


def build_houses(
    network: Network, geography: Geography, kept_open: list[Polygon], names: Names, rng: GeneratorRandom
) -> tuple[list[Area], list[Spot]]:
    """The houses, and the shops in them."""
    houses = [house for road in network.roads for side in (1, -1) for house in _row(road, side, geography, rng)]
    corners = np.array([house.corners for house in houses])
    outlines = polygons(corners)
    fits = shapely.is_valid(outlines) & (np.abs(xy(corners)).max(axis=(1, 2)) < 0.5 * SIZE)
    fits &= ~_in_the_way(outlines, network, kept_open)
    areas, spots = [], []
    for index in _without_overlaps(corners, np.flatnonzero(fits)):
        house = houses[index]
        areas.append(Area(house.tags, outlines[index]))
        if house.district == District.OLD_TOWN and rng.between(0.0, 1.0) < SHOP_SHARE:
            spots.append(spot({"shop": "yes", "name": names.shop()}, corners[index].mean()))
    return areas, spots


def _row(road: Road, side: int, geography: Geography, rng: GeneratorRandom) -> Iterator[House]:
    """A house on every plot along one side of the road, whatever else is there."""
    outward = 1j * side * headings(road.points)
    kerb = road.points + 0.5 * road.type.width * outward
    along = lengths_along(kerb)
    districts = geography.districts(kerb + 10.0 * outward).tolist()
    start = 0.0
    while True:
        district = districts[int(np.searchsorted(along, start))]
        plots = PLOTS.get(district, PLOTS[District.COUNTRY])
        end = start + rng.between(*plots.front)
        if end + plots.spacing[1] >= along[-1]:
            return
        if district in PLOTS and (district != District.COUNTRY or rng.between(0.0, 1.0) < FARM_SHARE):
            first, last = np.interp((start, end), along, kerb).tolist()
            square_on = 1j * side * (last - first) / abs(last - first)
            # A terrace's houses fan out round a bend, so that they share their walls.
            back = np.interp((start, end), along, outward).tolist() if plots.is_terrace else (square_on, square_on)
            near = rng.between(*plots.setback)
            far = near + rng.between(*plots.depth)
            corners = (first + near * back[0], last + near * back[1], last + far * back[1], first + far * back[0])
            storeys, roof = rng.pick(plots.storeys), rng.pick(plots.roofs)
            tags = {"building": plots.building, "building:levels": str(storeys), "roof:shape": roof}
            yield House(district, tags, corners)
        start = end + rng.between(*plots.spacing)


def _in_the_way(outlines: Array, network: Network, kept_open: list[Polygon]) -> Array:
    clearances: list[tuple[shapely.Geometry, float]] = [(shape, SHARED_WALL) for shape in kept_open]
    clearances += [(shapely.Point(xy(middle)), ROUNDABOUT_RADIUS + 12.0) for middle in network.roundabouts]
    clearances.append((shapely.LineString(xy(network.railway.points)), RAILWAY_ROOM))
    for road in network.roads:
        clearances.append((shapely.LineString(xy(road.points)), 0.5 * road.type.width + PAVEMENT_ROOM))
        clearances.append((shapely.MultiPoint(xy(road.points[road.levels == Level.BRIDGE])), RAMP_ROOM))
    shapes, distances = zip(*clearances, strict=True)
    _, blocked = shapely.STRtree(outlines).query(shapes, "dwithin", distances)
    return np.isin(np.arange(len(outlines)), blocked)


def _without_overlaps(corners: Array, candidates: Array) -> list[int]:
    """Of two houses that overlap, the first stays, which is the one on the more important road."""
    inward = corners[candidates].mean(axis=1, keepdims=True) - corners[candidates]
    shrunk = polygons(corners[candidates] + 4.0 * SHARED_WALL * inward / np.abs(inward))
    first, second = shapely.STRtree(shrunk).query(shrunk, "intersects")
    stays = np.ones(len(candidates), bool)
    for earlier, later in sorted(zip(first[first < second].tolist(), second[first < second].tolist(), strict=True)):
        if stays[earlier]:
            stays[later] = False
    return list(candidates[stays].tolist())
