"""Gets a slow computer driver out of a tight spot: it edges forward, backs up and, as a last resort, resets."""

from math import copysign, sqrt

from input.controls import Controls
from physics.saving import Saveable

from .controller import STOPPED_SPEED, clamp_magnitude, pedals
from .detour import OPEN_LAND, Detour
from .sweep import STEP, Sweep, outline
from .view import RacerView

MAX_MANOEUVRING_SPEED = 6.5  # m/s
REACH = 4.0  # m that it looks along each arc
DECELERATION = 3.5  # m/s² with which it stops for what it sees there
# Where the lock that it wants is blocked, it tries these changes to it, in turn.
OTHER_LOCKS = (0.35, -0.35, 0.7, -0.7, 1.1, -1.1, 1.5, -1.5)  # shares of the lock
TURNING_ROUND_FACING = 0.3  # cosine of its heading to the road's, below which no other lock will do
BLOCKED_SECONDS = 0.1  # with no room in front, before it reverses

REVERSE_SPEED = 4.0  # m/s
MIN_REVERSE_DISTANCE = 1.0  # m
MAX_REVERSE_SECONDS = 2.2

CRAWL_SPEED = 1.0  # m/s, above which it is not stuck
MIN_SPEED_GAIN = 0.15  # m/s; a heavy car that gains this much on a hill is slow, not stuck
STUCK_SECONDS = 0.7  # of pushing at something, before it reverses

MOVED_DISTANCE = 3.0  # m that its nose must move, in any direction, to show that it is not held fast
MAX_HELD_SECONDS = 4.0  # before it resets
ESCAPE_DISTANCE = 5.0  # m along the road that count as having got away
MAX_STALLED_SECONDS = 8.0  # without getting away, before it resets
# A reset would not take it past stopped cars, so it is patient with them. If they stay, it takes any gap at all.
SQUEEZE_AFTER_SECONDS = 3.0  # that the car in the way has stood there
SQUEEZE_SPEED = 3.0  # m/s
QUEUEING_SPEED = 2.0  # m/s; with a lower speed limit, it is waiting for the car in front
MAX_WAITING_SECONDS = 30.0  # without getting away, before it resets


class Recovery(Saveable):
    VALUES = (
        "resets", "_teleports", "_farthest", "_stalled_for", "_waited_for", "_held_at", "_held_for", "_best_speed",
        "_stuck_for", "_blocked_for", "_reverse_lock", "_reversing_for", "_reversed",
    )  # fmt: skip

    def __init__(self, racer: RacerView) -> None:
        self._racer = racer
        self.resets = 0
        self._teleports = -1
        self._start_afresh()

    def _start_afresh(self) -> None:
        self._farthest = self._racer.distance
        self._stalled_for = 0.0  # s of its own trouble since it last got further along the road
        self._waited_for = 0.0  # s of waiting for other cars since then
        self._held_at = 0.0, 0.0  # x and y of its nose
        self._held_for = 0.0  # s that it has tried to move from there
        self._best_speed = 0.0  # m/s
        self._stuck_for = 0.0  # s since it last moved or gained speed
        self._blocked_for = 0.0  # s
        self._reverse_lock = 0.0  # 1 or -1 while it reverses, and 0 otherwise
        self._reversing_for = 0.0  # s
        self._reversed = 0.0  # m

    def manoeuvre(
        self, steering: float, limit: float, max_throttle: float, detour: Detour | None, dt: float
    ) -> Controls | None:
        """The controls nearest to what it wants that run into nothing, or None if it is too fast to manoeuvre."""
        racer = self._racer
        if racer.car.teleports != self._teleports or racer.distance > self._farthest + ESCAPE_DISTANCE:
            self._teleports = racer.car.teleports
            self._start_afresh()
        if racer.car.speed > MAX_MANOEUVRING_SPEED:
            return None
        if self._should_reset(detour is not None or limit < QUEUEING_SPEED, dt):
            self._reset()
        steering = clamp_magnitude(steering, 1.0)
        cars = [outline(other.car, foresee=True) for other in racer.neighbours]
        must_squeeze = detour and detour.squeezable and detour.obstacles[0].stopped_for > SQUEEZE_AFTER_SECONDS
        if must_squeeze and not self._reverse_lock:
            cars, limit = [], SQUEEZE_SPEED
        sweep = Sweep(racer, REACH, cars, OPEN_LAND if detour else 0.0)
        if self._reverse_lock:
            return self._reverse(sweep, steering, dt)
        return self._edge_forward(sweep, steering, limit, max_throttle, dt)

    def _should_reset(self, waiting: bool, dt: float) -> bool:
        """`waiting` says that other cars are what holds it up."""
        nose = outline(self._racer.car).nose
        if waiting or abs(nose - complex(*self._held_at)) > MOVED_DISTANCE:
            self._held_at, self._held_for = (nose.real, nose.imag), 0.0
        self._held_for += dt
        if waiting:
            self._waited_for += dt
        else:
            self._stalled_for += dt
        return self._racer.road_speed < CRAWL_SPEED and (
            self._held_for > MAX_HELD_SECONDS
            or self._stalled_for > MAX_STALLED_SECONDS
            or self._waited_for > MAX_WAITING_SECONDS
        )

    def _reset(self) -> None:
        self.resets += 1
        self._start_afresh()

    def _edge_forward(self, sweep: Sweep, wanted: float, limit: float, max_throttle: float, dt: float) -> Controls:
        speed = self._racer.car.speed
        steering, free = self._best_arc(sweep, wanted)
        if free < REACH or steering != wanted:
            limit = min(limit, _stopping_speed(free))
        self._blocked_for = self._blocked_for + dt if free < STEP and speed < CRAWL_SPEED else 0.0
        if self._is_stuck(limit > CRAWL_SPEED, dt):
            here, lateral = self._racer.progress.sample, self._racer.progress.lateral
            if -here.right_barrier < lateral < here.left_barrier:
                self._begin_reversing(wanted)
            else:
                self._reset()  # It cannot see trees and rocks, and would only back into another.
        elif self._blocked_for > BLOCKED_SECONDS:
            self._begin_reversing(wanted)
        throttle, brake = pedals(speed, limit, steering, max_throttle)
        return Controls(throttle, 1.0 if limit < STOPPED_SPEED < speed else brake, steering)

    def _best_arc(self, sweep: Sweep, wanted: float) -> tuple[float, float]:
        """The share of the lock nearest to `wanted` that is clear, or else `wanted`; and the metres free on it."""
        free = sweep.free_distance(wanted)
        if free < REACH and self._racer.facing > TURNING_ROUND_FACING:
            for steering in dict.fromkeys(clamp_magnitude(wanted + change, 1.0) for change in OTHER_LOCKS):
                if sweep.free_distance(steering) == REACH:
                    return steering, REACH
        return wanted, free

    def _is_stuck(self, trying: bool, dt: float) -> bool:
        speed = self._racer.car.speed
        if not trying or speed > CRAWL_SPEED or speed > self._best_speed + MIN_SPEED_GAIN:
            self._stuck_for = 0.0
            self._best_speed = min(speed, CRAWL_SPEED)
        else:
            self._stuck_for += dt
        return self._stuck_for > STUCK_SECONDS

    def _begin_reversing(self, wanted: float) -> None:
        """On the opposite lock, which swings the nose the way that it wants to go."""
        self._reverse_lock = -copysign(1.0, wanted)
        self._reversing_for = self._reversed = self._blocked_for = self._stuck_for = 0.0
        self._best_speed = -REVERSE_SPEED

    def _reverse(self, sweep: Sweep, wanted: float, dt: float) -> Controls:
        """Until the way forward is clear, or the way back is not."""
        steering, speed = self._reverse_lock, -self._racer.car.speed
        free = sweep.free_distance(steering, -1.0)
        if free <= STEP and (straight := sweep.free_distance(0.0, -1.0)) > free:
            steering, free = 0.0, straight
        self._reversing_for += dt
        self._reversed += speed * dt
        way_is_clear = self._reversed > MIN_REVERSE_DISTANCE and self._best_arc(sweep, wanted)[1] == REACH
        if way_is_clear or not free or self._reversing_for > MAX_REVERSE_SECONDS:
            self._reverse_lock = 0.0
            return Controls(steer=steering)
        drive, brake = pedals(speed, min(REVERSE_SPEED, _stopping_speed(free)), 0.0, 1.0)
        return Controls(throttle=brake, brake=drive, steer=steering)  # In reverse the pedals swap jobs.


def _stopping_speed(distance: float) -> float:
    return sqrt(2.0 * DECELERATION * distance)
