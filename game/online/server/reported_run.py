"""One player's run, as their own game reports it."""

from itertools import pairwise
from typing import Literal

from game.online.checks.lap_checker import LapChecker
from game.online.protocol.datagrams import CarReport
from game.online.protocol.messages import MAX_OFFENCES, CarChoice, ProtocolError, Times
from game.race.laps import SECTORS
from game.race.penalties import Offence, total_penalty
from models.tracks.track import Track
from physics.settings import DT

from .clock import ServerClock
from .members import Participant
from .relay import Sighting

MAX_SECONDS_EARLY = 0.5  # by which a time may be ahead of the server's clock
MAX_AVERAGE_SPEED = 250.0  # m/s over a sector, which is far beyond any car
MAX_PENALTY = 50_000  # s in all, so that a time with its penalty still fits in a result
PROGRESS = 10.0  # m further than ever before, which shows that a car is still on its way

Verdict = Literal["waiting", "accepted", "refused"]


class ReportedRun:
    """Always `close` it."""

    def __init__(self, person: Participant, car: CarChoice, track: Track, laps: int | None, clock: ServerClock) -> None:
        assert track.route
        self.person = person
        self.car = car
        self.laps = laps  # None for as many as the time allows
        self.start: int | None = None  # the tick of its green light, once that is known
        self.checker: LapChecker | None = None  # from then on, if the server checks laps
        self.splits: list[int] = []
        self.offences: list[Offence] = []
        self.distance = 0.0  # m from the start line, over all its laps
        self._road = track.route.road
        self._clock = clock
        self._furthest = 0.0  # m
        self._progressed = 0  # tick

    @property
    def laps_done(self) -> int:
        return len(self.splits) // SECTORS

    @property
    def finished(self) -> bool:
        return self.laps_done == self.laps

    @property
    def stalled_for(self) -> float:
        """s since it last got any further."""
        return 0.0 if self.start is None else (self._clock.tick - max(self.start, self._progressed)) * DT

    def add_times(self, times: Times) -> None:
        """Raises ProtocolError."""
        if self.start is None:
            raise ProtocolError("a time came before the start")
        latest = 1000 * ((self._clock.tick - self.start) * DT + MAX_SECONDS_EARLY)
        if any(time > latest for time in (*times.splits, *(offence.time for offence in times.offences))):
            raise ProtocolError("a time is in the future")
        shortest = 1000 * self._road.finish / SECTORS / MAX_AVERAGE_SPEED
        if any(end - start < shortest for start, end in pairwise([*(self.splits[-1:] or [0]), *times.splits])):
            raise ProtocolError("a sector took no time")
        if self.laps and len(self.splits) + len(times.splits) > self.laps * SECTORS:
            raise ProtocolError("there are more times than sectors")
        offences = [*self.offences, *times.offences]
        if len(offences) > MAX_OFFENCES or (times.offences and total_penalty(offences) > MAX_PENALTY):
            raise ProtocolError("there are too many offences")
        self.splits += times.splits
        self.offences = offences
        if self.checker:
            self.checker.add_times(times.splits, times.offences)

    def add_evidence(self, data: bytes) -> None:
        if self.checker:
            self.checker.add_evidence(data, self._clock.tick)

    @property
    def fault(self) -> str:
        """Why a lap of it does not count, for the log."""
        return (self.checker and self.checker.fault) or "its evidence never came"

    @property
    def is_being_checked(self) -> bool:
        """Whether the server has evidence that it has not got round to. A busy server is no fault of the player's."""
        return bool(self.checker and self.checker.owes_a_verdict and self.checker.has_work)

    def verdict(self, lap: int) -> Verdict:
        """On a lap that has been reported, counted from 0."""
        if not self.checker or lap < self.checker.laps_confirmed:
            return "accepted"
        return "refused" if self.checker.fault else "waiting"

    def verdict_so_far(self) -> Verdict:
        """On all the laps that have been reported, and on what has been checked of the one under way."""
        if self.checker and self.checker.fault and not self.finished:
            return "refused"
        return self.verdict(self.laps_done - 1)

    def locate(self, sighting: Sighting | None) -> None:
        """Its splits say which sector it is in, and its latest state says where in that sector."""
        sector, length = self._road.finish / SECTORS, self._road.length
        self.distance = len(self.splits) * sector
        # A state from before the start may be of the player's last run, which got further.
        if sighting and self.start is not None and sighting.tick >= self.start:
            round_the_road = CarReport.unpack(sighting.state, sighting.tick).round_the_road * length
            past_the_middle = (round_the_road - self.distance - 0.5 * sector + 0.5 * length) % length - 0.5 * length
            self.distance += 0.5 * sector + min(past_the_middle, 0.5 * sector)
        if self.distance > self._furthest + PROGRESS:
            self._furthest = self.distance
            self._progressed = self._clock.tick

    def close(self) -> None:
        """No verdict is wanted any more."""
        if self.checker:
            self.checker.close()
