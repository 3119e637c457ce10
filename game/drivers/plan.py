"""What a computer driver knows of a track before it sets off: the lines, their speeds, and the corners."""

from functools import cached_property, lru_cache

import numpy as np
from msgspec import Struct

from game.course.rows import rows_of
from models.geometry import curves
from models.geometry.mesh import Array
from models.tracks.racing_line import RacingLine, find_line, in_handover, in_stunt, line_through, usual_room
from models.tracks.road import ACROSS, AHEAD, SIGNS, UP, Road, Stunt
from models.tracks.speeds import speed_profile
from models.tracks.stunt_speeds import minimum_speeds
from models.tracks.track import Route
from physics.settings import GRAVITY, VehicleSettings

from .practice import CornerTuning, PractisedLine

TURN_IN_CURVATURE_SHARE = 0.45  # of the apex's curvature, at which a corner begins
# Even a slow driver takes a corner at this share of its limit, if a stunt after it needs the speed.
STUNT_RUN_UP_PACE = 0.88
ROOM_BLUR_SAMPLES = 4.0  # over which the width of road used at one corner blends into that at the next


class Waypoint(Struct, frozen=True, gc=False):
    lateral: float  # m left of the centre of the road
    left_x: float  # of the unit vector square to the lane, within the road's surface
    left_y: float
    left_z: float
    curvature: float  # 1/m, positive to the left
    banking: float  # m/s² to the left from gravity
    weight: float  # m/s² into the road from gravity
    vertical_curvature: float  # 1/m that a stunt bends upwards, which adds to the weight
    speed: float  # m/s at the limit of the grip
    min_speed: float  # m/s that the stunts ahead need
    handbrake: bool


Lane = list[Waypoint]


class NextCorner(Struct, frozen=True, gc=False):
    """The corner whose apex comes next."""

    number: int
    side: float  # 1 for a left-hander, -1 for a right
    distance_to_apex: float  # to the apex


class Plan:
    def __init__(self, route: Route, car: VehicleSettings, practised: PractisedLine | None = None) -> None:
        road = route.road
        self._route = route
        self._car = car
        self.spacing = road.spacing
        self._min_speeds = minimum_speeds(road, car)
        self.racing = self._practised_lane(practised) if practised else self._build_lane(route.line)
        samples = np.arange(len(road))
        apexes = route.apexes
        numbers = np.searchsorted(apexes, samples) % len(apexes)
        sides = np.sign(road.curvature[apexes])
        metres = (apexes[numbers] - samples) % len(road) * road.spacing
        self.corners = rows_of(NextCorner, number=numbers, side=sides[numbers], distance_to_apex=metres)

    @cached_property
    def middle(self) -> Lane:
        """Down the centre of the road, to hold a fixed place across it."""
        return self._build_lane(line_through(self._route.road, np.zeros(len(self.racing))))

    @cached_property
    def lanes(self) -> dict[float, Lane]:
        """By side: 1 keeps to the left half of the road, -1 to the right, and 0 is the racing line."""
        left, right = map(self._build_lane, self._route.half_lines)
        return {1.0: left, 0.0: self.racing, -1.0: right}

    def prepare_for_traffic(self) -> None:
        """Work out the other lanes now, and not in the tick that first needs one."""
        _ = self.lanes, self.middle

    def lane(self, key: float | None) -> Lane:
        """A key of `lanes`, or None for the `middle`."""
        if key is None:
            return self.middle
        return self.lanes[key] if key else self.racing

    def key_of(self, lane: Lane) -> float | None:
        if lane is self.racing:
            return 0.0
        return next((key for key, each in self.lanes.items() if each is lane), None)

    def index(self, distance: float) -> int:
        return round(distance / self.spacing) % len(self.racing)

    def _build_lane(self, line: RacingLine, speeds: Array | None = None, handbrake: Array | None = None) -> Lane:
        road = self._route.road
        left = (
            road.axes[:, ACROSS] * np.cos(line.bearing)[:, None] - road.axes[:, AHEAD] * np.sin(line.bearing)[:, None]
        )
        speeds = speed_profile(road, line, self._car) if speeds is None else speeds
        committed = road.curling | (road.stunt == Stunt.GAP)
        return rows_of(
            Waypoint,
            lateral=line.lateral,
            left_x=left[:, 0],
            left_y=left[:, 1],
            left_z=left[:, 2],
            curvature=line.curvature,
            banking=-GRAVITY * road.side_slope,
            weight=GRAVITY * road.axes[:, UP, 2],
            vertical_curvature=road.curl,
            speed=speeds,
            min_speed=np.minimum(self._min_speeds, speeds * np.where(committed, 1.0, STUNT_RUN_UP_PACE)),
            handbrake=np.zeros(len(road), bool) if handbrake is None else handbrake,
        )

    def _practised_lane(self, practised: PractisedLine) -> Lane:
        road, apexes = self._route.road, self._route.apexes
        samples = np.arange(len(road))
        tuning = dict(zip(CornerTuning._fields, np.array(practised).T, strict=True))
        nearest = _nearest_corner(road, apexes)
        following = np.searchsorted(apexes, samples) % len(apexes)
        on_inside = SIGNS * road.curvature[apexes][nearest] > 0.0
        extra = np.where(on_inside, tuning["inside"][nearest], tuning["outside"][nearest])
        extra = curves.blur(extra.T, ROOM_BLUR_SAMPLES).T * (1.0 - in_handover(road)) * (1.0 - in_stunt(road))
        room = usual_room(road) + extra
        room = np.maximum(room, -room[::-1])  # so that the left and right limits never cross
        later = np.interp(samples, apexes, tuning["later"], period=len(road)) / road.spacing
        lateral = np.interp(samples - later, samples, find_line(road, room).lateral, period=len(road))
        line = line_through(road, curves.blur(lateral, 1.0))
        speeds = speed_profile(road, line, self._car, tuning["grip"][nearest], tuning["braking"][following])
        handbrake = np.zeros(len(road), bool)
        for number, apex in enumerate(apexes):
            start = _turn_in_sample(line, nearest, number, apex)
            held_samples = round(tuning["handbrake"][number] * speeds[start] / road.spacing)
            handbrake[np.arange(start, start + held_samples) % len(road)] = True
        return self._build_lane(line, speeds, handbrake)


def _turn_in_sample(line: RacingLine, nearest_corner: Array, number: int, apex: int) -> int:
    """Where corner `number` begins. It is negative if that is before the road's first sample."""
    min_curvature = TURN_IN_CURVATURE_SHARE * abs(line.curvature[apex])
    start = apex
    while abs(line.curvature[start - 1]) > min_curvature and nearest_corner[start - 1] == number:
        start -= 1
        if start <= apex - len(nearest_corner) // 2:
            break
    return start


def _nearest_corner(road: Road, apexes: Array) -> Array:
    samples = np.arange(len(road))
    following = np.searchsorted(apexes, samples) % len(apexes)
    closer_behind = (samples - apexes[following - 1]) % len(road) < (apexes[following] - samples) % len(road)
    return np.asarray(np.where(closer_behind, following - 1, following) % len(apexes))


@lru_cache(maxsize=8)
def plan_for(route: Route, car: VehicleSettings, practised: PractisedLine | None = None) -> Plan:
    """Shared between drivers and across restarts."""
    return Plan(route, car, practised)
