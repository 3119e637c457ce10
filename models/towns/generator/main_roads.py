"""Lays what a player finds their way by: the square, the boulevard, the avenues, the ring road and the railway."""

from itertools import pairwise

import numpy as np
import shapely

from models.geometry.mesh import Array
from models.towns.street import Level
from models.tracks.generating import GeneratorRandom

from .geography import BEARING_STEP, CROSSROADS_ROOM, SIZE, Geography, within_edge
from .lines import Wave, curve, gaps, xy
from .names import Names
from .network import AVENUE, BOULEVARD, COUNTRY_ROAD, FARM_TRACK, OLD_STREET, RAILWAY, RING_ROAD, Network, Road

TUNNEL_HILL_SHARE = 0.3  # of the hill's height, above which the ring road goes under it
HAIRPIN_RADIUS = 23.0  # m
ABUTMENT = 12.0  # m that a bridge goes on past the water
OVERPASS_REACH = 24.0  # m that a bridge goes on each side of what it crosses
STATION_OFFSET = 11  # of the railway's points, from its avenue
GATE_POINTS = slice(-6, -3)  # of the street from the square to the boulevard


def lay_main_roads(geography: Geography, names: Names, rng: GeneratorRandom) -> Network:
    boulevard = _circuit(geography, geography.boulevard_radius, BEARING_STEP)
    ring = Road("Ring Road", RING_ROAD, _circuit(geography, geography.ring_radius, 1))
    ring.levels[geography.hill_share(ring.points) > TUNNEL_HILL_SHARE] = Level.TUNNEL
    bearings = geography.avenue_bearings
    gates = {bearing: boulevard[bearing // BEARING_STEP] for bearing in bearings}
    crossroads = geography.crossroads
    market, old_streets = _old_town(geography, gates, names, rng)
    roads = [ring, Road(names.street("Boulevard"), BOULEVARD, boulevard), market, *old_streets]
    for bearing in bearings:
        name = _avenue_name(geography, bearing, names)
        roads.append(Road(name, AVENUE, _bowed(gates[bearing], ring.points[bearing], rng)))
        if bearing in crossroads:
            roads.append(_road_out(geography, ring.points[bearing], crossroads[bearing], names, rng))
    lanes = [bearings[:2]] if geography.has_sea else [bearings[:2], bearings[-2:]]
    for (first, last), road_type in zip(lanes, rng.shuffled((COUNTRY_ROAD, FARM_TRACK)), strict=False):
        between = np.arange(first + 4, last - 3)
        waypoints = [crossroads[first], *geography.at(between, geography.lane_radius(between))[::3], crossroads[last]]
        roads.append(Road(names.country_lane(), road_type, curve(waypoints)))
    roads.append(_hill_road(geography, boulevard[0], crossroads[rng.pick((bearings[0], bearings[-1]))], names, rng))
    railway = Road("", RAILWAY, geography.railway)
    at_avenue = int(np.argmin(np.abs((railway.points / geography.toward(geography.station_bearing)).imag)))
    station = at_avenue + rng.pick((-STATION_OFFSET, STATION_OFFSET))
    _add_bridges(roads, railway, geography, railway_is_raised=rng.pick((False, True)))
    roundabouts = rng.shuffled([complex(ring.points[bearing]) for bearing in bearings])[:3]
    return Network(roads, railway, market, roundabouts, station)


def _circuit(geography: Geography, radius: Wave, step: int) -> Array:
    bearings = np.arange(0, 360, step)
    points = geography.at(bearings, radius(bearings))
    return np.append(points, points[0])


def _bowed(start: complex, end: complex, rng: GeneratorRandom) -> Array:
    """A line with a gentle bend or two."""
    shares = [complex(share, rng.between(-0.07, 0.07)) for share in (0.33, 0.67)]
    return curve([start, *(start + (end - start) * share for share in shares), end])


def _old_town(
    geography: Geography, gates: dict[int, complex], names: Names, rng: GeneratorRandom
) -> tuple[Road, list[Road]]:
    """The one-way street round the square, and a street from each of its corners to an avenue."""
    corners = {bearing: geography.toward(bearing) * rng.between(50.0, 60.0) for bearing in gates}
    anticlockwise = sorted(corners.values(), key=np.angle)
    sides = [curve(ends)[:-1] for ends in pairwise([*anticlockwise, anticlockwise[0]])]
    market = Road(names.square, OLD_STREET, np.concatenate([*sides, anticlockwise[:1]]), one_way=True)
    streets = [Road(names.old_street(), OLD_STREET, _bowed(corners[at], gates[at], rng)) for at in gates]
    gate_street = rng.pick(streets)
    gate_street.name = names.street("Gate")
    gate_street.levels[GATE_POINTS] = Level.ARCHWAY
    return market, streets


def _avenue_name(geography: Geography, bearing: int, names: Names) -> str:
    if bearing == geography.water_bearing:
        return "Harbour Avenue" if geography.has_sea else "Bridge Avenue"
    return "Station Avenue" if bearing == geography.station_bearing else names.street("Avenue")


def _road_out(geography: Geography, start: complex, crossroads: complex, names: Names, rng: GeneratorRandom) -> Road:
    """It ends at the edge of the map, or short of the river or the railway, which it would meet at a slant."""
    beyond = _bowed(crossroads, crossroads * (1.0 + 0.4 * SIZE / abs(crossroads)), rng)
    is_clear = within_edge(beyond) & (geography.room_at(beyond) > 0.5 * CROSSROADS_ROOM)
    points = np.concatenate([_bowed(start, crossroads, rng)[:-1], beyond[np.logical_and.accumulate(is_clear)]])
    return Road(f"{names.village()} Road", COUNTRY_ROAD, points)


def _hill_road(geography: Geography, start: complex, end: complex, names: Names, rng: GeneratorRandom) -> Road:
    """It climbs by hairpins, crosses the summit above the tunnel, and sweeps down the far side."""
    uphill = geography.toward(0.0)
    top = abs(geography.summit)
    last = end / uphill
    side = np.sign(last.imag)
    first_leg = top - 210.0
    waypoints = [complex(first_leg - 28.0), complex(first_leg), complex(first_leg, 28.0 * side)]
    for hairpin, turn in enumerate((side, -side, side)):
        leg = first_leg + 2.0 * HAIRPIN_RADIUS * hairpin
        tip = turn * rng.between(75.0, 115.0 - 15.0 * hairpin)
        before_tip = tip - turn * HAIRPIN_RADIUS
        next_leg = leg + 2.0 * HAIRPIN_RADIUS
        waypoints += [
            complex(leg, before_tip),
            complex(leg, tip),
            complex(next_leg, tip),
            complex(next_leg, before_tip),
        ]
    descent = [(-72.0, -35.0), (0.0, -60.0), (80.0, -30.0), (105.0, 70.0), (55.0, 160.0), (85.0, 250.0)]
    waypoints += [complex(top + ahead, side * across * rng.between(0.9, 1.1)) for ahead, across in descent]
    waypoints.append(last * (1.0 - 0.12j * side))  # so that it meets the road out of town squarely
    return Road(f"{names.hill} Road", COUNTRY_ROAD, curve([start, *(uphill * np.array(waypoints)), end]))


def _add_bridges(roads: list[Road], railway: Road, geography: Geography, railway_is_raised: bool) -> None:
    for road in (*roads, railway):
        road.levels[shapely.dwithin(geography.water, shapely.points(xy(road.points)), ABUTMENT)] = Level.BRIDGE
    for road in roads:
        upper, lower = (railway, road) if railway_is_raised else (road, railway)
        upper.levels[gaps(upper.points, lower.points) < OVERPASS_REACH] = Level.BRIDGE
