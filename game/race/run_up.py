"""The schedule that brings a car to the line at the speed of a flying lap, just as the countdown ends."""

from functools import lru_cache

import numpy as np

from models.tracks.speeds import expected_speeds, speed_profile
from models.tracks.track import Route
from physics.settings import DT, VehicleSettings

PACE = 0.95  # share of the grip, in the lap that the car seems to be ending
CATCH_UP = 6.0  # m/s more for each m that the car is behind its schedule


class RunUp:
    def __init__(self, route: Route, car: VehicleSettings, ticks: int) -> None:
        road, line = route.road, route.line
        speeds = expected_speeds(road, line, speed_profile(road, line, car, PACE), car)
        # A car's distance is measured along the centre line, so it grows faster on the inside of a bend.
        rates = speeds / np.maximum(1.0 - road.curvature * line.lateral, 0.3)
        self._schedule = []  # the distance and the speed on each tick
        distance = 0.0
        for _ in range(ticks + 1):
            sample = round(distance / road.spacing) % len(road)
            self._schedule.append((distance, float(speeds[sample])))
            distance -= float(rates[sample]) * DT
        self._schedule.reverse()
        self.start = self._schedule[0][0], float(line.lateral[sample])
        """(distance, lateral)"""

    def speed(self, tick: int, distance: float) -> float:
        """m/s that keep a car to the schedule, if it is at `distance` that many ticks into the countdown."""
        due, speed = self._schedule[tick]
        return speed + CATCH_UP * (due - distance)


run_up_for = lru_cache(maxsize=4)(RunUp)
