"""A network in simulated time, with delay, jitter and loss. It meets the same interface as the real one."""

import heapq
import random
from collections.abc import Callable
from itertools import count
from typing import NamedTuple

from game.online.network.link import (
    DEFAULT_CLIENT_MESSAGE_BYTES,
    DEFAULT_SERVER_MESSAGE_BYTES,
    IDLE_SECONDS,
    MAX_DATAGRAM_BYTES,
    Closed,
    Ending,
    Event,
    Opened,
    Received,
)

MIN_RESEND_SECONDS = 0.03  # on top of a round trip, before a lost message is sent again


class Conditions(NamedTuple):
    """Of one way between a player and the server."""

    delay: float = 0.0  # s, on average
    jitter: float = 0.0  # s by which a packet may be earlier or later than that
    loss: float = 0.0  # share of the packets

    @staticmethod
    def end_to_end(delay: float, jitter: float, loss: float) -> "Conditions":
        """For each of the two ways that together lead from a car's owner to its viewer."""
        return Conditions(0.5 * delay, 0.5 * jitter, 1.0 - (1.0 - loss) ** 0.5)


PERFECT = Conditions()


class SimulatedNetwork:
    """Its `clock` moves only in `advance`. It has one server."""

    def __init__(self, seed: int = 0) -> None:
        self.now = 0.0
        self.random = random.Random(seed)
        self.server = SimulatedEndpoint(self, DEFAULT_SERVER_MESSAGE_BYTES)
        self._order = count()
        self._due: list[tuple[float, int, Callable[[], None]]] = []
        self._hosts = count(1)

    def clock(self) -> float:
        return self.now

    def connect(self, conditions: Conditions = PERFECT, address: str = "") -> "SimulatedEndpoint":
        """A new client's endpoint. Its link is `links[0]`, and opens after a round trip."""
        client = SimulatedEndpoint(self, DEFAULT_CLIENT_MESSAGE_BYTES)
        up = SimulatedLink(self, client, conditions, "192.0.2.1")
        down = SimulatedLink(self, self.server, conditions, address or f"2001:db8:{next(self._hosts):x}::1")
        up.other_end, down.other_end = down, up
        for link in (up, down):
            link.endpoint.links.append(link)
        self.at(self.now + 2.0 * conditions.delay, lambda: self.server.events.append(Opened(down)))
        self.at(self.now + 2.0 * conditions.delay, lambda: client.events.append(Opened(up)))
        return client

    def at(self, time: float, action: Callable[[], None]) -> None:
        heapq.heappush(self._due, (time, next(self._order), action))

    def advance(self, seconds: float) -> None:
        self.now += seconds
        while self._due and self._due[0][0] <= self.now:
            heapq.heappop(self._due)[2]()


class SimulatedEndpoint:
    def __init__(self, network: SimulatedNetwork, max_message_bytes: int) -> None:
        self._network = network
        self.max_message_bytes = max_message_bytes  # of each new link
        self.links: list[SimulatedLink] = []
        self.events: list[Event] = []

    def poll(self) -> list[Event]:
        for link in self.links:
            if self._network.now > link.cut_at + IDLE_SECONDS:
                link.end(Ending.LOST)
        events, self.events = self.events, []
        return [event for event in events if not getattr(event.link, "closed_here", False)]

    def flush(self) -> None:
        """Whatever is sent has left at once."""

    def wait(self, seconds: float) -> None:
        self._network.advance(seconds)

    def close(self) -> None:
        for link in self.links.copy():
            link.close()


class SimulatedLink:
    other_end: "SimulatedLink"

    def __init__(
        self, network: SimulatedNetwork, endpoint: SimulatedEndpoint, conditions: Conditions, address: str
    ) -> None:
        self._network = network
        self.endpoint = endpoint
        self.conditions = conditions
        self.address = address
        self.max_message_bytes = endpoint.max_message_bytes
        self.backlog = 0
        self.cut_at = float("inf")
        self.closed_here = False
        self._open = True
        self._last_arrival = network.now + conditions.delay  # of a message; none may overtake it
        self._held: list[bytes] = []  # messages that wait for a cut line to be mended

    @property
    def round_trip(self) -> float:
        return self.conditions.delay + self.other_end.conditions.delay

    def cut(self) -> None:
        """Nothing gets through either way, as when a cable is pulled or a process is killed."""
        self.cut_at = self.other_end.cut_at = self._network.now

    def mend(self) -> None:
        for end in (self, self.other_end):
            end.cut_at = float("inf")
            held, end._held = end._held, []
            for message in held:
                end.backlog -= len(message)
                end.send(message)

    def send(self, message: bytes) -> None:
        if not self._open:
            return
        self.backlog += len(message)
        if self._is_cut:
            self._held.append(message)
            return

        def arrive() -> None:
            self.backlog -= len(message)
            self.other_end._receive(message, is_datagram=False)

        self._in_order(arrive)

    def send_datagram(self, datagram: bytes) -> None:
        if len(datagram) > MAX_DATAGRAM_BYTES:
            raise ValueError("the datagram is too long")
        if self._open and not self._is_cut and not self._is_lost():
            self._network.at(self._arrival(), lambda: self.other_end._receive(datagram, is_datagram=True))

    def close(self) -> None:
        if self._open and not self._is_cut:
            self._in_order(lambda: self.other_end.end(Ending.CLOSED))
        self.closed_here = True
        self.end(Ending.CLOSED)

    def end(self, ending: Ending) -> None:
        if self._open:
            self._open = False
            self.endpoint.links = [link for link in self.endpoint.links if link is not self]
            self.endpoint.events.append(Closed(self, ending))

    @property
    def _is_cut(self) -> bool:
        return self.cut_at <= self._network.now

    def _is_lost(self) -> bool:
        return self._network.random.random() < self.conditions.loss

    def _arrival(self) -> float:
        delay, jitter, _ = self.conditions
        return self._network.now + delay + self._network.random.uniform(-jitter, jitter)

    def _in_order(self, action: Callable[[], None]) -> None:
        arrival = self._arrival()
        while self._is_lost():
            arrival += self.round_trip + MIN_RESEND_SECONDS
        self._last_arrival = max(self._last_arrival, arrival)
        self._network.at(self._last_arrival, action)

    def _receive(self, data: bytes, is_datagram: bool) -> None:
        if self._open and not is_datagram and len(data) > self.max_message_bytes:
            self._in_order(lambda: self.other_end.end(Ending.CLOSED))
            self.end(Ending.BROKE_LIMITS)
        if self._open:
            self.endpoint.events.append(Received(self, data, is_datagram))
