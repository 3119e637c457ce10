"""Keeps a car in step with one that is driven on another machine, from reports that arrive late.

The stand-in is a whole car on the last known controls, so it corners, flies and collides as the real one does. Each
report is compared with where the stand-in was on that same tick. Comparing it with where it is now would undo every
collision that the report is too old to know of, and the cars would collide twice.
"""

from collections import deque
from math import exp
from typing import NamedTuple

from panda3d.core import Point3, Vec3

from input import steering
from input.controls import NEUTRAL, Controls

from .drivetrain import REVERSE
from .motion import Motion, turn_between, turned
from .settings import DT, TICK_RATE, UPDATE_TICKS
from .simulation import PARKED, Simulation

MAX_AGE = TICK_RATE  # ticks; an older report is of no use, and a car with none newer is parked
MAX_EARLY_REPORTS = 150  # that wait for their ticks, as they do while this machine catches up after a stall
EASING_SECONDS = 0.05  # the time constant with which an error is taken out
EASING_SHARE = 1.0 - exp(-UPDATE_TICKS * DT / EASING_SECONDS)  # of the error, at each correction
SNAP_DISTANCE = 4.0  # m of error, past which the car is put in its place at once
SNAP_TURN = 1.2  # rad, likewise
# On the ground, errors of height and tilt up to these are left to the springs, which a correction would only excite.
SPRUNG_HEIGHT = 0.1  # m
SPRUNG_TILT = 0.1  # rad


class RemoteState(NamedTuple):
    """A car as its owner had it just after a tick."""

    tick: int  # as this machine's `Simulation.ticks` counts
    motion: Motion
    controls: Controls
    steer: float  # rad: the smoothed angle
    gear: int
    teleports: int  # It need only change whenever the car is put somewhere else.


class Offset(NamedTuple):
    """A small difference between two motions."""

    position: Vec3
    turn: Vec3
    velocity: Vec3
    spin: Vec3

    @staticmethod
    def between(before: Motion, after: Motion) -> "Offset":
        turn = turn_between(before.rotation, after.rotation)
        return Offset(
            after.position - before.position, turn, after.velocity - before.velocity, after.spin - before.spin
        )

    def after(self, ticks: int) -> "Offset":
        """What it grows into, left alone."""
        position, turn, velocity, spin = self
        return Offset(position + velocity * (ticks * DT), turn + spin * (ticks * DT), velocity, spin)

    def less(self, other: "Offset") -> "Offset":
        return Offset(self[0] - other[0], self[1] - other[1], self[2] - other[2], self[3] - other[3])

    def times(self, share: float) -> "Offset":
        return Offset(self[0] * share, self[1] * share, self[2] * share, self[3] * share)

    def along_the_ground(self, normal: Vec3) -> "Offset":
        position, turn, velocity, spin = self
        height, yaw = position.dot(normal), normal * turn.dot(normal)
        if abs(height) > SPRUNG_HEIGHT or (turn - yaw).length() > SPRUNG_TILT:
            return self
        return Offset(
            position - normal * height, yaw, velocity - normal * velocity.dot(normal), normal * spin.dot(normal)
        )

    def added_to(self, motion: Motion) -> Motion:
        position, rotation, velocity, spin = motion
        return Motion(position + self.position, turned(rotation, self.turn), velocity + self.velocity, spin + self.spin)


class StandIn:
    """Give its car `controls` on every tick, and then call `after_tick`."""

    def __init__(self, simulation: Simulation, slot: int) -> None:
        self._simulation = simulation
        self._slot = slot
        self._first_tick = simulation.ticks
        self.controls = NEUTRAL
        self.latest: RemoteState | None = None
        """The newest report that it has acted on."""
        self._waiting: deque[RemoteState] = deque(maxlen=MAX_EARLY_REPORTS)
        self._history: deque[tuple[Motion, int]] = deque(maxlen=MAX_AGE + 1)  # with the gear; the last is of now
        self._corrections: deque[tuple[int, Offset]] = deque(maxlen=MAX_AGE // UPDATE_TICKS + 1)  # with their ticks
        self._error: Offset | None = None  # what is still to be corrected
        self._error_tick = 0

    @property
    def silence(self) -> float:
        """s since the tick of the newest report."""
        return (self._simulation.ticks - (self.latest.tick if self.latest else self._first_tick)) * DT

    def receive(self, report: RemoteState) -> None:
        """Reports may come twice, out of order, or ahead of this machine's own ticks."""
        newest = self._waiting[-1] if self._waiting else self.latest
        if newest is None or report.tick > newest.tick:
            self._waiting.append(report)

    def after_tick(self) -> None:
        simulation, waiting = self._simulation, self._waiting
        now = simulation.ticks
        self._history.append((simulation.motion(self._slot), simulation.car(self._slot).drivetrain.gear))
        report = None
        while waiting and waiting[0].tick <= now:
            report = waiting.popleft()
        if report and now - report.tick <= MAX_AGE:
            self._take(report, now - report.tick)
        elif self.latest and now - self.latest.tick > MAX_AGE:
            self.controls = PARKED
        if self._error and (now - self._slot) % UPDATE_TICKS == 0:
            self._correct(self._error.after(now - self._error_tick))

    def _take(self, report: RemoteState, age: int) -> None:
        car, now = self._simulation.car(self._slot), self._simulation.ticks
        earlier, self.latest = self.latest, report
        if report.controls != self.controls:  # The same object on each tick is quicker for the simulation.
            self.controls = report.controls
        if earlier is None or report.teleports != earlier.teleports or age >= len(self._history):
            self._snap(report, age)
        motion_then, gear_then = self._history[-1 - age]
        error = Offset.between(motion_then, report.motion).after(age)
        for tick, correction in reversed(self._corrections):
            if tick < report.tick:
                break
            error = error.less(correction.after(now - tick))
        self._error, self._error_tick = error, now
        if error.position.length() > SNAP_DISTANCE or error.turn.length() > SNAP_TURN:
            self._snap(report, age)
        elif gear_then != report.gear:
            self._take_gear(report.gear)
        # The owner's wheels have been turning for as long as the report was on its way.
        lock, slide = car.steering.lock(car.speed), car.assists.uncaught_slide
        car.rack.angle = steering.advance(steering.clamp(report.steer), report.controls.steer, age * DT, lock, slide)

    def _take_gear(self, gear: int) -> None:
        car = self._simulation.car(self._slot)
        if gear == REVERSE or 1 <= gear <= len(car.settings.gear_ratios):
            car.drivetrain.gear = gear

    def _snap(self, report: RemoteState, age: int) -> None:
        """Its history is written afresh, as if it had gone straight on from the report."""
        position, rotation, velocity, spin = report.motion
        self._history.clear()
        for ticks in range(age + 1):
            motion = Motion(Point3(position + velocity * (ticks * DT)), rotation, velocity, spin)
            self._history.append((motion, report.gear))
        self._corrections.clear()
        self._error = None
        self._simulation.teleport(self._slot, self._history[-1][0])
        self._take_gear(report.gear)

    def _correct(self, error: Offset) -> None:
        car, now = self._simulation.car(self._slot), self._simulation.ticks
        if car.grounded:
            error = error.along_the_ground(car.normal)
        correction = error.times(EASING_SHARE)
        self._simulation.set_motion(self._slot, correction.added_to(self._history[-1][0]))
        self._corrections.append((now, correction))
        self._error, self._error_tick = error.less(correction), now
