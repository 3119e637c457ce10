"""The order of events: the lobby, a round, its results, and the lobby again."""

from collections.abc import Callable
from concurrent.futures import Executor, Future

from game.online.protocol.messages import Results, Rules
from game.race.laps import clock_text
from models.tracks.track import Track

from .ballot import Ballot, Candidate
from .garage import CarChanges
from .journal import log
from .lobby import Lobby
from .members import Participant
from .options import ServerOptions
from .points import Finisher, Series
from .race_round import RaceRound
from .rounds import Contest, ServerRound, Venue
from .time_attack import TimeAttackRound

RESULTS_SECONDS = 8.0  # to read them
ABANDONED_SECONDS = 600.0  # of an empty lobby, after which the series starts again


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
        self._building: tuple[Candidate, Future[Track], list[Participant]] | None = None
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
        if lobby.is_over and not self._building and not self.ballot.is_checking:
            candidate = self.ballot.choose(lobby.number + 1)
            self._building = candidate, self._work.submit(candidate.build), lobby.entrants()
        if self._building and self._building[1].done():
            (candidate, built, willing), self._building = self._building, None
            willing = [person for person in willing if person.connection]
            if error := built.exception():
                log.error("%r could not be built: %.200r", candidate.offer.title, str(error))
                self._change_to(lambda: self._lobby(lobby.number + 1))
            elif willing:
                self._change_to(lambda: self._contest(lobby.number + 1, candidate, built.result(), willing))

    def _update_results(self, contest: Contest, finishers: list[Finisher]) -> None:
        if finishers and not self._results:
            self._publish(self.series.score(contest.number, finishers, contest.rules.series))
        elif self._clock.now >= self._results_until:
            if self._rounds_done == self._options.rounds:
                self.is_over = True
            else:
                self._change_to(lambda: self._lobby(contest.number + 1))

    def _publish(self, results: Results) -> None:
        self._results = results
        self._results_until = self._clock.now + RESULTS_SECONDS
        self._rounds_done += 1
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
        return Lobby(self._venue, number, wait_for, self.rules.mode == "time-attack" and not self._options.host_secret)

    def _contest(self, number: int, candidate: Candidate, track: Track, willing: list[Participant]) -> Contest:
        log.info("A round of %s begins on %r", self.rules.mode, candidate.offer.title)
        self.series.begin_round(self.rules.series)
        for person in self._roster:
            person.best_lap = 0
            person.ready = False
        if self.rules.mode == "race":
            return RaceRound(self._venue, number, candidate, track, self.rules, willing, self._options.check_laps)
        return TimeAttackRound(self._venue, number, candidate, track, self.rules, self._options.check_laps)
