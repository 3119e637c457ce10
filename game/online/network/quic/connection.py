"""One QUIC connection, with no socket: a stream of bytes each way, and datagrams.

qh3's Python class does the handshake. After that its native core is used directly, because only the core tells the
round trip and whether a packet was genuine. The core is private to qh3, which is why qh3's version is pinned.
"""

import os
from typing import Any, Protocol

from qh3 import QuicConfiguration, QuicConnection
from qh3.tls import Epoch, SignatureAlgorithm

from ..identity import Identity, fingerprint_of
from ..link import IDLE_SECONDS, MAX_DATAGRAM_BYTES, Ending
from .retry import SERVER_ID_BYTES, ProvenRequest
from .udp import SocketAddress

PROTOCOL_NAME = "tandem"
PACKET_BYTES = 1232  # the most that every IPv6 route carries
WINDOW_BYTES = 128_000  # of the stream, that may be on their way or wait behind a gap
MAX_ACK_DELAY = 0.05  # s
FIRST_ROUND_TRIP = 0.15  # s, assumed until one is measured
# A server finds its links by their ids. A client has a socket for each, so it takes the shortest id that qh3 allows.
CLIENT_ID_BYTES = 1
FIRST_ID_BYTES = 8  # of the id that a client makes up for the server; the least that QUIC allows
MAX_BURST = 400  # packets at once. A whole window of the stream is about 110.
MAX_HANDSHAKE_BYTES = 10_000  # An honest peer sends under 2000.

_NO_AUTHORITY = 0  # ssl.CERT_NONE. The stand-alone builds have no ssl module.
_DATAGRAM_HEADER_BYTES = 3
_NATIVE_ACK_DELAY = 0.0011  # s that qh3 wants to have passed before it acknowledges a lone packet
_CLIENT_STREAM = 2  # the ids of each side's first one-way stream
_SERVER_STREAM = 3
_GENUINE_PACKETS = 2  # where that count is in the core's report


def raise_if_interrupt(error: BaseException) -> None:
    """A panic in qh3's native code is no `Exception`. So callers catch everything, and let only these through."""
    if isinstance(error, KeyboardInterrupt | SystemExit):
        raise error


class Listener(Protocol):
    """What a connection tells its owner, from within `receive` and `transmit`."""

    def count_one(self) -> None: ...
    def on_open(self) -> None: ...
    def on_datagram(self, datagram: bytes) -> None: ...
    def on_stream(self, data: bytes, is_last: bool) -> None: ...
    def on_pong(self) -> None: ...
    def on_id(self, connection_id: bytes, is_in_use: bool) -> None: ...
    def on_end(self, ending: Ending) -> None: ...


class QuicSession(QuicConnection):
    """Its methods may raise anything, after which the connection is of no more use."""

    listener: Listener

    def __init__(self, configuration: QuicConfiguration, pin: bytes | None = None, **ids: Any) -> None:
        super().__init__(configuration=configuration, **ids)
        self._pin = pin
        self._own_stream = _CLIENT_STREAM if configuration.is_client else _SERVER_STREAM
        self._their_stream = _SERVER_STREAM if configuration.is_client else _CLIENT_STREAM
        self._handshake_bytes = 0
        self._received_at = 0.0
        self._transmitted_at = 0.0

    @staticmethod
    def to_server(address: SocketAddress, fingerprint: bytes, now: float) -> "QuicSession":
        # No authority vouches for the certificate. TLS still checks that the server holds the certificate's key.
        configuration = _configuration(
            is_client=True,
            connection_id_length=CLIENT_ID_BYTES,
            verify_mode=_NO_AUTHORITY,
            signature_algorithms=[SignatureAlgorithm.ED25519],
        )
        connection = QuicSession(configuration, fingerprint)
        connection._original_destination_connection_id = os.urandom(FIRST_ID_BYTES)
        connection.connect(address, now)
        return connection

    @staticmethod
    def to_client(identity: Identity, request: ProvenRequest) -> "QuicSession":
        configuration = _configuration(
            is_client=False,
            connection_id_length=SERVER_ID_BYTES,
            certificate=identity.certificate,
            private_key=identity.key,
        )
        return QuicSession(
            configuration,
            original_destination_connection_id=request.first_id,
            retry_source_connection_id=request.retry_id,
        )

    @property
    def round_trip(self) -> float:
        return (self._core and self._core.smoothed_rtt) or FIRST_ROUND_TRIP

    @property
    def unsent_bytes(self) -> int:
        return self._require_core().get_send_buffer_size()

    def receive(self, packet: bytes, source: SocketAddress, now: float) -> bool:
        """False if the packet was forged, damaged or a repeat."""
        self._received_at = now
        now = max(now, self._transmitted_at)
        if not self._handshake_complete:
            self.receive_datagram(packet, source, now)
            return True
        report = self._require_core().receive_datagram(packet, source, now)
        self._drain_core()
        return report[_GENUINE_PACKETS] > 0

    def write(self, data: bytes, is_last: bool) -> None:
        self.send_stream_data(self._own_stream, data, is_last)

    def transmit(self, datagrams: list[bytes], now: float) -> list[tuple[Any, ...]]:
        """The packets to send, each as its bytes and its address. Any acknowledgement that is owed is in them."""
        core = self._require_core()
        self._transmitted_at = now = max(now, self._received_at + _NATIVE_ACK_DELAY, self._transmitted_at)
        for datagram in datagrams:
            core.send_datagram(datagram)
        timer = core.get_timer()
        if timer is not None and timer[1] <= now:
            core.handle_timer(now)
            self._drain_core()
        packets = []
        while packet := core.poll_transmit(now):
            packets.append(packet)
            if len(packets) > MAX_BURST:
                raise ConnectionError("the peer asks for too many answers")
        return packets

    def last_packets(self, now: float) -> list[tuple[Any, ...]]:
        """Closes the connection, and returns what tells the peer so. This alone raises nothing."""
        if not self._is_client and not self._handshake_complete:
            # qh3 fails a handshake whose first packet to arrive is a bare probe, as happens under loss. A client that
            # is told nothing repeats its request, and that starts a new one.
            return []
        try:
            self.close()
            return self.datagrams_to_send(max(now, self._transmitted_at))
        except BaseException as error:
            raise_if_interrupt(error)
            return []

    def _drain_tls(self) -> None:
        # qh3 has no setting for this. Both ends hold acknowledgements back for longer than it announces, which it would
        # take for loss, and for a longer round trip.
        if self._tls and self._tls.remote_transport_parameters:
            self._tls.remote_transport_parameters.max_ack_delay = round(1000 * MAX_ACK_DELAY)
        super()._drain_tls()

    def _drain_core(self) -> None:
        """In place of qh3's own, which logs what a peer says, and tells of a close only some time after it."""
        core, listener = self._require_core(), self.listener
        while event := core.next_event():
            match event[0]:
                case "datagram" if self._handshake_complete:
                    listener.on_datagram(event[1])
                case "stream_data" if self._handshake_complete and event[1] == self._their_stream:
                    listener.on_stream(event[2], event[3])
                case "ping_acknowledged":
                    listener.on_pong()
                case "crypto_data" if not self._handshake_complete:
                    self._shake_hands(Epoch(event[1]), event[2], event[3])
                case "handshake_done":
                    core.handshake_confirmed()
                case "connection_id_issued" | "connection_id_retired":
                    listener.on_id(event[1], event[0] == "connection_id_issued")
                case "peer_closed":
                    listener.on_end(Ending.CLOSED)
                case "connection_terminated":
                    listener.on_end(Ending.LOST)
                case "datagram" | "stream_data" | "crypto_data" | "stream_reset" | "stop_sending" | "protocol_error":
                    raise ConnectionError(f"unexpected {event[0]}")
                case _:
                    listener.count_one()

    def _shake_hands(self, epoch: Epoch, offset: int, data: bytes) -> None:
        assert self._tls is not None
        self._handshake_bytes += len(data)
        if self._handshake_bytes > MAX_HANDSHAKE_BYTES:
            raise ConnectionError("the handshake is too long")
        self._tls.receive_crypto(epoch, data, offset)
        if self._pin is not None and self._tls.handshake_complete:
            certificate = self._tls.peer_certificate
            # This comes before the client's last flight is queued, so a stranger never gets a finished handshake.
            if certificate is None or fingerprint_of(certificate) != self._pin:
                raise ConnectionError("not the server of the invite")
        self._drain_tls()
        if self._handshake_complete:
            self.listener.on_open()


def _configuration(**settings: Any) -> QuicConfiguration:
    return QuicConfiguration(
        alpn_protocols=[PROTOCOL_NAME],
        idle_timeout=2.0 * IDLE_SECONDS,  # A link has a stricter test of its own.
        initial_rtt=FIRST_ROUND_TRIP,
        max_data=WINDOW_BYTES,  # for all streams together, so it also bounds those that a peer should not have opened
        max_stream_data=WINDOW_BYTES,
        max_datagram_size=PACKET_BYTES,
        probe_datagram_size=False,
        max_datagram_frame_size=MAX_DATAGRAM_BYTES + _DATAGRAM_HEADER_BYTES,
        **settings,
    )
