"""What is in a car's way, and whom it must let go first.

It goes by where the cars' courses meet, not by junctions, since a real junction is often several small ones.
A car gives way only to one that is moving, so no ring of cars can wait for each other.
"""

from collections.abc import Sequence
from math import inf
from typing import NamedTuple

import numpy as np
from panda3d.core import LVecBase3

from models.geometry.mesh import Array
from physics.vehicle import Vehicle

from .path import SPACING

NOTICING_DISTANCE = 90.0  # m
SIDE_GAP = 0.15  # m between the sides of two cars that pass
CONFLICT_GAP = 2.25  # m between two courses, with less than which they cannot both be driven at once
LEVEL_GAP = 3.0  # m of height, from which one car passes over another
MIN_MOVING_SPEED = 0.7  # m/s
HARD_BRAKING = 4.5  # m/s²; a car that would need more to stop short of a crossing is committed to it
NOSE_REACH = 2.6  # m from a car's middle
WAITING_GAP = 2.2  # m from a waiting car's nose to where the courses meet
CROSSING_LENGTH = 9.0  # m from where the courses meet until a car is clear, or under way
CROSSING_SPEED = 3.5  # m/s, on average, of a car that sets off across
SPARE_SECONDS = 1.5  # that a driver wants between clearing a crossing and the other car's coming
FORESIGHT_SECONDS = 2.0  # for which a player is taken to drive straight on
MAX_FORESIGHT = 60.0  # m
PLAYER_RANK = -10.0  # Nobody can tell whether a player will give way.


class Course(NamedTuple):
    """Where a car is about to go: points about SPACING apart, from where it is now."""

    points: Array
    heights: Array  # of the road
    ranks: Sequence[float]  # a lower one has priority


class RoadUser(NamedTuple):
    slot: int
    car: Vehicle
    course: Course
    is_queueing: bool  # It is traffic, and will move on when the way is clear.

    @property
    def is_moving(self) -> bool:
        return abs(flat(self.car.velocity)) > MIN_MOVING_SPEED


class Obstacle(NamedTuple):
    gap: float  # m that a car can go before it touches
    speed: float  # m/s along the car's course
    user: RoadUser


def flat(vector: LVecBase3 | tuple[float, ...]) -> complex:
    return complex(vector[0], vector[1])


def unknown_road_user(slot: int, car: Vehicle) -> RoadUser:
    """A car whose plans nobody knows is taken to go straight on."""
    velocity = flat(car.velocity)
    count = 1 + int(min(FORESIGHT_SECONDS * abs(velocity), MAX_FORESIGHT) / SPACING)
    seconds = np.arange(count) * (SPACING / max(abs(velocity), MIN_MOVING_SPEED))
    road = car.position[2] - car.settings.centre_height
    course = Course(flat(car.position) + velocity * seconds, road + car.velocity[2] * seconds, [PLAYER_RANK] * count)
    return RoadUser(slot, car, course, is_queueing=False)


def first_obstacle(car: Vehicle, course: Course, others: Sequence[RoadUser]) -> Obstacle | None:
    """The nearest car whose body is on the course."""
    found = [obstacle for other in others if (obstacle := _obstacle(car, course, other))]
    return min(found, key=lambda obstacle: obstacle.gap, default=None)


def _obstacle(car: Vehicle, course: Course, other: RoadUser) -> Obstacle | None:
    (width, length, _), (other_width, other_length, _) = car.settings.size, other.car.settings.size
    middle, facing = flat(other.car.position), flat(other.car.forward)
    middle += facing * other.car.settings.body_centre
    # The other car is taken for a line with round ends. The first point is left out, since a car there is behind.
    seen = (course.points[1:] - middle) * facing.conjugate()
    half_line = 0.5 * (other_length - other_width)
    misses = np.hypot(np.maximum(np.abs(seen.real) - half_line, 0.0), seen.imag)
    clearance = 0.5 * (width + other_width) + SIDE_GAP
    touching = np.flatnonzero(misses < clearance)
    if not len(touching):
        return None
    index = int(touching[0])
    if abs(other.car.position[2] - course.heights[index + 1]) > LEVEL_GAP:
        return None
    step = complex(course.points[index + 1] - course.points[index])
    if not index and ((middle - course.points[0]) * step.conjugate()).real < 0.0:
        return None  # Driving on takes the car away from it.
    overlap = min(clearance - float(misses[index]), SPACING)
    gap = (index + 1) * SPACING - overlap - 0.5 * (length - width)
    return Obstacle(gap, (flat(other.car.velocity) * step.conjugate()).real / (abs(step) or 1.0), other)


def meeting(course: Course, other: Course) -> tuple[int, int] | None:
    """The first point of each that is too near to the other."""
    near = np.abs(course.points[:, None] - other.points) < CONFLICT_GAP
    if not near.any():
        return None
    near &= np.abs(course.heights[:, None] - other.heights) < LEVEL_GAP
    return (int(near.any(axis=1).argmax()), int(near.any(axis=0).argmax())) if near.any() else None


def room_before_giving_way(me: RoadUser, others: Sequence[RoadUser]) -> float:
    """m that the car may go before it must wait for another to cross or to merge."""
    room = inf
    for other in others:
        met = meeting(me.course, other.course) if other.is_moving else None
        if met and _gives_way(me, other, *met):
            room = min(room, met[0] * SPACING - NOSE_REACH - WAITING_GAP)
    return room


def _gives_way(me: RoadUser, other: RoadUser, mine: int, theirs: int) -> bool:
    """The courses meet at those points of each."""
    if not (mine and theirs):
        return False  # One car is on the other's course already, and so is its obstacle.
    distance, speed = mine * SPACING, max(me.car.speed, 0.0)
    other_distance, other_speed = theirs * SPACING, abs(flat(other.car.velocity))
    committed, other_committed = _is_committed(distance, speed), _is_committed(other_distance, other_speed)
    if committed != other_committed:
        return other_committed
    if (me.course.ranks[mine - 1], me.slot) < (other.course.ranks[theirs - 1], other.slot):
        return False
    seconds_to_clear = (distance + CROSSING_LENGTH) / max(speed, CROSSING_SPEED)
    return other_distance / max(other_speed, CROSSING_SPEED) < seconds_to_clear + SPARE_SECONDS


def _is_committed(distance: float, speed: float) -> bool:
    return speed * speed / (2.0 * HARD_BRAKING) > distance - NOSE_REACH
