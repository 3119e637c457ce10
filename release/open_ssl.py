"""Lets Python's `ssl` module for Linux load with any OpenSSL 3, which it takes from the player's system.

Panda3D's build of it asks for OpenSSL 3.3, which many systems lack, for one function that only lists certificates.
The game never calls that function, so the need for it is marked as weak: the loader then carries on without it.
"""

import struct
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from .contents import BuildError

NEWER_VERSION = b"OPENSSL_3.3.0"
NEWER_FUNCTION = b"X509_STORE_get1_objects"
OLDEST_VERSION = b"OPENSSL_3.0.0"

# These describe 64-bit ELF files.
SECTION = struct.Struct("<4xI16xQQI20x")  # its type, start, length and table of names
SYMBOL = struct.Struct("<IB19x")  # its name, and its binding and type
NEEDED_LIBRARY = struct.Struct("<2xH4xII")  # its count of versions, and the steps to the first and to the next library
NEEDED_VERSION = struct.Struct("<4xH2xII")  # its flags, its name and the step to the next
SYMBOLS_SECTION = 11
NEEDED_VERSIONS_SECTION = 0x6FFFFFFE
FLAGS_OFFSET = 4  # bytes into a symbol, or into a needed version
WEAK_FUNCTION = 0x22
WEAK_VERSION = 0x02


class Section(NamedTuple):
    kind: int
    start: int
    length: int
    names: int  # the index of the section that holds its names


def accept_any_open_ssl_3(module: Path) -> None:
    """Raises BuildError if the module needs more of a newer OpenSSL than is known here."""
    content = bytearray(module.read_bytes())
    (table,), (count,) = struct.unpack_from("<Q", content, 0x28), struct.unpack_from("<H", content, 0x3C)
    sections = [Section(*SECTION.unpack_from(content, table + index * SECTION.size)) for index in range(count)]
    symbols, versions = (
        next(section for section in sections if section.kind == kind)
        for kind in (SYMBOLS_SECTION, NEEDED_VERSIONS_SECTION)
    )

    def name_at(offset: int) -> bytes:
        start = sections[symbols.names].start + offset
        return bytes(content[start : content.index(0, start)])

    for position in range(symbols.start, symbols.start + symbols.length, SYMBOL.size):
        if name_at(SYMBOL.unpack_from(content, position)[0]) == NEWER_FUNCTION:
            content[position + FLAGS_OFFSET] = WEAK_FUNCTION
    for position in _needed_versions(content, versions.start):
        version = name_at(NEEDED_VERSION.unpack_from(content, position)[1])
        if version == NEWER_VERSION:
            content[position + FLAGS_OFFSET] |= WEAK_VERSION
        elif version.startswith(b"OPENSSL") and version != OLDEST_VERSION:
            raise BuildError(f"{module.name} needs {version.decode()}, which many systems lack")
    module.write_bytes(content)


def _needed_versions(content: bytearray, library: int) -> Iterator[int]:
    while True:
        count, step, next_library = NEEDED_LIBRARY.unpack_from(content, library)
        position = library
        for _ in range(count):
            position += step
            yield position
            step = NEEDED_VERSION.unpack_from(content, position)[2]
        if not next_library:
            return
        library += next_library
