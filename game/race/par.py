"""The par time, against which the rules measure what a car has gained."""

from functools import lru_cache

import numpy as np

from models.tracks.speeds import expected_speeds, speed_profile
from models.tracks.track import Route
from physics.settings import VehicleSettings

PAR_PACE = 0.85  # share of the grip that the par time allows for, which is that of a tidy lap


class Par:
    """How long a car takes along each part of a road when it is driven tidily."""

    def __init__(self, route: Route, car: VehicleSettings) -> None:
        road, line = route.road, route.line
        speeds = expected_speeds(road, line, speed_profile(road, line, car, PAR_PACE), car)
        self._spacing = road.spacing
        self._samples = len(road)
        self._seconds: list[float] = np.pad(np.cumsum(line.chords / speeds), (1, 0)).tolist()
        self.mean_speed = road.finish / self.seconds_to(road.finish)  # m/s
        self._best_speeds = expected_speeds(road, line, speed_profile(road, line, car), car)
        self.best_speed_at_line = self.best_speed_at(0.0)

    def best_speed_at(self, distance: float) -> float:
        """m/s in a lap that uses all of the grip."""
        return float(self._best_speeds[round(distance / self._spacing) % self._samples])

    def lead(self, distance: float, time: float) -> float:
        """s that a car is ahead of par, if it has come that far by then."""
        return self.seconds_to(distance) - time

    def seconds_to(self, distance: float) -> float:
        """From the start line, over any number of laps."""
        steps, share = divmod(distance / self._spacing, 1.0)
        laps, sample = divmod(int(steps), self._samples)
        before, after = self._seconds[sample : sample + 2]
        return laps * self._seconds[-1] + before + share * (after - before)


par_for = lru_cache(maxsize=16)(Par)
