"""Checks a track that the host has chosen, asks first if it is a real town, and puts it to the vote."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from typing import NamedTuple

from game.online.hosting.tracks import load_rotation
from game.screens.sharing.consent import ask_before_sending
from models.catalogue import TrackChoice
from models.formats.files import Source
from models.towns.privacy import real_town_name

from .game import OnlineGame


class _Checked(NamedTuple):
    title: str
    source: Source
    real_town: str | None


def _check(choice: TrackChoice) -> _Checked:
    title, source = load_rotation([choice])[0]
    return _Checked(title, source, real_town_name(source))


class TrackAdder:
    """Call `update` every frame. Always `close` it."""

    def __init__(self, game: OnlineGame, added: Callable[[str, Source], None]) -> None:
        self._game = game
        self._added = added
        self._worker = ThreadPoolExecutor(1, "checking")
        self._checking: tuple[Future[_Checked], Callable[[], None]] | None = None

    @property
    def is_busy(self) -> bool:
        return self._checking is not None

    def add(self, choice: TrackChoice, then: Callable[[], None]) -> None:
        """`then` is called once it has been sent. It does nothing while another is being checked."""
        self._checking = self._checking or (self._worker.submit(_check, choice), then)

    def update(self) -> None:
        """Raises FileError."""
        if self._checking and self._checking[0].done():
            (checking, then), self._checking = self._checking, None
            checked = checking.result()
            send = partial(self._send, checked, then)
            ask_before_sending(self._game.ui, checked.real_town, "Everyone who joins this game", "Send it", send)

    def close(self) -> None:
        self._worker.shutdown(wait=False)

    def _send(self, checked: _Checked, then: Callable[[], None]) -> None:
        self._game.add_track(checked.title, checked.source)
        self._added(checked.title, checked.source)
        then()
