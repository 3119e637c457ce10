"""Tells everyone how the game stands, when that changes and as far as the bytes allow."""

from math import inf

from game.online.protocol.messages import GameSettings, Room, Status, encode

from .lobby import Lobby
from .members import Participant
from .programme import Programme
from .race_round import RaceRound
from .removal import RemovalVotes
from .rounds import Venue

BYTES_PER_SECOND = 2000  # to each player
RACE_GAP_SECONDS = 3.0  # between two reports while a race is being driven, as its states leave few bytes to spare
PING_SECONDS = 3.0
RACE_PING_SECONDS = 15.0
MAX_PING = 9999  # ms


class RoomReporter:
    def __init__(self, venue: Venue, programme: Programme, votes: RemovalVotes) -> None:
        self._clock, self._roster, _ = venue
        self._programme = programme
        self._votes = votes
        self._pings: dict[Participant, int] = {}  # ms
        self._pinged_at = 0.0
        # What everyone has. It is None if a newcomer was told something else.
        self._sent_settings: GameSettings | None = self._settings()
        self._sent_room: Room | None = None
        self._sent_at = -inf
        self._sent_bytes = 0

    def greet(self, person: Participant) -> None:
        person.send(settings := self._settings())
        person.send(self._room())
        self._sent_room = None
        if settings != self._sent_settings:
            self._sent_settings = None

    def update(self) -> None:
        now, round_ = self._clock.now, self._programme.round
        racing = isinstance(round_, RaceRound) and bool(round_.relay.latest) and round_.finishers is None
        if now < self._sent_at + max(self._sent_bytes / BYTES_PER_SECOND, RACE_GAP_SECONDS if racing else 0.0):
            return
        if now > self._pinged_at + (RACE_PING_SECONDS if racing else PING_SECONDS):
            self._pinged_at = now
            self._pings.clear()
        settings, room = self._settings(), self._room()
        if news := [new for new, old in ((settings, self._sent_settings), (room, self._sent_room)) if new != old]:
            self._sent_settings, self._sent_room = settings, room
            self._sent_at = now
            self._sent_bytes = sum(len(encode(message)) for message in news)
            for message in news:
                self._roster.broadcast(message)

    def _settings(self) -> GameSettings:
        return GameSettings(self._programme.rules, self._programme.ballot.titles)

    def _room(self) -> Room:
        statuses = tuple(self._status(person) for person in self._roster if not person.removed)
        round_, rounds_done = self._programme.round, self._programme.series.rounds_done
        if isinstance(round_, Lobby):
            return Room(statuses, rounds_done, round_.starts, round_.players_wanted)
        return Room(statuses, rounds_done)

    def _status(self, person: Participant) -> Status:
        if not (person.connection or person.computer):
            return Status(person.id, "dropped", points=person.points, best_lap=person.best_lap)
        if person.connection and person not in self._pings:
            self._pings[person] = min(round(1000 * person.connection.link.round_trip), MAX_PING)
        return Status(
            member=person.id,
            presence=self._programme.round.presence(person),
            host=person.host,
            ready=person.ready,
            vote=self._programme.ballot.vote_of(person),
            ping=self._pings.get(person, 0),
            points=person.points,
            best_lap=person.best_lap,
            votes_to_remove=self._votes.against(person),
        )
