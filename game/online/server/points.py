"""Points, over a series of rounds."""

from collections.abc import Sequence
from typing import NamedTuple

from game.online.protocol.messages import MAX_RACERS, Outcome, Result, Results
from game.saves.championship import POINTS

from .members import Participant, Roster

_LOWER_PLACES = MAX_RACERS - len(POINTS)
# The championship's points, raised so that every place on a full grid is worth more than the next.
PLACE_POINTS = (*(points + _LOWER_PLACES for points in POINTS), *range(_LOWER_PLACES, 0, -1))


class Finisher(NamedTuple):
    person: Participant
    outcome: Outcome
    scores: bool  # the points for their place
    time: int | None = None  # ms
    best_lap: int = 0  # ms
    penalty: int = 0  # s


class Series:
    def __init__(self, roster: Roster) -> None:
        self._roster = roster
        self.rounds_done = 0
        self._over = False

    def begin_round(self, length: int) -> None:
        """The last series' points stand until now, so that the lobby can show them."""
        if self._over or self.rounds_done >= length:
            self.restart()

    def restart(self) -> None:
        self.rounds_done = 0
        self._over = False
        for person in self._roster:
            person.points = 0

    def score(self, round_number: int, finishers: Sequence[Finisher], length: int) -> Results:
        results = []
        for place, (person, outcome, scores, time, best_lap, penalty) in enumerate(finishers):
            points = PLACE_POINTS[place] if scores and place < len(PLACE_POINTS) else 0
            person.points += points
            results.append(Result(person.id, person.name, outcome, time, best_lap, penalty, points, person.points))
        self.rounds_done += 1
        self._over = self.rounds_done >= length
        return Results(round_number, tuple(results), self.rounds_done, length)
