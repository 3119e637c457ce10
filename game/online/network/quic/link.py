"""A link over QUIC: whole messages, limits on what the other end may send, keeping alive, and closing."""

import socket
from collections.abc import Callable
from typing import Protocol

from ..link import IDLE_SECONDS, MAX_DATAGRAM_BYTES, Closed, Ending, Event, Opened, Received
from . import udp
from .connection import MAX_ACK_DELAY, QuicSession, raise_if_interrupt
from .framing import MessageReader, MessageWriter
from .udp import SocketAddress

HANDSHAKE_SECONDS = 8.0
PING_INTERVAL = 1.0  # s
PING_PATIENCE = 0.1  # s for which a ping waits for a datagram to ride on
# A datagram's acknowledgement waits this long for one that goes the other way. At 30 a second, it always finds one.
ACK_PATIENCE = 0.9 * MAX_ACK_DELAY  # s
LINGER_SECONDS = 3.0  # that the last messages have to arrive
MAX_WAITING_DATAGRAMS = 64
MAX_HANDSHAKE_PACKETS = 100
# A long message goes in slices, at up to 1 MB/s. So no flush takes long, and the peer's rate limit is kept to.
SLICE_BYTES = 20_000
SLICE_SECONDS = 0.02
# For each such time that the stream has stood still, one more datagram in a row is dropped to make way for it.
STALL_SECONDS = 0.5
MAX_DROPPED_IN_A_ROW = 4
RESEND_SECONDS = 2.0  # after a long message has left, in which parts of it may well be sent again


class Owner(Protocol):
    """What a link needs of its endpoint."""

    clock: Callable[[], float]
    events: list[Event]
    due: dict["QuicLink", float]  # when each link is next to be flushed
    max_message_bytes: int
    max_rate: int  # a second, on one link: packets both ways, and the datagrams and messages that come in

    def link_opened(self, link: "QuicLink") -> None: ...
    def link_ended(self, link: "QuicLink", ending: Ending) -> None: ...
    def route(self, link: "QuicLink", connection_id: bytes, is_in_use: bool) -> None: ...


class QuicLink:
    def __init__(self, owner: Owner, connection: QuicSession, udp_socket: socket.socket, peer: SocketAddress) -> None:
        self.socket = udp_socket
        self.peer = peer  # where the handshake was made with
        self.address = udp.plain_host(peer)
        self.max_message_bytes = owner.max_message_bytes
        self.is_open = False  # It stays True once the handshake is done.
        self.has_route = True  # for the last packet
        self._owner = owner
        self._connection: QuicSession | None = connection  # None once the link has ended
        self._round_trip = connection.round_trip
        self._is_closing = False
        self._incoming = MessageReader()
        self._outgoing = MessageWriter()
        self._datagrams: list[bytes] = []
        self._unsent_bytes = 0  # that the connection holds
        self._owes_stream_end = False
        self._is_jammed = False
        self._dropped_in_a_row = 0
        self._brought_datagram = False  # of the packet that is being read
        self._count = 0  # of what the peer has sent or been sent since the last ping
        self._now = now = owner.clock()
        self._give_up_at = now + HANDSHAKE_SECONDS
        self._ping_at = self._slice_at = self._streaming_until = self._stream_moved_at = now
        connection.listener = self
        owner.due[self] = now

    @property
    def round_trip(self) -> float:
        return self._round_trip

    @property
    def backlog(self) -> int:
        """It leaves out what is on its way, which is never more than the window."""
        return self._outgoing.waiting_bytes + self._unsent_bytes

    def send(self, message: bytes) -> None:
        if self._connection and not self._is_closing:
            self._outgoing.add(message)
            self._owner.due[self] = 0.0

    def send_datagram(self, datagram: bytes) -> None:
        if len(datagram) > MAX_DATAGRAM_BYTES:
            raise ValueError("the datagram is too long")
        if self._connection and not self._is_closing and len(self._datagrams) < MAX_WAITING_DATAGRAMS:
            self._datagrams.append(datagram)
            self._owner.due[self] = 0.0

    def close(self) -> None:
        """Ends the stream. The other end closes the connection on reading that, when it has had every message."""
        if not self.is_open:
            self.on_end(Ending.CLOSED)
        elif self._connection and not self._is_closing:
            self._owes_stream_end = True
            self._give_up_at = self._owner.clock() + LINGER_SECONDS
            self._owner.due[self] = 0.0
        self._is_closing = True
        self._owner.events[:] = [event for event in self._owner.events if event.link is not self]

    def receive(self, packet: bytes, source: SocketAddress, now: float) -> None:
        if not self._connection:
            return
        self._now = now
        self._brought_datagram = False
        try:
            # Only genuine packets count, or a forger could have an honest player dropped.
            if not self._connection.receive(packet, source, now):
                return
            self.count_one()
        except BaseException as error:
            self._fail(error)
        if self._connection:
            due = now + ACK_PATIENCE if self._brought_datagram and not self._unsent_bytes else 0.0
            if due < self._owner.due[self]:
                self._owner.due[self] = due

    def flush(self, now: float) -> None:
        if not (connection := self._connection):
            return
        self._now = now
        if now >= self._give_up_at:
            self.on_end(Ending.LOST)
            return
        try:
            due = self._flush_open(connection, now) if self.is_open else self._flush_handshake(connection, now)
            if self._connection:
                self._owner.due[self] = min(due, self._give_up_at, connection.get_timer() or due)
        except BaseException as error:
            self._fail(error)

    def _flush_handshake(self, connection: QuicSession, now: float) -> float:
        self._transmit(connection, [], now)
        return self._give_up_at

    def _flush_open(self, connection: QuicSession, now: float) -> float:
        if now >= self._ping_at:
            connection.send_ping(0)
            self._ping_at = now + PING_INTERVAL
            self._count = 0
        if self._has_slice() and now >= self._slice_at:
            self._write_slice(connection, now)
        datagrams = self._take_datagrams(now)
        if self._unsent_bytes and self._unsent_bytes + sum(map(len, datagrams)) > MAX_DATAGRAM_BYTES:
            self._streaming_until = now + RESEND_SECONDS
        # qh3 sends datagrams however full the congestion window is, unless a piece of the stream jams its queue.
        # That happens when a datagram takes the room that the piece was promised, so then the stream goes first.
        if (now < self._streaming_until or self._is_jammed) and self._transmit(connection, [], now):
            self._is_jammed = False
        if not self._is_jammed and not self._transmit(connection, datagrams, now) and datagrams:
            self._is_jammed = True  # Later datagrams are dropped, so that stale ones do not pile up behind it.
        if self._unsent_bytes and (unsent := connection.unsent_bytes) < self._unsent_bytes:
            self._unsent_bytes, self._stream_moved_at = unsent, now
        due = self._ping_at + PING_PATIENCE
        return min(due, self._slice_at) if self._has_slice() else due

    def _take_datagrams(self, now: float) -> list[bytes]:
        """On a very bad line the datagrams alone fill the congestion window, and no message would ever leave."""
        datagrams, self._datagrams = self._datagrams, []
        if datagrams and self._unsent_bytes:
            if self._dropped_in_a_row < min((now - self._stream_moved_at) // STALL_SECONDS, MAX_DROPPED_IN_A_ROW):
                self._dropped_in_a_row += 1
                return []
            self._dropped_in_a_row = 0
        return datagrams

    def _has_slice(self) -> bool:
        """Whether there is more of the stream, and the connection is ready to take it."""
        return (self._outgoing.waiting_bytes > 0 or self._owes_stream_end) and self._unsent_bytes < SLICE_BYTES

    def _write_slice(self, connection: QuicSession, now: float) -> None:
        data = self._outgoing.take(SLICE_BYTES)
        is_last = self._owes_stream_end and not self._outgoing.waiting_bytes
        connection.write(data, is_last)
        if is_last:
            self._owes_stream_end = False
        if not self._unsent_bytes:
            self._stream_moved_at = now
        self._unsent_bytes += len(data)
        # Short messages are never kept waiting, since only a whole slice uses up any time.
        if len(data) == SLICE_BYTES:
            self._slice_at = now + SLICE_SECONDS

    def _transmit(self, connection: QuicSession, datagrams: list[bytes], now: float) -> bool:
        """Whether any packet left."""
        packets = connection.transmit(datagrams, now)
        for packet in packets:
            self.count_one()  # A peer can ask for a hundred answers in one packet.
            self.has_route = udp.send(self.socket, packet[0], packet[1])
        return bool(packets)

    def count_one(self) -> None:
        """Counts a packet, or something in one, towards the rate limit."""
        self._count += 1
        if self._count > (self._owner.max_rate * PING_INTERVAL if self.is_open else MAX_HANDSHAKE_PACKETS):
            raise ConnectionError("a flood")

    def _fail(self, error: BaseException) -> None:
        raise_if_interrupt(error)
        self.on_end(Ending.BROKE_LIMITS)

    def _report(self, event: Event) -> None:
        if self._connection and not self._is_closing:
            self._owner.events.append(event)

    def on_open(self) -> None:
        self.is_open = True
        self.on_pong()
        self._owner.link_opened(self)
        self._report(Opened(self))

    def on_datagram(self, datagram: bytes) -> None:
        self.count_one()
        self._brought_datagram = True
        self._report(Received(self, datagram, True))

    def on_stream(self, data: bytes, is_last: bool) -> None:
        for message in self._incoming.read(data, self.max_message_bytes):
            self.count_one()
            self._report(Received(self, message, False))
        if is_last:
            self.on_end(Ending.CLOSED)

    def on_pong(self) -> None:
        """Only this keeps a link alive. A peer that talks but acknowledges nothing would make qh3 keep every packet."""
        if self._connection:
            self._round_trip = self._connection.round_trip
        if not self._is_closing:
            self._give_up_at = self._now + PING_INTERVAL + IDLE_SECONDS

    def on_id(self, connection_id: bytes, is_in_use: bool) -> None:
        if self._connection:
            self._owner.route(self, connection_id, is_in_use)

    def on_end(self, ending: Ending) -> None:
        if not (connection := self._connection):
            return
        if self.is_open:
            self._report(Closed(self, ending))
        self._connection = None
        self._incoming, self._outgoing, self._unsent_bytes = MessageReader(), MessageWriter(), 0
        del self._owner.due[self]
        # A peer that was only silent should find the link lost too, and not think that it was sent away.
        if ending != Ending.LOST or self._is_closing:
            for packet in connection.last_packets(self._now):
                udp.send(self.socket, packet[0], packet[1])
        self._owner.link_ended(self, ending)
