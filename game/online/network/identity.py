"""A server's key. An invite pins it, so a server that keeps its key keeps its invites working."""

import hashlib
import secrets
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Annotated

import msgspec
from qh3.tls import Ed25519PrivateKey, X509Certificate  # type: ignore[attr-defined]

from game.saves.storage import write_atomically
from models.formats.files import FileError, Table, parse_toml, read_source

from .invite import FINGERPRINT_BYTES

FORMAT = 1
MAX_FILE_BYTES = 10_000
SEED_BYTES = 32

# qh3 signs with keys and reads certificates, but makes neither. These are the fixed parts of both, from RFC 8410.
_PKCS8_PREFIX = bytes.fromhex("302e020100300506032b657004220420")
_ED25519 = bytes.fromhex("300506032b6570")
_VERSION_3_AND_SERIAL_1 = bytes.fromhex("a003020102020101")
_NAME = bytes.fromhex("3011310f300d06035504030c06") + b"Tandem"
_ALWAYS_VALID = b"\x30\x20\x17\x0d000101000000Z\x18\x0f99991231235959Z"
_SEQUENCE = 0x30
_BIT_STRING = 0x03


class _IdentityFile(Table, frozen=True, kw_only=True):
    format: int
    key: Annotated[str, msgspec.Meta(pattern=rf"^[0-9a-f]{{{2 * SEED_BYTES}}}\Z")]


def fingerprint_of(certificate: X509Certificate) -> bytes:
    """It covers the key alone, which is all that a handshake proves."""
    return hashlib.sha256(certificate.public_key()).digest()[:FINGERPRINT_BYTES]


@dataclass(frozen=True)
class Identity:
    seed: bytes = field(repr=False)  # of an Ed25519 key

    @staticmethod
    def generate() -> "Identity":
        return Identity(secrets.token_bytes(SEED_BYTES))

    @staticmethod
    def load_or_create(path: Path) -> "Identity":
        """A new file can be read only by its owner. A damaged one is never replaced. Raises FileError."""
        try:
            if not path.exists():
                text = f'# Keep this file private.\nformat = {FORMAT}\nkey = "{secrets.token_hex(SEED_BYTES)}"\n'
                write_atomically(path, text.encode(), private=True)
        except OSError as error:
            raise FileError(f"{path}: {error.strerror}") from error
        try:
            return Identity(bytes.fromhex(parse_toml(read_source(path, MAX_FILE_BYTES), _IdentityFile, FORMAT).key))
        except FileError as error:
            raise FileError(f"{error} (deleting this file gives the server a new identity and a new invite)") from error

    @cached_property
    def key(self) -> Ed25519PrivateKey:
        return Ed25519PrivateKey(_PKCS8_PREFIX + self.seed)

    @cached_property
    def certificate(self) -> X509Certificate:
        """Self-signed. TLS needs one to carry the public key, and nothing else in it is looked at."""
        public_key = _der(_SEQUENCE, _ED25519 + _der(_BIT_STRING, b"\0" + self.key.public_key()))
        signed = _der(_SEQUENCE, _VERSION_3_AND_SERIAL_1 + _ED25519 + _NAME + _ALWAYS_VALID + _NAME + public_key)
        return X509Certificate(_der(_SEQUENCE, signed + _ED25519 + _der(_BIT_STRING, b"\0" + self.key.sign(signed))))

    @property
    def fingerprint(self) -> bytes:
        return fingerprint_of(self.certificate)


def _der(tag: int, content: bytes) -> bytes:
    """One value of up to 255 bytes, in the encoding that certificates use."""
    length = [len(content)] if len(content) < 0x80 else [0x81, len(content)]
    return bytes([tag, *length]) + content
