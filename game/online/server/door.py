"""Links that have not joined yet, and who is let in."""

from collections import Counter
from collections.abc import Iterator
from hmac import compare_digest
from typing import NamedTuple

from game.online.network.link import Link, Received
from game.online.protocol.boards import Visit, decode_opening
from game.online.protocol.greeting import OWN_GREETING, Greeting
from game.online.protocol.messages import GoodbyeReason, Join, ProtocolError

from .clock import ServerClock
from .journal import Journal
from .limits import JOINS, TokenBuckets
from .members import Participant, Roster
from .options import ServerOptions
from .player_link import PlayerLink, Refusal
from .removal import Bans

JOIN_SECONDS = 5.0  # from a link opening
MAX_PENDING = 128  # links


class Admission(NamedTuple):
    connection: PlayerLink
    join: Join
    host: bool
    returning: Participant | None


class BoardAdmission(NamedTuple):
    """Of someone who has come for the leaderboards alone."""

    connection: PlayerLink
    token: bytes


class Door:
    def __init__(
        self, options: ServerOptions, clock: ServerClock, roster: Roster, bans: Bans, journal: Journal
    ) -> None:
        self._options = options
        self._clock = clock
        self._roster = roster
        self._bans = bans
        self._journal = journal
        self.pending: dict[Link, PlayerLink] = {}
        """The oldest first."""
        self._held: dict[Link, Join] = {}  # until it is clear whether each is a player coming back or a second window
        self._joins = TokenBuckets(JOINS, clock)  # by household

    def open(self, link: Link) -> None:
        link.send(OWN_GREETING.pack())
        self.pending[link] = PlayerLink(link, self._clock)
        if len(self.pending) > MAX_PENDING:
            # Whoever holds the most links loses one, so a flood pushes out only its own.
            held = Counter(each.household for each in self.pending.values())
            self._turn_away(max(self.pending.values(), key=lambda each: held[each.household]), "full")

    def receive(self, event: Received) -> Admission | BoardAdmission | None:
        if not (connection := self.pending.get(event.link)):
            return None
        try:
            connection.count(event.data, event.is_datagram)
            if event.is_datagram:
                return None
            if connection.greeted:
                if isinstance(opening := decode_opening(event.data), Visit):
                    return self._admit_to_boards(connection, opening)
                return self._admit(connection, opening)
            self._greet(connection, Greeting.unpack(event.data))
        except ProtocolError:
            self._turn_away(connection, "malformed")
        except Refusal as refusal:
            self._turn_away(connection, refusal.reason)
        return None

    def admit_the_held(self) -> Iterator[Admission]:
        """Each must be let in before the next is asked for, since it may take the last seat."""
        held, self._held = self._held, {}
        for link, join in held.items():
            if connection := self.pending.get(link):
                try:
                    if admission := self._admit(connection, join):
                        yield admission
                except Refusal as refusal:
                    self._turn_away(connection, refusal.reason)

    def drop_the_late(self) -> None:
        for connection in list(self.pending.values()):
            if self._clock.now > connection.opened_at + JOIN_SECONDS:
                self._turn_away(connection, "too slow")

    def close(self, reason: GoodbyeReason) -> None:
        while self.pending:
            self.pending.popitem()[1].close(reason)

    def _greet(self, connection: PlayerLink, greeting: Greeting) -> None:
        if OWN_GREETING.can_play_with(greeting):
            connection.greeted = True
        else:
            self._journal.note("Turned away someone with Tandem %s", greeting.release_text)
            self.pending.pop(connection.link).close()

    def _admit(self, connection: PlayerLink, join: Join) -> Admission | None:
        """None if it is held. Raises Refusal."""
        options, present = self._options, self._roster.present
        host = bool(options.host_secret) and compare_digest(join.secret, options.host_secret)
        if not (host or self._is_invited(join.secret)):
            raise Refusal("wrong secret")
        if not host and (reason := self._bans.reason_against(join, connection.household)):
            raise Refusal(reason)
        if self._roster.may_have_just_dropped(join.name, join.token, connection.opened_at):
            self._held[connection.link] = join
            return None
        returning = self._roster.returning(join.name, join.token)
        has_a_seat = returning in present or (host and not any(each.host for each in present))
        if len(present) >= options.max_players and not has_a_seat:
            raise Refusal("full")
        if not self._joins[connection.household].take():
            raise Refusal("flooding")
        del self.pending[connection.link]
        return Admission(connection, join, host, returning)

    def _admit_to_boards(self, connection: PlayerLink, visit: Visit) -> BoardAdmission:
        """Raises Refusal."""
        if not self._is_invited(visit.secret):
            raise Refusal("wrong secret")
        del self.pending[connection.link]
        return BoardAdmission(connection, visit.token)

    def _is_invited(self, secret: bytes) -> bool:
        return self._options.open or compare_digest(secret, self._options.secret)

    def _turn_away(self, connection: PlayerLink, reason: GoodbyeReason) -> None:
        self._journal.note("Turned someone away: %s", reason)
        self.pending.pop(connection.link).close(reason)
