"""The racer of a car that is driven on another machine. Only its owner may time it, judge it or rescue it."""

from collections.abc import Sequence
from functools import cached_property

from .laps import SECTORS
from .penalties import Offence
from .racer import RoadRacer, timed_state

MAX_DISAGREEMENT = 25.0  # m along the road between where it has been followed to and where its owner has it


class RemoteRacer(RoadRacer):
    """Its splits and offences are told to it. No save holds its offences, since an online race is never restored."""

    @cached_property
    def offences(self) -> list[Offence]:
        return []

    def _keep_time(self, off_road: bool, time: float, dt: float) -> None:
        return

    def add_times(self, splits: Sequence[int], offences: Sequence[Offence]) -> None:
        self.offences.extend(offences)
        self.splits.extend(splits)
        self._times = timed_state(self.splits, self.offences, self._laps)
        self.finish = self._times.finish

    def keep_near(self, round_the_lap: float) -> None:
        """A car that jumps along the road cannot be followed. Its splits say which lap it is on."""
        course = self.progress.course
        if abs(course.lead(self.distance, round_the_lap)) > MAX_DISAGREEMENT:
            mid_sector = (len(self.splits) + 0.5) * course.road.finish / SECTORS
            self.progress.jump_to(mid_sector + course.lead(mid_sector, round_the_lap), 0.0)
            self.progress.follow(*self.car.position)  # If it is not really there, it is off the course.
