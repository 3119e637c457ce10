"""Opens a map of any kind as PBF. A file is known by its content, since a browser saves one under any name."""

import bz2
import gzip
import re
import shutil
import tempfile
import zlib
from collections.abc import Callable
from contextlib import chdir
from pathlib import Path
from typing import BinaryIO, TypeVar

import osmium

from models.formats.files import MAX_PROBLEM_LENGTH, FileError, one_line

from .map_file import MapFile
from .reporting import Report

MAX_PBF_BYTES = 2_000_000_000
MAX_XML_BYTES = 1_000_000_000  # once unpacked
CHUNK_BYTES = 1 << 20
PBF_SIGNATURE = b"OSMHeader"
PEEK_BYTES = 4096
UNPACKERS: dict[bytes, Callable[[BinaryIO], gzip.GzipFile | bz2.BZ2File]] = {b"\x1f\x8b": gzip.open, b"BZh": bz2.open}
PLAIN_PBF = "pbf,add_metadata=false,locations_on_ways=true"
UNPACKED = "unpacked"  # the names of temporary files
CONVERTED = "converted"
DAMAGED = "damaged or cut off; download it again"
REMARK = re.compile(rb"<remark>\s*(runtime error[^<]*)")

T = TypeVar("T")


def with_map_file(path: Path, use: Callable[[MapFile], T], report: Report) -> T:
    """What `use` makes of it. `report` is told how far the unpacking has got. Raises FileError.

    The working folder changes for a while, so no other thread may depend on it.
    """
    try:
        # On Windows osmium opens only paths in ASCII, and the folder's may have the player's name in it.
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            plain = _plain_file(path, Path(folder), report)
            with chdir(folder):
                return use(MapFile(_as_pbf(path, plain)))
    except FileError:
        raise
    except (RuntimeError, ValueError, IndexError, osmium.InvalidLocationError) as error:  # as osmium raises them
        raise FileError(f"{path}: {DAMAGED} ({one_line(str(error), MAX_PROBLEM_LENGTH)})") from error
    except (EOFError, zlib.error, OSError) as error:
        raise FileError(f"{path}: {getattr(error, 'strerror', None) or DAMAGED}") from error


def failure_remark(xml: bytes) -> str:
    """What the Overpass service says, at the end of its answer, if it gave up part of the way through."""
    remark = REMARK.search(xml[-PEEK_BYTES:])
    return one_line(remark[1].decode(errors="replace"), MAX_PROBLEM_LENGTH) if remark else ""


def _is_pbf(start: bytes) -> bool:
    return start.startswith(b"\0\0") and PBF_SIGNATURE in start


def _check_size(path: Path, size: int, kind: str, limit: int) -> None:
    if size > limit:
        raise FileError(f"{path}: larger than the limit of {limit / 1e9:g} GB for {kind}; use a smaller region's file")


def _plain_file(path: Path, folder: Path, report: Report) -> Path:
    """The map unpacked, by a path that osmium can open from within `folder`."""
    with path.open("rb") as file:
        is_pbf, size = _is_pbf(file.read(PEEK_BYTES)), file.seek(0, 2)
    if not is_pbf:
        _check_size(path, size, "XML", MAX_XML_BYTES)
        _unpack(path, folder / UNPACKED, report)
        return Path(UNPACKED)
    _check_size(path, size, "a PBF file", MAX_PBF_BYTES)
    if str(path.absolute()).isascii():
        return path.absolute()
    shutil.copyfile(path, folder / UNPACKED)
    return Path(UNPACKED)


def _unpack(path: Path, to: Path, report: Report) -> None:
    """A file that is not packed is copied."""
    with path.open("rb") as file, to.open("wb") as plain:
        start, size = file.read(PEEK_BYTES), file.seek(0, 2)
        file.seek(0)
        content = next((unpacker(file) for mark, unpacker in UNPACKERS.items() if start.startswith(mark)), file)
        chunk = content.read(CHUNK_BYTES)
        _check_kind(path, chunk)
        while chunk:
            plain.write(chunk)
            _check_size(path, plain.tell(), "XML", MAX_XML_BYTES)
            report(file.tell() / size)
            chunk = content.read(CHUNK_BYTES)


def _check_kind(path: Path, start: bytes) -> None:
    if not start:
        raise FileError(f"{path}: is empty")
    if start.startswith(b"PK"):
        raise FileError(f"{path}: is a ZIP file. Unpack it, and choose the .osm or .osm.pbf file inside")
    if not _is_pbf(start) and b"<osm" not in start.replace(b"\0", b""):  # UTF-16 has a zero beside each letter
        raise FileError(f"{path}: not an OpenStreetMap file; a town is made from .osm (XML) or .osm.pbf")


def _as_pbf(path: Path, plain: Path) -> Path:
    """XML is converted, since a map is read several times over and PBF is read far more quickly."""
    with plain.open("rb") as file:
        is_pbf = _is_pbf(file.read(PEEK_BYTES))
        file.seek(max(0, file.seek(0, 2) - PEEK_BYTES))
        if remark := failure_remark(file.read()):
            raise FileError(f"{path}: holds only part of a map, because its server gave up ({remark})")
    with osmium.io.Reader(osmium.io.File(str(plain), "pbf" if is_pbf else "osm")) as reader:
        if reader.header().has_multiple_object_versions:
            raise FileError(f"{path}: holds a map's history or changes, and not a map")
        if is_pbf:
            return plain
        with osmium.SimpleWriter(osmium.io.File(CONVERTED, PLAIN_PBF), header=reader.header()) as writer:
            osmium.apply(reader, writer)
    return Path(CONVERTED)
