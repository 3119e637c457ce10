"""A client's endpoint. It tries all of a server's addresses at once, and keeps the first that proves itself."""

import socket
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from ipaddress import ip_address
from queue import SimpleQueue
from threading import Thread

from ..invite import Address
from ..link import DEFAULT_CLIENT_MESSAGE_BYTES, Closed, Ending
from . import udp
from .connection import QuicSession
from .endpoint import MAX_PACKETS_A_POLL, QuicEndpoint
from .link import HANDSHAKE_SECONDS, QuicLink
from .udp import SocketAddress

MAX_RATE = 20_000  # a second, on the link
MAX_ADDRESSES_A_NAME = 4
# When every address has failed, the first of these that happened to any of them is the likeliest cause.
FAILURES = (Ending.WRONG_IDENTITY, Ending.NO_ANSWER, Ending.NO_SUCH_HOST, Ending.NO_ROUTE)


class UnopenedLink:
    """Stands in the `Closed` event of a client that reached no server."""

    address = ""
    round_trip = 0.0
    backlog = 0
    max_message_bytes = 0

    def send(self, message: bytes) -> None:
        """A closed link sends nothing."""

    def send_datagram(self, datagram: bytes) -> None:
        """A closed link sends nothing."""

    def close(self) -> None:
        """It is closed already."""


class QuicClient(QuicEndpoint):
    def __init__(
        self,
        addresses: Sequence[Address],
        fingerprint: bytes,
        max_message_bytes: int = DEFAULT_CLIENT_MESSAGE_BYTES,
        clock: Callable[[], float] = time.perf_counter,
    ) -> None:
        """It never blocks or raises. `poll` tells how it went, with one `Opened` or one `Closed`."""
        super().__init__(max_message_bytes, MAX_RATE, clock)
        self._fingerprint = fingerprint
        self._is_connecting = True
        self._failures: set[Ending] = set()
        self._tried: set[SocketAddress] = set()
        self._resolved: SimpleQueue[list[SocketAddress]] = SimpleQueue()
        self._unresolved = len(addresses)
        self._resolve_by = clock() + HANDSHAKE_SECONDS
        for address in addresses:
            try:
                self._resolved.put([(str(ip_address(address.host)), address.port)])
            except ValueError:
                # Nothing can interrupt a lookup, so its thread is a daemon, which cannot keep the game from ending.
                Thread(target=self._resolve, args=(address,), name="name lookup", daemon=True).start()
        self._connect()

    def link_opened(self, link: QuicLink) -> None:
        self._stop_connecting()
        for other in list(self.due):
            if other is not link:
                other.close()

    def link_ended(self, link: QuicLink, ending: Ending) -> None:
        if ending != Ending.LOST:
            self._failures.add(Ending.WRONG_IDENTITY)
        else:
            self._failures.add(Ending.NO_ANSWER if link.has_route else Ending.NO_ROUTE)
        self._sockets = tuple(other for other in self._sockets if other is not link.socket)
        link.socket.close()

    def route(self, link: QuicLink, connection_id: bytes, is_in_use: bool) -> None:
        """Each link has a socket of its own, so ids are not needed."""

    def _read(self) -> None:
        for link in list(self.due):
            for _ in range(MAX_PACKETS_A_POLL):
                if link not in self.due or not (received := udp.receive(link.socket)):
                    break
                # The keys show whether a packet is the server's. Where it came from shows nothing.
                link.receive(received[0], link.peer, self.clock())
        if self._is_connecting:
            self._connect()

    def _resolve(self, address: Address) -> None:
        found: list[SocketAddress] = []
        with suppress(OSError, UnicodeError):
            found = [entry[-1] for entry in socket.getaddrinfo(address.host, address.port, type=socket.SOCK_DGRAM)]
        ipv4 = [entry for entry in found if ":" not in entry[0]]
        ipv6 = [entry for entry in found if ":" in entry[0]]
        self._resolved.put(ipv4[:MAX_ADDRESSES_A_NAME] + ipv6[:MAX_ADDRESSES_A_NAME])

    def _connect(self) -> None:
        while not self._resolved.empty():
            self._unresolved -= 1
            if not (found := self._resolved.get()):
                self._failures.add(Ending.NO_SUCH_HOST)
            for address in found:
                self._try(address)
        if not self.due and (not self._unresolved or self.clock() >= self._resolve_by):
            self._stop_connecting()
            if self._unresolved:
                self._failures.add(Ending.NO_SUCH_HOST)
            ending = min(self._failures, key=FAILURES.index, default=Ending.NO_ROUTE)
            self.events.append(Closed(UnopenedLink(), ending))

    def _try(self, address: SocketAddress) -> None:
        if address[:2] in self._tried:
            return
        self._tried.add(address[:2])
        try:
            udp_socket = udp.socket_towards(address)
        except OSError:
            self._failures.add(Ending.NO_ROUTE)
            return
        self._sockets += (udp_socket,)
        link = QuicLink(self, QuicSession.to_server(address, self._fingerprint, self.clock()), udp_socket, address)
        link.flush(self.clock())
        if not link.has_route:
            link.on_end(Ending.LOST)

    def _stop_connecting(self) -> None:
        self._is_connecting = False
