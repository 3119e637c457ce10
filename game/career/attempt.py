"""One attempt at an event: the race for each round, and the stars that the results earn."""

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
# A lone rival drives harder, since the player has no traffic to get through.
DUEL_EFFORT = 1.08  # times the tier's effort
DUEL_STAR_MARGINS = (-4.0, 0.0, 2.0)  # s ahead of the rival, for each star
STAR_PLACES = (3, 2, 1)  # the worst place that earns one, two and three stars
MAX_STARS_WITH_SECOND_TRY = 2  # after a rewind, or a restart that kept earlier rounds
PLAYER = 0  # slot
DUEL_RIVAL = 1  # slot
NO_FINISH_MERIT = -1e9  # below that of any finish
NO_FINISH_SECONDS = 1e6  # stands in for the time of a rival that did not finish


class Outcome(NamedTuple):
    stars: int
    figure: str  # the time, the score or the place
    merit: float  # ranks outcomes with equal stars, and more is better
    capped_by_rewind: bool = False  # a rewind cost it a star
    capped_by_restart: bool = False


def goals(event: Event) -> list[str]:
    """The requirement for each star, as it is shown."""
    if event.kind == "challenge":
        return [f"{points:,.0f} points" for points in event.targets]
    if event.kind in AGAINST_THE_CLOCK:
        return [clock_text(seconds)[:-2] for seconds in event.targets]
    if event.kind == "duel":
        return [
            f"Finish within {-DUEL_STAR_MARGINS[0]:g} s",
            f"Beat {event.rival}",
            f"Win by {DUEL_STAR_MARGINS[2]:g} s",
        ]
    return ["Third", "Second", "Win"]


class Attempt:
    def __init__(self, event: Event, player: Entrant) -> None:
        self.event = event
        self.player = player
        self.results: list[list[Placing]] = []
        self.entrants = [player]
        """The field of the latest round."""
        self._restarted_a_round = False

    def restart_round(self) -> None:
        """Notes that the round under way begins again. In the first round, that is the same as a new attempt."""
        if self.results:
            self._restarted_a_round = True

    @property
    def over(self) -> bool:
        return len(self.results) == len(self.event.tracks)

    def next_race(self, track: Track) -> RaceConfig:
        kind = self.event.kind
        if kind == "challenge":
            return RaceConfig(track, [self.player], FREE_DRIVE)
        if kind in AGAINST_THE_CLOCK:
            return RaceConfig(track, [self.player], TIME_TRIAL, 1, TIME_TRIAL.countdown)
        self.entrants = self._line_up(track)
        if kind == "elimination":
            return RaceConfig(track, self.entrants, ELIMINATION, None, COUNTDOWN)
        return RaceConfig(track, self.entrants, RACE, LAPS, COUNTDOWN)

    def _line_up(self, track: Track) -> list[Entrant]:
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
        """The outcome of the rounds driven so far."""
        own_placings = [next(placing for placing in result if placing.car == PLAYER) for result in self.results]
        outcome = self._outcome_ignoring_rewinds(own_placings)
        if outcome.stars == MAX_STARS and any(placing.rewound for placing in own_placings):
            return outcome._replace(stars=MAX_STARS_WITH_SECOND_TRY, capped_by_rewind=True)
        if outcome.stars == MAX_STARS and self._restarted_a_round:
            return outcome._replace(stars=MAX_STARS_WITH_SECOND_TRY, capped_by_restart=True)
        return outcome

    def _outcome_ignoring_rewinds(self, own_placings: list[Placing]) -> Outcome:
        event = self.event
        if event.kind == "challenge":
            score = own_placings[0].score
            return Outcome(sum(score >= target for target in event.targets), f"{score:,} points", score)
        if event.kind in (*AGAINST_THE_CLOCK, "duel") and not all(placing.time for placing in own_placings):
            return Outcome(0, "No finish", NO_FINISH_MERIT)
        if event.kind in AGAINST_THE_CLOCK:
            seconds = sum(placing.time or 0.0 for placing in own_placings)
            return Outcome(sum(seconds <= target for target in event.targets), clock_text(seconds), -seconds)
        if event.kind == "duel":
            times = {placing.car: placing.time or NO_FINISH_SECONDS for placing in self.results[0]}
            lead = times[DUEL_RIVAL] - times[PLAYER]
            figure = f"{'Won' if lead > 0.0 else 'Lost'} by {abs(lead):.1f} s"
            return Outcome(sum(lead > margin for margin in DUEL_STAR_MARGINS), figure, lead)
        place, points = next((rank, points) for rank, (car, points) in enumerate(self.standings(), 1) if car == PLAYER)
        figure = "Won" if place == 1 else f"Place {place}"
        if event.kind == "cup":
            figure += f", {points} points"
        tie_break = points / POINTS[0] / 10  # too small to outweigh a place
        return Outcome(sum(place <= needed for needed in STAR_PLACES), figure, tie_break - place)
