"""Drives in a town with no route, for tests."""

from math import cos, pi, sin

from game.race.config import RaceConfig
from game.race.entrant import Entrant
from game.race.modes import FREE_DRIVE
from models.towns.graph import graph_of
from physics.settings import Place
from tests.helpers import car
from tests.towns.maps import hamlet

NORTH = 0.0
WEST = 0.5 * pi
SOUTH = pi
EAST = -0.5 * pi


def person(grid_slot=0):
    return Entrant(f"Player {grid_slot + 1}", car("hatchback"), "#f2542d", grid_slot)


def roam(track=None, mode=FREE_DRIVE, people=1, **options):
    return RaceConfig(track or hamlet(), [person(slot) for slot in range(people)], mode, **options)


def put(race, x, y, heading, speed=0.0, slot=0):
    """On the land there."""
    (z,) = race.config.roamed_site.probe.at([(x, y)]).heights
    race.simulation.place(slot, Place((x, y, float(z)), heading))
    if speed:
        race.simulation.set_speed(slot, speed)


def left_of_the_middle(site, position, heading):
    """m, for a car there that faces that way."""
    x, y, _ = graph_of(site).nearest(*position).position
    return -(position[0] - x) * cos(heading) - (position[1] - y) * sin(heading)
