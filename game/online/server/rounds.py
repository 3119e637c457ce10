"""What the lobby, a race and a time attack have in common."""

from abc import ABC, abstractmethod
from functools import cached_property
from typing import Literal, NamedTuple

from game.online.checks.lap_checker import LapChecker
from game.online.checks.schedule import CheckSchedule
from game.online.checks.surroundings import RoundSurroundings
from game.online.driving.round_config import round_config
from game.online.protocol.content import entrant_of
from game.online.protocol.messages import BeginRun, Evidence, Round, Rules, Times, TrackContent, encode
from models.tracks.track import Track

from .candidate import Candidate
from .clock import ServerClock
from .journal import Journal
from .members import Participant, Roster
from .points import Finisher
from .relay import Relay
from .reported_run import ReportedRun

VERDICT_SECONDS = 10.0  # for which a lap's evidence is waited for

Presence = Literal["waiting", "loading", "driving", "watching"]


class Venue(NamedTuple):
    """The parts of the server that every round uses."""

    clock: ServerClock
    roster: Roster
    journal: Journal


class ServerRound(ABC):
    """It is given only the messages that have its number."""

    def __init__(self, venue: Venue, announcement: Round, candidate: Candidate) -> None:
        self.clock, self.roster, self.journal = venue
        self.announcement = announcement
        self.number = announcement.number
        self.relay = Relay(self.number, announcement.kind == "race", self.clock, self.roster)
        self.checks = CheckSchedule()
        self.candidate = candidate
        self.driving: set[Participant] = set()
        """The players who have a car in the round."""

    @cached_property
    def track_message(self) -> bytes:
        return encode(TrackContent(self.candidate.packed))

    def greet(self, person: Participant) -> None:
        """Tell them of the round so far."""
        person.send(self.announcement)

    def leave(self, person: Participant) -> None:
        self.driving.discard(person)
        self.relay.forget(person.id)

    def take_state(self, person: Participant, state: bytes) -> None:
        if person in self.driving:
            self.relay.take(person.id, state)

    def advance(self) -> int | None:
        """Run whatever physics is due. Returns the tick at which more will be, if the round has any."""
        return None

    def awaiting_verdicts(self) -> list[ReportedRun]:
        """The runs with a lap that a result depends on, and that has not been checked yet."""
        return []

    def send_states(self) -> None:
        self.relay.send()

    def close(self) -> None:
        self.driving.clear()

    @abstractmethod
    def begin_run(self, person: Participant, message: BeginRun) -> None:
        """Raises ProtocolError."""

    @abstractmethod
    def presence(self, person: Participant) -> Presence: ...

    @abstractmethod
    def move_on(self) -> None: ...

    @abstractmethod
    def update(self) -> None:
        """A few times a second."""


class Contest(ServerRound):
    """A round with results. Once the driving is over, they wait for the lap checks."""

    def __init__(
        self, venue: Venue, announcement: Round, candidate: Candidate, track: Track, rules: Rules, check_laps: bool
    ) -> None:
        super().__init__(venue, announcement, candidate)
        self.track = track
        self.rules = rules
        self._check_laps = check_laps
        self.surroundings = RoundSurroundings(track)
        self.ended_at: float | None = None  # when the driving did
        self.finishers: list[Finisher] | None = None
        """In order, once it is decided. It is empty if the round does not count."""

    def _start_run(self, run: ReportedRun, tick: int, grid_slot: int = 0) -> None:
        """That is its green light's."""
        run.start = tick
        if self._check_laps:
            config = round_config(self.announcement, self.track, [entrant_of(run.person.name, run.car, grid_slot)])
            run.checker = LapChecker(config, run.person.id, tick, self.surroundings)
            self.checks.add(run.checker)

    def move_on(self) -> None:
        if self.ended_at is None:
            self.ended_at = self.clock.now

    def update(self) -> None:
        if self.finishers is not None:
            return
        self._follow_runs()
        if self.ended_at is None and self._is_over():
            self.move_on()
        if self.ended_at is not None:
            self.checks.is_urgent = True
            is_patient = self.clock.now <= self.ended_at + VERDICT_SECONDS
            if not any(is_patient or run.is_being_checked for run in self.awaiting_verdicts()):
                self.finishers = self._classify()

    @abstractmethod
    def take_times(self, person: Participant, times: Times) -> None:
        """Raises ProtocolError or Refusal."""

    @abstractmethod
    def take_evidence(self, person: Participant, evidence: Evidence) -> None:
        """Raises ProtocolError."""

    @abstractmethod
    def _follow_runs(self) -> None: ...

    @abstractmethod
    def _is_over(self) -> bool: ...

    @abstractmethod
    def _classify(self) -> list[Finisher]: ...
