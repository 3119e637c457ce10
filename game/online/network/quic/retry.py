"""QUIC's retry: before a server spends anything on a client, the client shows that it hears at the address it claims.

qh3's own tokens cost an RSA operation each and never expire, so these are signed with an HMAC instead.
"""

import hmac
import os
from typing import NamedTuple

from qh3._hazmat import Buffer
from qh3.quic.packet import QuicPacketType, QuicProtocolVersion, encode_quic_retry, pull_quic_header

from .udp import SocketAddress

SERVER_ID_BYTES = 4
MIN_REQUEST_BYTES = 1200  # QUIC pads a first packet to this, so the answer is always far shorter.
TOKEN_PERIOD = 10.0  # s; a token is good in the period in which it was made, and in the next

_SIGNATURE_BYTES = 16
_LONG_HEADER = 0x80
_LONG_HEADER_ID_AT = 6  # after the flags, the version and the id's length


class ProvenRequest(NamedTuple):
    first_id: bytes  # the id that the client made up for the server
    retry_id: bytes  # the one that the retry gave it instead


def destination_id(packet: bytes) -> bytes:
    """Of a packet to a server. For junk it is junk."""
    start = _LONG_HEADER_ID_AT if packet and packet[0] & _LONG_HEADER else 1
    return packet[start : start + SERVER_ID_BYTES]


class AddressValidator:
    def __init__(self) -> None:
        self._key = os.urandom(32)

    def examine(self, packet: bytes, source: SocketAddress, now: float) -> ProvenRequest | bytes | None:
        """For a packet of no known link: the request that it proves, or a retry to send back, or None for junk."""
        if len(packet) < MIN_REQUEST_BYTES or not packet[0] & _LONG_HEADER:
            return None
        try:
            header = pull_quic_header(Buffer(data=packet), SERVER_ID_BYTES)
        except ValueError:
            return None
        if header.version != QuicProtocolVersion.VERSION_1 or header.packet_type != QuicPacketType.INITIAL:
            return None
        period = int(now // TOKEN_PERIOD)
        if not header.token:
            request = ProvenRequest(header.destination_cid, os.urandom(SERVER_ID_BYTES))
            token = self._signature(request, source, period) + request.first_id
            return encode_quic_retry(header.version, request.retry_id, header.source_cid, request.first_id, token)
        signature, first_id = header.token[:_SIGNATURE_BYTES], header.token[_SIGNATURE_BYTES:]
        request = ProvenRequest(first_id, header.destination_cid)
        if any(hmac.compare_digest(signature, self._signature(request, source, made)) for made in (period, period - 1)):
            return request
        return None

    def _signature(self, request: ProvenRequest, source: SocketAddress, period: int) -> bytes:
        return hmac.digest(self._key, repr((*request, *source[:2], period)).encode(), "sha256")[:_SIGNATURE_BYTES]
