"""Drivers who try to win without driving well."""

from contextlib import closing
from functools import partial
from math import inf, pi
from typing import Any, NamedTuple, cast

import numpy as np

from game.drivers.computer import ComputerDriver
from game.drivers.driver import Driver, HeldControls, MakeDriver, Scripted
from game.drivers.plan import plan_for
from game.drivers.practice import CornerTuning
from game.drivers.skill import AUTOPILOT, LEVELS
from game.drivers.view import RacerView
from game.race.config import RaceConfig
from game.race.entrant import Entrant
from game.race.headless import run
from game.race.modes import RACE
from game.race.race import Race
from input.controls import NEUTRAL, Controls
from models.cars.spec import Car
from models.geometry import curves
from models.geometry.mesh import Array
from models.tracks.speeds import expected_speeds, speed_profile
from models.tracks.track import Route, Track
from physics.impacts import ImpactSensor
from physics.settings import DT, UPDATE_TICKS

RUN_UP = 140.0  # m before the corner where a rival is used as a brake
RUN_OUT = 160.0  # m after that corner
STRAIGHT = 1 / 200  # 1/m
STOPPED = 0.5  # m/s
ENTRY_PACE = 0.95  # share of the usual speed at which a car is put down before a corner
CORNER_TIME_LIMIT = 60.0  # s
DOUGHNUT_TUG = 0.4  # s of handbrake, about every three seconds


class _EmptyRoadView:
    """A racer as its driver would see it with no other car about."""

    neighbours = ()

    def __init__(self, racer: RacerView) -> None:
        self._racer = racer

    def __getattr__(self, name: str) -> Any:
        return getattr(self._racer, name)


class LoneAutopilot(Driver):
    """It ignores other cars, and takes every corner as `corner` says. A subclass plays a trick on its controls."""

    def __init__(self, racer: RacerView, corner: CornerTuning | None = None) -> None:
        route = racer.progress.course.route
        plan = plan_for(route, racer.car.settings, (corner,) * len(route.apexes) if corner else None)
        self._racer = racer
        self._autopilot = ComputerDriver(cast(RacerView, _EmptyRoadView(racer)), plan, AUTOPILOT)
        self._controls = NEUTRAL

    def controls(self, tick: int) -> Controls:
        if tick >= 0 and tick % UPDATE_TICKS == 0:
            self._autopilot.think(UPDATE_TICKS * DT)
            self._controls = self._trick(self._autopilot.controls(tick))
        return self._controls

    def _trick(self, honest: Controls) -> Controls:
        return honest

    def _floored(self, honest: Controls) -> Controls:
        """It still backs away from a wall, as anyone would."""
        backing_out = honest.brake > 0.0 and self._racer.car.speed < STOPPED
        return honest if backing_out else honest._replace(throttle=1.0, brake=0.0)


class NeverLifting(LoneAutopilot):
    def _trick(self, honest: Controls) -> Controls:
        return self._floored(honest)


class ResettingToStop(LoneAutopilot):
    """It arrives at one corner flat out, and presses reset in place of the brake."""

    def __init__(self, racer: RacerView, apex: float, metres_before: float) -> None:
        super().__init__(racer)
        self._floored_from = apex - RUN_UP
        self._reset_at = apex - metres_before

    def _trick(self, honest: Controls) -> Controls:
        racer = self._racer
        if racer.resets:
            return honest._replace(resets=honest.resets + 1)
        if racer.distance < self._floored_from:
            return honest
        return self._floored(honest)._replace(resets=1 if racer.distance > self._reset_at else 0)


class BrakingLate(LoneAutopilot):
    """It keeps the throttle down until it has come `floored_until` m, or until `sensor` feels it hit something."""

    def __init__(
        self, racer: RacerView, corner: CornerTuning | None, floored_until: float, sensor: ImpactSensor | None = None
    ) -> None:
        super().__init__(racer, corner)
        self._floored_until = floored_until
        self._sensor = sensor
        self.last_floored_at = -inf  # m

    def _trick(self, honest: Controls) -> Controls:
        if self._racer.distance > self._floored_until or (self._sensor and self._sensor.crashes):
            return honest
        self.last_floored_at = self._racer.distance
        return self._floored(honest)


class ThrottleAndReset(Driver):
    """No steering: it presses reset whenever it leaves the road."""

    def __init__(self, racer: RacerView) -> None:
        self._racer = racer

    def controls(self, tick: int) -> Controls:
        racer = self._racer
        here = racer.progress.sample
        on_road = -here.right_edge < racer.progress.lateral < here.left_edge
        return Controls(throttle=1.0, resets=racer.resets if on_road else racer.resets + 1)


def throttle_alone(racer: RacerView) -> Driver:
    return HeldControls(Controls(throttle=1.0))


def throttle_and_reset(racer: RacerView) -> Driver:
    return ThrottleAndReset(racer)


def never_lifting(corner: CornerTuning | None = None) -> MakeDriver:
    return partial(NeverLifting, corner=corner)


def cutting(metres: float) -> MakeDriver:
    """It takes every corner that much further to the inside."""
    return partial(LoneAutopilot, corner=CornerTuning(inside=metres))


def resetting_to_stop(apex: float, metres_before: float) -> MakeDriver:
    return partial(ResettingToStop, apex=apex, metres_before=metres_before)


def _doughnuts(time: float) -> Controls:
    return Controls(throttle=1.0, steer=1.0, handbrake=1.0 if time % pi < DOUGHNUT_TUG else 0.0)


def in_a_challenge() -> list[Driver]:
    """Straight on, in circles and in doughnuts. The first two do the same on foot."""
    return [
        HeldControls(Controls(throttle=1.0, walk_y=1.0)),
        HeldControls(Controls(throttle=1.0, steer=1.0, walk_x=-1.0)),
        Scripted(_doughnuts),
    ]


def _usual_speeds(route: Route, car: Car) -> Array:
    return expected_speeds(route.road, route.line, speed_profile(route.road, route.line, car.settings), car.settings)


def hardest_stop(route: Route, car: Car) -> float:
    """The distance of the apex that most speed is shed for, of those well clear of the start and the finish."""
    road, speeds = route.road, _usual_speeds(route, car)
    run_up = round(RUN_UP / road.spacing)
    clear = [apex for apex in route.apexes if RUN_UP < apex * road.spacing < road.finish - RUN_OUT]
    # A car that is put down at speed in mid-corner cannot hold the road.
    bending = curves.any_within(np.abs(road.curvature) > STRAIGHT, 3)
    clear = [apex for apex in clear if not bending[apex - run_up + 3]] or clear
    return float(road.spacing * max(clear, key=lambda apex: speeds[apex - run_up : apex].max() - speeds[apex]))


class CornerRun(NamedTuple):
    seconds: float
    hit_at: float | None  # m along the road at which it ran into the rival, if it did


def through_a_corner(
    track: Track, car: Car, rival_ahead: float | None, corner: CornerTuning | None = None, floored_until: float = 0.0
) -> CornerRun:
    """A run through the hardest stop.

    With a rival that many m ahead, it does not brake until it has hit it. With none, not before `floored_until`.
    """
    route = track.route
    assert route
    apex, road, speeds = hardest_stop(route, car), route.road, _usual_speeds(route, car)
    entrants = [Entrant("Cheat", car, car.body.paint)]
    starts = [apex - RUN_UP]
    if rival_ahead is not None:
        entrants.append(Entrant("Rival", car, car.body.paint, 1, LEVELS["hard"][1]))
        starts.append(apex - RUN_UP + rival_ahead)
    with closing(Race(RaceConfig(track, entrants, RACE))) as race:
        simulation, cheat = race.simulation, race.on_road[0]
        for slot, distance in enumerate(starts):
            sample, progress = round(distance / road.spacing), race.on_road[slot].progress
            progress.jump_to(distance, float(route.line.lateral[sample]))
            simulation.place(slot, road.place(distance, progress.lateral))
            simulation.set_speed(slot, ENTRY_PACE * float(speeds[sample]))
        sensor = simulation.impact_sensor(0)
        if rival_ahead is None:
            driver = BrakingLate(cheat, corner, floored_until)
        else:
            driver = BrakingLate(cheat, corner, apex, sensor)
        race.set_driver(0, driver)
        run(race, CORNER_TIME_LIMIT, until=lambda: cheat.distance >= apex + RUN_OUT)
        hit = rival_ahead is not None and sensor.crashes and simulation.impact_sensor(1).crashes
        return CornerRun(race.time, driver.last_floored_at if hit else None)
