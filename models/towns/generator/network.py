"""A made-up town's roads while they are being laid. Roads meet where they have exactly the same point."""

from dataclasses import dataclass, field

import numpy as np

from models.geometry.mesh import Array
from models.towns.street import Level

ROUNDABOUT_RADIUS = 21.0  # m, to the middle of its road


@dataclass(frozen=True)
class RoadType:
    highway: str  # OpenStreetMap's class
    width: float  # m
    speed_limit: int  # km/h
    surface: str = "asphalt"
    has_pavements: bool = True


RING_ROAD = RoadType("primary", 11.0, 80, has_pavements=False)
AVENUE = RoadType("secondary", 10.0, 50)
BOULEVARD = RoadType("tertiary", 9.0, 50)
COUNTRY_ROAD = RoadType("tertiary", 8.0, 70, has_pavements=False)
OLD_STREET = RoadType("residential", 7.5, 30, "sett")
OLD_LANE = RoadType("residential", 6.5, 30, "sett")
SIDE_STREET = RoadType("residential", 7.0, 40)
WORKS_ROAD = RoadType("unclassified", 9.0, 50, has_pavements=False)
FARM_TRACK = RoadType("unclassified", 6.5, 50, "gravel", has_pavements=False)
RAILWAY = RoadType("", 9.0, 100, has_pavements=False)


@dataclass(eq=False)
class Road:
    name: str
    type: RoadType
    points: Array  # (n,) complex
    one_way: bool = False
    levels: Array = field(init=False)  # (n,) Level; a stretch has a level if both of its ends do

    def __post_init__(self) -> None:
        self.levels = np.full(len(self.points), Level.GROUND)


@dataclass
class Network:
    roads: list[Road]
    railway: Road
    market: Road  # round the square
    roundabouts: list[complex]  # junctions that become roundabouts once all the roads are laid
    station: int  # the index of its place among the railway's points

    def junctions(self) -> Array:
        places, counts = np.unique(np.concatenate([np.unique(road.points) for road in self.roads]), return_counts=True)
        return np.asarray(places[counts > 1])
