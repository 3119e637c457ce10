"""Real QUIC endpoints on loopback sockets, with a clock that the test moves."""

import socket
import sys
from collections import defaultdict
from contextlib import ExitStack
from unittest.mock import patch

from benchmarks.online.network import PERFECT
from benchmarks.online.relay import LOOPBACK, Relay
from game.online.network.identity import Identity
from game.online.network.invite import Address
from game.online.network.link import Closed, Opened, Received
from game.online.network.quic import QuicClient, QuicServer, endpoint

IDENTITY = Identity(bytes(range(32)))
STEP = 1 / 240  # s


class Loopback(ExitStack):
    def __init__(self):
        super().__init__()
        self.now = 100.0
        self.endpoints = []
        self.relays = []
        self.events = defaultdict(list)  # by endpoint
        # Nobody answers while one thread closes an endpoint, so there is nothing to wait for.
        self.enter_context(patch.object(endpoint, "CLOSE_SECONDS", 0.0))
        self._marker = self.enter_context(socket.socket(type=socket.SOCK_DGRAM))
        self._marker.bind((LOOPBACK, 0))
        self._marker.settimeout(30.0)
        self.server = self.serve()
        self.address = Address(LOOPBACK, self.server.port)

    def clock(self):
        return self.now

    def add(self, new):
        self.endpoints.append(new)
        self.callback(new.close)
        return new

    def serve(self, identity=IDENTITY, bind=LOOPBACK):
        return self.add(QuicServer(identity, bind, 0, clock=self.clock))

    def relay(self, conditions=PERFECT, seed=0, kind=Relay):
        self.relays.append(kind(self.server.port, conditions, seed, self.clock))
        self.callback(self.relays[-1].close)
        return self.relays[-1]

    def client(self, *addresses):
        return self.add(QuicClient(addresses or [self.address], IDENTITY.fingerprint, clock=self.clock))

    def join(self, *addresses):
        """A new client, its link, and the server's link to it."""
        known = len(self.links(self.server))
        client = self.client(*addresses)
        self.until(lambda: self.links(client) and len(self.links(self.server)) > known)
        return client, self.links(client)[0], self.links(self.server)[-1]

    def step(self, seconds=STEP):
        self.now += seconds
        for each in self.endpoints:
            self.events[each] += each.poll()
            each.flush()
            self.settle()
            for relay in self.relays:
                relay.step()
            self.settle()

    def settle(self):
        """Waits for what was sent to arrive. macOS delivers on another thread, which the clock could outrun."""
        if sys.platform == "darwin":
            self._marker.sendto(b"marker", self._marker.getsockname())
            self._marker.recv(16)

    def run(self, seconds, step=STEP):
        for _ in range(round(seconds / step)):
            self.step(step)

    def until(self, is_done, seconds=15.0, step=STEP):
        deadline = self.now + seconds
        while not is_done():
            assert self.now < deadline
            self.step(step)

    def links(self, of):
        return [event.link for event in self.events[of] if isinstance(event, Opened)]

    def endings(self, of):
        return [event.ending for event in self.events[of] if isinstance(event, Closed)]

    def messages(self, of):
        return [event.data for event in self.events[of] if isinstance(event, Received) and not event.is_datagram]

    def datagrams(self, of):
        return [event.data for event in self.events[of] if isinstance(event, Received) and event.is_datagram]
