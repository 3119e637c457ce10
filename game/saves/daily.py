"""The player's result on each daily road, and their streak.

A result holds its own medal, so the calendar needs no track to be built, and outlives a change of physics.
"""

from datetime import date, timedelta
from typing import Self

from msgspec import Struct
from msgspec.structs import replace

from game.medals.times import MEDALS
from game.replay.contents import PHYSICS_VERSION

from .json_file import Versioned
from .records import Count

ONE_DAY = timedelta(days=1)


def medal_rank(medal: str) -> int:
    """Higher is better, and 0 is no medal."""
    return len(MEDALS) - MEDALS.index(medal) if medal in MEDALS else 0


class DayResult(Struct, frozen=True):
    lap_ms: Count = 0  # 0 if every run had a rewind
    medal: str = ""
    on_the_day: bool = False  # whether it was finished on its own day, and so counts for the streak
    physics: Count = PHYSICS_VERSION  # the version under which `lap_ms` was driven

    @property
    def seconds(self) -> float:
        return self.lap_ms / 1000

    def merged(self, other: "DayResult") -> "DayResult":
        """The best of both. Times from different physics cannot be compared, so of those the later one is kept."""
        faster = max(self, other, key=lambda each: (each.lap_ms > 0, each.physics, -each.lap_ms))
        medal = max(self.medal, other.medal, key=medal_rank)
        return replace(faster, medal=medal, on_the_day=self.on_the_day or other.on_the_day)


class DailyResults(Versioned, frozen=True, kw_only=True):
    days: dict[str, DayResult] = {}  # noqa: RUF012 (msgspec copies it)
    """By date, as YYYY-MM-DD. A day that was never finished has no entry."""

    def on(self, day: date) -> DayResult | None:
        return self.days.get(day.isoformat())

    def after(self, day: date, latest: DayResult) -> Self:
        return self.merged(replace(self, days={day.isoformat(): latest}))

    def merged(self, later: Self) -> Self:
        best = {day: self.days.get(day, result).merged(result) for day, result in later.days.items()}
        return replace(self, days=self.days | best)

    def counts(self, day: date) -> bool:
        """Whether that day is part of a streak."""
        result = self.on(day)
        return bool(result and result.on_the_day)

    def streak(self, today: date) -> int:
        """Days in a row. Today is not missed until it is over."""
        last = today if self.counts(today) else today - ONE_DAY
        length = 0
        while self.counts(last - length * ONE_DAY):
            length += 1
        return length
