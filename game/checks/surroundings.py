"""What a checker knows of the cars and the props round a checked car, to set against what its player says."""

from collections.abc import Iterable
from math import hypot
from typing import NamedTuple

import numpy as np
from panda3d.core import LVecBase3, Point3, Vec3

from game.course.progress import Course
from game.race.conditions import SLIPSTREAM_END, SLIPSTREAM_SAVING, SLIPSTREAM_WIDTH
from game.race.short_cuts import CROWDING_GAP, SHOVE_RANGE
from models.tracks.track import Track
from physics.settings import VehicleSettings

from .evidence import WINDOW_SECONDS, EvidenceWindow

STAND_IN_ERROR = 1.5  # m by which a player may see a car away from where it is, with fresh states
LATE_STAND_IN_ERROR = 4.0  # m, after a loss of states or in a crash
PROP_SIZE = 1.5  # m from the middle of the largest roadside prop to its end
# Props end up in different places on each machine, so a checker knows only where they began.
PROP_RANGE = 200.0  # m that one may have been knocked or carried


def reach_of(car: VehicleSettings) -> float:
    """m from its centre to its corners."""
    return 0.5 * hypot(*car.size)


class SeenCar(NamedTuple):
    position: Point3
    velocities: list[Vec3]  # then, and in the moments before
    reach: float  # m
    distance: float  # m round the lap
    lateral: float  # m
    doubt: float  # m by which it may have been elsewhere, as its state is not of that very moment

    @staticmethod
    def on(
        course: Course, position: Point3, velocities: list[Vec3], reach: float, distance: float, doubt: float
    ) -> "SeenCar":
        road = course.sample_at(distance)
        lateral = (position - Point3(road.x, road.y, road.z)).dot(Vec3(*road.left))
        return SeenCar(position, velocities, reach, distance, lateral, doubt)


class Surroundings:
    """Those of a car that had the road to itself."""

    def __init__(self, track: Track) -> None:
        self._props = np.reshape([prop.position for prop in track.props], (-1, 3))

    def may_have_a_prop(self, window: EvidenceWindow, had_one: bool) -> bool:
        """Against the car in that window. `had_one` says the same of the window before."""
        ranges = np.linalg.norm(self._props - tuple(window.motion.position), axis=1)
        return had_one or bool((ranges < PROP_RANGE).any())

    def cars_near(self, position: LVecBase3, tick: int, course: Course) -> Iterable[SeenCar]:
        """At that tick of the run."""
        return ()


class Traffic:
    """What other cars can have done to a checked car in one window."""

    def __init__(self, others: Iterable[SeenCar], own: SeenCar, course: Course) -> None:
        """All the cars are as they were in the middle of the window."""
        self.touching: list[Vec3] = []
        """The velocities of the cars that can have touched it."""
        self.pushing: list[Vec3] = []
        """Those of the ones among them that were not ahead of it."""
        self.slipstream = 0.0
        """The most of its drag that it can have been saved."""
        self.followed = False
        """Whether a car was near enough behind to have shoved it."""
        velocity = own.velocities[0]
        for other in others:
            closing = max((each - velocity).length() for each in other.velocities)
            doubt = other.doubt + closing * WINDOW_SECONDS
            apart, lead = other.position - own.position, course.lead(own.distance, other.distance)
            if apart.length() < own.reach + other.reach + CROWDING_GAP + LATE_STAND_IN_ERROR + doubt:
                self.touching += other.velocities
                if apart.dot(velocity.normalized()) < own.reach + doubt:
                    self.pushing += other.velocities
            if abs(other.lateral - own.lateral) < SLIPSTREAM_WIDTH + STAND_IN_ERROR + doubt and lead > -doubt:
                least_lead = max(0.0, lead - LATE_STAND_IN_ERROR - doubt)
                self.slipstream = max(self.slipstream, SLIPSTREAM_SAVING * (1.0 - least_lead / SLIPSTREAM_END))
            if -SHOVE_RANGE - LATE_STAND_IN_ERROR - doubt < lead < own.reach + doubt:
                self.followed = True
