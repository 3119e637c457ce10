"""One go at an event: the race for each round, and the stars that the results come to."""

from dataclasses import replace
from typing import NamedTuple
from zlib import crc32

from game.race.config import RaceConfig
from game.race.entrant import Entrant
from game.race.laps import clock_text
from game.race.line_up import line_up, temperament
from game.race.modes import COUNTDOWN, FREE_DRIVE, RACE, TIME_TRIAL, EliminationMode
from game.race.placing import Placing
from game.saves.championship import POINTS, points_table
from models.tracks.track import Track

from .events import AGAINST_THE_CLOCK, MAX_STARS, Event, tier_of

RIVALS = 5
LAPS = 2
ELIMINATION = EliminationMode(interval=20)
DUEL_EFFORT = 1.08  # a lone rival has no traffic to hide behind
DUEL_MARGINS = (-4.0, 0.0, 2.0)  # s ahead of the rival, for each star
STAR_PLACES = (3, 2, 1)  # that one, two and three stars take
MAX_STARS_WITH_REWIND = 2
PLAYER = 0


class Outcome(NamedTuple):
    stars: int
    figure: str  # the time, the score or the place
    merit: float  # more is better
    held_back: bool = False  # it would have had more, but for a rewind


def goals(event: Event) -> list[str]:
    """What each star takes."""
    if event.kind == "challenge":
        return [f"{points:,.0f} points" for points in event.targets]
    if event.kind in AGAINST_THE_CLOCK:
        return [clock_text(seconds)[:-2] for seconds in event.targets]
    if event.kind == "duel":
        return [f"Finish within {-DUEL_MARGINS[0]:g} s", f"Beat {event.rival}", f"Win by {DUEL_MARGINS[2]:g} s"]
    return ["Third", "Second", "Win"]


class Attempt:
    def __init__(self, event: Event, player: Entrant) -> None:
        self.event = event
        self.player = player
        self.results: list[list[Placing]] = []
        self.entrants = [player]
        """Of the latest round."""

    @property
    def over(self) -> bool:
        return len(self.results) == len(self.event.tracks)

    def next_race(self, track: Track) -> RaceConfig:
        kind = self.event.kind
        if kind == "challenge":
            return RaceConfig(track, [self.player], FREE_DRIVE)
        if kind in AGAINST_THE_CLOCK:
            return RaceConfig(track, [self.player], TIME_TRIAL, 1, TIME_TRIAL.countdown)
        self.entrants = self._field(track)
        if kind == "elimination":
            return RaceConfig(track, self.entrants, ELIMINATION, None, COUNTDOWN)
        return RaceConfig(track, self.entrants, RACE, LAPS, COUNTDOWN)

    def _field(self, track: Track) -> list[Entrant]:
        event, tier = self.event, tier_of(self.event)
        seed = crc32(event.key.encode()) + len(self.results)
        if event.kind != "duel":
            return line_up(track, [self.player], RIVALS, tier.level, seed, event.grid, effort=tier.effort)
        effort = DUEL_EFFORT * tier.effort
        player, rival = line_up(track, [self.player], 1, tier.level, seed, event.grid, one_make=True, effort=effort)
        assert rival.skill
        aggression, nerves = temperament(event.rival)
        skill = rival.skill._replace(aggression=aggression, nerves=nerves)
        return [player, replace(rival, name=event.rival, skill=skill)]

    def standings(self) -> list[tuple[int, int]]:
        """(car, points), the leader first."""
        return points_table([[placing.car for placing in result] for result in self.results], len(self.entrants))

    def outcome(self) -> Outcome:
        """Of the rounds so far."""
        own = [next(placing for placing in result if placing.car == PLAYER) for result in self.results]
        outcome = self._judged(own)
        if outcome.stars == MAX_STARS and any(placing.rewound for placing in own):
            return outcome._replace(stars=MAX_STARS_WITH_REWIND, held_back=True)
        return outcome

    def _judged(self, own: list[Placing]) -> Outcome:
        event = self.event
        if event.kind == "challenge":
            score = own[0].score
            return Outcome(sum(score >= target for target in event.targets), f"{score:,} points", score)
        if event.kind in (*AGAINST_THE_CLOCK, "duel") and not all(placing.time for placing in own):
            return Outcome(0, "No finish", -1e9)
        if event.kind in AGAINST_THE_CLOCK:
            seconds = sum(placing.time or 0.0 for placing in own)
            return Outcome(sum(seconds <= target for target in event.targets), clock_text(seconds), -seconds)
        if event.kind == "duel":
            times = {placing.car: placing.time or 1e6 for placing in self.results[0]}
            lead = times[1] - times[PLAYER]
            figure = f"{'Won' if lead > 0.0 else 'Lost'} by {abs(lead):.1f} s"
            return Outcome(sum(lead > margin for margin in DUEL_MARGINS), figure, lead)
        place, points = next((rank, points) for rank, (car, points) in enumerate(self.standings(), 1) if car == PLAYER)
        figure = "Won" if place == 1 else f"Place {place}"
        if event.kind == "cup":
            figure += f", {points} points"
        return Outcome(sum(place <= needed for needed in STAR_PLACES), figure, points / POINTS[0] / 10 - place)
