"""Where a made-up town's hill, water, railway and districts lie.

A bearing is in degrees round the market square, from the hill. Each town is turned, and may be mirrored, so that
bearings say nothing of north.
"""

from enum import IntEnum
from functools import cached_property

import numpy as np
import shapely
from numpy.typing import ArrayLike
from shapely import Polygon

from models.geometry.curves import cubic, smoothstep
from models.geometry.mesh import Array
from models.towns.heights import HeightGrid
from models.towns.map import HORIZON_MARGIN, MARGIN
from models.tracks.generating import GeneratorRandom

from .lines import DECIMALS, STEP, Wave, gaps, polygon, polygons_in, rectangle

SIZE = 1500.0  # m along each side
EDGE = 0.5 * SIZE - 1.0  # m east, west, north or south, where roads end
HORIZON = 0.5 * SIZE + HORIZON_MARGIN  # m from the middle
BEARING_STEP = 3  # degrees; an avenue's bearing is a multiple of this, so that it meets the rings at their points
HILL_RADIUS = 260.0  # m
WOODED_HILL_SHARE = 0.06  # of the hill's height, above which nothing is built
TERRACES_DEPTH = 75.0  # m beyond the boulevard
SUBURB_DEPTH = 200.0  # m beyond the ring road, at most
WORKS_SPREAD = 24.0  # degrees to each side
RIVER_WIDTH = 38.0  # m
DOCK_WIDTH = 54.0  # m
DOCK_HEAD = 290.0  # m from the market square
WORKS_DEPTH = 150.0  # m beyond the ring road
RAILWAY_SHORE_GAP = 70.0  # m from the end of the line to the sea
CROSSROADS_ROOM = 90.0  # m to the water or the railway, for a bridge's ramp
SHORE_HEIGHT = 3.0  # m above the sea
SEA_DEPTH = 8.0  # m
HEIGHT_CELL = 20.0  # m
SWELL_SPACING = 330.0  # m between the rises of the land
FAR_HILLS_HEIGHT = 130.0  # m


class District(IntEnum):
    OLD_TOWN = 0
    TERRACES = 1
    SUBURB = 2
    WORKS = 3
    HILL = 4
    COUNTRY = 5


def within_edge(places: Array) -> Array:
    return np.asarray(np.maximum(np.abs(places.real), np.abs(places.imag)) < EDGE)


class Geography:
    def __init__(self, rng: GeneratorRandom, has_sea: bool) -> None:
        self._turn = rng.between(0.0, 360.0)
        self._hand = rng.pick((-1.0, 1.0))
        self.has_sea = has_sea
        self.boulevard_radius = Wave(rng, 160.0, 205.0, 360.0, 6)
        self.ring_radius = Wave(rng, 410.0, 495.0, 360.0, 9)
        self._lane_gap = Wave(rng, 135.0, 200.0, 360.0, 20)
        self.summit = complex(self.at(0.0, self.ring_radius(0.0) + 45.0))
        self._hill_height = rng.between(26.0, 32.0)
        self.station_bearing = rng.pick(range(111, 127, BEARING_STEP))
        self.water_bearing = rng.pick(range(237, 253, BEARING_STEP))
        between = [rng.pick((180, 183))] * rng.pick((0, 1))
        self.avenue_bearings = [
            rng.pick((42, 45, 48)), self.station_bearing, *between, self.water_bearing, rng.pick((309, 312, 315)),
        ]  # fmt: skip
        self._meander = Wave(rng, -32.0, 32.0, 4800.0, 24)
        beside_ring = float(self.ring_radius(self.water_bearing + np.arange(-30.0, 30.0)).max())
        self._water_distance = beside_ring + 70.0 if self.has_sea else rng.between(305.0, 330.0)
        self.dock_bearing = self.water_bearing + rng.pick((-30.0, 32.0))
        self.works_bearing = self.dock_bearing if self.has_sea else self.station_bearing + rng.pick((-26.0, 26.0))
        self._suburb_depth = Wave(rng, -0.2 * SUBURB_DEPTH, 1.4 * SUBURB_DEPTH, 360.0, 7)
        self._railway_distance = rng.between(315.0, 335.0)
        self._railway_radius = rng.between(3000.0, 8000.0)
        knots = int(2.0 * HORIZON / SWELL_SPACING) + 3
        self._swell = np.array([[rng.between(0.0, 1.0) for _ in range(knots)] for _ in range(knots)])

    def at(self, bearing: ArrayLike, distance: ArrayLike = 1.0) -> Array:
        return np.asarray(distance * np.exp(1j * np.radians(self._turn + self._hand * np.asarray(bearing))))

    def toward(self, bearing: float) -> complex:
        return complex(self.at(bearing))

    def bearing_of(self, places: Array) -> Array:
        return np.asarray(self._hand * (np.angle(places, deg=True) - self._turn) % 360.0)

    def lane_radius(self, bearing: ArrayLike) -> Array:
        """Of the lanes that run outside the ring road."""
        return np.asarray(self.ring_radius(bearing) + self._lane_gap(bearing))

    def town_radius(self, bearing: ArrayLike) -> Array:
        """Where the suburbs give way to the country."""
        return np.asarray(self.ring_radius(bearing) + np.clip(self._suburb_depth(bearing), 40.0, SUBURB_DEPTH))

    @cached_property
    def crossroads(self) -> dict[int, complex]:
        """By bearing, where each avenue that leaves the town meets the lanes. The sea or the railway stops others."""
        first, station, *_, water, last = self.avenue_bearings
        leaving = (first, station, last) if self.has_sea else (first, station, water, last)
        return {bearing: complex(self.at(bearing, self.lane_radius(bearing))) for bearing in leaving}

    def room_at(self, places: Array) -> Array:
        """Roughly the metres to the water or the railway."""
        return np.asarray(np.minimum(self.inland(places), gaps(places, self.railway)))

    @property
    def has_room_for_roads(self) -> bool:
        return bool(self.room_at(np.array(list(self.crossroads.values()))).min() > CROSSROADS_ROOM)

    @cached_property
    def railway(self) -> Array:
        across = np.arange(-SIZE, SIZE, STEP) + 0.5 * STEP
        outward = self._railway_distance + across**2 / (2.0 * self._railway_radius)
        points = self.toward(self.station_bearing) * (outward + 1j * across)
        points = points[within_edge(points)]
        return np.asarray(points[self.inland(points) > RAILWAY_SHORE_GAP] if self.has_sea else points)

    def hill_share(self, places: Array) -> Array:
        """From 0 at the foot of the hill to 1 at its top."""
        return smoothstep(HILL_RADIUS, 0.0, np.abs(places - self.summit))

    def districts(self, places: Array) -> Array:
        bearing, distance = self.bearing_of(places), np.abs(places)
        past_boulevard = distance - self.boulevard_radius(bearing)
        past_ring = distance - self.ring_radius(bearing)
        rules = {
            District.OLD_TOWN: past_boulevard < 0.0,
            District.TERRACES: past_boulevard < TERRACES_DEPTH,
            District.HILL: self.hill_share(places) > WOODED_HILL_SHARE,
            District.WORKS: (np.abs(bearing - self.works_bearing) < WORKS_SPREAD) & (past_ring < WORKS_DEPTH),
            District.SUBURB: distance < self.town_radius(bearing),
        }
        return np.select(list(rules.values()), list(rules), District.COUNTRY)

    def waterline(self, across: Array) -> Array:
        """The coast or the middle of the river, at those distances to the left of the avenue that leads to it."""
        return np.asarray(
            self.toward(self.water_bearing) * (self._water_distance + self._meander(across) + 1j * across)
        )

    def inland(self, places: Array) -> Array:
        """Roughly the metres from the coast or the river's bank. They are negative in the water."""
        local = places / self.toward(self.water_bearing)
        short = self._water_distance + self._meander(local.imag) - local.real
        return np.asarray(short if self.has_sea else np.abs(short) - 0.5 * RIVER_WIDTH)

    @cached_property
    def water(self) -> Polygon:
        outward = self.toward(self.water_bearing)
        line = self.waterline(np.arange(-1.5 * HORIZON, 1.5 * HORIZON, 16.0))
        if self.has_sea:
            reach = HORIZON
            open_sea = polygon([*line, *(line[[-1, 0]] + 2.0 * HORIZON * outward)])
            along_dock = self.toward(self.dock_bearing)
            shape = open_sea | rectangle(along_dock * (DOCK_HEAD + 300.0), along_dock, 600.0, DOCK_WIDTH)
        else:
            reach = 0.5 * SIZE + MARGIN
            to_bank = 0.5 * RIVER_WIDTH * outward
            shape = polygon([*(line - to_bank), *(line + to_bank)[::-1]])
        water = max(polygons_in(shape & shapely.box(-reach, -reach, reach, reach), 1.0), key=lambda part: part.area)
        shapely.prepare(water)
        return water

    def heights(self) -> HeightGrid:
        lines = np.arange(-HORIZON, HORIZON + 1.0, HEIGHT_CELL)
        places = lines + 1j * lines[:, None]
        knots = (lines + HORIZON) / SWELL_SPACING + 1.0
        swell = cubic(cubic(self._swell, knots).T, knots).clip(0.0, None)
        inland = self.inland(places)
        far_hills = FAR_HILLS_HEIGHT * smoothstep(0.55 * SIZE, HORIZON, np.abs(places)) * (0.5 + 0.5 * swell)
        heights = SHORE_HEIGHT + smoothstep(30.0, 520.0, inland) * (5.0 + 9.0 * swell + far_hills)
        heights += self._hill_height * self.hill_share(places)
        if self.has_sea:
            heights -= (SHORE_HEIGHT + SEA_DEPTH) * smoothstep(0.0, -80.0, inland)
        return HeightGrid(HEIGHT_CELL, heights.round(DECIMALS))
