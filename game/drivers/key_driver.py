"""A driver with a person's limits: on/off keys, ten decisions a second and 200 ms of reaction delay."""

from cmath import phase, rect
from collections import deque
from functools import partial
from math import atan2, sin
from typing import NamedTuple

from panda3d.core import Vec3

from game.course.progress import Progress
from input import steering
from input.controls import NEUTRAL, Controls
from physics.saving import Saveable, Saved
from physics.settings import GRAVITY, TICK_RATE

from .controller import clamp_magnitude
from .driver import Driver, MakeDriver
from .key_recovery import KeyRecovery
from .plan import Lane, Waypoint, plan_for
from .skill import AUTOPILOT
from .tactics import Tactics
from .traffic import find_corridor
from .view import RacerView

DECISION_SECONDS = 0.1  # between decisions
DECISION_TICKS = round(DECISION_SECONDS * TICK_RATE)
DELAY_DECISIONS = 2  # from seeing to pressing
CAUTIOUS_PACE = 0.68  # share of the grip that it aims for
KEY_PACES = (CAUTIOUS_PACE, 0.78, 0.85, 0.92)  # each is tried, to find its best time on a road
MAX_OFF_LINE_PACE = 0.76  # share of the grip, off the racing line
LANE_CHANGE_RATE = 5.0  # m/s at which it moves its aim across the road
LINE_SHARE = 0.7  # of the way from the centre to the racing line, since people leave a margin
LOOK_AHEAD_SECONDS = 0.8
MIN_LOOK_AHEAD = 9.0  # m
MIN_COURSE_SPEED = 3.0  # m/s below which the car is taken to go where it points
UNDERSTEER_COMPENSATION = 0.5  # share of `SteeringSettings.margin`, added at the limit of the grip
# A key steers too much or too little, so the error is carried over to the next decision.
STEERING_ERROR_RETENTION = 0.8  # share of the old error that is kept at each decision
MAX_STEERING_ERROR = 0.5  # locks
STUNT_SPEED_MARGIN = 1.5  # m/s over the speed that a stunt needs
THROTTLE_DEADBAND = 0.5  # m/s under its speed limit
BRAKE_DEADBAND = 1.0  # m/s over its speed limit


class Observation(NamedTuple):
    """All that it knows of the car."""

    distance: float  # m along the road
    lateral: float  # m left of the centre
    course: float  # rad left of the road's direction
    speed: float  # m/s
    yaw_rate: float  # rad/s
    side: float  # the key of the lane that it is in
    offset: float  # m left of that lane, to keep clear of other cars
    speed_limit: float  # m/s that the traffic allows


class KeyDriver(Saveable, Driver):
    VALUES = ("_plain_observations", "_plain_keys", "_angle", "_steering_error", "_aim_offset")
    PARTS = ("_tactics", "_recovery")

    def __init__(self, racer: RacerView, pace: float = CAUTIOUS_PACE) -> None:
        course = racer.progress.course
        self._racer = racer
        self._car = racer.car
        self._pace = pace
        self._plan = plan_for(course.route, racer.car.settings)
        self._flat_positions, self._flat_directions = (column.tolist() for column in course.road.unrolled)
        self._tactics = Tactics(racer, self._plan, AUTOPILOT.aggression, chance=lambda: 1.0)
        self._recovery = KeyRecovery(racer)
        self._observations: deque[Observation] = deque()  # those that it has not yet reacted to
        self._keys = NEUTRAL
        self._angle = 0.0  # rad that it expects its keys to have steered to
        self._steering_error = 0.0  # rad by which its taps have fallen short of the steering that it wanted
        self._aim_offset = 0.0  # m left of its usual line that it is aiming

    @property
    def _plain_observations(self) -> Saved:
        return tuple(map(tuple, self._observations))

    @_plain_observations.setter
    def _plain_observations(self, observations: Saved) -> None:
        self._observations = deque(map(Observation._make, observations))

    @property
    def _plain_keys(self) -> Saved:
        return tuple(self._keys)

    @_plain_keys.setter
    def _plain_keys(self, values: Saved) -> None:
        self._keys = Controls._make(values)

    def controls(self, tick: int) -> Controls:
        if tick >= 0 and tick % DECISION_TICKS == 0:
            if not self._observations:
                self._observations.extend([self._observe()] * DELAY_DECISIONS)
            self._observations.append(self._observe())
            self._keys = self._decide(self._observations.popleft())
        return self._keys

    def _observe(self) -> Observation:
        car, racer, plan = self._car, self._racer, self._plan
        side = self._tactics.side
        lane = plan.lane(side)
        here = lane[plan.index(racer.distance)]
        corridor = find_corridor(racer, plan, lane, here.lateral, self._pace * GRAVITY * car.tyres[0].friction)
        self._tactics.update(corridor, self._pace, DECISION_SECONDS)
        travel_direction = car.velocity.normalized() + car.forward if car.speed > MIN_COURSE_SPEED else car.forward
        # The racer was last located up to three ticks ago.
        now = Progress(racer.progress.course, racer.distance, racer.progress.lateral)
        now.follow(*car.position)
        course = atan2(travel_direction.dot(Vec3(*now.sample.left)), travel_direction.dot(Vec3(*now.sample.ahead)))
        offset = corridor.lateral - here.lateral
        return Observation(
            now.distance, now.lateral, course, car.speed, car.yaw_rate, side, offset, corridor.speed_limit
        )

    def _decide(self, seen: Observation) -> Controls:
        # Like a person, it allows for its own delay by expecting the car to carry on as it was.
        delay = DELAY_DECISIONS * DECISION_SECONDS
        distance = seen.distance + seen.speed * delay
        lane = self._plan.lane(seen.side)
        steer = self._steering_key(self._pursuit_curvature(seen, lane, distance, delay), seen.speed)

        pace = self._pace if lane is self._plan.racing else min(self._pace, MAX_OFF_LINE_PACE)
        upcoming = self._waypoint_for_pedals(lane, distance + DECISION_SECONDS * seen.speed, seen.speed)
        stunt_speed = upcoming.min_speed + STUNT_SPEED_MARGIN if upcoming.min_speed else 0.0
        limit = min(seen.speed_limit, max(upcoming.speed * pace**0.5, stunt_speed))
        throttle = 1.0 if seen.speed < limit - THROTTLE_DEADBAND else 0.0
        brake = 1.0 if seen.speed > limit + BRAKE_DEADBAND else 0.0
        return self._recovery.override(Controls(throttle, brake, steer), seen.speed, DECISION_SECONDS)

    def _waypoint_for_pedals(self, lane: Lane, distance: float, speed: float) -> Waypoint:
        return lane[self._plan.index(distance)]

    def _pursuit_curvature(self, seen: Observation, lane: Lane, distance: float, delay: float) -> float:
        """Pure pursuit of a point ahead, on the road laid flat. Points and directions are complex numbers."""
        plan = self._plan
        nearest_sample = round(seen.distance / plan.spacing)  # over all laps
        index = plan.index(seen.distance)
        road_direction = self._flat_directions[index]
        from_sample = complex(seen.distance - nearest_sample * plan.spacing, seen.lateral)
        position = self._flat_positions[index] + road_direction * from_sample
        position += road_direction * rect(seen.speed * delay, seen.course + 0.5 * seen.yaw_rate * delay)
        course = road_direction * rect(1.0, seen.course + seen.yaw_rate * delay)

        look_ahead = max(MIN_LOOK_AHEAD, LOOK_AHEAD_SECONDS * seen.speed)
        aim_distance = distance + look_ahead
        usual_lateral = LINE_SHARE * plan.racing[plan.index(aim_distance)].lateral
        lane_offset = 0.0 if lane is plan.racing else lane[plan.index(aim_distance)].lateral - usual_lateral
        max_step = LANE_CHANGE_RATE * DECISION_SECONDS
        self._aim_offset += clamp_magnitude(lane_offset + seen.offset - self._aim_offset, max_step)
        aim = index + round(aim_distance / plan.spacing) - nearest_sample
        target = self._flat_positions[aim] + 1j * self._flat_directions[aim] * (usual_lateral + self._aim_offset)
        return 2.0 * sin(phase((target - position) / course)) / look_ahead

    def _steering_key(self, curvature: float, speed: float) -> float:
        """1, -1 or 0 for no key. It taps to get the angle that it wants on average."""
        settings = self._car.steering
        understeer = UNDERSTEER_COMPENSATION * settings.margin * speed**2 / settings.cornering
        wanted_angle = curvature * (settings.wheelbase + understeer)
        lock = settings.lock(speed)
        angles = {key: steering.advance(self._angle, key, DECISION_SECONDS, lock) for key in (0.0, 1.0, -1.0)}
        best_key = min(angles, key=lambda key: abs(angles[key] - wanted_angle - self._steering_error))
        self._angle = angles[best_key]
        error = STEERING_ERROR_RETENTION * self._steering_error + wanted_angle - self._angle
        self._steering_error = clamp_magnitude(error, MAX_STEERING_ERROR * lock)
        return best_key


def on_keys(pace: float = CAUTIOUS_PACE) -> MakeDriver:
    return partial(KeyDriver, pace=pace)
