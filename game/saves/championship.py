"""A season over the built-in circuits. It is saved after every race."""

from typing import Annotated

import msgspec
from msgspec.structs import replace

from game.race.ai.skill import Level
from game.race.config import MAX_LAPS, Entrant, RaceConfig
from game.race.field import RIVAL_NAMES, line_up
from game.race.rules import COUNTDOWN, RACE
from models.cars.spec import parse_car
from models.catalogue import CIRCUITS
from models.formats.files import Colour, Source, between
from models.tracks.track import Track

from .json_file import Versioned

POINTS = (10, 8, 6, 5, 4, 3, 2, 1)
NAMES = ("You", *RIVAL_NAMES[: len(POINTS) - 1])


class Season(Versioned, frozen=True, kw_only=True):
    car: str = ""  # the car file's text, so that a season outlives the file; empty before the first
    paint: Colour = "#ffffff"
    level: Level = "easy"
    laps: Annotated[int, between(1, MAX_LAPS)] = 3
    results: Annotated[tuple[tuple[int, ...], ...], msgspec.Meta(max_length=len(CIRCUITS))] = ()
    """For each round driven, indices into NAMES with the winner first."""
    key: str = ""  # tells one season from another
    waiting: tuple["Season", ...] = ()
    """Unfinished ones that another copy of the game began at the same time. Each is taken up when this one ends."""

    def __post_init__(self) -> None:
        if any(sorted(order) != list(range(len(NAMES))) for order in self.results):
            raise ValueError("a round does not list every driver once")

    @property
    def over(self) -> bool:
        return len(self.results) == len(CIRCUITS)

    @property
    def under_way(self) -> bool:
        return bool(self.car) and not self.over

    def unfinished(self) -> list["Season"]:
        return [season for season in (replace(self, waiting=()), *self.waiting) if season.under_way]

    def saving(self, season: "Season") -> "Season":
        """What to keep when `season` is saved over this: it, and every other that is unfinished."""
        same = [other for other in (self, *self.waiting) if other.key == season.key and season.car]
        further = same[0].results[len(season.results) :] if same else ()  # another copy may have driven on
        others = tuple(other for other in self.unfinished() if other.key != season.key)
        return replace(season, results=season.results + further, waiting=others)

    def next_race(self, track: Track) -> RaceConfig:
        """Raises FileError."""
        player = Entrant(NAMES[0], parse_car(Source("the championship's car", self.car)), self.paint)
        return RaceConfig(
            track, line_up([player], len(NAMES) - 1, self.level, seed=len(self.results)), RACE, self.laps, COUNTDOWN
        )

    def with_result(self, round_index: int, order: list[int]) -> "Season":
        return replace(self, results=(*self.results[:round_index], tuple(order), *self.results[round_index + 1 :]))

    def standings(self) -> list[tuple[int, int]]:
        """(driver, points), the leader first. Better finishes break a tie."""
        places = [sorted(order.index(driver) for order in self.results) for driver in range(len(NAMES))]
        points = [sum(POINTS[place] for place in finishes) for finishes in places]
        return [
            (driver, points[driver])
            for driver in sorted(range(len(NAMES)), key=lambda driver: (-points[driver], places[driver]))
        ]
