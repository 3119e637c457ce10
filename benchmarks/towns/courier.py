"""A stand-in for a person making deliveries. It is a guess, not a measurement of people.

It follows the arrows at its own pace, takes no notice of the traffic, and resets when it is stuck.
"""

from typing import NamedTuple

import numpy as np

from game.drivers.driver import Driver
from game.drivers.town.controller import TownController
from game.drivers.town.path import SPACING, directions_along, speeds_along
from game.drivers.town.right_of_way import flat
from game.race.race import Race
from input.controls import Controls
from models.towns.addresses import Address, way_to

SMOOTHING_POINTS = 7  # over which the corners of the way are rounded
MIN_AIM = 4.0  # m ahead
AIM_SECONDS = 0.4  # of travel more
BRAKING_LEAD_SECONDS = 0.3
PEDAL_GAIN = 0.6  # for each m/s off its speed
TURNING_ROUND_BEARING = 0.8  # rad
TURNING_ROUND_SPEED = 4.0  # m/s
STUCK_SPEED = 1.0  # m/s
STUCK_SECONDS = 1.2  # after which it backs up
BACKING_SECONDS = 1.4
MAX_BACKINGS = 2  # with no progress, before it resets
OFF_THE_WAY = 15.0  # m


class Style(NamedTuple):
    top_speed: float  # m/s
    cornering: float  # m/s², sideways
    braking: float  # m/s²


STYLES = {"newcomer": Style(13.0, 3.0, 3.0), "casual": Style(22.0, 5.5, 5.0), "quick": Style(38.0, 9.0, 8.0)}


class Courier(Driver):
    """It cannot be saved."""

    def __init__(self, race: Race, slot: int, style: Style) -> None:
        self._race = race
        self._racer = race.racers[slot]
        self._style = style
        self._controller = TownController(self._racer.car)
        self._controls = Controls()
        self._planned_for: tuple[Address, int] | None = None  # and the car's teleports so far
        self._stuck_for = self._backing_for = 0.0  # s
        self._backings = self._resets = 0

    def controls(self, tick: int) -> Controls:
        return self._controls

    def think(self, dt: float) -> None:
        car, place = self._racer.car, flat(self._racer.car.position)
        if not (address := self._race.config.mode.target(self._racer.state())):
            self._controls = Controls(handbrake=1.0, resets=self._resets)
            return
        if self._planned_for != (address, car.teleports) or abs(self._points[self._index] - place) > OFF_THE_WAY:
            self._plan(address)
        self._index += int(np.abs(self._points[self._index : self._index + 8] - place).argmin())
        aim = complex(self._points[self._ahead(MIN_AIM + AIM_SECONDS * abs(car.speed))])
        speed = max(float(self._speeds[self._ahead(BRAKING_LEAD_SECONDS * abs(car.speed))]), TURNING_ROUND_SPEED)
        if abs(self._controller.bearing(aim)) > TURNING_ROUND_BEARING:
            speed = TURNING_ROUND_SPEED
        pedal, steer = PEDAL_GAIN * (speed - car.speed), self._controller.steering_for(aim)
        if self._is_backing(dt):
            pedal, steer = -0.6, -steer
        self._controls = Controls(pedal, -pedal, steer, resets=self._resets)

    def _ahead(self, metres: float) -> int:
        return min(self._index + round(metres / SPACING), len(self._points) - 1)

    def _is_backing(self, dt: float) -> bool:
        speed = self._racer.car.speed
        self._backing_for = max(0.0, self._backing_for - dt)
        self._stuck_for = self._stuck_for + dt if abs(speed) < STUCK_SPEED and not self._backing_for else 0.0
        if speed > 2.0 * TURNING_ROUND_SPEED:
            self._backings = 0
        if self._stuck_for > STUCK_SECONDS:
            self._stuck_for = 0.0
            self._backings += 1
            if self._backings > MAX_BACKINGS:
                self._backings, self._resets = 0, self._resets + 1
            else:
                self._backing_for = BACKING_SECONDS
        return self._backing_for > 0.0

    def _plan(self, address: Address) -> None:
        car, site = self._racer.car, self._race.config.roamed_site
        assert site
        way = way_to(site, list(car.position), address)
        corners = way[:, 0] + 1j * way[:, 1]
        along = np.concatenate([[0.0], np.abs(np.diff(corners)).cumsum()])
        even = np.pad(np.interp(np.arange(0.0, along[-1] + SPACING, SPACING), along, corners), SMOOTHING_POINTS, "edge")
        smooth = np.convolve(even, np.full(SMOOTHING_POINTS, 1.0 / SMOOTHING_POINTS), "valid")
        self._points = smooth[SMOOTHING_POINTS - 2 :]
        limits = np.full(len(self._points), self._style.top_speed)
        directions = directions_along(self._points, 1.0)
        self._speeds = speeds_along(directions, limits, self._style.cornering, self._style.braking)
        self._index = 0
        self._planned_for = address, car.teleports
