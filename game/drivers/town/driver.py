"""The driver of one of a town's own cars."""

from collections.abc import Callable, Sequence
from math import inf, sqrt

from input.controls import Controls
from models.towns.graph import Leg
from physics.impacts import ImpactSensor
from physics.saving import Saved
from physics.vehicle import Vehicle

from ..driver import ThinkingDriver
from ..skill import Skill
from .controller import TownController
from .navigator import Navigator
from .network import TrafficNetwork
from .passing import NO_PASS, Pass, is_clear_behind, plan_pass
from .path import BRAKING, SPACING
from .right_of_way import Obstacle, RoadUser, first_obstacle, flat, room_before_giving_way, unknown_road_user

LOOK_THOUGHTS = 4  # between looks at the other cars
MIN_AIM = 2.2  # m ahead
AIM_SECONDS = 0.4  # of travel more
REACTION_SECONDS = 0.8  # which covers the time between looks, and the pedals' lag
FOLLOWING_SECONDS = 0.7  # more, behind a moving car
QUEUEING_GAP = 3.0  # m from the car ahead
STEERING_GAP = 5.0  # m from a car that may never move on, which leaves room to steer round it
BLOCKED_GAP = 8.0  # m, within which a stopped car is what a driver is waiting for
MAX_JUNCTION_POINTS = 10  # by which a car waits short of where it must, to keep out of a junction
CAREFUL_SPEED = 3.0  # m/s, off its line or pointing off it
CAREFUL_BEARING = 0.7  # rad
STOPPED_SPEED = 0.3  # m/s
MIN_SHOCK = 1.5  # m/s of a crash, for the driver to stop
SHOCK_SECONDS = 1.5
PATIENCE_SECONDS = 2.5  # behind a car that is going nowhere
QUEUE_PATIENCE_SECONDS = 12.0  # behind one that is only waiting its turn
SAME_WAY = 0.5  # cosine between the headings of two cars in a queue
STUCK_SECONDS = 2.0  # of trying to drive without moving
BACKING_SECONDS = 1.8
ON_LINE = 1.0  # m from its path, within which a car is sure to be clear of walls

Neighbours = Callable[[int], Sequence[RoadUser]]
"""The other cars that are near the one in that slot."""


class TrafficDriver(ThinkingDriver):
    """It keeps to its lane and gives way, goes round what blocks it, and gathers itself after a crash."""

    VALUES = (
        "_plain_controls", "_plain_pass", "_thoughts", "_safe_speed", "_crashes", "_shocked_for", "_backing_for",
        "_stuck_for", "_blocked_for", "stopped_for",
    )  # fmt: skip
    PARTS = ("navigator", "_controller")

    def __init__(
        self, slot: int, car: Vehicle, sensor: ImpactSensor, skill: Skill, network: TrafficNetwork, near: Neighbours
    ) -> None:
        self._slot = slot
        self._car = car
        self._sensor = sensor
        self._pace = skill.pace
        self._near = near
        self.navigator = Navigator(car, network, skill.seed)
        self._controller = TownController(car)
        self._controls = Controls(handbrake=1.0)
        self._thoughts = slot  # so that the drivers do not all look at once
        self._crashes = 0
        self._start_afresh()

    def _start_afresh(self) -> None:
        self._pass = NO_PASS
        self._safe_speed = 0.0  # m/s, for all that is ahead
        self._shocked_for = 0.0  # s still to go, like the next
        self._backing_for = 0.0
        self._stuck_for = 0.0  # s so far, like the next two
        self._blocked_for = 0.0
        self.stopped_for = 0.0
        self._show_intentions()

    @property
    def _plain_pass(self) -> Saved:
        return tuple(self._pass)

    @_plain_pass.setter
    def _plain_pass(self, values: Saved) -> None:
        self._pass = Pass._make(values)

    def restore(self, saved: Saved) -> None:
        super().restore(saved)
        self._show_intentions()

    def set_off(self, leg: Leg) -> float:
        """The car has just been put on that leg. Returns the speed at which to start it."""
        self.navigator.set_off(leg)
        self._start_afresh()
        self._safe_speed = self._speed_for_the_road()
        return self._safe_speed

    def think(self, dt: float) -> None:
        car, navigator = self._car, self.navigator
        self._thoughts += 1
        if self._thoughts % LOOK_THOUGHTS == 0:
            self._look(LOOK_THOUGHTS * dt)
        if not navigator.path:
            self._controls = self._controller.drive(flat(car.position), 0.0)
            return
        aim = navigator.aim(MIN_AIM + AIM_SECONDS * abs(car.speed), self._pass.shift)
        if self._backing_for:
            self._controls = self._controller.back_up(aim)
        elif abs(self._controller.bearing(aim)) > CAREFUL_BEARING:
            self._controls = self._controller.drive(aim, min(self._safe_speed, CAREFUL_SPEED))
        else:
            self._controls = self._controller.drive(aim, self._safe_speed)

    def _look(self, dt: float) -> None:
        car, navigator = self._car, self.navigator
        is_stopped = abs(car.speed) < STOPPED_SPEED
        self.stopped_for = self.stopped_for + dt if is_stopped else 0.0
        self._get_over_crashes(dt)
        navigator.follow()
        self._pass = self._pass.after(car.speed * dt)
        self._show_intentions()
        self._safe_speed = 0.0
        if not navigator.path or self._shocked_for:
            car.wall_guard.clearance = 0.0
            return
        on_line = abs(navigator.aim(0.0, 0.0) - flat(car.position)) < ON_LINE
        car.wall_guard.clearance = inf if on_line else 0.0
        others = self._near(self._slot)
        if self._backing_for:
            self._backing_for = max(0.0, self._backing_for - dt) if is_clear_behind(car, others) else 0.0
            return
        obstacle = first_obstacle(car, self.road_user.course, others)
        self._safe_speed = min(
            self._speed_for_the_road(),
            self._speed_to_stop_in(self._room_at_junction(others)),
            self._speed_behind(obstacle) if obstacle else inf,
            CAREFUL_SPEED if self._pass.shift else inf,
        )
        self._stuck_for = self._stuck_for + dt if is_stopped and self._safe_speed > 2.0 * STOPPED_SPEED else 0.0
        is_blocked = obstacle and is_stopped and obstacle.gap < BLOCKED_GAP and abs(obstacle.speed) < 1.0
        self._blocked_for = self._blocked_for + dt if is_blocked else 0.0
        if self._stuck_for > STUCK_SECONDS:
            self._back_up()
        elif obstacle and self._blocked_for > self._patience_with(obstacle.user):
            self._get_past(obstacle, others)

    def _show_intentions(self) -> None:
        navigator, car = self.navigator, self._car
        if navigator.path and not (self._shocked_for or car.overturned):
            course = navigator.course(self._pass.shift, self._pass.points)
            self.road_user = RoadUser(self._slot, car, course, is_queueing=not navigator.has_arrived)
        else:
            self.road_user = unknown_road_user(self._slot, car)

    def _get_over_crashes(self, dt: float) -> None:
        sensor = self._sensor
        if sensor.crashes != self._crashes and sensor.crash_speed > MIN_SHOCK:
            self._crashes = sensor.crashes
            self._shocked_for = SHOCK_SECONDS
            self._pass, self._backing_for = NO_PASS, 0.0
        elif self._shocked_for and self._car.velocity.length() < 1.0:
            self._shocked_for = max(0.0, self._shocked_for - dt)
            if not self._shocked_for:
                self.navigator.find_street()

    def _speed_for_the_road(self) -> float:
        path, index = self.navigator.path, self.navigator.index
        assert path
        reached = index + int(REACTION_SECONDS * max(self._car.speed, 0.0) / SPACING)
        return self._pace * min(path.speeds[index : reached + 1])

    def _room_at_junction(self, others: Sequence[RoadUser]) -> float:
        """m before it must wait. It waits outside the junction, if it can still stop there."""
        room = room_before_giving_way(self.road_user, others)
        path, index = self.navigator.path, self.navigator.index
        if not path or not 0.0 < room < inf:
            return room
        last = index + int(room / SPACING)
        for point in range(last, max(index, last - MAX_JUNCTION_POINTS) - 1, -1):
            if not any(path.in_junction[point : point + 2]):
                return min(room, (point + 1 - index) * SPACING)
        return room

    def _speed_to_stop_in(self, room: float, final_speed: float = 0.0) -> float:
        room -= REACTION_SECONDS * max(self._car.speed, 0.0)
        return sqrt(max(0.0, final_speed * final_speed + 2.0 * BRAKING * room))

    def _speed_behind(self, obstacle: Obstacle) -> float:
        ahead = max(obstacle.speed, 0.0)
        oncoming = min(obstacle.speed, 0.0)
        usual_gap = QUEUEING_GAP if obstacle.user.is_queueing else STEERING_GAP
        gap = 0.0 if self._pass.shift else usual_gap
        room = obstacle.gap - gap - FOLLOWING_SECONDS * ahead + REACTION_SECONDS * oncoming
        return self._speed_to_stop_in(room, ahead)

    def _patience_with(self, other: RoadUser) -> float:
        in_a_queue = other.is_queueing and other.car.forward.dot(self._car.forward) > SAME_WAY
        return QUEUE_PATIENCE_SECONDS if in_a_queue else PATIENCE_SECONDS

    def _get_past(self, obstacle: Obstacle, others: Sequence[RoadUser]) -> None:
        if way_past := plan_pass(self._car, self.navigator, obstacle, others):
            self._pass = way_past
            self._blocked_for = 0.0
        elif obstacle.gap < QUEUEING_GAP - 1.0:
            self._back_up()

    def _back_up(self) -> None:
        if is_clear_behind(self._car, self._near(self._slot)):
            self._backing_for = BACKING_SECONDS
            self._pass = NO_PASS
        self._stuck_for = self._blocked_for = 0.0
