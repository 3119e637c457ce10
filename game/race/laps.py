"""Lap and sector times, in whole milliseconds of simulated time since the start."""

from itertools import pairwise

from physics.saving import Saveable

SECTORS = 3


def clock_text(seconds: float) -> str:
    minutes, milliseconds = divmod(round(max(seconds, 0.0) * 1000), 60_000)
    return f"{minutes}:{milliseconds / 1000:06.3f}"


def lap_times(splits: list[int]) -> list[int]:
    return [end - start for start, end in pairwise([0, *splits[SECTORS - 1 :: SECTORS]])]


class LapTimer(Saveable):
    VALUES = ("_distance", "_time", "exact_split")
    LISTS = ("splits",)

    def __init__(self, length: float, distance: float, splits: list[int]) -> None:
        self.splits = splits
        """The time at each sector's end, appended as they happen."""
        self.exact_split = 0.0
        """ms: the latest of those, before it was rounded."""
        self._sector_length = length / SECTORS
        self._distance = distance
        self._time = 0.0

    @property
    def lap(self) -> int:
        """The one under way, from 0."""
        return len(self.splits) // SECTORS

    @property
    def lap_end(self) -> float:
        """The distance at which that lap ends."""
        return (self.lap + 1) * SECTORS * self._sector_length

    def update(self, distance: float, time: float) -> bool:
        """Returns whether a sector ended since the last call; its time is interpolated between the two."""
        gate = (len(self.splits) + 1) * self._sector_length
        passed = distance >= gate
        if passed:
            # A test drive can begin beyond this gate, and the car may not have moved since.
            share = 1.0 if self._distance >= gate else (gate - self._distance) / (distance - self._distance)
            self.exact_split = 1000.0 * (self._time + share * (time - self._time))
            self.splits.append(round(self.exact_split))
        self._distance, self._time = distance, time
        return passed
