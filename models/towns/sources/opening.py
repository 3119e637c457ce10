"""Opens a map of any kind as PBF. A file is known by its content, since a browser saves one under any name."""

import bz2
import gzip
import re
import tempfile
import zlib
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import BinaryIO, TypeVar

import osmium

from models.formats.files import MAX_PROBLEM_LENGTH, FileError, one_line

from .extract import MapFile
from .pbf import UnusualPbfError
from .reporting import Report

MAX_PBF_BYTES = 2_000_000_000
MAX_XML_BYTES = 1_000_000_000  # once unpacked
CHUNK_BYTES = 1 << 20
PBF_SIGNATURE = b"OSMHeader"
PEEK_BYTES = 4096
UNPACKERS: dict[bytes, Callable[[BinaryIO], gzip.GzipFile | bz2.BZ2File]] = {b"\x1f\x8b": gzip.open, b"BZh": bz2.open}
PLAIN_PBF = "pbf,add_metadata=false,pbf_compression=none,locations_on_ways=true"
REMARK = re.compile(rb"<remark>\s*(runtime error[^<]*)")

T = TypeVar("T")


def with_map_file(path: Path, use: Callable[[MapFile], T], report: Report) -> T:
    """What `use` makes of it. `report` is told how far the unpacking has got. Raises FileError."""
    with ExitStack() as stack:
        try:
            return _with_map_file(path, use, report, stack)
        except FileError:
            raise
        except (ValueError, LookupError, EOFError, zlib.error) as error:
            raise FileError(f"{path}: damaged or cut off; download it again") from error
        except OSError as error:
            raise FileError(f"{path}: {error.strerror or 'damaged or cut off; download it again'}") from error


def failure_remark(xml: bytes) -> str:
    """What the Overpass service says, at the end of its answer, if it gave up part of the way through."""
    remark = REMARK.search(xml[-PEEK_BYTES:])
    return one_line(remark[1].decode(errors="replace"), MAX_PROBLEM_LENGTH) if remark else ""


def _with_map_file(path: Path, use: Callable[[MapFile], T], report: Report, stack: ExitStack) -> T:
    def scratch(name: str) -> Path:
        return Path(stack.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True)), name)

    plain = path
    start, _ = _start_and_end(path)
    for signature, unpacker in UNPACKERS.items():
        if start.startswith(signature):
            _unpack(path, unpacker, plain := scratch("unpacked"), report)
    start, end = _start_and_end(plain)
    is_pbf = PBF_SIGNATURE in start[:32]
    _check_size(path, plain.stat().st_size, is_pbf)
    if is_pbf:
        try:
            return use(MapFile(stack.enter_context(plain.open("rb"))))
        except UnusualPbfError:
            pass
    else:
        _check_xml(path, start, end)
    _convert(path, plain, "pbf" if is_pbf else "osm", converted := scratch("converted"))
    try:
        return use(MapFile(stack.enter_context(converted.open("rb"))))
    except UnusualPbfError as error:
        raise FileError(f"{path}: holds a map's history or changes, and not a map") from error


def _start_and_end(path: Path) -> tuple[bytes, bytes]:
    with path.open("rb") as file:
        start = file.read(PEEK_BYTES)
        file.seek(max(0, file.seek(0, 2) - PEEK_BYTES))
        return start, file.read(PEEK_BYTES)


def _check_size(path: Path, size: int, is_pbf: bool) -> None:
    kind, limit = ("a PBF file", MAX_PBF_BYTES) if is_pbf else ("XML", MAX_XML_BYTES)
    if size > limit:
        raise FileError(f"{path}: larger than the limit of {limit / 1e9:g} GB for {kind}; use a smaller region's file")


def _check_xml(path: Path, start: bytes, end: bytes) -> None:
    if not start:
        raise FileError(f"{path}: is empty")
    if start.startswith(b"PK"):
        raise FileError(f"{path}: is a ZIP file. Unpack it, and choose the .osm or .osm.pbf file inside")
    if b"<osm" not in start.replace(b"\0", b""):  # UTF-16 has a zero beside each letter
        raise FileError(f"{path}: not an OpenStreetMap file; a town is made from .osm (XML) or .osm.pbf")
    if remark := failure_remark(end):
        raise FileError(f"{path}: holds only part of a map, because its server gave up ({remark})")


def _unpack(path: Path, unpacker: Callable[[BinaryIO], gzip.GzipFile | bz2.BZ2File], to: Path, report: Report) -> None:
    size = path.stat().st_size
    _check_size(path, size, is_pbf=False)
    with path.open("rb") as packed, unpacker(packed) as content, to.open("wb") as plain:
        while chunk := content.read(CHUNK_BYTES):
            plain.write(chunk)
            _check_size(path, plain.tell(), is_pbf=False)
            report(packed.tell() / size)


def _convert(path: Path, plain: Path, kind: str, to: Path) -> None:
    try:
        with (
            osmium.io.Reader(osmium.io.File(str(plain.absolute()), kind)) as reader,
            osmium.SimpleWriter(osmium.io.File(str(to), PLAIN_PBF), header=reader.header()) as writer,
        ):
            osmium.apply(reader, writer)
    except (RuntimeError, ValueError, IndexError, osmium.InvalidLocationError) as error:
        raise FileError(f"{path}: cannot be read ({one_line(str(error), MAX_PROBLEM_LENGTH)})") from error
