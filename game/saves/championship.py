"""Seasons over the built-in circuits. One is saved after every race, and kept when it is over."""

from collections.abc import Callable, Sequence
from datetime import date
from typing import Annotated, Self

import msgspec
from msgspec.structs import replace

from game.drivers.skill import Level
from game.race.config import MAX_LAPS, RaceConfig
from game.race.entrant import Entrant
from game.race.line_up import RIVAL_NAMES, GridPlace, line_up
from game.race.modes import COUNTDOWN, RACE
from models.cars.spec import Car, parse_car
from models.catalogue import CHAMPIONSHIP_TRACKS
from models.formats.files import Colour, Source, between, digest
from models.tracks.track import Track

from .json_file import Versioned
from .lenient import Json

POINTS = (10, 8, 6, 5, 4, 3, 2, 1)  # by finishing place
DRIVER_NAMES = ("You", *RIVAL_NAMES[: len(POINTS) - 1])


def points_table(results: Sequence[Sequence[int]], drivers: int) -> list[tuple[int, int]]:
    """Returns (driver, points), the leader first, given each round's finishing order. Better finishes break a tie."""
    places = [sorted(order.index(driver) for order in results) for driver in range(drivers)]
    points = [sum(POINTS[place] for place in finishes) for finishes in places]
    ranked = sorted(range(drivers), key=lambda driver: (-points[driver], places[driver]))
    return [(driver, points[driver]) for driver in ranked]


class Season(msgspec.Struct, frozen=True, kw_only=True):
    car: str  # the car file's text, so that a season outlives the file
    paint: Colour = "#ffffff"
    level: Level = "easy"
    laps: Annotated[int, between(1, MAX_LAPS)] = 3
    mixed: bool = False  # whether rivals may drive other cars
    grid: GridPlace = "back"
    results: Annotated[tuple[tuple[int, ...], ...], msgspec.Meta(max_length=len(CHAMPIONSHIP_TRACKS))] = ()
    """For each round driven, indices into NAMES with the winner first."""
    key: str = ""  # tells one season from another
    finished_on: date | None = None  # None also if it was finished before dates were kept
    shown: bool = False  # whether the player has seen its final standings

    def __post_init__(self) -> None:
        if any(sorted(order) != list(range(len(DRIVER_NAMES))) for order in self.results):
            raise ValueError("a round does not list every driver once")

    @property
    def over(self) -> bool:
        return len(self.results) == len(CHAMPIONSHIP_TRACKS)

    @property
    def place(self) -> int:
        """The player's place in the standings, counted from 1."""
        return 1 + [driver for driver, _ in self.standings()].index(0)

    def player_car(self) -> Car:
        """Raises FileError."""
        return parse_car(Source("the championship's car", self.car))

    def next_race(self, track: Track, garage: Callable[[Entrant], Entrant] = lambda player: player) -> RaceConfig:
        """`garage` gives the player's car its set-up and livery. Raises FileError."""
        player = garage(Entrant(DRIVER_NAMES[0], self.player_car(), self.paint))
        rivals, seed = len(DRIVER_NAMES) - 1, len(self.results)
        entrants = line_up(track, [player], rivals, self.level, seed, self.grid, one_make=not self.mixed)
        return RaceConfig(track, entrants, RACE, self.laps, COUNTDOWN)

    def with_result(self, round_index: int, order: list[int]) -> "Season":
        season = replace(self, results=(*self.results[:round_index], tuple(order), *self.results[round_index + 1 :]))
        return replace(season, finished_on=date.today()) if season.over else season

    def standings(self) -> list[tuple[int, int]]:
        return points_table(self.results, len(DRIVER_NAMES))


class SeasonBook(Versioned, frozen=True, kw_only=True):
    """Every saved season. Several can be unfinished if two copies of the game, or two merged files, each began one."""

    format: int = 2
    # The annotation makes `LenientReader` read each season whole or not at all.
    seasons: dict[str, Annotated[Season, "read whole, or left alone"]] = {}  # noqa: RUF012 (msgspec copies it)
    """The seasons by key, with the most recently saved first."""

    def __post_init__(self) -> None:
        for key, season in self.seasons.items():
            if season.key != key:
                self.seasons[key] = replace(season, key=key)

    @classmethod
    def upgraded(cls, raw: Json, version: int) -> Json:
        """Format 1 held one season, with any others under "waiting". A season with no car had been given up."""
        if "seasons" in raw:
            return raw
        others = raw.pop("waiting") if isinstance(raw.get("waiting"), list) else []
        seasons = [
            {name: item for name, item in season.items() if name not in ("format", "waiting")}
            for season in (raw, *others)
            if isinstance(season, dict) and season.get("car")
        ]
        return {"seasons": {str(season.get("key") or digest(season)): season for season in seasons}}

    def merged(self, later: Self) -> Self:
        book = self
        for season in reversed(later.seasons.values()):
            earlier = book.seasons.get(season.key, season)
            book = book.with_season(earlier if len(earlier.results) > len(season.results) else season)
        return book

    def unfinished(self) -> list[Season]:
        return [season for season in self.seasons.values() if not season.over]

    def finished(self) -> list[Season]:
        return [season for season in self.seasons.values() if season.over]

    def with_season(self, season: Season) -> Self:
        if saved := self.seasons.get(season.key):  # another copy of the game may have driven more rounds
            season = replace(
                season,
                results=season.results + saved.results[len(season.results) :],
                finished_on=season.finished_on or saved.finished_on,
                shown=season.shown or saved.shown,
            )
        return replace(self, seasons={season.key: season} | self._without(season))

    def with_season_given_up(self, season: Season) -> Self:
        """Removes the season, unless another copy of the game has finished it meanwhile."""
        saved = self.seasons.get(season.key)
        return self if saved and saved.over else replace(self, seasons=self._without(season))

    def _without(self, season: Season) -> dict[str, Season]:
        return {key: other for key, other in self.seasons.items() if key != season.key}
