"""How far a slow car can roll on a given lock before it meets a wall or another car.

Places and directions on the ground are complex numbers.
"""

from cmath import rect
from collections.abc import Iterator, Sequence
from math import inf, tan

from msgspec import Struct

from game.course.progress import Sample
from input.steering import MAX_ANGLE
from physics.vehicle import Vehicle

from .view import RacerView

STEP = 0.5  # m between the places that are tried
CLEARANCE = 0.2  # m kept from anything
# A car that is already closer than that may slide along the thing, or it could never get away.
ALLOWED_APPROACH = 0.05  # m
FORESIGHT_SECONDS = 0.4  # by which another car is moved on


class Box(Struct, frozen=True, gc=False):
    centre: complex
    heading: complex  # of length 1
    half_length: float  # m
    half_width: float  # m

    @property
    def nose(self) -> complex:
        return self.centre + self.heading * self.half_length

    def gap_to(self, other: "Box") -> float:
        """m between them along whichever of their four axes parts them most. It is negative if they overlap."""
        turn = other.heading / self.heading
        along, across = abs(turn.real), abs(turn.imag)
        between = other.centre - self.centre
        mine, theirs = between / self.heading, between / other.heading
        return max(
            abs(mine.real) - self.half_length - other.half_length * along - other.half_width * across,
            abs(mine.imag) - self.half_width - other.half_length * across - other.half_width * along,
            abs(theirs.real) - other.half_length - self.half_length * along - self.half_width * across,
            abs(theirs.imag) - other.half_width - self.half_length * across - self.half_width * along,
        )


def outline(car: Vehicle, foresee: bool = False) -> Box:
    """Where the car is or, with `foresee`, where it is about to be."""
    position, nose, velocity = car.position, car.forward, car.velocity
    heading = complex(nose[0], nose[1]) or 1j
    heading /= abs(heading)
    centre = complex(position[0], position[1]) + heading * car.settings.body_centre
    if foresee:
        centre += complex(velocity[0], velocity[1]) * FORESIGHT_SECONDS
    width, length, _ = car.settings.size
    return Box(centre, heading, 0.5 * length, 0.5 * width)


def room_to_each_side(here: Sample, open_land: float) -> tuple[float, float]:
    """m to the left and the right of the centre. With no wall or drop there, `open_land` m beyond the verge count."""
    left = here.left_barrier + (0.0 if here.left_wall or here.deck else open_land)
    right = here.right_barrier + (0.0 if here.right_wall or here.deck else open_land)
    return left, right


class Sweep:
    """What lies within `reach` m of one car at one moment: some `boxes`, and the sides of the road."""

    def __init__(self, racer: RacerView, reach: float, boxes: Sequence[Box], open_land: float) -> None:
        """`open_land` is as for `room_to_each_side`."""
        self._car = car = outline(racer.car)
        self._reach = reach
        self._wheelbase = racer.car.settings.wheelbase
        self._here = here = racer.progress.sample
        self._road_origin = complex(here.x, here.y)
        self._road_heading = complex(here.ahead[0], here.ahead[1]) or 1j
        lateral = racer.progress.lateral
        left, right = room_to_each_side(here, open_land)
        # A car that is already out there must be free to turn.
        self._left_limit = left if lateral < left else inf
        self._right_limit = right if -lateral < right else inf
        gaps = [(box, car.gap_to(box)) for box in boxes]
        self._obstacles = [(box, _least_gap(gap)) for box, gap in gaps if gap < reach + CLEARANCE]

    def free_distance(self, steering: float, direction: float = 1.0) -> float:
        """m, up to its reach. `steering` is a share of the lock, and `direction` is -1 for backwards."""
        least_wall_gap = _least_gap(self._wall_gap(self._car, direction))
        free = 0.0
        for box in self._path(steering, direction):
            if self._wall_gap(box, direction) < least_wall_gap:
                return free
            for obstacle, least_gap in self._obstacles:
                if box.gap_to(obstacle) < least_gap:
                    return free
            free += STEP
        return self._reach

    def _path(self, steering: float, direction: float) -> Iterator[Box]:
        """The rear axle follows a circle, and the body swings with it."""
        car, half_wheelbase = self._car, 0.5 * self._wheelbase
        half_turn = rect(1.0, 0.5 * direction * STEP * tan(steering * MAX_ANGLE) / self._wheelbase)
        heading = car.heading
        axle = car.centre - heading * half_wheelbase
        for _ in range(round(self._reach / STEP)):
            axle += heading * half_turn * (direction * STEP)
            heading *= half_turn * half_turn
            yield Box(axle + heading * half_wheelbase, heading, car.half_length, car.half_width)

    def _wall_gap(self, box: Box, direction: float) -> float:
        """m from the two corners that lead. The others only brush a wall."""
        end = box.centre + box.heading * (direction * box.half_length)
        side = box.heading * 1j * box.half_width
        one, other = self._lateral(end + side), self._lateral(end - side)
        return min(self._left_limit - max(one, other), self._right_limit + min(one, other))

    def _lateral(self, point: complex) -> float:
        """m left of the road's centre, which is taken to be a circle hereabouts."""
        local, curvature = (point - self._road_origin) / self._road_heading, self._here.curvature
        return (2.0 * local.imag - curvature * abs(local) ** 2) / (1.0 + abs(curvature * local - 1j))


def _least_gap(gap_now: float) -> float:
    return min(CLEARANCE, gap_now - ALLOWED_APPROACH)
