"""UDP sockets that never block, and that behave alike on every system."""

import errno
import socket
from contextlib import suppress
from ipaddress import IPv6Address, ip_address
from typing import Any

from models.formats.files import FileError, one_line

from ..invite import MAX_PORT

MAX_PACKET_BYTES = 1500
RECEIVE_BUFFER_BYTES = 2_000_000  # asked for, so that a burst from one peer does not push out the others' packets

SocketAddress = tuple[Any, ...]  # the host and the port, and for IPv6 two numbers more


def open_socket(host: str, port: int) -> socket.socket:
    """Bound to that IP address. At "::" it takes IPv4 too. Raises OSError."""
    is_ipv6 = ":" in host
    udp = socket.socket(socket.AF_INET6 if is_ipv6 else socket.AF_INET, socket.SOCK_DGRAM)
    try:
        udp.setblocking(False)
        if is_ipv6:
            udp.setsockopt(socket.IPPROTO_IPV6, socket.IPV6_V6ONLY, 0)
        if exclusive := getattr(socket, "SO_EXCLUSIVEADDRUSE", None):  # or Windows lets others share the port
            udp.setsockopt(socket.SOL_SOCKET, exclusive, 1)
        with suppress(OSError):
            udp.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, RECEIVE_BUFFER_BYTES)
        udp.bind((host, port))
    except OSError:
        udp.close()
        raise
    return udp


def listen(bind: str, port: int) -> socket.socket:
    """A server's socket. An empty `bind` means every address, and port 0 any free one. Raises FileError."""
    if not 0 <= port <= MAX_PORT:
        raise FileError(f"{port} is not a port; give a number from 0 to {MAX_PORT}")
    try:
        if bind:
            return open_socket(_own_address(bind), port)
        try:
            return open_socket("::", port)
        except OSError as error:
            if error.errno == errno.EADDRINUSE:
                raise
            return open_socket("0.0.0.0", port)  # This machine has no IPv6.
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            problem = f"UDP port {port} is in use, perhaps by another server; stop that, or choose another port"
        elif isinstance(error, PermissionError):
            problem = f"this system does not let the game use UDP port {port}; choose another, above 1023"
        elif error.errno in (errno.EADDRNOTAVAIL, errno.EAFNOSUPPORT, errno.EINVAL):
            problem = f"{one_line(bind, 60)} is not an address of this machine that a server can use"
        else:
            problem = f"cannot listen on UDP port {port}: {error.strerror}"
        raise FileError(problem) from error


def socket_towards(address: SocketAddress) -> socket.socket:
    """A client's socket. Raises OSError.

    It is not connected, because a server with several addresses may answer from another than the one that was asked,
    and because the player's own address may change.
    """
    ip = ip_address(address[0])
    if ip.version == 6:
        return open_socket("::1" if ip.is_loopback else "::", 0)
    return open_socket("127.0.0.1" if ip.is_loopback else "0.0.0.0", 0)


def receive(udp: socket.socket) -> tuple[bytes, SocketAddress] | None:
    """None if nothing is waiting. An error reads as an empty packet."""
    try:
        return udp.recvfrom(MAX_PACKET_BYTES)
    except BlockingIOError:
        return None
    except OSError:
        # Windows reports here that an earlier packet found a closed port, or that this one is too long.
        return b"", ()


def send(udp: socket.socket, packet: bytes, address: SocketAddress) -> bool:
    """False if this machine has no way there. With a full buffer the packet is lost, like any other."""
    try:
        udp.sendto(packet, address)
    except (BlockingIOError, ConnectionError):
        pass
    except OSError:
        return False
    return True


def plain_host(address: SocketAddress) -> str:
    """An IPv4 peer of an IPv6 socket is given as IPv4."""
    ip = ip_address(address[0])
    return str(ip.ipv4_mapped or ip) if isinstance(ip, IPv6Address) else str(ip)


def _own_address(bind: str) -> str:
    try:
        return "127.0.0.1" if bind.lower() == "localhost" else str(ip_address(bind.strip("[]")))
    except ValueError as error:
        raise FileError(f"'{one_line(bind, 60)}' is not an IP address, such as 127.0.0.1 or ::") from error
