"""Deliveries against the clock: where each one goes, the time that it adds, and what it earns."""

from collections.abc import Sequence
from math import hypot
from random import Random

import numpy as np

from models.geometry.mesh import Array
from models.towns.addresses import Address, address_at, pick_address, way_to
from models.towns.graph import graph_of
from models.towns.site import Site
from physics.vehicle import Vehicle

from .score import NO_TARGET, Score

DROP_RADIUS = 10.0  # m from the address
DROP_HEIGHT = 3.0  # m above it or below, so that a bridge or a tunnel does not count
DROP_SPEED = 7.0  # m/s; a quicker car drives past

FIRST_DISTANCE = 150.0  # m by street
DISTANCE_STEP = 50.0  # m more for each delivery
MAX_DISTANCE = 550.0  # m
REMEMBERED_ADDRESSES = 6  # the latest, which the next keeps away from

# The time for a delivery is that of its way at a pace that rises without end, so every run comes to one.
FIRST_PACE = 7.0  # m/s
PACE_STEP = 1.6  # m/s more for each delivery
STOPPING_SECONDS = 4.0  # for pulling up, turning round and setting off
TURNING_SECONDS = 0.8  # for each rad that the way turns through
TURN_POINTS = 3  # of the way, over which each turn is measured
STARTING_SECONDS = 20.0  # on the clock before the first delivery adds its own
MAX_CARRIED_SECONDS = 15.0  # of the time left at a delivery, that stay on the clock

METRE_POINTS = 1.0  # for each m of the way
SECOND_POINTS = 10.0  # for each second left
POINTS_STEP = 10.0  # to which the pay is rounded


class DeliveryScore(Score):
    VALUES = (*Score.VALUES, "time_left", "target", "stops", "_fare")

    def __init__(self, site: Site) -> None:
        super().__init__()
        self._site = site
        self.time_left = STARTING_SECONDS
        self.stops: tuple[tuple[int, float], ...] = ()
        """The street and the distance along it, of each address that it has been sent to."""
        self._fare = 0.0  # points for the delivery under way

    @property
    def needs_address(self) -> bool:
        return len(self.stops) == self.gates

    def take_next_address(self, car: Vehicle, everyone: Sequence["DeliveryScore"], seed: int) -> None:
        """All the players are sent to the same addresses. Whoever gets there first has the next one picked."""
        site, count = self._site, len(self.stops)
        earlier = [address_at(site, *stop).position for stop in self.stops[-REMEMBERED_ADDRESSES:]]
        here = earlier[-1] if earlier else (car.position[0], car.position[1], car.position[2])
        if ahead := next((other.stops for other in everyone if len(other.stops) > count), None):
            address = address_at(site, *ahead[count])
        else:
            start = graph_of(site).point_at(*self.stops[-1]) if earlier else graph_of(site).nearest(*here)
            assert start
            distance = min(FIRST_DISTANCE + DISTANCE_STEP * count, MAX_DISTANCE)
            # The first is in front of the car, so that a newcomer need not begin by turning round.
            facing = None if earlier else (car.forward[0], car.forward[1])
            address = pick_address(site, start, distance, earlier, Random(seed), facing)
        length, turning = _measure(way_to(site, here, address))
        self.target = address.street, address.along
        self.stops += (self.target,)
        self._fare = METRE_POINTS * length
        self.time_left += round(
            STOPPING_SECONDS + length / (FIRST_PACE + PACE_STEP * count) + TURNING_SECONDS * turning
        )

    def update(self, car: Vehicle, hit_wall: bool, dt: float) -> None:
        self.time_left = max(0.0, self.time_left - dt)
        if car.velocity.length() < DROP_SPEED and is_at(address_at(self._site, *self.target), *car.position):
            self.total += POINTS_STEP * round((self._fare + SECOND_POINTS * self.time_left) / POINTS_STEP)
            self.time_left = min(self.time_left, MAX_CARRIED_SECONDS)
            self.gates += 1
        elif not self.time_left:
            self.over = True
            self.target = NO_TARGET


def is_at(address: Address, x: float, y: float, z: float) -> bool:
    door_x, door_y, door_z = address.position
    return hypot(x - door_x, y - door_y) < DROP_RADIUS and abs(z - door_z) < DROP_HEIGHT


def _measure(way: Array) -> tuple[float, float]:
    """Its length in m, and the rad that it turns through, left and right together."""
    flat = way[:, 0] + 1j * way[:, 1]
    turns = np.diff(np.unwrap(np.angle(np.diff(flat[::TURN_POINTS]))))
    return float(np.abs(np.diff(flat)).sum()), float(np.abs(turns).sum())
