"""Those who have come for the boards. They take no seat in the game, and nothing here blocks."""

from collections import Counter
from concurrent.futures import Future
from dataclasses import dataclass
from math import inf
from typing import TYPE_CHECKING

from game.online.network.link import Link, Received
from game.online.protocol.boards import (
    BoardAnswer,
    BoardRequest,
    BoardsOpen,
    Declined,
    DeclinedError,
    Done,
    EntryGhost,
    FetchGhost,
    LapCounted,
    OfferLap,
    ReadBoard,
    SendLap,
    decode_request,
)
from game.online.protocol.messages import MAX_PLAYER_MESSAGE_BYTES, GoodbyeReason, ProtocolError, encode

from ..clock import ServerClock
from ..journal import Journal
from ..limits import Rate, TokenBuckets
from ..player_link import PlayerLink, Refusal

if TYPE_CHECKING:  # Only a server that keeps boards needs SQLite.
    from .keeper import BoardKeeper

MAX_VISITORS = 128
MAX_HOUSEHOLD_VISITORS = 16
IDLE_SECONDS = 30.0  # with no request, after which a visitor is sent away
MIN_TRANSFER_RATE = 20_000  # bytes a second. A lap or a ghost has this long to cross, on top of IDLE_SECONDS.
MAX_QUEUED_LAPS = 16  # on their way, waiting or being checked
MAX_HOUSEHOLD_QUEUED_LAPS = 3
QUICK_ANSWER_SECONDS = 0.001  # between looks for an answer, while the database is working on one
# Past one of these, a request is declined. All but the first are for one address.
LAPS_OF_A_KEY = Rate(1 / 20, 10)
LAPS = Rate(1 / 10, 30)
LAP_BYTES = Rate(2000, 20_000_000)
CHECK_SECONDS = Rate(0.2, 120)  # so that nobody can keep the checks busy with laps that are slow to check
REQUESTS = Rate(10, 100)
CHANGES = Rate(1 / 10, 20)  # of a name, and removals
GHOST_BYTES = Rate(100_000, 20_000_000)
MESSAGE_OVERHEAD_BYTES = 100  # more than a `SendLap` adds to its replay


@dataclass(eq=False)
class _Visitor:
    connection: PlayerLink
    token: bytes
    leave_by: float  # s on the server's clock, unless it is waiting for an answer then
    offer: OfferLap | None = None  # from the offer until the lap has been checked
    request: type[BoardRequest] | None = None  # the kind that is being worked on
    answer: Future[BoardAnswer] | None = None
    has_left: bool = False

    @property
    def household(self) -> str:
        return self.connection.household


class Visitors:
    """With no keeper, it tells each that there are no boards."""

    def __init__(self, server_name: str, keeper: "BoardKeeper | None", clock: ServerClock, journal: Journal) -> None:
        self._server_name = server_name
        self._keeper = keeper
        self._clock = clock
        self._journal = journal
        self._check_began = 0.0  # s on the server's clock. Laps are checked one at a time.
        # One who leaves stays here until their request is done, so that leaving makes no room in any queue.
        self.by_link: dict[Link, _Visitor] = {}
        self._laps_of_keys = TokenBuckets(LAPS_OF_A_KEY, clock)
        self._laps = TokenBuckets(LAPS, clock)
        self._lap_bytes = TokenBuckets(LAP_BYTES, clock)
        self._check_seconds = TokenBuckets(CHECK_SECONDS, clock)
        self._requests = TokenBuckets(REQUESTS, clock)
        self._changes = TokenBuckets(CHANGES, clock)
        self._ghost_bytes = TokenBuckets(GHOST_BYTES, clock)

    def admit(self, connection: PlayerLink, token: bytes) -> None:
        households = Counter(visitor.household for visitor in self.by_link.values())
        answer: BoardAnswer
        if not self._keeper:
            answer = Declined("no boards")
        elif households.total() >= MAX_VISITORS or households[connection.household] >= MAX_HOUSEHOLD_VISITORS:
            answer = Declined("busy")
        else:
            answer = BoardsOpen(self._server_name)
            self.by_link[connection.link] = _Visitor(connection, token, self._clock.now + IDLE_SECONDS)
        connection.link.send(encode(answer))
        if isinstance(answer, Declined):
            connection.close()

    def receive(self, event: Received) -> None:
        visitor = self.by_link[event.link]
        if visitor.has_left:
            return
        try:
            if event.is_datagram or visitor.answer:
                raise ProtocolError("a visitor must wait for each answer")
            # A lap's bytes were counted when it was offered.
            visitor.connection.count(b"" if visitor.offer else event.data, is_datagram=False)
            self._begin(visitor, decode_request(event.data))
        except ProtocolError as error:
            self._journal.note("A visitor to the boards broke the protocol: %.200r", str(error))
            self.part(event.link, "malformed")
        except Refusal as refusal:
            self.part(event.link, refusal.reason)
        except DeclinedError as error:
            self._reply(visitor, error.answer)

    def part(self, link: Link, reason: GoodbyeReason | None = None) -> None:
        visitor = self.by_link[link]
        visitor.has_left = True
        visitor.connection.close(reason)
        if not visitor.answer:
            del self.by_link[link]

    def update(self) -> float:
        """Sends the answers that are ready. Returns the seconds until it is next due, which may be infinite."""
        due = inf
        for link, visitor in list(self.by_link.items()):
            if not visitor.answer:
                if self._clock.now > visitor.leave_by:
                    self.part(link)
            elif visitor.answer.done():
                self._finish(visitor, visitor.answer.result())
            elif visitor.request is not SendLap:
                due = QUICK_ANSWER_SECONDS
        return due

    def close(self) -> None:
        for link in list(self.by_link):
            self.part(link, "stopped")

    def _begin(self, visitor: _Visitor, request: BoardRequest) -> None:
        """Raises ProtocolError or DeclinedError."""
        assert self._keeper
        if isinstance(request, SendLap):
            if not visitor.offer or len(request.replay) != visitor.offer.size:
                raise ProtocolError("that is not the lap that was offered")
            visitor.connection.link.max_message_bytes = MAX_PLAYER_MESSAGE_BYTES
            if not any(each.request is SendLap for each in self.by_link.values()):
                self._check_began = self._clock.now
            visitor.answer = self._keeper.enter(visitor.token, visitor.offer.name, request.replay)
        elif visitor.offer:
            raise ProtocolError("a lap must follow its offer")
        else:
            self._hold_to_limits(visitor, request)
            visitor.offer = request if isinstance(request, OfferLap) else None
            visitor.answer = self._keeper.answer(visitor.token, request)
        visitor.request = type(request)

    def _hold_to_limits(self, visitor: _Visitor, request: BoardRequest) -> None:
        """Raises DeclinedError."""
        household = visitor.household
        allowed = self._requests[household].take()
        if isinstance(request, OfferLap):
            queued = Counter(each.household for each in self.by_link.values() if each.offer)
            if queued.total() >= MAX_QUEUED_LAPS or queued[household] >= MAX_HOUSEHOLD_QUEUED_LAPS:
                raise DeclinedError("busy")
            allowed = (
                allowed
                and self._check_seconds[household].take(0.0)
                and self._laps_of_keys[visitor.token].take()
                and self._laps[household].take()
                and self._lap_bytes[household].take(request.size)
            )
        elif not isinstance(request, ReadBoard | FetchGhost):
            allowed = allowed and self._changes[household].take()
        if not allowed:
            raise DeclinedError("too often")

    def _finish(self, visitor: _Visitor, answer: BoardAnswer) -> None:
        if visitor.request is SendLap and visitor.offer:
            self._note_lap(visitor.offer.name, answer)
            self._check_seconds[visitor.household].charge(self._clock.now - self._check_began)
            self._check_began = self._clock.now
        if not isinstance(answer, Done):
            visitor.offer = None
        visitor.request = visitor.answer = None
        if visitor.has_left:
            del self.by_link[visitor.connection.link]
        elif isinstance(answer, EntryGhost) and not self._ghost_bytes[visitor.household].take(len(answer.replay)):
            self._reply(visitor, Declined("too often"))
        else:
            self._reply(visitor, answer)

    def _reply(self, visitor: _Visitor, answer: BoardAnswer) -> None:
        link = visitor.connection.link
        # An honest visitor has read each answer before it asks again, so nothing of the one before is left.
        if link.backlog > MAX_PLAYER_MESSAGE_BYTES:
            self.part(link, "too slow")
            return
        message = encode(answer)
        link.send(message)
        to_cross = len(message)
        if visitor.offer:
            to_cross += visitor.offer.size
            link.max_message_bytes = visitor.offer.size + MESSAGE_OVERHEAD_BYTES
        visitor.leave_by = self._clock.now + IDLE_SECONDS + to_cross / MIN_TRANSFER_RATE

    def _note_lap(self, name: str, answer: BoardAnswer) -> None:
        if isinstance(answer, LapCounted):
            self._journal.note("%r sent a lap of %.3f s to the boards.", name, answer.time / 1000)
        elif isinstance(answer, Declined):
            self._journal.note(
                "A lap that %r sent to the boards did not count: %s", name, answer.detail or answer.reason
            )
