"""One link to the server, and the limits that it is held to."""

from collections.abc import Iterator
from ipaddress import ip_address

from game.online.network.addresses import household, is_public
from game.online.network.link import Link
from game.online.protocol.datagrams import NO_LAG
from game.online.protocol.messages import (
    MAX_MESSAGE_BYTES,
    MAX_PLAYER_MESSAGE_BYTES,
    FromServer,
    Goodbye,
    GoodbyeReason,
    TownPiece,
    encode,
)

from . import limits
from .clock import ServerClock
from .limits import TokenBucket


class Refusal(Exception):
    """The link that is being served must go."""

    def __init__(self, reason: GoodbyeReason) -> None:
        self.reason = reason


class PlayerLink:
    def __init__(self, link: Link, clock: ServerClock) -> None:
        self.link = link
        link.max_message_bytes = MAX_PLAYER_MESSAGE_BYTES
        self.household = household_of(link.address)
        self.opened_at = clock.now
        self.last_heard = clock.now
        self.greeted = False
        self.lag = NO_LAG  # for the next Downlink
        self.fetched_in = -1  # the round whose track it was last sent
        self._track_bytes = 0
        self._town_pieces: Iterator[TownPiece] = iter(())
        self._clock = clock
        self._messages = TokenBucket(limits.MESSAGES, clock)
        self._bytes = TokenBucket(limits.MESSAGE_BYTES, clock)
        self._datagrams = TokenBucket(limits.DATAGRAMS, clock)

    def allow_tracks(self) -> None:
        """For the host, who may send them."""
        self.link.max_message_bytes = MAX_MESSAGE_BYTES
        self._bytes = TokenBucket(limits.HOST_MESSAGE_BYTES, self._clock)

    def count(self, data: bytes, is_datagram: bool) -> None:
        """Raises Refusal."""
        self.last_heard = self._clock.now
        if not (self._datagrams.take() if is_datagram else self._messages.take() and self._bytes.take(len(data))):
            raise Refusal("flooding")

    @property
    def is_too_slow(self) -> bool:
        return self.link.backlog > limits.MAX_BACKLOG + self._track_bytes

    def send(self, message: FromServer) -> None:
        self.link.send(encode(message))

    def send_track(self, message: bytes) -> None:
        self._track_bytes = max(self._track_bytes, len(message))
        self.link.send(message)

    def begin_town(self, pieces: Iterator[TownPiece]) -> None:
        """In place of any town that is still on its way."""
        self._town_pieces = pieces

    def send_more_town(self) -> None:
        """Only as fast as the line takes it, so that no other message waits long behind it."""
        if self.link.backlog < limits.TOWN_BACKLOG and (piece := next(self._town_pieces, None)):
            self.send(piece)

    def close(self, reason: GoodbyeReason | None = None) -> None:
        if reason:
            self.send(Goodbye(reason))
        self.link.close()


def household_of(address: str) -> str:
    """The same for everyone who comes through one router. Neighbours on the server's own network are told apart."""
    return household(address) if is_public(ip_address(address)) else address
