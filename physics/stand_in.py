"""Keeps a car in step with one that is driven on another machine, from reports that arrive late.

The stand-in is a whole car on the last known controls, so it corners, flies and collides as the real one does. Each
report is compared with where the stand-in was on that same tick. Comparing it with where it is now would undo every
collision that the report is too old to know of, and the cars would collide twice.
"""

from collections import deque
from math import exp, inf
from typing import NamedTuple

from panda3d.core import Point3, Vec3

from input import steering
from input.controls import NEUTRAL, Controls

from .drivetrain import REVERSE
from .motion import Motion
from .offset import Offset
from .settings import DT, TICK_RATE, UPDATE_TICKS
from .simulation import PARKED, Simulation

MAX_AGE = TICK_RATE  # ticks; an older report is of no use, and a car with none newer is parked
MAX_EARLY_REPORTS = 150  # that wait for their ticks, as they do while this machine catches up after a stall
EASING_SECONDS = 0.03  # the time constant with which an error is taken out
# While two players' cars lean on each other, each machine's corrections push its own car, which the other machine then
# corrects for. At the usual rate that builds up until the cars hammer each other.
TOUCHING_PLACE_SECONDS = 0.5
TOUCHING_SPEED_SECONDS = 0.1
TOUCHING_TICKS = 48  # for which a touch goes on counting
# A crash falls a few ticks apart on two machines. A report from between the two would count all of it as an error.
CRASH_DOUBT_TICKS = 8
SNAP_DISTANCE = 4.0  # m of error, past which the car is put in its place at once
SNAP_TURN = 1.2  # rad, likewise


def _share(time_constant: float) -> float:
    """Of an error, at each correction."""
    return 1.0 - exp(-UPDATE_TICKS * DT / time_constant)


_USUAL_SHARES = _share(EASING_SECONDS), _share(EASING_SECONDS)
_TOUCHING_SHARES = _share(TOUCHING_PLACE_SECONDS), _share(TOUCHING_SPEED_SECONDS)


class RemoteState(NamedTuple):
    """A car as its owner had it just after a tick."""

    tick: int  # as this machine's `Simulation.ticks` counts
    motion: Motion
    controls: Controls
    steer: float  # rad: the smoothed angle
    gear: int
    teleports: int  # It need only change whenever the car is put somewhere else.

    @staticmethod
    def of(simulation: Simulation, slot: int) -> "RemoteState":
        """On the owner's machine."""
        car = simulation.car(slot)
        controls = PARKED if simulation.on_foot == slot else simulation.controls(slot)
        motion = simulation.motion(slot)
        return RemoteState(simulation.ticks, motion, controls, car.steer, car.drivetrain.gear, car.teleports)


class Past(NamedTuple):
    """The stand-in just after a tick, before any correction."""

    motion: Motion
    gear: int
    ground: Vec3 | None  # the normal of what it stood on


class StandIn:
    """Give its car `controls` on every tick, and then call `after_tick`."""

    def __init__(self, simulation: Simulation, slot: int) -> None:
        self._simulation = simulation
        self._slot = slot
        self._car = simulation.car(slot)
        self._first_tick = simulation.ticks
        self.heard_tick = simulation.ticks
        """When it last acted on a report, however old that was."""
        self.controls = NEUTRAL
        self.latest: RemoteState | None = None
        """The newest report that it has acted on."""
        self._waiting: deque[RemoteState] = deque(maxlen=MAX_EARLY_REPORTS)
        self._history: deque[Past] = deque(maxlen=MAX_AGE + 2)  # the last is of now
        self._corrections: deque[tuple[int, Offset]] = deque(maxlen=MAX_AGE // UPDATE_TICKS + 1)  # with their ticks
        # For each change of controls: the tick on which the stand-in made it, and the m/s² that it added.
        self._late_changes: deque[tuple[int, float]] = deque(maxlen=MAX_AGE)
        self._thrust_before: float | None = None  # m/s², if a report came in the last tick
        self._error: Offset | None = None  # what is still to be corrected
        self._error_tick = 0
        self._sensor = simulation.impact_sensor(slot)
        self._crashes = self._sensor.crashes
        self._crash_tick = -inf  # when the latest began
        self._touch_tick = -inf

    @property
    def silence(self) -> float:
        """s since the tick of the newest report."""
        return (self._simulation.ticks - (self.latest.tick if self.latest else self._first_tick)) * DT

    def receive(self, report: RemoteState) -> None:
        """Reports may come twice, out of order, or ahead of this machine's own ticks."""
        newest = self._waiting[-1] if self._waiting else self.latest
        if newest is None or report.tick > newest.tick:
            self._waiting.append(report)

    def note_touch(self) -> None:
        """Call it every few ticks while the stand-in is against a car that is driven on this machine."""
        self._touch_tick = self._simulation.ticks

    def after_tick(self) -> None:
        car, waiting, now = self._car, self._waiting, self._simulation.ticks
        ground = car.normal if car.grounded else None
        self._history.append(Past(self._simulation.motion(self._slot), car.drivetrain.gear, ground))
        if self._sensor.crashes != self._crashes:
            self._crashes = self._sensor.crashes
            self._crash_tick = now - UPDATE_TICKS // 2  # A blow is noticed at the car's next update.
        if self.latest and self._thrust_before is not None:
            self._late_changes.append((now - 1, self._thrust - self._thrust_before))
            self._thrust_before = None
            if abs(self.latest.tick - self._crash_tick) >= CRASH_DOUBT_TICKS:
                self._measure_error(self.latest)
        report = None
        while waiting and waiting[0].tick <= now:
            report = waiting.popleft()
        if report and now - report.tick <= MAX_AGE:
            self._take(report)
        elif self.latest and now - self.latest.tick > MAX_AGE:
            self.controls = PARKED
        if self._error and (now - self._slot) % UPDATE_TICKS == 0:
            self._correct(self._error.after(now - self._error_tick, self._rolling))

    @property
    def _thrust(self) -> float:
        """m/s² from the engine, the brakes and drag."""
        return self._car.force.dot(self._car.ahead) / self._car.settings.mass

    @property
    def _rolling(self) -> Vec3:
        return self._car.velocity if self._car.grounded else Vec3.zero()

    def _take(self, report: RemoteState) -> None:
        """The error is measured a tick later, when the new controls have shown what they do."""
        car, age = self._car, self._simulation.ticks - report.tick
        earlier, self.latest = self.latest, report
        self.heard_tick = self._simulation.ticks
        if report.controls != self.controls:  # The same object on each tick is quicker for the simulation.
            self.controls = report.controls
        if earlier is None or report.teleports != earlier.teleports or age >= len(self._history):
            self._snap(report)
        else:
            self._thrust_before = self._thrust
            if self._history[-1 - age].gear != report.gear:
                self._take_gear(report.gear)
        # The owner's wheels have been turning for as long as the report was on its way.
        lock, slide = car.steering.lock(car.speed), car.assists.uncaught_slide
        car.rack.angle = steering.advance(steering.clamp(report.steer), report.controls.steer, age * DT, lock, slide)

    def _measure_error(self, report: RemoteState) -> None:
        now, rolling = self._simulation.ticks, self._rolling
        then = self._history[-1 - (now - report.tick)]
        error = Offset.between(then.motion, report.motion)
        if then.ground:
            error = error.along_the_ground(then.ground)
        error = error.after(now - report.tick, rolling)
        for tick, correction in reversed(self._corrections):
            if tick < report.tick:
                break
            error = error.less(correction.after(now - tick, rolling))
        # The owner has had the new controls since the report at least, while the stand-in drove on with the old.
        distance = speed = 0.0
        for tick, thrust in reversed(self._late_changes):
            if tick <= report.tick:
                break
            late = (tick - report.tick) * DT
            speed += thrust * late
            distance += thrust * late * (0.5 * late + (now - tick) * DT)
        ahead = self._car.ahead
        error = error._replace(position=error.position + ahead * distance, velocity=error.velocity + ahead * speed)
        self._error, self._error_tick = error, now
        if error.position.length() > SNAP_DISTANCE or error.turn.length() > SNAP_TURN:
            self._snap(report)

    def _take_gear(self, gear: int) -> None:
        if gear == REVERSE or 1 <= gear <= len(self._car.settings.gear_ratios):
            self._car.drivetrain.gear = gear

    def _snap(self, report: RemoteState) -> None:
        """Its history is written afresh, as if it had gone straight on from the report."""
        position, rotation, velocity, spin = report.motion
        self._history.clear()
        for ticks in range(self._simulation.ticks - report.tick + 1):
            motion = Motion(Point3(position + velocity * (ticks * DT)), rotation, velocity, spin)
            self._history.append(Past(motion, report.gear, None))
        self._corrections.clear()
        self._late_changes.clear()
        self._error = None
        self._simulation.teleport(self._slot, self._history[-1].motion)
        self._take_gear(report.gear)

    def _correct(self, error: Offset) -> None:
        now, present = self._simulation.ticks, self._history[-1]
        shares = _TOUCHING_SHARES if now - self._touch_tick < TOUCHING_TICKS else _USUAL_SHARES
        correction = (error.along_the_ground(present.ground) if present.ground else error).times(*shares)
        self._simulation.set_motion(self._slot, correction.added_to(present.motion))
        self._corrections.append((now, correction))
        self._error, self._error_tick = error.less(correction), now
