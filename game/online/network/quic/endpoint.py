"""What a server's endpoint and a client's have in common: when to read, when to flush and how long to wait."""

import select
import socket
import time
from abc import ABC, abstractmethod
from collections.abc import Callable
from math import inf

from ..link import Ending, Event
from .link import QuicLink

MAX_PACKETS_A_POLL = 500
# Another thread may bring a timer forward during a wait, and a name may be resolved. Neither wakes the waiter.
MAX_WAIT = 0.05  # s
CLOSE_SECONDS = 1.0  # of real time, for which `close` blocks at most


class QuicEndpoint(ABC):
    def __init__(self, max_message_bytes: int, max_rate: int, clock: Callable[[], float]) -> None:
        self.max_message_bytes = max_message_bytes
        self.max_rate = max_rate
        self.clock = clock
        self.events: list[Event] = []
        self.due: dict[QuicLink, float] = {}  # It has every link that has not ended.
        # `wait` may run on another thread, so it reads only these two, which are replaced and never changed in place.
        self._sockets: tuple[socket.socket, ...] = ()
        self._next_due = inf

    def poll(self) -> list[Event]:
        self._read()
        events, self.events = self.events, []
        return events

    def flush(self) -> None:
        now = self.clock()
        next_due = min(self.due.values(), default=inf)
        if next_due <= now:
            for link in [link for link, due in self.due.items() if due <= now]:
                link.flush(now)
            next_due = min(self.due.values(), default=inf)
        self._next_due = next_due

    def wait(self, seconds: float) -> None:
        seconds = min(seconds, MAX_WAIT, self._next_due - self.clock())
        if seconds <= 0.0 or self.events:
            return
        try:
            select.select(self._sockets, (), (), seconds)
        except (OSError, ValueError):  # A socket was closed meanwhile, or there is none, which Windows refuses.
            time.sleep(seconds)

    def close(self) -> None:
        deadline = time.monotonic() + CLOSE_SECONDS
        self._stop_connecting()
        for link in list(self.due):
            link.close()
        self.flush()
        while self.due and time.monotonic() < deadline:
            self.wait(deadline - time.monotonic())
            self.poll()
            self.flush()
        for link in list(self.due):
            link.on_end(Ending.CLOSED)
        sockets, self._sockets = self._sockets, ()
        for udp_socket in sockets:
            udp_socket.close()
        self.events.clear()
        self._next_due = inf

    @abstractmethod
    def _read(self) -> None:
        """Hands the packets that are waiting to their links."""

    @abstractmethod
    def _stop_connecting(self) -> None:
        """No new link is to be made from now on."""
