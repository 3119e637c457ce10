"""One board as the player sees it, and what they ask of its server. It needs no window, and never blocks."""

from collections.abc import Callable
from concurrent.futures import Future
from pathlib import Path
from typing import Any, Literal, NamedTuple, TypeVar

from game.online.client.board_client import NONSENSE, BoardClient, BoardError
from game.online.client.board_connection import BoardConnection
from game.online.protocol.boards import (
    LEADERS,
    MAX_UNPACKED_LAP_BYTES,
    PAGE_ENTRIES,
    BoardEntry,
    BoardPage,
)
from game.race.laps import clock_text
from game.replay.contents import Replay
from game.replay.file import decode, file_to_share
from models.formats.files import FileError

T = TypeVar("T")
Activity = Literal["reading", "sending", "fetching", "changing"]


class News(NamedTuple):
    text: str = ""
    is_problem: bool = False


class _Reading(NamedTuple):
    server_name: str
    page: BoardPage
    news: str


class _Request(NamedTuple):
    activity: Activity
    future: Future[Any]
    then: Callable[[Any], object]


class BoardBrowser:
    """It makes one request at a time, and ignores any other meanwhile. Call `update` every frame. Always `close` it."""

    def __init__(self, connection: BoardConnection, board: str, notify: Callable[[str], object]) -> None:
        """`notify` is called on another thread, with the fate of a lap that was still on its way at `close`."""
        self.page: BoardPage | None = None
        self.server_name = ""
        self.news = News()
        self.is_name_refused = False
        """Whether that is why the last request failed."""
        self._connection = connection
        self._board = board
        self._notify = notify
        self._request: _Request | None = None

    @property
    def activity(self) -> Activity | None:
        return self._request.activity if self._request else None

    def update(self) -> bool:
        """Returns whether anything has changed."""
        if not (self._request and self._request.future.done()):
            return False
        request, self._request = self._request, None
        try:
            request.then(request.future.result())
        except BoardError as error:
            self.news = News(str(error), is_problem=True)
            self.is_name_refused = error.reason in ("name taken", "blank name")
            if error.reason == "no entry":
                self._ask("reading", lambda client: self._read(client, self._first), self._show, keeps_news=True)
        return True

    def read(self, first: int | None = None) -> None:
        """From that rank, or else round the player's own entry."""
        self._ask("reading", lambda client: self._read(client, first), self._show)

    def can_turn(self, pages: int) -> bool:
        if not (self.page and self.page.entries):
            return False
        return self._first > LEADERS + 1 if pages < 0 else self.page.entries[-1].rank < self.page.size

    def turn(self, pages: int) -> None:
        if self.can_turn(pages):
            self.read(max(1, self._first + pages * PAGE_ENTRIES))

    def send(self, name: str, ghost_file: Path) -> None:
        def send(client: BoardClient) -> _Reading:
            try:
                counted = client.send_lap(name, file_to_share(ghost_file))
            except FileError as error:
                raise BoardError(f"The lap cannot be sent: {error}.") from error
            reading = self._read(client)
            return reading._replace(news=_fate_of_lap(counted.time, counted.is_best, reading.page))

        self._ask("sending", send, self._show)

    def rename(self, name: str) -> None:
        def rename(client: BoardClient) -> _Reading:
            client.rename(name)
            return self._read(client, news=f"You are now {name} on every board of this server.")

        self._ask("changing", rename, self._show)

    def remove_own_entry(self) -> None:
        def remove(client: BoardClient) -> _Reading:
            client.remove_own_entry(self._board)
            return self._read(client, news="Your lap is off the board. You still have it, and can send it again.")

        self._ask("changing", remove, self._show)

    def fetch_ghost(self, entry: BoardEntry, then: Callable[[Replay], object]) -> None:
        def fetch(client: BoardClient) -> Replay:
            try:
                return decode(client.ghost(entry.id), "the ghost", MAX_UNPACKED_LAP_BYTES)
            except FileError as error:
                raise BoardError(NONSENSE) from error

        self._ask("fetching", fetch, then)

    def close(self) -> None:
        """A lap or a change that is on its way is seen through."""
        is_wanted = self.activity in ("sending", "changing")
        if self._request and is_wanted:
            self._request.future.add_done_callback(
                lambda done: self._notify(str(done.exception() or done.result().news))
            )
        self._connection.close(finish=is_wanted)

    @property
    def _first(self) -> int:
        return self.page.entries[0].rank if self.page and self.page.entries else 1

    def _ask(
        self, activity: Activity, job: Callable[[BoardClient], T], then: Callable[[T], object], keeps_news: bool = False
    ) -> None:
        if not self._request:
            self._request = _Request(activity, self._connection.ask(job), then)
            self.is_name_refused = False
            if not keeps_news:
                self.news = News()

    def _read(self, client: BoardClient, first: int | None = None, news: str = "") -> _Reading:
        page = client.page(self._board, first)
        return _Reading(client.server_name, page, news)

    def _show(self, reading: _Reading) -> None:
        self.server_name, self.page, news = reading
        if news:
            self.news = News(news)


def _fate_of_lap(milliseconds: int, is_best: bool, page: BoardPage) -> str:
    time = clock_text(milliseconds / 1000)
    if not is_best:
        return f"Your {time} is good, but the lap that you sent before is at least as quick."
    if not page.own:
        return f"Your {time} counts."
    if page.own.rank == 1:
        return f"Your {time} counts, and it tops the board!"
    return f"Your {time} counts. You are number {page.own.rank:,} of {page.size:,}."
