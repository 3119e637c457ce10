"""The server's endpoint: one socket, a link for each client, and limits on who may start one."""

import time
from collections import Counter
from collections.abc import Callable

from .. import addresses
from ..identity import Identity
from ..link import DEFAULT_SERVER_MESSAGE_BYTES, Ending
from . import udp
from .connection import QuicSession
from .endpoint import MAX_PACKETS_A_POLL, QuicEndpoint
from .link import QuicLink
from .retry import AddressValidator, ProvenRequest, destination_id
from .udp import SocketAddress

MAX_RATE = 4000  # a second, on one link. A race takes about 100, and a track at full speed up to 2000.
MAX_HANDSHAKES_A_POLL = 4  # Each takes about a millisecond.
# The limits for one address leave room for a whole game of players who sit behind one router.
MAX_LINKS = 400
MAX_LINKS_AN_ADDRESS = 100
MAX_HALF_OPEN = 128  # Past this the oldest goes, since an honest handshake is over in one round trip.
MAX_HALF_OPEN_AN_ADDRESS = 32
MAX_HANDSHAKES_A_SECOND = 100
MAX_HANDSHAKES_A_SECOND_AN_ADDRESS = 32


class QuicServer(QuicEndpoint):
    def __init__(
        self,
        identity: Identity,
        bind: str,
        port: int,
        max_message_bytes: int = DEFAULT_SERVER_MESSAGE_BYTES,
        clock: Callable[[], float] = time.perf_counter,
    ) -> None:
        """An empty `bind` means every address, IPv4 and IPv6. Port 0 takes a free one. Raises FileError."""
        super().__init__(max_message_bytes, MAX_RATE, clock)
        self._identity = identity
        self._socket = udp.listen(bind, port)
        self._sockets = (self._socket,)
        self.port: int = self._socket.getsockname()[1]
        self._validator = AddressValidator()
        self._is_accepting = True
        self._by_id: dict[bytes, QuicLink] = {}
        self._households: dict[QuicLink, str] = {}
        self._half_open: dict[QuicLink, str] = {}  # the same, of the links whose handshake is not done; oldest first
        self._second = 0
        self._handshakes: Counter[str] = Counter()  # in that second, by household

    def link_opened(self, link: QuicLink) -> None:
        del self._half_open[link]

    def link_ended(self, link: QuicLink, ending: Ending) -> None:
        del self._households[link]
        self._half_open.pop(link, None)
        self._by_id = {connection_id: other for connection_id, other in self._by_id.items() if other is not link}

    def route(self, link: QuicLink, connection_id: bytes, is_in_use: bool) -> None:
        if is_in_use:
            self._by_id.setdefault(connection_id, link)
        elif self._by_id.get(connection_id) is link:
            del self._by_id[connection_id]

    def _read(self) -> None:
        handshakes = 0
        for _ in range(MAX_PACKETS_A_POLL):
            if handshakes >= MAX_HANDSHAKES_A_POLL or not (received := udp.receive(self._socket)):
                return
            packet, source = received
            now = self.clock()
            if link := self._by_id.get(destination_id(packet)):
                link.receive(packet, source, now)
            elif self._is_accepting:
                answer = self._validator.examine(packet, source, now)
                if isinstance(answer, bytes):
                    udp.send(self._socket, answer, source)
                elif answer and (link := self._accept(answer, source, now)):
                    link.receive(packet, source, now)
                    handshakes += 1

    def _accept(self, request: ProvenRequest, source: SocketAddress, now: float) -> QuicLink | None:
        """None if a limit is reached. The client asks again by itself."""
        household = addresses.household(udp.plain_host(source))
        if int(now) != self._second:
            self._second = int(now)
            self._handshakes.clear()
        if (
            self._handshakes[household] >= MAX_HANDSHAKES_A_SECOND_AN_ADDRESS
            or self._handshakes.total() >= MAX_HANDSHAKES_A_SECOND
            or len(self._households) >= MAX_LINKS
            or list(self._households.values()).count(household) >= MAX_LINKS_AN_ADDRESS
            or list(self._half_open.values()).count(household) >= MAX_HALF_OPEN_AN_ADDRESS
        ):
            return None
        if len(self._half_open) >= MAX_HALF_OPEN:
            next(iter(self._half_open)).close()
        self._handshakes[household] += 1
        connection = QuicSession.to_client(self._identity, request)
        link = QuicLink(self, connection, self._socket, source)
        self._households[link] = self._half_open[link] = household
        self.route(link, request.retry_id, True)
        self.route(link, connection.host_cid, True)
        return link

    def _stop_connecting(self) -> None:
        self._is_accepting = False
