"""The token that a host sends to friends: where the server is, who it is, and the secret that lets them in."""

import base64
import re
import secrets
from binascii import crc_hqx
from dataclasses import dataclass
from io import BytesIO
from ipaddress import ip_address
from typing import NamedTuple

from models.formats.files import FileError, one_line

DEFAULT_PORT = 24816  # UDP
MAX_PORT = 65535
ANY_PORT = 0  # to listen on, for a free one
FINGERPRINT_BYTES = 16
SECRET_BYTES = 8
MAX_SECRET_BYTES = 32
MAX_ADDRESSES = 4
MAX_NAME_LENGTH = 100  # characters of a host's name
MAX_TEXT_LENGTH = 10_000  # characters in which an invite is looked for

_VERSION = 1
_PREFIX = f"tandem{_VERSION}"
_GROUP_LENGTH = 6  # characters between hyphens, by which someone who retypes an invite keeps their place
# Crockford's base 32. It has no i, l or o, and reads them as the digits that they look like.
_ALPHABET = "0123456789abcdefghjkmnpqrstvwxyz"
_STANDARD_ALPHABET = "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567"
_LOOK_ALIKES = str.maketrans("ilo", "110")
_LENGTH_CHARACTERS = 2  # They come first, and say how many bytes follow, so that text after the invite is left alone.
_CHECKSUM_BYTES = 2

# An address starts with a byte: one of these two kinds, or else the length of a name.
_IPV4 = 126
_IPV6 = 127
_IP_BYTES = {_IPV4: 4, _IPV6: 16}
_HAS_PORT = 128  # added to that byte if the port is not the default

_NAME = re.compile(r"(?:[a-z0-9_][a-z0-9_-]{0,62}\.)*[a-z][a-z0-9_-]{0,62}")
_HOST_AND_PORT = re.compile(r"(?:\[(?P<ipv6>[^\]]+)\]|(?P<host>[^:]+))(?::(?P<port>.*))?")

_NOT_AN_INVITE = f'that is not an invite; an invite starts with "{_PREFIX}-"'
_CUT_OFF = "the invite is cut off; copy the whole of it"
_MISTYPED = "the invite is mistyped, or a part of it is missing; copy it again"
_NEWER = "the invite is from a newer version of Tandem; update the game to join"


def new_secret() -> bytes:
    return secrets.token_bytes(SECRET_BYTES)


class Address(NamedTuple):
    host: str  # an IPv4 or IPv6 address, or a name
    port: int

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"

    @staticmethod
    def parse(text: str, default_port: int = DEFAULT_PORT) -> "Address":
        """Reads HOST or HOST:PORT. An IPv6 address needs square brackets to have a port. Raises FileError."""
        text = text.strip()
        host, port = text, None
        if parts := _HOST_AND_PORT.fullmatch(text):
            host, port = parts["ipv6"] or parts["host"], parts["port"]
        if port is None:
            return Address(_checked_host(host), default_port)
        if not re.fullmatch(r"[0-9]{1,5}", port) or not 1 <= int(port) <= MAX_PORT:
            raise FileError(f"'{one_line(port, 20)}' is not a port; give a number from 1 to {MAX_PORT}")
        return Address(_checked_host(host), int(port))


@dataclass(frozen=True)
class Invite:
    addresses: tuple[Address, ...]  # of one server. The text holds the first MAX_ADDRESSES.
    fingerprint: bytes  # of the server's identity
    secret: bytes  # may be empty, for a game that is open

    def __repr__(self) -> str:
        """Leaves out the secret, so that it never reaches a log by accident."""
        return f"Invite({', '.join(map(str, self.addresses))}, fingerprint={self.fingerprint.hex()})"

    @property
    def text(self) -> str:
        if len(self.fingerprint) != FINGERPRINT_BYTES or len(self.secret) > MAX_SECRET_BYTES or not self.addresses:
            raise ValueError("an invite needs a whole fingerprint, a short secret and an address")
        content = self.fingerprint + bytes([len(self.secret)]) + self.secret
        content += b"".join(map(_pack_address, self.addresses[:MAX_ADDRESSES]))
        content += _checksum(content)
        code = "".join(_ALPHABET[digit] for digit in divmod(len(content), len(_ALPHABET))) + _to_base32(content)
        return "-".join([_PREFIX, *(code[at : at + _GROUP_LENGTH] for at in range(0, len(code), _GROUP_LENGTH))])

    @staticmethod
    def parse(text: str) -> "Invite":
        """Finds the invite in the text, whatever its letter case, spaces and punctuation. Raises FileError."""
        text = text[:MAX_TEXT_LENGTH].lower()
        bare = re.sub(r"[^a-z0-9]", "", text).translate(_LOOK_ALIKES)
        problem = _NOT_AN_INVITE
        for start in re.finditer(_PREFIX, bare):
            try:
                return _read_code(bare[start.end() :])
            except FileError as error:
                problem = str(error)
        # Words such as "Tandem is" also begin like an invite once they are bare, so a version has to be plain to see.
        versions = [int(version) for version in re.findall(r"tandem([0-9]{1,3})", text)]
        if any(version > _VERSION for version in versions):
            raise FileError(_NEWER)
        raise FileError(problem if versions else _NOT_AN_INVITE)


def _checked_host(host: str) -> str:
    """In its usual spelling. Raises FileError."""
    try:
        # A zone, as in fe80::1%eth0, names an adapter of one machine, and means nothing on another.
        return str(ip_address(ip_address(host).packed))
    except ValueError:
        name = host.lower().removesuffix(".")
    if len(name) > MAX_NAME_LENGTH or not _NAME.fullmatch(name):
        raise FileError(
            f"'{one_line(host, 60)}' is not an address; give one such as 192.0.2.7, [2001:db8::7] or race.example.org"
        )
    return name


def _pack_address(address: Address) -> bytes:
    try:
        ip = ip_address(address.host)
        kind, host = _IPV4 if ip.version == 4 else _IPV6, ip.packed
    except ValueError:
        host = _checked_host(address.host).encode()
        kind = len(host)
    if address.port == DEFAULT_PORT:
        return bytes([kind]) + host
    return bytes([kind + _HAS_PORT]) + host + address.port.to_bytes(2)


def _read_code(code: str) -> Invite:
    """`code` may run on past the invite's end."""
    length, code = code[:_LENGTH_CHARACTERS], code[_LENGTH_CHARACTERS:]
    if len(length) < _LENGTH_CHARACTERS:
        raise FileError(_CUT_OFF)
    if not set(length) <= set(_ALPHABET):
        raise FileError(_MISTYPED)
    size = _ALPHABET.index(length[0]) * len(_ALPHABET) + _ALPHABET.index(length[1])
    characters = len(_to_base32(bytes(size)))
    if len(code) < characters:
        raise FileError(_CUT_OFF)
    try:
        return _unpack(_from_base32(code[:characters]))
    except ValueError as error:
        raise FileError(_MISTYPED) from error


def _unpack(checked: bytes) -> Invite:
    """Raises ValueError."""
    content = checked[:-_CHECKSUM_BYTES]
    if checked != content + _checksum(content):
        raise ValueError("wrong checksum")
    stream = BytesIO(content)

    def take(count: int) -> bytes:
        if len(taken := stream.read(count)) < count:
            raise ValueError("too short")
        return taken

    fingerprint = take(FINGERPRINT_BYTES)
    secret = take(take(1)[0])
    addresses = []
    while stream.tell() < len(content):
        has_port, kind = divmod(take(1)[0], _HAS_PORT)
        host = str(ip_address(take(_IP_BYTES[kind]))) if kind in _IP_BYTES else _checked_host(take(kind).decode())
        addresses.append(Address(host, int.from_bytes(take(2)) if has_port else DEFAULT_PORT))
    if not 1 <= len(addresses) <= MAX_ADDRESSES or len(secret) > MAX_SECRET_BYTES:
        raise ValueError("past the limits")
    return Invite(tuple(addresses), fingerprint, secret)


def _checksum(content: bytes) -> bytes:
    return crc_hqx(content, _VERSION).to_bytes(_CHECKSUM_BYTES)


def _to_base32(content: bytes) -> str:
    return base64.b32encode(content).decode().rstrip("=").translate(str.maketrans(_STANDARD_ALPHABET, _ALPHABET))


def _from_base32(code: str) -> bytes:
    """Raises ValueError."""
    return base64.b32decode(code.translate(str.maketrans(_ALPHABET, _STANDARD_ALPHABET)) + "=" * (-len(code) % 8))
