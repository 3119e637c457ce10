"""A visit to a server's leaderboards. It blocks, so the game uses it through a `BoardConnection`."""

import logging
from collections import deque
from collections.abc import Callable
from typing import TypeVar

from game.online.network.link import Closed, Ending, Endpoint, Link, Opened, Received
from game.online.protocol.boards import (
    MAX_LAP_BYTES,
    BoardPage,
    BoardRequest,
    BoardsOpen,
    Declined,
    DeclineReason,
    Done,
    EntryGhost,
    FetchGhost,
    LapCounted,
    OfferLap,
    ReadBoard,
    RemoveOwnEntry,
    Rename,
    SendLap,
    Visit,
    decode_answer,
)
from game.online.protocol.greeting import OWN_GREETING, Greeting
from game.online.protocol.messages import Goodbye, GoodbyeReason, ProtocolError, encode

from .endings import LINK_ENDINGS

ANSWER_SECONDS = 15.0
GHOST_SECONDS = 240.0  # The largest takes this long on a very poor line.
LAP_SECONDS = 900.0  # to send it, to wait for those before it, and to be checked
LONGEST_WAIT = 0.05  # s

NONSENSE = "The server sent something that Tandem does not understand."
TOO_SLOW = "The server is taking too long to answer. Try again in a while."
LOST = "The connection to the server was lost. Try again."
DECLINES: dict[DeclineReason, str] = {
    "no boards": "That server keeps no leaderboards. A game hosted from the menu never does.",
    "busy": "The server is busy just now. Try again in a minute.",
    "too often": "That is more than the server takes in a short time. Try again in a minute or two.",
    "name taken": "Someone else has that name on this server. Choose another.",
    "blank name": "A name needs a letter or a number in it.",
    "no entry": "That entry has just been bettered or removed.",
    "lap refused": "The server did not count the lap.",
    "disk full": "The server has no room for more laps. Its owner can make some.",
    "fault": "Something went wrong on the server. Try again in a while.",
}
GOODBYES: dict[GoodbyeReason, str] = {
    "wrong secret": "Your invite is not this server's latest. Ask its owner for the new one.",
    "full": DECLINES["busy"],
    "stopped": "The server has stopped. Try again in a while.",
    "last round": "The server has stopped. Try again in a while.",
}
ENDINGS: dict[Ending, str] = {
    Ending.NO_ANSWER: "The server did not answer. It may be switched off, or you may be offline.",
    Ending.NO_ROUTE: "This computer has no network that leads to the server. Are you online?",
    Ending.NO_SUCH_HOST: LINK_ENDINGS[Ending.NO_SUCH_HOST].text,
    Ending.WRONG_IDENTITY: "Another server is at that address now, so the invite is old. Ask for a new one.",
    Ending.BROKE_LIMITS: NONSENSE,
}

A = TypeVar("A")

log = logging.getLogger("tandem.online")


class BoardError(Exception):
    """Its text is for the player."""

    def __init__(self, text: str, reason: DeclineReason | None = None) -> None:
        super().__init__(text)
        self.reason = reason
        """None unless the server declined the request, after which the visit can go on."""


class BoardClient:
    """It takes over the endpoint. Any request may raise BoardError. Always `close` it."""

    def __init__(
        self, endpoint: Endpoint, clock: Callable[[], float], visit: Visit, gives_up: Callable[[], bool] = lambda: False
    ) -> None:
        """`gives_up` is asked again and again during every wait."""
        self.server_name = ""
        """Empty until the first request."""
        self.failure = ""
        """Why the visit is over, once it is."""
        self._endpoint = endpoint
        self._clock = clock
        self._visit = visit
        self._gives_up = gives_up
        self._link: Link | None = None
        self._greeted = False
        self._answers: deque[object] = deque(maxlen=2)  # An honest server sends one, and perhaps a goodbye.

    def page(self, board: str, first: int | None = None) -> BoardPage:
        return self._ask(ReadBoard(board, first), BoardPage)

    def ghost(self, entry: int) -> bytes:
        """A replay file."""
        return self._ask(FetchGhost(entry), EntryGhost, GHOST_SECONDS).replay

    def send_lap(self, name: str, replay_file: bytes) -> LapCounted:
        if not 0 < len(replay_file) <= MAX_LAP_BYTES:
            limit = f"A server takes laps of up to {MAX_LAP_BYTES // 10**6} MB"
            raise BoardError(f"{limit}, and this one has {len(replay_file) / 1e6:.1f} MB.", "lap refused")
        self._ask(OfferLap(name, len(replay_file)), Done)
        return self._ask(SendLap(replay_file), LapCounted, LAP_SECONDS)

    def rename(self, name: str) -> None:
        self._ask(Rename(name), Done)

    def remove_own_entry(self, board: str) -> None:
        self._ask(RemoveOwnEntry(board), Done)

    def keep_alive(self) -> None:
        """Call it often between requests. It never blocks."""
        try:
            for event in self._endpoint.poll():
                if not self.failure:
                    self._handle(event)
        except ProtocolError as error:
            log.warning("The server broke the protocol: %r", str(error)[:200])
            self.failure = NONSENSE
        self._endpoint.flush()

    def close(self) -> None:
        self._endpoint.close()

    def _ask(self, request: BoardRequest, kind: type[A], seconds: float = ANSWER_SECONDS) -> A:
        if not self.server_name:
            self.server_name = self._wait_for(BoardsOpen, ANSWER_SECONDS).server
        if self._link and not self.failure:
            self._link.send(encode(request))
        return self._wait_for(kind, seconds)

    def _wait_for(self, kind: type[A], seconds: float) -> A:
        deadline = self._clock() + seconds
        self.keep_alive()
        while not (self._answers or self.failure):
            if self._gives_up() or self._clock() > deadline:
                self.failure = TOO_SLOW
            else:
                self._endpoint.wait(LONGEST_WAIT)
                self.keep_alive()
        if not self._answers:
            raise BoardError(self.failure)
        answer = self._answers.popleft()
        if isinstance(answer, kind):
            return answer
        if not isinstance(answer, Declined):
            self.failure = NONSENSE
            raise BoardError(NONSENSE)
        text = DECLINES[answer.reason]
        if kind is BoardsOpen:
            self.failure = text
        raise BoardError(f"{text[:-1]}: {answer.detail}." if answer.detail else text, answer.reason)

    def _handle(self, event: Opened | Received | Closed) -> None:
        match event:
            case Opened(link):
                self._link = link
                link.send(OWN_GREETING.pack())
            case Closed(_, ending):
                self.failure = ENDINGS.get(ending, LOST)
            case Received(is_datagram=True):
                raise ProtocolError("a visit has no datagrams")
            case Received(link, data) if not self._greeted:
                self._greeted = True
                if OWN_GREETING.can_play_with(server := Greeting.unpack(data)):
                    link.send(encode(self._visit))
                else:
                    self.failure = _other_version(server)
            case Received(_, data):
                answer = decode_answer(data)
                if isinstance(answer, Goodbye):
                    self.failure = GOODBYES.get(answer.reason, LOST)
                else:
                    self._answers.append(answer)


def _other_version(server: Greeting) -> str:
    advice = "Update your game to use its boards." if server > OWN_GREETING else "Its owner must update it."
    return f"The server has Tandem {server.release_text}, and you have {OWN_GREETING.release_text}. {advice}"
