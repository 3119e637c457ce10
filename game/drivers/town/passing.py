"""How a car of the traffic gets round one that is going nowhere."""

from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

from physics.vehicle import Vehicle

from .navigator import Navigator
from .path import SPACING
from .right_of_way import LEVEL_GAP, Obstacle, RoadUser, first_obstacle, meeting

SHIFTS = (0.8, 1.6, 2.4, 3.2)  # m to one side of its line, which are tried in turn
SPARE_ROOM = 0.7  # m more, if the street allows, since a car is slow to get across
PASSING_LENGTH = 7.0  # m from reaching the obstacle until the car can steer back
BACKING_ROOM = 6.0  # m from the middle of a car to that of one behind it
BACKING_WIDTH = 2.4  # m to each side


class Pass(NamedTuple):
    shift: float  # m to the left of its line
    to_go: float  # m

    @property
    def points(self) -> int:
        return round(self.to_go / SPACING)

    def after(self, metres: float) -> "Pass":
        return Pass(self.shift, self.to_go - metres) if self.shift and self.to_go > metres else NO_PASS


NO_PASS = Pass(0.0, 0.0)


def plan_pass(car: Vehicle, navigator: Navigator, obstacle: Obstacle, others: Sequence[RoadUser]) -> Pass | None:
    """A move aside that stays on the street, misses every car, and is in no moving car's way."""
    path = navigator.path
    assert path
    to_go = max(obstacle.gap, 0.0) + PASSING_LENGTH
    alongside = slice(navigator.index, navigator.index + round(to_go / SPACING))
    offsets, room = path.offsets[alongside], path.room[alongside] - 0.5 * car.settings.size[0]
    towards_the_middle = 1.0 if offsets[0] <= 0.0 else -1.0
    # Two cars that meet nose to nose each move towards their own kerb.
    is_head_on = obstacle.user.is_queueing and obstacle.user.car.forward.dot(car.forward) < 0.0
    first_side = -towards_the_middle if is_head_on else towards_the_middle
    moving = [other for other in others if other.is_moving]
    for spare, side, distance in product((SPARE_ROOM, 0.0), (first_side, -first_side), SHIFTS):
        shift = side * (distance + spare)
        if (abs(offsets + shift) > room).any():
            continue
        candidate = Pass(shift, to_go)
        courses = [navigator.course(each, candidate.points) for each in (shift, side * distance)]
        in_the_way = filter(None, (first_obstacle(car, course, others) for course in courses))
        is_clear = all(each.gap > to_go for each in in_the_way)
        if is_clear and not any(_is_coming(meeting(courses[0], other.course)) for other in moving):
            return candidate
    return None


def _is_coming(met: tuple[int, int] | None) -> bool:
    """A car that is coming up behind meets the course at its first point, and will wait."""
    return bool(met and met[0])


def is_clear_behind(car: Vehicle, others: Sequence[RoadUser]) -> bool:
    for other in others:
        offset = other.car.position - car.position
        behind, aside = -offset.dot(car.ahead), abs(offset.dot(car.right))
        if 0.0 < behind < BACKING_ROOM and aside < BACKING_WIDTH and abs(offset[2]) < LEVEL_GAP:
            return False
    return True
