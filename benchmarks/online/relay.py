"""A UDP relay on loopback. It gives real sockets the delay, jitter and loss of a network, and counts the bytes."""

import heapq
import random
import select
import socket
import time
from collections.abc import Callable
from dataclasses import dataclass
from itertools import count
from threading import Event, Thread
from typing import Self

from game.online.network.invite import Address
from game.online.network.quic import udp
from game.online.network.quic.udp import SocketAddress

from .network import PERFECT, Conditions

LOOPBACK = "127.0.0.1"
HEADER_BYTES = 28  # of IPv4 and UDP. IPv6 takes 20 more.
MAX_WAIT = 0.05  # s


@dataclass
class Traffic:
    """What was sent one way, lost packets included."""

    packets: int = 0
    bytes: int = 0  # with the headers of IP and UDP


class Relay:
    """Clients join at its `address`. It counts them all together, so give each player a relay to count them apart.

    In a `with` block it runs on a thread of its own. Otherwise call `step` often, and `close` at the end.
    """

    def __init__(
        self,
        server_port: int,
        conditions: Conditions = PERFECT,
        seed: int = 0,
        clock: Callable[[], float] = time.perf_counter,
    ) -> None:
        self.conditions = conditions  # of each way; may be changed at any time
        self.up = Traffic()  # towards the server
        self.down = Traffic()
        self._server = (LOOPBACK, server_port)
        self._random = random.Random(seed)
        self._clock = clock
        self._front = udp.open_socket(LOOPBACK, 0)
        self._backs: dict[SocketAddress, socket.socket] = {}  # by client
        self._order = count()
        self._on_the_way: list[tuple[float, int, socket.socket, bytes, SocketAddress]] = []
        self._stopping = Event()
        self._thread = Thread(target=self._run, name="relay", daemon=True)
        self.address = Address(LOOPBACK, self._front.getsockname()[1])

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stopping.set()
        self._thread.join()
        self.close()

    def step(self) -> None:
        while received := udp.receive(self._front):
            packet, client = received
            if packet:
                if client not in self._backs:
                    self._backs[client] = udp.open_socket(LOOPBACK, 0)
                self.carry(packet, self.up, self._backs[client], self._server)
        for client, back in self._backs.items():
            while received := udp.receive(back):
                if received[0]:
                    self.carry(received[0], self.down, self._front, client)
        while self._on_the_way and self._on_the_way[0][0] <= self._clock():
            udp.send(*heapq.heappop(self._on_the_way)[2:])

    def carry(self, packet: bytes, way: Traffic, out_of: socket.socket, to: SocketAddress) -> None:
        way.packets += 1
        way.bytes += len(packet) + HEADER_BYTES
        delay, jitter, loss = self.conditions
        if self._random.random() >= loss:
            arrival = self._clock() + delay + self._random.uniform(-jitter, jitter)
            heapq.heappush(self._on_the_way, (arrival, next(self._order), out_of, packet, to))

    def rebind(self) -> None:
        """The server sees the clients at new ports from now on, as when a router forgets them. Not for the thread."""
        old, self._backs = self._backs, {client: udp.open_socket(LOOPBACK, 0) for client in self._backs}
        for back in old.values():
            back.close()

    def close(self) -> None:
        for udp_socket in (self._front, *self._backs.values()):
            udp_socket.close()

    def _run(self) -> None:
        while not self._stopping.is_set():
            wait = self._on_the_way[0][0] - self._clock() if self._on_the_way else MAX_WAIT
            select.select([self._front, *self._backs.values()], (), (), min(max(wait, 0.0), MAX_WAIT))
            self.step()
