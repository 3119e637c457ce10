"""The order of events: the lobby, a round, its results, and the lobby again."""

from collections.abc import Callable
from concurrent.futures import Executor, Future
from typing import NamedTuple

from msgspec.structs import replace

from game.online.protocol.messages import Results, Rules
from game.race.laps import clock_text

from .ballot import Ballot
from .candidate import Candidate
from .garage import CarChanges
from .journal import log
from .lobby import Lobby
from .members import Participant
from .options import ServerOptions
from .points import Finisher, Series
from .preparation import Preparation, prepare
from .race_round import RaceRound
from .rounds import Contest, ServerRound, Venue
from .time_attack import TimeAttackRound

RESULTS_SECONDS = 8.0  # to read them
ABANDONED_SECONDS = 600.0  # of an empty lobby, after which the series starts again


class UpcomingRound(NamedTuple):
    candidate: Candidate
    rules: Rules
    players: list[Participant]  # for the grid, if it is a race
    preparing: Future[Preparation]


class Programme:
    def __init__(
        self, venue: Venue, options: ServerOptions, work: Executor, on_results: Callable[[Results], None]
    ) -> None:
        self._venue = venue
        self._clock, self._roster, journal = venue
        self._options = options
        self._work = work
        self._on_results = on_results
        self.rules = options.rules
        """For the next round."""
        self.ballot = Ballot(options.tracks, work, journal)
        self.cars = CarChanges(self._roster, self.rules.custom_cars)
        self.series = Series(self._roster)
        self.is_over = False
        """The last round's results have been read."""
        self._rounds_done = 0
        self._upcoming: UpcomingRound | None = None
        self._results: Results | None = None  # of the round under way
        self._results_until = 0.0
        self._last_visited = 0.0
        self.round: ServerRound = self._lobby(0)

    def set_rules(self, rules: Rules) -> None:
        self.rules = rules
        if isinstance(self.round, Lobby):
            self.cars.allow_custom_cars(rules.custom_cars)

    def greet(self, person: Participant) -> None:
        self.round.greet(person)
        if self._results:
            person.send(self._results)

    def leave(self, person: Participant) -> None:
        self.round.leave(person)
        self.ballot.withdraw(person)

    def note_arrival(self) -> None:
        """Before someone is let in."""
        if not self._roster.present and self._clock.now > self._last_visited + ABANDONED_SECONDS:
            self.series.restart()

    def update(self) -> None:
        """A few times a second."""
        self.ballot.update()
        self.cars.update()
        self.round.update()
        if self._roster.present or not isinstance(self.round, Lobby):
            self._last_visited = self._clock.now
        if isinstance(self.round, Lobby):
            self._update_lobby(self.round)
        elif isinstance(self.round, Contest) and self.round.finishers is not None:
            self._update_results(self.round, self.round.finishers)

    def _update_lobby(self, lobby: Lobby) -> None:
        number = lobby.number + 1
        town = self.ballot.meeting_place
        if town and town.offer != lobby.candidate.offer and not (self._upcoming or lobby.is_over):
            self._change_to(lambda: self._lobby(number))
        elif lobby.is_over and not self._upcoming and not self.ballot.is_checking:
            candidate, players = self.ballot.choose(number), lobby.entrants()
            cars = [replace(each.wanted_car, paint=each.car.paint) for each in players]
            preparing = self._work.submit(prepare, candidate, self.rules, cars, number)
            self._upcoming = UpcomingRound(candidate, self.rules, players, preparing)
        if self._upcoming and self._upcoming.preparing.done():
            upcoming, self._upcoming = self._upcoming, None
            if error := upcoming.preparing.exception():
                log.error("%r could not be built: %.200r", upcoming.candidate.offer.title, str(error))
                self._change_to(lambda: self._lobby(number))
            elif any(person.connection for person in upcoming.players):
                self._change_to(lambda: self._contest(number, upcoming))

    def _update_results(self, contest: Contest, finishers: list[Finisher]) -> None:
        if finishers and not self._results:
            self._publish(self.series.score(contest.number, finishers, contest.rules.series))
        elif self._clock.now >= self._results_until:
            if self._results and self._results.is_last:
                self.is_over = True
            else:
                self._change_to(lambda: self._lobby(contest.number + 1))

    def _publish(self, results: Results) -> None:
        self._rounds_done += 1
        self._results = results = replace(results, is_last=self._rounds_done == self._options.rounds)
        self._results_until = self._clock.now + RESULTS_SECONDS
        self._roster.broadcast(results)
        places = (
            f"{place}. {result.name!r} {result.outcome if result.time is None else clock_text(result.time / 1000)}"
            for place, result in enumerate(results.results, 1)
        )
        log.info("Results: %s", ", ".join(places))
        self._on_results(results)

    def _change_to(self, make: Callable[[], ServerRound]) -> None:
        self.round.close()
        self._results = None
        self.cars.allow_custom_cars(self.rules.custom_cars)
        self.cars.update(at_once=True)
        self.round = make()
        for person in self._roster.present:
            self.round.greet(person)

    def _lobby(self, number: int) -> Lobby:
        wait_for = 0 if self._rounds_done else self._options.wait_for
        drop_in = self.rules.mode == "time-attack" and not self._options.host_secret
        return Lobby(self._venue, number, self.ballot.meeting_place, wait_for, drop_in)

    def _contest(self, number: int, upcoming: UpcomingRound) -> Contest:
        candidate, rules, players, preparing = upcoming
        log.info("A %s begins on %r", "race" if rules.mode == "race" else "time attack", candidate.offer.title)
        self.series.begin_round(rules.series)
        for person in self._roster:
            person.best_lap = 0
            person.ready = False
        prepared, check_laps = preparing.result(), self._options.check_laps
        if rules.mode == "race":
            still_here = [person for person in players if person.connection][: prepared.player_places]
            return RaceRound(self._venue, number, candidate, prepared, rules, still_here, check_laps)
        return TimeAttackRound(self._venue, number, candidate, prepared.track, rules, check_laps)
