"""Follows a car round a circuit, at a cost that does not depend on the circuit's length."""

from typing import NamedTuple

from models.tracks.road import KERB_WIDTH, LEFT, RIGHT
from models.tracks.track import Route
from physics.tyres import KERB, SURFACES, Surface

from .rows import rows_of

SEARCH = 10  # samples either way
BEYOND_BARRIER = 1.0  # m
HIGHEST, LOWEST = 25.0, -2.5  # m from the road's surface


class Sample(NamedTuple):
    """One row of the road."""

    x: float
    y: float
    ahead_x: float
    ahead_y: float
    z: float
    tilt: float
    left_edge: float
    right_edge: float
    left_barrier: float
    right_barrier: float
    left_kerb: bool
    right_kerb: bool
    surface: Surface


class Course:
    def __init__(self, route: Route) -> None:
        road = route.road
        self.road, self._line = road, route.line.lateral.tolist()
        self.samples = rows_of(
            Sample,
            x=road.centre[:, 0],
            y=road.centre[:, 1],
            z=road.centre[:, 2],
            ahead_x=road.ahead[:, 0],
            ahead_y=road.ahead[:, 1],
            tilt=road.tilt,
            left_edge=road.edge[LEFT],
            right_edge=road.edge[RIGHT],
            left_barrier=road.barrier[LEFT],
            right_barrier=road.barrier[RIGHT],
            left_kerb=road.kerb[LEFT],
            right_kerb=road.kerb[RIGHT],
            surface=[SURFACES[index] for index in road.surface],
        )
        self.spacing, self.length, self.verge = road.spacing, road.length, route.verge

    def sample_at(self, distance: float) -> Sample:
        return self.samples[round(distance / self.spacing) % len(self.samples)]

    def line_at(self, distance: float) -> float:
        """The racing line's lateral offset."""
        return float(self._line[round(distance / self.spacing) % len(self._line)])

    def lead(self, behind: float, ahead: float) -> float:
        """m from one distance on to another the short way round, whatever laps they are on."""
        return (ahead - behind + 0.5 * self.length) % self.length - 0.5 * self.length


class Progress:
    """`distance` counts from the start line and never wraps.

    It only ever moves along the road between the barriers, a few metres at a time. So rocking over the line,
    reversing or leaving the circuit earns nothing, and no checkpoints are needed to say so.
    """

    def __init__(self, course: Course, distance: float, lateral: float) -> None:
        self.course = course
        self.jump_to(distance, lateral)

    def jump_to(self, distance: float, lateral: float) -> None:
        self.distance, self.lateral, self.on_course = distance, lateral, True
        self._steps = round(distance / self.course.spacing)
        self.sample = self.course.samples[self._steps % len(self.course.samples)]

    def follow(self, x: float, y: float, z: float) -> None:
        samples, spacing = self.course.samples, self.course.spacing
        steps, here, direction = self._steps, self.sample, 0
        for _ in range(SEARCH):
            along = (x - here.x) * here.ahead_x + (y - here.y) * here.ahead_y
            step = 1 if along > 0.5 * spacing else -1 if along < -0.5 * spacing else 0
            if step == 0 or step == -direction:
                break
            steps, direction = steps + step, step
            here = samples[steps % len(samples)]
        else:
            self.on_course = False
            return
        lateral = (y - here.y) * here.ahead_x - (x - here.x) * here.ahead_y
        self.on_course = (
            -here.right_barrier - BEYOND_BARRIER < lateral < here.left_barrier + BEYOND_BARRIER
            and LOWEST - abs(here.tilt * lateral) < z - here.z < HIGHEST
        )
        if self.on_course:
            self._steps, self.sample, self.distance, self.lateral = steps, here, steps * spacing + along, lateral

    def surface(self, offset: float) -> Surface:
        """`offset` m left of the car's centre."""
        here, lateral = self.sample, self.lateral + offset
        beyond, kerb = (
            (lateral - here.left_edge, here.left_kerb)
            if lateral > 0.0
            else (-lateral - here.right_edge, here.right_kerb)
        )
        if beyond > KERB_WIDTH or not self.on_course:
            return self.course.verge
        return KERB if kerb and beyond > 0.0 else here.surface
