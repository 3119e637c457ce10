"""Requests to a server's leaderboards, made on a thread so that no frame waits for one."""

import logging
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from pathlib import Path
from threading import Event, Lock, Thread
from typing import Any, TypeVar

from game.online.network.identity import Identity
from game.online.network.invite import Invite
from game.online.network.quic import QuicClient
from game.online.protocol.boards import MAX_LAP_MESSAGE_BYTES, Visit
from models.formats.files import FileError

from .board_client import BoardClient, BoardError
from .connection import KEY_FILE, token_for

LINGER_SECONDS = 15.0  # for which the link stays open after a request. The server would close it at twice that.
KEEP_ALIVE_SECONDS = 0.02  # between looks at a link that has no request on it
OWN_FAULT = "A fault in Tandem stopped that. The log says more."

T = TypeVar("T")

log = logging.getLogger("tandem.online")


def open_client(invite: Invite, data_folder: Path, gives_up: Callable[[], bool] = lambda: False) -> BoardClient:
    """As the player whose key is in that folder. Raises BoardError."""
    try:
        key = Identity.load_or_create(data_folder / KEY_FILE)
    except FileError as error:
        # A stand-in key, which will do for one race, would take a name that the player could never use again.
        raise BoardError(f"The key that owns your name cannot be used: {error.__cause__}.") from error
    endpoint = QuicClient(invite.addresses, invite.fingerprint, MAX_LAP_MESSAGE_BYTES)
    return BoardClient(endpoint, time.perf_counter, Visit(invite.secret, token_for(key, invite.fingerprint)), gives_up)


class BoardConnection:
    """It has a link and a thread only from a request until a little after it, and none of its methods blocks."""

    def __init__(self, invite: Invite, data_folder: Path) -> None:
        self._invite = invite
        self._data_folder = data_folder
        self._jobs: deque[tuple[Callable[[BoardClient], Any], Future[Any]]] = deque()
        self._lock = Lock()
        self._wake = Event()
        self._is_running = False
        self._is_closed = False
        self._is_abandoned = False

    def ask(self, job: Callable[[BoardClient], T]) -> Future[T]:
        """Jobs run in order. The only exception that the future may hold is a BoardError."""
        future: Future[T] = Future()
        with self._lock:
            self._jobs.append((job, future))
            self._wake.set()
            if not self._is_running:
                self._is_running = True
                Thread(target=self._run, name="boards", daemon=True).start()
        return future

    def close(self, finish: bool = False) -> None:
        """With `finish`, the jobs that have been asked for are done first."""
        self._is_abandoned = not finish
        self._is_closed = True
        self._wake.set()

    def _run(self) -> None:
        client: BoardClient | None = None
        leave_at = 0.0
        while True:
            with self._lock:
                self._wake.clear()
                asked = self._jobs.popleft() if self._jobs else None
                if not asked and (self._is_closed or not client or time.perf_counter() > leave_at):
                    self._is_running = False
                    break
            if asked:
                client = self._do(*asked, client)
                leave_at = time.perf_counter() + LINGER_SECONDS
            elif client:
                self._wake.wait(KEEP_ALIVE_SECONDS)
                client.keep_alive()
            if client and client.failure:
                client.close()
                client = None
        if client:
            client.close()

    def _do(self, job: Callable[[BoardClient], T], future: Future[T], client: BoardClient | None) -> BoardClient | None:
        """Returns the client that it used."""
        if self._is_abandoned:
            future.cancel()
            return client
        try:
            client = client or open_client(self._invite, self._data_folder, lambda: self._is_abandoned)
            future.set_result(job(client))
        except BoardError as error:
            future.set_exception(error)
        except Exception:  # The screen would otherwise wait for ever.
            log.exception("A request to the leaderboards failed.")
            future.set_exception(BoardError(OWN_FAULT))
        return client
