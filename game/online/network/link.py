"""What the server and the client need of a network. QUIC meets it in the game, and a simulated network in tests."""

from enum import Enum, auto
from typing import NamedTuple, Protocol

MAX_DATAGRAM_BYTES = 1000  # so that it fits any route, with room for the headers
IDLE_SECONDS = 10.0  # with nothing heard, after which a link is lost
# The longest message that a link takes, unless its endpoint was given another limit.
DEFAULT_SERVER_MESSAGE_BYTES = 20_000
DEFAULT_CLIENT_MESSAGE_BYTES = 6_010_000


class Link(Protocol):
    """One end of an encrypted connection. Nothing that is sent leaves until its endpoint's `flush`."""

    max_message_bytes: int
    """A longer message from the other end closes the link with `BROKE_LIMITS`. A change holds from the next `poll`."""

    @property
    def address(self) -> str:
        """The other end's IP address. It must never reach another player."""

    @property
    def round_trip(self) -> float:
        """s, smoothed."""

    @property
    def backlog(self) -> int:
        """Bytes of messages that have been sent, and that the other end has not taken yet."""

    def send(self, message: bytes) -> None:
        """Messages arrive whole, once and in order. A closed link sends nothing."""

    def send_datagram(self, datagram: bytes) -> None:
        """It may be lost or overtaken. It is dropped rather than kept waiting."""

    def close(self) -> None:
        """Messages that were already sent get a moment to arrive. This end has no further events, not even `Closed`."""


class Ending(Enum):
    CLOSED = auto()  # by the other end
    LOST = auto()  # nothing was heard for IDLE_SECONDS
    BROKE_LIMITS = auto()  # the other end sent too much, or nonsense
    NO_SUCH_HOST = auto()  # the name in the address is unknown
    NO_ROUTE = auto()  # this machine has no network that leads there
    NO_ANSWER = auto()
    WRONG_IDENTITY = auto()  # something answered, but not the server of the invite


class Opened(NamedTuple):
    link: Link


class Received(NamedTuple):
    link: Link
    data: bytes
    is_datagram: bool


class Closed(NamedTuple):
    link: Link  # A client's may never have opened.
    ending: Ending


Event = Opened | Received | Closed


class Endpoint(Protocol):
    """A server's, with a link to each player, or a client's, with one link. Always `close` it.

    It and its links are for one thread at a time. Only `wait` may be called beside the rest.
    """

    def poll(self) -> list[Event]:
        """What has happened since the last call. It never blocks, and no input makes it raise or take long."""

    def flush(self) -> None:
        """Send what is waiting, and whatever else is due."""

    def wait(self, seconds: float) -> None:
        """Block for at most that long, until there may be something to `poll` or `flush`."""

    def close(self) -> None:
        """Close every link, and block for a moment while their last messages arrive."""
