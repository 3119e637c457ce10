"""Brings a car to the line at the speed of a flying lap, just as the countdown ends."""

from functools import lru_cache

import numpy as np

from models.tracks.speeds import expected_speeds, speed_profile
from models.tracks.track import Route
from physics.settings import DT, VehicleSettings
from physics.simulation import Simulation

from .racer import RoadRacer

PACE = 0.95  # of the grip, in the lap that it seems to be ending
CATCH_UP = 6.0  # m/s for each m that it is off its schedule


class RunUp:
    """Where the car should be on each tick of the countdown."""

    def __init__(self, route: Route, car: VehicleSettings, ticks: int) -> None:
        road, line = route.road, route.line
        speeds = expected_speeds(road, line, speed_profile(road, line, car, PACE), car)
        # Along the centre line, which is what a car's distance is measured on.
        rates = speeds / np.maximum(1.0 - road.curvature * line.lateral, 0.3)
        self._schedule, distance = [], 0.0
        for _ in range(ticks + 1):
            sample = round(distance / road.spacing) % len(road)
            self._schedule.append((distance, float(speeds[sample])))
            distance -= float(rates[sample]) * DT
        self._schedule.reverse()
        self.start = self._schedule[0][0], float(line.lateral[sample])
        """(distance, lateral)"""

    def keep_to_schedule(self, racer: RoadRacer, simulation: Simulation) -> None:
        """Call it just after the racer has been observed."""
        distance, speed = self._schedule[simulation.ticks]
        simulation.set_speed(0, speed + CATCH_UP * (distance - racer.distance))


run_up_for = lru_cache(maxsize=4)(RunUp)
