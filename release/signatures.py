"""Checks a macOS app's signatures by working out every hash again. It shares no code with what signs them."""

import hashlib
import plistlib
import struct
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from macholib.mach_o import LC_CODE_SIGNATURE

from .mach_o import commands, headers, mach_o_files

CODE_DIRECTORY_MAGIC = 0xFADE0C02
HASHES = {1: "sha1", 2: "sha256", 3: "sha256", 4: "sha384"}  # by `CodeDirectory.hash_kind`
INFO = "Info.plist"
SEAL = "_CodeSignature/CodeResources"
SLOTS = {INFO: -1, SEAL: -3}  # where the main program's signature has the hashes of those two files
NESTED_HASH_SIZE = 20  # bytes


class CodeDirectory(NamedTuple):
    """The part of a signature that lists hashes: those of the `SLOTS`, then one for each page of the code."""

    content: bytes
    first_hash: int  # the offset of the first page's hash in `content`
    special_slots: int
    pages: int
    signed_size: int
    hash_size: int
    hash_kind: int
    page_size_log2: int

    def holds(self, slot: int, data: bytes) -> bool:
        start = self.first_hash + slot * self.hash_size
        stored = self.content[start : start + self.hash_size]
        return -self.special_slots <= slot < self.pages and stored == self.hash_of(data)[: self.hash_size]

    def hash_of(self, data: bytes) -> bytes:
        return hashlib.new(HASHES[self.hash_kind], data).digest()

    def covers(self, code: bytes) -> bool:
        page = 1 << self.page_size_log2
        pages = [code[start : start + page] for start in range(0, len(code), page)]
        return self.signed_size == len(code) and all(self.holds(*numbered) for numbered in enumerate(pages))


def code_and_directories(path: Path) -> tuple[bytes, list[CodeDirectory]]:
    """Splits a file that is for one processor. There are no directories unless it ends in a signature."""
    (header,) = headers(path)
    content = path.read_bytes()
    for place in commands(header, LC_CODE_SIGNATURE):
        if place.dataoff + place.datasize == len(content):
            return content[: place.dataoff], list(_code_directories(content[place.dataoff :]))
    return content, []


def _code_directories(signature: bytes) -> Iterator[CodeDirectory]:
    (count,) = struct.unpack_from(">8xI", signature)
    for _, offset in struct.iter_unpack(">II", signature[12 : 12 + 8 * count]):
        magic, length = struct.unpack_from(">II", signature, offset)
        if magic == CODE_DIRECTORY_MAGIC:
            content = signature[offset : offset + length]
            yield CodeDirectory(content, *struct.unpack_from(">16xI4xIIIBBxB", content))


def is_validly_signed(path: Path) -> bool:
    code, directories = code_and_directories(path)
    return bool(directories) and all(directory.covers(code) for directory in directories)


def signature_faults(app: Path) -> Iterator[str]:
    contents = app / "Contents"
    for path in mach_o_files(contents):
        if not is_validly_signed(path):
            yield f"{path.name} has no valid signature"
    if not (contents / SEAL).exists():
        yield f"{app.name} has no seal over its files"
        return
    program = contents / "MacOS" / plistlib.loads((contents / INFO).read_bytes())["CFBundleExecutable"]
    for name, slot in SLOTS.items():
        if not all(each.holds(slot, (contents / name).read_bytes()) for each in code_and_directories(program)[1]):
            yield f"{name} does not match the program's signature"
    sealed = plistlib.loads((contents / SEAL).read_bytes())["files2"]
    present = {path for path in contents.rglob("*") if path.is_file()} - {program, contents / INFO, contents / SEAL}
    for name in sorted({path.relative_to(contents).as_posix() for path in present} | sealed.keys()):
        if not _matches_seal(contents / name, sealed.get(name, {})):
            yield f"{name} does not match the seal"


def _matches_seal(path: Path, entry: dict[str, bytes]) -> bool:
    if not path.exists():
        return False
    if "cdhash" in entry:  # A library is sealed by the hash of its own signature.
        directories = code_and_directories(path)[1]
        return any(each.hash_of(each.content)[:NESTED_HASH_SIZE] == entry["cdhash"] for each in directories)
    return entry.get("hash2") == hashlib.sha256(path.read_bytes()).digest()
