"""The real network: QUIC, by the qh3 library, over UDP sockets that never block."""

from .client import QuicClient
from .server import QuicServer

__all__ = ["QuicClient", "QuicServer"]
