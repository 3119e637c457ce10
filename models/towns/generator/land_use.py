"""Says what each block between the streets is used for, and lays out the country round the town."""

from typing import NamedTuple

import numpy as np
import shapely
from shapely import Polygon
from shapely.geometry.base import BaseGeometry
from shapely.ops import polylabel

from models.towns.map import MARGIN, Area, Tags
from models.towns.street import Level
from models.tracks.generating import GeneratorRandom

from .geography import HILL_RADIUS, SIZE, TERRACES_DEPTH, WORKS_DEPTH, WORKS_SPREAD, District, Geography
from .lines import headings, middle_of, polygon, polygons, polygons_in, rectangle, xy
from .names import Names
from .network import Network

MIN_AREA = 300.0  # m²
PARK_AREAS = (5000.0, 30000.0)  # m², the least and the most
PITCH_LENGTH = 64.0  # m
PITCH_WIDTH = 42.0  # m
PITCH_ROOM = 46.0  # m from its middle to the nearest street
POND_ROOM = 34.0  # m
FIELD_SIZE = 170.0  # m
HEDGE_WIDTH = 3.0  # m of rough grass round a field
BEACH_WIDTH = 22.0  # m
PARK_COUNT = 3
WOOD: Tags = {"natural": "wood"}
COUNTRY_USES: tuple[Tags, ...] = ({"landuse": "farmland"}, {"landuse": "farmland"}, {"landuse": "meadow"}, WOOD)


class Land(NamedTuple):
    areas: list[Area]
    kept_open: list[Polygon]  # where no house may stand


def plan_land(network: Network, geography: Geography, names: Names, rng: GeneratorRandom) -> Land:
    water_tags = {"natural": "water", "water": "sea" if geography.has_sea else "river", "name": names.water}
    square = Area(
        {"place": "square", "amenity": "marketplace", "highway": "pedestrian", "area": "yes"},
        polygon(network.market.points),
    )
    parks = _parks(network, geography, names, rng)
    bearings = np.arange(0.0, 360.0, 3.0)
    wood = polygon(geography.summit + geography.at(bearings, 0.85 * HILL_RADIUS))
    summit_clearing = polygon(geography.summit + geography.at(bearings, 85.0))
    zones: list[tuple[Tags, BaseGeometry]] = [
        ({"natural": "beach"}, _beach(geography)),
        ({"landuse": "retail"}, polygon(geography.at(bearings, geography.boulevard_radius(bearings)))),
        ({"landuse": "meadow"}, summit_clearing),
        ({**WOOD, "name": names.hill}, wood),
        ({"landuse": "industrial"}, _works(geography)),
        ({"landuse": "residential"}, polygon(geography.at(bearings, geography.town_radius(bearings)))),
    ]
    areas = [Area(water_tags, geography.water), square, *parks]
    taken = shapely.union_all([area.polygon for area in areas])
    kept_open = [area.polygon for area in areas]
    for tags, shape in zones:
        areas += [Area(tags, part) for part in polygons_in(shape - taken, MIN_AREA)]
        taken |= shape
    return Land([*areas, *_fields(geography, taken, rng)], kept_open)


def _works(geography: Geography) -> Polygon:
    bearings = geography.works_bearing + np.linspace(-WORKS_SPREAD, WORKS_SPREAD, 13)
    inner = geography.at(bearings, geography.boulevard_radius(bearings) + TERRACES_DEPTH)
    return polygon([*inner, *geography.at(bearings, geography.ring_radius(bearings) + WORKS_DEPTH)[::-1]])


def _beach(geography: Geography) -> BaseGeometry:
    if not geography.has_sea:
        return Polygon()
    shore = geography.waterline(np.arange(-600.0, 600.0, 16.0))
    away_from_port = (geography.bearing_of(shore) - geography.water_bearing) * (
        geography.dock_bearing - geography.water_bearing
    ) < 0.0
    return shapely.LineString(xy(shore[away_from_port])).buffer(BEACH_WIDTH, quad_segs=3)


def _parks(network: Network, geography: Geography, names: Names, rng: GeneratorRandom) -> list[Area]:
    """A few blocks are left green. The roomiest has a pitch, and the next a pond."""
    on_ground = [road for road in network.roads if (road.levels != Level.TUNNEL).any()]
    lines = [shapely.LineString(xy(road.points)) for road in (*on_ground, network.railway)]
    blocks = polygons_in(shapely.polygonize([shapely.union_all([*lines, geography.water.boundary])]), PARK_AREAS[0])
    districts = geography.districts(np.array([middle_of(block) for block in blocks]))
    suitable = [
        block
        for block, district in zip(blocks, districts, strict=True)
        if district in (District.TERRACES, District.SUBURB)
        and block.area < PARK_AREAS[1]
        and not geography.water.contains(block.representative_point())
    ]
    hearts = [(polylabel(block, 1.0), block) for block in rng.shuffled(suitable)[: 3 * PARK_COUNT]]
    rooms = [
        (heart.distance(block.boundary), complex(round(heart.x), round(heart.y)), block) for heart, block in hearts
    ]
    chosen = sorted(rooms, key=lambda room: -room[0])[:PARK_COUNT]
    areas = [Area({"leisure": "park", "name": names.street("Park")}, block) for _, _, block in chosen]
    points = np.concatenate([road.points for road in network.roads])
    ahead = np.concatenate([headings(road.points) for road in network.roads])
    for rank, (room, heart, _) in enumerate(chosen):
        if rank == 0:
            scale = min(1.0, room / PITCH_ROOM)
            along_street = ahead[np.argmin(np.abs(points - heart))]
            pitch = rectangle(heart, along_street, scale * PITCH_LENGTH, scale * PITCH_WIDTH)
            areas.append(Area({"leisure": "pitch", "sport": "soccer"}, pitch))
        elif rank == 1 and room > POND_ROOM:
            bearings = np.arange(0.0, 360.0, 15.0)
            radii = room * 0.45 * geography.boulevard_radius(2.0 * bearings) / geography.boulevard_radius(0.0)
            areas.append(Area({"natural": "water", "water": "pond"}, polygon(heart + geography.at(bearings, radii))))
    return areas


def _fields(geography: Geography, taken: BaseGeometry, rng: GeneratorRandom) -> list[Area]:
    """A patchwork of uneven squares, round all that is taken."""
    reach = 0.5 * SIZE + MARGIN
    lines = np.arange(-1.5 * reach, 1.5 * reach, FIELD_SIZE)
    jitter = [[complex(rng.between(-40.0, 40.0), rng.between(-40.0, 40.0)) for _ in lines] for _ in lines]
    grid = geography.toward(20.0) * (lines + 1j * lines[:, None] + np.array(jitter))
    corners = np.stack([grid[:-1, :-1], grid[:-1, 1:], grid[1:, 1:], grid[1:, :-1]], axis=-1).reshape(-1, 4)
    patches = shapely.buffer(polygons(corners), -HEDGE_WIDTH, join_style="mitre")
    country = shapely.box(-reach, -reach, reach, reach) - taken
    shapely.prepare(country)
    uses = [rng.pick(COUNTRY_USES) for _ in patches]
    return [
        Area(use, part)
        for patch, use in zip(patches, uses, strict=True)
        if country.intersects(patch)
        for part in polygons_in(patch & country, 5.0 * MIN_AREA)
    ]
