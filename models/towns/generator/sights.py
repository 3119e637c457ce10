"""The places that a player remembers: the church, the town hall, the gate, the station, and the tower."""

from itertools import pairwise

import numpy as np

from models.towns.map import Area, Spot, Tags
from models.towns.street import Level
from models.tracks.generating import GeneratorRandom

from .geography import District, Geography
from .lines import gaps, headings, rectangle, xy
from .names import Names
from .network import AVENUE, ROUNDABOUT_RADIUS, Network

SQUARE_SETBACK = 7.5  # m from the middle of the street round the square to a building's front
TREE_SETBACK = 8.6  # m from the middle of an avenue
TREE_JUNCTION_GAP = 18.0  # m
TREE: Tags = {"natural": "tree"}


def spot(tags: Tags, place: complex) -> Spot:
    return Spot(tags, *xy(place).tolist())


def place_sights(network: Network, geography: Geography, names: Names, rng: GeneratorRandom) -> list[Area]:
    tower = {"building": "tower", "man_made": "tower", "height": "26", "name": f"{names.hill} Tower"}
    return [
        *_round_the_square(network, names, rng),
        _gate(network),
        *_station(network, names),
        Area(tower, rectangle(geography.summit, geography.toward(0.0), 9.0, 9.0)),
    ]


def place_trees_and_fountain(network: Network, geography: Geography) -> list[Spot]:
    return [
        spot({"amenity": "fountain"}, complex(network.market.points.mean())),
        *(spot(TREE, middle) for middle in network.roundabouts),
        *_avenue_trees(network, geography),
    ]


def _round_the_square(network: Network, names: Names, rng: GeneratorRandom) -> list[Area]:
    """The church and the town hall each take the middle of one of its longer sides."""
    corners = network.market.points[np.isin(network.market.points, network.junctions())]
    sides = sorted(pairwise(corners), key=lambda ends: -abs(ends[1] - ends[0]))
    church = {"building": "church", "amenity": "place_of_worship", "religion": "christian", "name": names.church}
    hall = {"building": "civic", "amenity": "townhall", "building:levels": "4", "name": f"{names.town} Town Hall"}
    hall |= {"building:material": "stone", "roof:shape": "mansard"}
    areas = []
    for (start, end), (tags, front, depth) in zip(
        rng.shuffled(sides[:3]), ((church, 32.0, 16.0), (hall, 30.0, 15.0)), strict=False
    ):
        ahead = (end - start) / abs(end - start)
        middle = 0.5 * (start + end) - 1j * ahead * (SQUARE_SETBACK + 0.5 * depth)
        areas.append(Area(tags, rectangle(middle, ahead, front, depth)))
    return areas


def _gate(network: Network) -> Area:
    passage = np.concatenate([road.points[road.levels == Level.ARCHWAY] for road in network.roads])
    through = passage[-1] - passage[0]
    tags = {"building": "yes", "historic": "city_gate", "building:levels": "4", "roof:shape": "hipped"}
    return Area(tags, rectangle(passage[[0, -1]].mean(), through / abs(through), abs(through) - 2.0, 24.0))


def _station(network: Network, names: Names) -> list[Area]:
    """It stands on the town's side of the line, where no street can be."""
    place, ahead = network.railway.points[network.station], headings(network.railway.points)[network.station]
    inward = 1j * ahead * np.sign((-place / ahead).imag)
    tags = {"building": "train_station", "building:levels": "2", "name": f"{names.town} Station"}
    return [Area(tags, rectangle(place + 10.0 * inward, ahead, 48.0, 9.0))]


def _avenue_trees(network: Network, geography: Geography) -> list[Spot]:
    spots = []
    junctions = np.concatenate([network.junctions(), network.railway.points])
    for road in network.roads:
        if road.type is AVENUE:
            wanted = (road.levels == Level.GROUND) & (gaps(road.points, junctions) > TREE_JUNCTION_GAP)
            wanted &= gaps(road.points, np.array(network.roundabouts)) > ROUNDABOUT_RADIUS + TREE_JUNCTION_GAP
            wanted &= geography.districts(road.points) != District.TERRACES
            wanted[::2] = False
            across = 1j * TREE_SETBACK * headings(road.points)
            spots += [spot(TREE, place) for side in (-1, 1) for place in (road.points + side * across)[wanted]]
    return spots
