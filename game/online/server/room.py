"""Tells everyone how the game stands, when that changes and as far as the bytes allow."""

from game.online.protocol.messages import Room, Settings, Status, encode

from .limits import Rate, TokenBucket
from .lobby import Lobby
from .members import Participant
from .programme import Programme
from .race_round import RaceRound
from .removal import RemovalVotes
from .rounds import Venue

BYTES = Rate(2000, 8000)  # to each player
RACE_BYTES = Rate(50, 8000)  # A race's states leave little to spare.
PING_SECONDS = 3.0
RACE_PING_SECONDS = 15.0
MAX_PING = 9999  # ms


class RoomReporter:
    def __init__(self, venue: Venue, programme: Programme, votes: RemovalVotes) -> None:
        self._clock, self._roster, _ = venue
        self._programme = programme
        self._votes = votes
        self._bytes = TokenBucket(BYTES, self._clock)
        self._race_bytes = TokenBucket(RACE_BYTES, self._clock)
        self._pings: dict[Participant, int] = {}  # ms
        self._pinged_at = 0.0
        self._sent_settings = self._settings()
        self._sent_room: Room | None = None

    def greet(self, person: Participant) -> None:
        person.send(self._settings())
        person.send(self._room())

    def update(self) -> None:
        in_a_race = isinstance(self._programme.round, RaceRound)
        if self._clock.now > self._pinged_at + (RACE_PING_SECONDS if in_a_race else PING_SECONDS):
            self._pinged_at = self._clock.now
            self._pings.clear()
        budget = self._race_bytes if in_a_race else self._bytes
        if (settings := self._settings()) != self._sent_settings:
            # The votes in a Room count along the tracks, so it must not go ahead of them.
            if not budget.take(len(encode(settings))):
                return
            self._sent_settings = settings
            self._roster.broadcast(settings)
        if (room := self._room()) != self._sent_room and budget.take(len(encode(room))):
            self._sent_room = room
            self._roster.broadcast(room)

    def _settings(self) -> Settings:
        return Settings(self._programme.rules, self._programme.ballot.titles)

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
