"""Follows a car along a road, at a cost that does not depend on the road's length."""

from functools import lru_cache
from math import inf

import numpy as np
from msgspec import Struct

from models.tracks.road import ACROSS, AHEAD, BARRIER_THICKNESS, KERB_WIDTH, LEFT, RIGHT, UP, Stunt
from models.tracks.track import Route
from physics.saving import Saveable, Saved
from physics.tyres import GRAVEL_TRAP, KERB, SURFACES, Surface

from .rows import rows_of

MAX_SEARCH = 10  # samples either way that a car is looked for in one update
BEYOND_BARRIER = 1.0  # m that still count as on the course
# A car is off the course if it is further than these above or below the road's surface.
MAX_HEIGHT = 25.0  # m
MAX_HEIGHT_IN_A_CURL = 3.5  # m, in a loop or a corkscrew, where the road comes back overhead
MIN_HEIGHT = -2.5  # m
MIN_HEIGHT_ON_LAND = -30.0  # m, where a car may drive off the road and down a hillside
MIN_HEIGHT_ON_A_BRIDGE = -0.6  # m
MIN_HEIGHT_OVER_SEA = 0.2  # m of a car's centre; any lower, it is in the water


class Sample(Struct, frozen=True, gc=False):
    """One row of the road."""

    x: float
    y: float
    z: float
    ahead: tuple[float, float, float]
    left: tuple[float, float, float]
    up: tuple[float, float, float]
    tilt: float
    curvature: float
    left_edge: float  # m from the centre line, as are the barriers and the limits
    right_edge: float
    left_barrier: float
    right_barrier: float
    left_limit: float  # of the course
    right_limit: float
    left_wall: bool
    right_wall: bool
    left_kerb: bool
    right_kerb: bool
    left_trap: bool  # a gravel trap
    right_trap: bool
    lowest: float  # m from the surface that a car can be, and still be on the course
    highest: float
    surface: Surface
    boost: bool
    deck: bool  # of a bridge
    curling: bool  # in a loop, a corkscrew or a wall ride
    can_start: bool  # a car that is reset on the road here need not go back to a checkpoint
    risky: bool  # a stunt or an unguarded drop is here or near
    dead_end: int  # the way, 1 or -1, in which an open road goes no further


class Course:
    def __init__(self, route: Route, sea_level: float = -inf) -> None:
        road = route.road
        self.route = route
        self.road = road
        self._line = route.line.lateral.tolist()
        dead_end = np.zeros(len(road), int)
        if road.seam:
            dead_end[road.seam], dead_end[road.seam + 1] = 1, -1
        of_each_side = {
            f"{name}_{what}": column[side]
            for name, side in (("left", LEFT), ("right", RIGHT))
            for what, column in (
                ("edge", road.edge), ("barrier", road.barrier), ("limit", road.limit + BEYOND_BARRIER),
                ("wall", road.walled), ("kerb", road.kerb), ("trap", road.trap),
            )
        }  # fmt: skip
        self.samples = rows_of(
            Sample,
            x=road.centre[:, 0],
            y=road.centre[:, 1],
            z=road.centre[:, 2],
            ahead=road.axes[:, AHEAD],
            left=road.axes[:, ACROSS],
            up=road.axes[:, UP],
            tilt=road.tilt,
            curvature=road.curvature,
            **of_each_side,
            lowest=np.select(
                [(road.limit > road.barrier).any(axis=0), road.bridge & ~road.jump_gap],
                [MIN_HEIGHT_ON_LAND, MIN_HEIGHT_ON_A_BRIDGE],
                MIN_HEIGHT,
            ),
            highest=np.where(road.curling & (road.stunt != Stunt.NONE), MAX_HEIGHT_IN_A_CURL, MAX_HEIGHT),
            surface=[SURFACES[index] for index in road.surface],
            boost=road.boost,
            deck=road.bridge,
            curling=road.curling,
            can_start=route.starting_places,
            risky=route.risky,
            dead_end=dead_end,
        )
        self.spacing = road.spacing
        self.length = road.length
        self.verge = route.verge
        self.sea_level = sea_level
        self.checkpoints: list[float] = (route.checkpoints * road.spacing).tolist()

    def sample_at(self, distance: float) -> Sample:
        return self.samples[round(distance / self.spacing) % len(self.samples)]

    def line_at(self, distance: float) -> float:
        """The racing line's lateral offset."""
        return float(self._line[round(distance / self.spacing) % len(self._line)])

    def lead(self, behind: float, ahead: float) -> float:
        """m from one distance on to another the short way round, whatever laps they are on."""
        return (ahead - behind + 0.5 * self.length) % self.length - 0.5 * self.length


@lru_cache(maxsize=1)
def course_of(route: Route, sea_level: float) -> Course:
    """It never changes, so all the races on a track share one, as the dozens that check a server's laps do."""
    return Course(route, sea_level)


class Progress(Saveable):
    """`distance` counts from the start line and never wraps.

    It only ever moves along the road within its limits, a few metres at a time. So rocking over the line,
    reversing or straying earns nothing.
    """

    VALUES = ("distance", "lateral", "on_course", "_steps")

    def __init__(self, course: Course, distance: float, lateral: float) -> None:
        self.course = course
        self.jump_to(distance, lateral)

    def jump_to(self, distance: float, lateral: float) -> None:
        self.distance = distance
        self.lateral = lateral
        self.on_course = True
        self._go_to_sample(round(distance / self.course.spacing))

    def restore(self, saved: Saved) -> None:
        super().restore(saved)
        self._go_to_sample(self._steps)

    def _go_to_sample(self, steps: int) -> None:
        self._steps = steps  # from the start line, over all laps
        self.sample = self.course.samples[steps % len(self.course.samples)]

    def follow(self, x: float, y: float, z: float) -> None:
        samples, spacing = self.course.samples, self.course.spacing
        steps, here = self._steps, self.sample
        direction = 0
        for _ in range(MAX_SEARCH):
            dx, dy, dz = x - here.x, y - here.y, z - here.z
            ahead_x, ahead_y, ahead_z = here.ahead
            along = dx * ahead_x + dy * ahead_y + dz * ahead_z
            step = 1 if along > 0.5 * spacing else -1 if along < -0.5 * spacing else 0
            if step == 0 or step == -direction or step == here.dead_end:
                break
            steps += step
            direction = step
            here = samples[steps % len(samples)]
        else:
            self.on_course = False
            return
        (left_x, left_y, left_z), (up_x, up_y, up_z) = here.left, here.up
        lateral, height = dx * left_x + dy * left_y + dz * left_z, dx * up_x + dy * up_y + dz * up_z
        self.on_course = (
            -here.right_limit < lateral < here.left_limit
            and here.lowest - abs(here.tilt * lateral) < height < here.highest
            and z > self.course.sea_level + MIN_HEIGHT_OVER_SEA
            and not (here.dead_end and abs(along) > spacing)
        )
        if self.on_course:
            self._steps = steps
            self.sample = here
            self.distance = steps * spacing + along
            self.lateral = lateral

    def surface(self, offset: float) -> Surface:
        """`offset` m left of the car's centre."""
        here, lateral = self.sample, self.lateral + offset
        if lateral > 0.0:
            beyond, kerb = lateral - here.left_edge, here.left_kerb
            trap = here.left_trap and lateral < here.left_barrier + BARRIER_THICKNESS
        else:
            beyond, kerb = -lateral - here.right_edge, here.right_kerb
            trap = here.right_trap and -lateral < here.right_barrier + BARRIER_THICKNESS
        if beyond > KERB_WIDTH or not self.on_course:
            return GRAVEL_TRAP if trap else self.course.verge
        return KERB if kerb and beyond > 0.0 else here.surface
