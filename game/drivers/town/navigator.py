"""Which streets a car of the traffic takes, and how far along them it is."""

from random import Random

import numpy as np

from models.towns.graph import Leg
from models.towns.lanes import leg_towards, point_on_leg
from physics.saving import Saveable, Saved
from physics.vehicle import Vehicle

from .network import TrafficNetwork
from .path import SPACING, Path
from .right_of_way import Course, flat

MIN_PLANNED = 110.0  # m ahead, which is more than it takes to stop gently
MORE_PLANNED = 90.0  # m that are added at a time
MAX_LEGS = 40
MAX_STRAY = 6.0  # m from its path, beyond which a car looks for another
STREET_REACH = 30.0  # m within which a car that is off its path finds a street
MIN_SIGHT = 18.0  # m of its course, at rest
SIGHT_SECONDS = 4.0  # of travel more
MAX_SIGHT = 75.0  # m
REJOINING_DISTANCE = 6.0  # m in which a car gets back onto its line
SEED_STEP = 1 << 20  # more than the choices that a driver makes

_REJOINING = np.maximum(0.0, 1.0 - np.arange(MAX_SIGHT / SPACING + 1) * SPACING / REJOINING_DISTANCE)


class Navigator(Saveable):
    VALUES = ("_plain_legs", "index", "_choices")

    def __init__(self, car: Vehicle, network: TrafficNetwork, seed: int) -> None:
        self._car = car
        self._network = network
        self._seed = seed
        self._choices = 0  # so far
        self.legs: tuple[Leg, ...] = ()
        self.path: Path | None = None
        """None while the car is nowhere near a street that traffic uses."""
        self.index = 0  # of the point of the path that is nearest to the car

    @property
    def _plain_legs(self) -> Saved:
        return tuple(map(tuple, self.legs))

    @_plain_legs.setter
    def _plain_legs(self, legs: Saved) -> None:
        self._take(tuple(map(Leg._make, legs)))

    @property
    def has_arrived(self) -> bool:
        """At a dead end, or with nowhere to go."""
        return not self.path or self.index >= len(self.path) - 2

    def set_off(self, leg: Leg) -> None:
        """Along a leg that the car is on."""
        graph, position = self._network.graph, self._car.position
        end = point_on_leg(graph, leg, graph.lengths[leg.street]).position
        self._take(self._extended((leg,), abs(flat(end) - flat(position))))
        assert self.path
        on_first_leg = int(np.searchsorted(self.path.legs, 1))
        self.index = self.path.nearest(flat(position), 0, on_first_leg)

    def find_street(self) -> None:
        """The nearest, in the direction that the car faces if that is allowed."""
        network, car = self._network, self._car
        x, y, z = car.position
        if point := network.graph.nearest(x, y, z, reach=STREET_REACH, among=network.used):
            leg = leg_towards(point, car.forward[0], car.forward[1])
            self.set_off(leg if network.allows(leg) else leg.reversed())
        else:
            self._take(())

    def follow(self) -> None:
        """Find where the car has got to, and plan further if need be."""
        if not (path := self.path):
            return
        place = flat(self._car.position)
        self.index = path.nearest(place, self.index - 2, self.index + 4)
        if abs(path.points[self.index] - place) > MAX_STRAY:
            self.find_street()
        elif (left := (len(path) - self.index) * SPACING) < MIN_PLANNED and self._network.exits(self.legs[-1]):
            self._plan_further(path, left)

    def _plan_further(self, path: Path, left: float) -> None:
        passed = int(path.legs[self.index])
        into_leg = self.index - int(np.searchsorted(path.legs, passed))
        if len(self.legs) - passed < MAX_LEGS:
            self._take(self._extended(self.legs, left)[passed:])
            assert self.path
            self.index = self.path.nearest(flat(self._car.position), min(into_leg, len(self.path)) - 3, into_leg + 3)

    def _extended(self, legs: tuple[Leg, ...], planned: float) -> tuple[Leg, ...]:
        self._choices += 1
        chance, network = Random(self._seed * SEED_STEP + self._choices), self._network
        for _ in range(MAX_LEGS):
            if planned > MIN_PLANNED + MORE_PLANNED or not (leg := network.choose_exit(legs[-1], legs, chance)):
                break
            legs += (leg,)
            planned += network.graph.lengths[leg.street]
        return legs

    def _take(self, legs: tuple[Leg, ...]) -> None:
        if legs != self.legs:
            self.legs = legs
            self.path = Path(self._network, legs) if legs else None

    def course(self, shift: float = 0.0, shifted_points: int = 0) -> Course:
        """From where the car is onto its path. That many points of it are `shift` m further to the left."""
        path, car = self.path, self._car
        assert path
        sight = min(MIN_SIGHT + SIGHT_SECONDS * max(car.speed, 0.0), MAX_SIGHT)
        ahead = slice(self.index, self.index + int(sight / SPACING))
        points = path.points[ahead].copy()
        if shift:
            shares = np.clip((shifted_points - np.arange(len(points))) * SPACING / REJOINING_DISTANCE + 1.0, 0.0, 1.0)
            points += path.directions[ahead] * (1j * shift) * shares
        points += (flat(car.position) - points[0]) * _REJOINING[: len(points)]
        return Course(points, path.heights[ahead], path.ranks[ahead])

    def aim(self, distance: float, shift: float) -> complex:
        """The place that far along the path from the car, and `shift` m to its left."""
        path = self.path
        assert path
        place = flat(self._car.position)
        past = ((place - path.points.item(self.index)) / path.directions.item(self.index)).real
        along = self.index + (past + distance) / SPACING
        index = max(0, min(round(along), len(path) - 1))
        return complex(
            path.points.item(index) + path.directions.item(index) * complex((along - index) * SPACING, shift)
        )
