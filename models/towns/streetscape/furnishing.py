"""Where the lamps, signs, bins, benches, stalls, fountains and parked cars stand."""

from collections.abc import Callable

import numpy as np
import shapely
from numpy.typing import ArrayLike

from models.geometry.mesh import Array
from models.geometry.neighbours import pairs_within

from ..ground import Cover
from ..map import Tags, TownMap
from ..street import Level, StreetKind
from .clearance import Clearance, Room
from .junctions import CROSSING_LENGTH, Approaches, Crossings
from .lines import heading_of, spaced
from .props import half_extents
from .streetscape import FOUNTAIN_RADIUS, NO_LABEL, Kind, Things, joined
from .survey import Survey, spots_where

LAMP_SPACING = 30.0  # m
MAPPED_LAMP_ROOM = 16.0  # m round a mapped lamp, within which none is guessed
BUILT_UP = 45.0  # m from a building, within which a street has lamps
KERBSIDE_REACH = 6.0  # m from a kerb, within which a mapped thing is turned to face the street
FROM_KERB = (0.95, 1.3)  # m to a post, on the narrowest pavement and on a wide one
NAME_SIGN_FROM_KERB = 1.7  # m; its plate must not overhang the street
BIN_SPACING = 130.0  # m along a main street
BENCH_SPACING = 22  # pieces of footpath
BAY_SIZE = (2.8, 5.0)  # m
AISLE_WIDTH = 6.5  # m
PARKED_SHARE = 0.45  # of the bays
MAX_BAYS = 400  # in one car park
MAX_PARKED_CARS = 2500
PITCH_SIZE = (4.2, 3.0)  # m that a stall has in a market
TRADING_SHARE = 0.7  # of the pitches
MAX_PITCHES = 50  # in one market
MARKET_MARGIN = 5.0  # m inside its edge that have no stalls
FOUNTAIN = Room(FOUNTAIN_RADIUS, FOUNTAIN_RADIUS, 3.0, FOUNTAIN_RADIUS + 0.5, max_slope=0.15, gap=1.0)


def _room(kind: Kind) -> Room:
    half_width, half_depth, half_height = half_extents(kind)
    return Room(half_width, half_depth, 2.0 * half_height, max(half_width, half_depth) + 0.25, spread=2.5)


class Furnisher:
    def __init__(self, town_map: TownMap, survey: Survey, clearance: Clearance, rng: np.random.Generator) -> None:
        self._map = town_map
        self._survey = survey
        self._clearance = clearance
        self._rng = rng
        self._on_the_ground = survey.levels == Level.GROUND
        self._own_side = 1.0 if town_map.drives_on_left else -1.0  # which way from the middle, with left positive
        self.names = sorted({street.name for street in survey.streets if street.name})

    def traffic_signs(self, crossings: Crossings, approaches: Approaches) -> list[Things]:
        survey = self._survey
        lights = np.where(approaches.gives_way, Kind.AMBER_LIGHT, Kind.GREEN_LIGHT)
        kinds = np.select([approaches.has_lights, approaches.stops], [lights, Kind.STOP_SIGN], Kind.GIVE_WAY_SIGN)
        along = approaches.along - approaches.forwards
        signs = [self._facing_traffic(kinds, approaches.streets, along, approaches.forwards)]
        exits = survey.one_way & ~survey.roundabout & (survey.setbacks[1::2] > 0.0)
        exits &= survey.over_junction(~survey.one_way[survey.arm_streets], np.add, 0)[1::2] > 0
        streets = np.flatnonzero(exits & (survey.lengths > survey.setbacks[::2] + survey.setbacks[1::2] + 5.0))
        along = survey.lengths[streets] - survey.setbacks[2 * streets + 1] - 1.0
        signs.append(self._facing_traffic(Kind.NO_ENTRY_SIGN, streets, along, np.full(len(streets), -1.0)))
        for forwards in (1.0, -1.0):
            wanted = (forwards > 0.0) | ~survey.one_way[crossings.streets]
            along = crossings.along[wanted] - forwards * (0.5 * CROSSING_LENGTH + 0.4)
            directions = np.full(len(along), forwards)
            signs.append(self._facing_traffic(Kind.CROSSING_SIGN, crossings.streets[wanted], along, directions))
        return signs

    def name_signs(self) -> Things:
        """One for each name at each junction. It lies along its street, on the side of those who drive into it."""
        survey = self._survey
        numbers = {name: number for number, name in enumerate(self.names)}
        labels = np.array([numbers.get(street.name, NO_LABEL) for street in survey.streets], int)[survey.arm_streets]
        streets = survey.arm_streets
        is_street = survey.kinds[streets] <= StreetKind.RESIDENTIAL
        arms = np.flatnonzero(
            (labels != NO_LABEL)
            & (survey.over_junction(is_street, np.add, 0) > 2)
            & (survey.lengths[streets] > 2.0 * survey.setbacks + 4.0)
            & self._on_the_ground[streets]
            & ~survey.roundabout[streets]
        )
        arms = arms[np.unique(survey.junctions[arms] * len(self.names) + labels[arms], return_index=True)[1]]
        streets, along = streets[arms], survey.along_arm(arms, survey.setbacks[arms] + 1.5)
        sides = self._own_side * np.where(survey.is_end[arms], -1.0, 1.0)
        from_kerb = survey.pavements[streets].clip(FROM_KERB[0] + 0.4, NAME_SIGN_FROM_KERB + 0.4) - 0.4
        places = survey.lines.beside(streets, along, sides * (survey.half_widths[streets] + from_kerb))
        headings = heading_of(survey.lines.ahead(streets, along)) + 0.5 * np.pi
        return self._clearance.stand(Kind.NAME_SIGN, places, headings, _room(Kind.NAME_SIGN), labels=labels[arms])

    def lamps(self) -> list[Things]:
        survey = self._survey
        mapped = self.mapped(Kind.LAMP, lambda tags: tags.get("highway") == "street_lamp")
        lit = self._on_the_ground & (survey.kinds <= StreetKind.RESIDENTIAL) & (survey.surfaces != Cover.GRAVEL)
        streets, along, _ = spaced(0.0, np.where(lit, survey.lengths, 0.0), LAMP_SPACING)
        middles = survey.lines.at(streets, along)
        wanted = self._clearance.near_a_building(middles, BUILT_UP)
        wanted[pairs_within(middles, mapped.feet, MAPPED_LAMP_ROOM)[0]] = False
        streets, along = streets[wanted], along[wanted]
        sides = np.where(np.arange(len(streets)) % 2, 1.0, -1.0)
        first_choice = self._facing_the_street(Kind.LAMP, streets, along, sides)
        # Where one side has no room, as between two carriageways, the other may.
        unlit = np.ones(len(streets), bool)
        unlit[pairs_within(middles[wanted], first_choice.feet, 0.4 * LAMP_SPACING)[0]] = False
        return [mapped, first_choice, self._facing_the_street(Kind.LAMP, streets[unlit], along[unlit], -sides[unlit])]

    def mapped(self, kind: Kind, wanted: Callable[[Tags], bool]) -> Things:
        """Each faces its street, and is moved off that if need be, since a street's width may be only a guess."""
        survey = self._survey
        places = spots_where(self._map, wanted)
        headings = self._rng.uniform(0.0, 2.0 * np.pi, len(places))
        near = survey.nearest(places, KERBSIDE_REACH, self._on_the_ground)
        sides = np.where(near.left > 0.0, 1.0, -1.0)
        lefts = sides * (survey.half_widths[near.streets] + near.from_kerb.clip(FROM_KERB[1]))
        places[near.places] = survey.lines.beside(near.streets, near.along, lefts)[:, :2]
        headings[near.places] = heading_of(survey.lines.ahead(near.streets, near.along)) + 0.5 * np.pi * sides
        if kind == Kind.BUS_STOP:
            headings += 0.5 * np.pi
        return self._clearance.stand(kind, places, headings, _room(kind))

    def bins(self) -> Things:
        survey = self._survey
        busy = self._on_the_ground & (survey.kinds <= StreetKind.SECONDARY) & (survey.pavements > 0.0)
        streets, along, _ = spaced(0.0, np.where(busy, survey.lengths, 0.0), BIN_SPACING)
        return self._facing_the_street(Kind.BIN, streets, along + 4.0, self._rng.choice((-1.0, 1.0), len(streets)))

    def park_benches(self, footpaths: Array) -> Things:
        pieces = footpaths[::BENCH_SPACING]
        outwards = pieces[:, 0] - pieces[:, 1]
        places = 0.5 * (pieces[:, 0] + pieces[:, 3]) + 0.3 * outwards
        return self._clearance.stand(Kind.BENCH, places, heading_of(outwards), _room(Kind.BENCH), only_on=[Cover.PARK])

    def parked_cars(self) -> Things:
        bays = [_bays(area.polygon, BAY_SIZE) for area in self._map.areas if area.tags.get("amenity") == "parking"]
        rows = np.concatenate([np.zeros((0, 3)), *bays])
        rows = self._rng.permutation(rows)[: min(round(PARKED_SHARE * len(rows)), MAX_PARKED_CARS)]
        headings = rows[:, 2] + np.pi * self._rng.integers(2, size=len(rows))
        room = _room(Kind.PARKED_CAR)._replace(max_slope=0.1, gap=0.9)
        return self._clearance.stand(Kind.PARKED_CAR, rows, headings, room, only_on=[Cover.PARKING])

    def stalls(self) -> Things:
        markets = [area.polygon for area in self._map.areas if area.tags.get("amenity") == "marketplace"]
        rows = np.concatenate([np.zeros((0, 3)), *map(_pitches, markets)])
        rows = rows[self._rng.random(len(rows)) < TRADING_SHARE]
        room = _room(Kind.STALL)._replace(max_slope=0.12)
        return self._clearance.stand(Kind.STALL, rows, rows[:, 2], room, only_on=[Cover.SQUARE])

    def fountains(self) -> Things:
        places = spots_where(self._map, lambda tags: tags.get("amenity") == "fountain")
        return self._clearance.stand(Kind.FOUNTAIN, places, 0.0, FOUNTAIN)

    def _kerbside(self, streets: Array, along: Array, sides: ArrayLike) -> Array:
        survey = self._survey
        from_kerb = (survey.pavements[streets] - 0.6).clip(*FROM_KERB)
        return survey.lines.beside(streets, along, np.multiply(sides, survey.half_widths[streets] + from_kerb))

    def _facing_the_street(self, kind: Kind, streets: Array, along: Array, sides: Array) -> Things:
        headings = heading_of(self._survey.lines.ahead(streets, along)) + 0.5 * np.pi * sides
        return self._clearance.stand(kind, self._kerbside(streets, along, sides), headings, _room(kind))

    def _facing_traffic(self, kinds: Kind | Array, streets: Array, along: Array, forwards: Array) -> Things:
        kept = self._on_the_ground[streets]
        places = self._kerbside(streets, along, self._own_side * forwards)
        headings = heading_of(self._survey.lines.ahead(streets, along) * forwards[:, None])
        kinds = np.broadcast_to(kinds, len(streets))[kept]
        return self._clearance.stand(kinds, places[kept], headings[kept], _room(Kind.GREEN_LIGHT))


def _bays(ground: shapely.Polygon | shapely.MultiPolygon, size: tuple[float, float]) -> Array:
    """The x, y and heading of each: pairs of rows, back to back, along its longer side."""
    width, depth = size
    if ground.area < 2.0 * width * depth:
        return np.zeros((0, 3))
    corners = shapely.get_coordinates(shapely.oriented_envelope(ground))[:4] @ (1, 1j)
    long, short = sorted((corners[1] - corners[0], corners[3] - corners[0]), key=abs, reverse=True)
    period = 2.0 * depth + AISLE_WIDTH
    rows = (np.arange(0.0, abs(short), period)[:, None] + (0.5 * depth, 1.5 * depth + AISLE_WIDTH)).ravel()
    columns = np.arange(0.6 * width, abs(long), width)
    bays = (corners[0] + rows[:, None] * short / abs(short) + columns * long / abs(long)).ravel()
    bays = bays[shapely.contains_xy(ground, bays.real, bays.imag)][:MAX_BAYS]
    return np.column_stack([bays.real, bays.imag, np.full(len(bays), np.angle(long))])


def _pitches(market: shapely.Polygon) -> Array:
    """Those nearest to its middle, so that a large square has a crowded market and not a sparse one."""
    rows = _bays(market.buffer(-MARKET_MARGIN), PITCH_SIZE)
    from_middle = shapely.distance(market.centroid, shapely.points(rows[:, :2]))
    return np.asarray(rows[np.argsort(from_middle)[:MAX_PITCHES]])


def furnish(furnisher: Furnisher, crossings: Crossings, approaches: Approaches, footpaths: Array) -> Things:
    """The most important first."""
    return joined(
        [
            furnisher.fountains(),
            *furnisher.traffic_signs(crossings, approaches),
            furnisher.name_signs(),
            *furnisher.lamps(),
            furnisher.mapped(Kind.BUS_STOP, lambda tags: tags.get("highway") == "bus_stop"),
            furnisher.mapped(Kind.BENCH, lambda tags: tags.get("amenity") == "bench"),
            furnisher.mapped(Kind.BIN, lambda tags: tags.get("amenity") == "waste_basket"),
            furnisher.bins(),
            furnisher.park_benches(footpaths),
            furnisher.parked_cars(),
            furnisher.stalls(),
        ]
    )
