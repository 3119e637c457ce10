"""Who is in the game: the players, those who may come back, and the computer's drivers."""

from collections import deque
from collections.abc import Container, Iterator

from game.online.protocol.messages import MAX_MEMBERS, CarChoice, FromServer, Member, Notice, NoticeKind, encode

from . import limits
from .clock import ServerClock
from .limits import TokenBucket
from .names import unique_name
from .player_link import PlayerLink

IN_USE_SECONDS = 1.0  # A link that was heard from this lately has a player of its own.


class Participant:
    def __init__(self, member: int, name: str, asked_name: str, token: bytes, clock: ServerClock) -> None:
        """The computer's drivers have no `token`."""
        self.id = member
        self.name = name
        self.asked_name = asked_name
        self.token = token
        self.computer = not token
        self.connection: PlayerLink | None = None
        self.household = ""  # of their latest link
        self.host = False
        self.removed = False
        self.car = CarChoice()  # as everyone has been told
        self.wanted_car = self.car
        self.ready = False
        self.points = 0  # in this series
        self.best_lap = 0  # ms, in the latest round of time attack
        self.on_grid = False  # of the race under way
        self.last_sat_out = -1  # the number of the last race that they only watched
        self.last_active = clock.now  # when they last pressed anything
        self.chat = TokenBucket(limits.CHAT, clock)
        self.car_changes = TokenBucket(limits.CAR_CHANGES, clock)
        self.vote_notices = TokenBucket(limits.VOTE_NOTICES, clock)

    @property
    def introduction(self) -> Member:
        return Member(self.id, self.name, self.car, self.computer)

    def send(self, message: FromServer) -> None:
        if self.connection:
            self.connection.send(message)

    def notify(self, kind: NoticeKind) -> None:
        """Of something about them that is nobody else's business."""
        self.send(Notice(kind, self.name))


class Roster:
    def __init__(self, clock: ServerClock) -> None:
        self._clock = clock
        self.members: dict[int, Participant] = {}
        """By id, in the order of joining."""
        self.present: dict[Participant, PlayerLink] = {}
        # The id that has been free for longest is used next, so that nothing late is taken for a newcomer's.
        self._free_ids = deque(range(MAX_MEMBERS))

    def __iter__(self) -> Iterator[Participant]:
        return iter(self.members.values())

    def add(self, asked_name: str, token: bytes = b"") -> Participant:
        if not self._free_ids:
            absent = [each for each in self if not (each.connection or each.on_grid)]
            self._forget(min(absent, key=lambda each: (each.points, -each.best_lap)))
        name = unique_name(asked_name, (each.name for each in self))
        person = Participant(self._free_ids.popleft(), name, asked_name, token, self._clock)
        self.members[person.id] = person
        return person

    def returning(self, asked_name: str, token: bytes) -> Participant | None:
        """Who that is, if they have been here before. Their old link may not have timed out yet."""
        quiet_since = self._clock.now - IN_USE_SECONDS
        matches = [
            each
            for each in self._known_as(asked_name, token)
            if not (each.connection and each.connection.last_heard > quiet_since)
        ]
        return min(matches, key=lambda each: each.connection is not None, default=None)

    def may_have_just_dropped(self, asked_name: str, token: bytes, since: float) -> bool:
        """Whether that player has not been heard `since` then, but has been quiet too briefly to be `returning`."""
        quiet_since = self._clock.now - IN_USE_SECONDS
        return any(
            each.connection and quiet_since < each.connection.last_heard < since
            for each in self._known_as(asked_name, token)
        )

    def _known_as(self, asked_name: str, token: bytes) -> list[Participant]:
        return [each for each in self if (each.token, each.asked_name) == (token, asked_name) and not each.removed]

    def connect(self, person: Participant, connection: PlayerLink) -> None:
        self.present[person] = person.connection = connection
        person.household = connection.household
        person.last_active = self._clock.now

    def disconnect(self, person: Participant) -> None:
        del self.present[person]
        person.connection = None
        person.ready = False

    def forget_the_gone(self, awaited: Container[Participant]) -> None:
        """Those who have nothing to come back to. The `awaited` may have, once their laps are checked."""
        for person in list(self):
            has_a_stake = (person.points or person.best_lap or person in awaited) and not person.removed
            if not (person.connection or person.on_grid or has_a_stake):
                self._forget(person)

    def _forget(self, person: Participant) -> None:
        del self.members[person.id]
        self._free_ids.append(person.id)

    def broadcast(self, message: FromServer, but: Participant | None = None) -> None:
        data = encode(message)
        for person, connection in self.present.items():
            if person is not but:
                connection.link.send(data)

    def announce(self, kind: NoticeKind, about: Participant) -> None:
        self.broadcast(Notice(kind, about.name))
