"""The messages of a visit to a server's leaderboards.

After the greetings, a visitor sends `Visit` in place of `Join`, and gets `BoardsOpen` or `Declined`. From then on each
request gets one answer, and the next request waits for it. Any request may be `Declined`.
"""

from typing import Annotated, Literal

import msgspec
from msgspec import Meta

from models.formats.files import Title, between

from .messages import PRINTABLE, Count, Goodbye, Join, Message, MessagePart, Milliseconds, Name, Secret, Token, decode

PAGE_ENTRIES = 10
LEADERS = 3  # entries from the top, which come with every page and are on none
MAX_LAP_BYTES = 4_000_000  # of a replay file
MAX_UNPACKED_LAP_BYTES = 50_000_000
MAX_LAP_MESSAGE_BYTES = MAX_LAP_BYTES + 1000
MAX_DETAIL_LENGTH = 300  # characters

# It is the key of the record for the same track and car.
BoardKey = Annotated[str, Meta(pattern=r"^[0-9a-f]{16}-[0-9a-f]{16}-v[0-9]{1,9}\Z")]
EntryId = Annotated[int, between(1, 2**62)]
Rank = Annotated[int, between(1, 10**9)]
ReplayFile = Annotated[bytes, Meta(max_length=MAX_LAP_BYTES)]


# From a visitor.


class Visit(Message, frozen=True):
    secret: Secret
    token: Token  # Whoever has it owns the name and the entries that were sent with it.


class ReadBoard(Message, frozen=True):
    """The answer is a `BoardPage`."""

    board: BoardKey
    first: Rank | None = None  # None for the page round the visitor's own entry, or the top if they have none


class FetchGhost(Message, frozen=True):
    """The answer is an `EntryGhost`."""

    entry: EntryId


class OfferLap(Message, frozen=True):
    """Once this is `Done`, the lap has a place in the queue, and `SendLap` must come next."""

    name: Name
    size: Annotated[int, between(1, MAX_LAP_BYTES)]  # bytes


class SendLap(Message, frozen=True):
    """The answer is `LapCounted`. The replay alone says which track, car and time it is."""

    replay: ReplayFile


class Rename(Message, frozen=True):
    """The answer is `Done`."""

    name: Name


class RemoveOwnEntry(Message, frozen=True):
    """The answer is `Done`."""

    board: BoardKey


# From the server.


class BoardsOpen(Message, frozen=True):
    server: Title  # its name


class BoardEntry(MessagePart, frozen=True):
    id: EntryId  # A better lap is a new entry.
    rank: Rank
    name: Name
    time: Milliseconds


class BoardPage(Message, frozen=True):
    size: Count  # entries on the whole board
    leaders: Annotated[tuple[BoardEntry, ...], Meta(max_length=LEADERS)]
    entries: Annotated[tuple[BoardEntry, ...], Meta(max_length=PAGE_ENTRIES)]
    own: BoardEntry | None
    name: Name | None  # that the visitor owns on this server

    @property
    def shown(self) -> tuple[BoardEntry, ...]:
        return self.leaders + self.entries


class EntryGhost(Message, frozen=True):
    replay: ReplayFile


class LapCounted(Message, frozen=True):
    """It is on the disk by now."""

    board: BoardKey
    time: Milliseconds
    is_best: bool  # If not, the visitor's earlier entry stands.


class Done(Message, frozen=True):
    pass


DeclineReason = Literal[
    "no boards", "busy", "too often", "name taken", "blank name", "no entry", "lap refused", "disk full", "fault",
]  # fmt: skip


class Declined(Message, frozen=True):
    reason: DeclineReason
    detail: Annotated[str, Meta(max_length=MAX_DETAIL_LENGTH, pattern=PRINTABLE)] = ""  # why a lap was refused


class DeclinedError(Exception):
    """The request that is being served gets a `Declined`."""

    def __init__(self, reason: DeclineReason, detail: str = "") -> None:
        super().__init__(detail or reason)
        self.answer = Declined(reason, detail)


BoardRequest = ReadBoard | FetchGhost | OfferLap | SendLap | Rename | RemoveOwnEntry
BoardAnswer = BoardsOpen | BoardPage | EntryGhost | LapCounted | Done | Declined | Goodbye

_openings: "msgspec.msgpack.Decoder[Join | Visit]" = msgspec.msgpack.Decoder(Join | Visit)
_requests: "msgspec.msgpack.Decoder[BoardRequest]" = msgspec.msgpack.Decoder(BoardRequest)
_answers: "msgspec.msgpack.Decoder[BoardAnswer]" = msgspec.msgpack.Decoder(BoardAnswer)


def decode_opening(data: bytes) -> Join | Visit:
    """The message that follows a newcomer's greeting. Raises ProtocolError."""
    return decode(_openings, data)


def decode_request(data: bytes) -> BoardRequest:
    """Raises ProtocolError."""
    return decode(_requests, data)


def decode_answer(data: bytes) -> BoardAnswer:
    """Raises ProtocolError."""
    return decode(_answers, data)
