"""This machine's own addresses, and how far each kind of address reaches."""

import os
import socket
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from typing import NamedTuple

import ifaddr

from models.formats.files import FileError, one_line

BIND_VARIABLE = "TANDEM_BIND"
EVERY_ADDRESS = ""  # to listen on
LOOPBACK = "127.0.0.1"

# These are listed here because what `ipaddress` calls private is wider, and differs between versions of Python.
_LOCAL = tuple(map(ip_network, ("192.168.0.0/16", "10.0.0.0/8", "172.16.0.0/12", "fc00::/7", "169.254.0.0/16")))
# Providers share one public address between many customers on these. Private networks such as Tailscale use them too.
_SHARED = tuple(map(ip_network, ("100.64.0.0/10", "192.0.0.0/24")))
_UNROUTED = tuple(map(ip_network, ("0.0.0.0/8", "127.0.0.0/8", "198.18.0.0/15", "224.0.0.0/3")))
_GLOBAL_IPV6 = ip_network("2000::/3")
# Addresses that are reserved for examples, so that only a default route leads to them.
_FAR_AWAY = {socket.AF_INET: ("192.0.2.1", 9), socket.AF_INET6: ("2001:db8::1", 9)}
IPV6_HOUSEHOLD_BITS = 64

IpAddress = IPv4Address | IPv6Address


def is_local(ip: IpAddress) -> bool:
    """Private or link-local. An IPv6 link-local address is not, as it is no use without the name of an adapter."""
    return any(ip in network for network in _LOCAL)


def is_shared(ip: IpAddress) -> bool:
    return any(ip in network for network in _SHARED)


def is_public(ip: IpAddress) -> bool:
    if ip.version == 6:
        return ip in _GLOBAL_IPV6
    return not any(ip in network for network in (*_LOCAL, *_SHARED, *_UNROUTED))


def household(host: str) -> str:
    """What limits are counted by. One IPv6 customer has a whole network of addresses."""
    return str(ip_network((host, IPV6_HOUSEHOLD_BITS), strict=False)) if ":" in host else host


def parse_bind(text: str) -> str:
    """An address to listen on, in its usual spelling. Raises FileError."""
    try:
        ip = ip_address(LOOPBACK if text.lower() == "localhost" else text.strip("[]"))
    except ValueError:
        raise FileError(
            f"cannot host on '{one_line(text, 60)}'; give one of this computer's IP addresses, such as {LOOPBACK}"
        ) from None
    return str(getattr(ip, "ipv4_mapped", None) or ip)


def usual_bind() -> str:
    """Raises FileError."""
    text = os.environ.get(BIND_VARIABLE)
    try:
        return parse_bind(text) if text else EVERY_ADDRESS
    except FileError as error:
        raise FileError(f"{BIND_VARIABLE}: {error}") from None


def is_loopback(bind: str) -> bool:
    return _bound_ip(bind).is_loopback


def loopback_for(bind: str) -> str:
    """Where this machine itself reaches a server that listens on `bind`."""
    return LOOPBACK if _bound_ip(bind).is_unspecified else bind


class OwnAddresses(NamedTuple):
    """Those on which a server can be reached from other machines."""

    local: tuple[IpAddress, ...] = ()  # on a home network or a private one, with the likeliest first
    public: tuple[IpAddress, ...] = ()  # at most one each of IPv4 and IPv6

    @property
    def home(self) -> IPv4Address | None:
        """The one that a router would pass traffic on to."""
        return next((ip for ip in self.local if isinstance(ip, IPv4Address) and is_local(ip)), None)

    @property
    def has_public_ipv4(self) -> bool:
        return any(ip.version == 4 for ip in self.public)


def own_addresses(bind: str) -> OwnAddresses:
    """It sends nothing. Loopback has none."""
    ip = _bound_ip(bind)
    if not ip.is_unspecified:
        return sort_addresses([ip], [])
    families = (socket.AF_INET,) if ip.version == 4 else (socket.AF_INET, socket.AF_INET6)
    outgoing = [address for family in families if (address := _outgoing_address(family))]
    # ifaddr gives an IPv4 address as a string, and an IPv6 one as a tuple.
    others = [ip_address(own.ip) for adapter in ifaddr.get_adapters() for own in adapter.ips if isinstance(own.ip, str)]
    return sort_addresses(outgoing, others)


def sort_addresses(outgoing: list[IpAddress], others: list[IpAddress]) -> OwnAddresses:
    """`outgoing` are those that traffic for the internet leaves from. Only they count as public."""
    # Virtual machines and containers add adapters that lead nowhere, mostly in the later of these ranges.
    likeliest_first = (_LOCAL[0], *_SHARED, *_LOCAL[1:])
    ranked = [ip for network in likeliest_first for ip in (*outgoing, *others) if ip in network]
    first = [ip for ip in outgoing if ip.version == 4 and ip in ranked]
    return OwnAddresses(tuple(dict.fromkeys([*first, *ranked])), tuple(filter(is_public, outgoing)))


def _bound_ip(bind: str) -> IpAddress:
    return ip_address("::" if bind == EVERY_ADDRESS else bind)


def _outgoing_address(family: socket.AddressFamily) -> IpAddress | None:
    """Connecting a UDP socket only looks up the route."""
    try:
        with socket.socket(family, socket.SOCK_DGRAM) as probe:
            probe.connect(_FAR_AWAY[family])
            return ip_address(probe.getsockname()[0])
    except OSError:
        return None
