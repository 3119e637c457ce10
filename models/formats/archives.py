"""Takes a file out of what it came packed in: a KMZ, a ZIP such as Garmin Connect's, or a gzip such as Strava's."""

import gzip
import io
import zipfile
import zlib
from collections.abc import Collection
from pathlib import PurePath, PurePosixPath

from .files import FileError

ARCHIVE_SUFFIXES = (".kmz", ".zip", ".gz")
MAX_MEMBERS = 10_000
MEMBER_SIGNATURE = b"PK\x01\x02"  # starts each entry in a ZIP's directory
# zipfile raises a RuntimeError for a password, and the others for one kind of damage or another.
UNPACKING_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError)


def unpacked(name: str, content: bytes, suffixes: Collection[str], limit: int) -> tuple[str, bytes]:
    """The suffix and the content of the one file inside that has one of `suffixes`. Raises FileError."""
    path = PurePath(name.lower())
    try:
        if path.suffix == ".gz":
            suffix = PurePath(path.stem).suffix
            inside = gzip.GzipFile(fileobj=io.BytesIO(content)).read(limit + 1)
        else:
            member, inside = _from_zip(name, content, (".kml",) if path.suffix == ".kmz" else suffixes, limit + 1)
            suffix = member.suffix
    except FileError:
        raise
    except UNPACKING_ERRORS as error:
        raise FileError(f"{name}: cannot be unpacked ({str(error)[:150]})") from error
    if suffix not in suffixes:
        raise _nothing_to_read(name, suffixes)
    if len(inside) > limit:
        raise FileError(f"{name}: unpacks to more than the limit of {limit / 1e6:g} MB")
    return suffix, inside


def _from_zip(name: str, content: bytes, suffixes: Collection[str], max_bytes: int) -> tuple[PurePosixPath, bytes]:
    if content.count(MEMBER_SIGNATURE) > MAX_MEMBERS:
        raise FileError(f"{name}: holds more than the limit of {MAX_MEMBERS:,} files")
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        paths = {member: PurePosixPath(member.filename.lower()) for member in archive.infolist()}
        # macOS adds a hidden twin of each file.
        found = [member for member, path in paths.items() if path.suffix in suffixes and not path.name.startswith(".")]
        if not found:
            raise _nothing_to_read(name, suffixes)
        if len(found) > 1 and not name.lower().endswith(".kmz"):
            raise FileError(f"{name}: holds {len(found)} recordings. Unpack it, and choose one")
        # A KMZ's first file may only link to the one with the map in it.
        member = max(found, key=lambda member: member.file_size)
        # zipfile cannot limit how much memory the other methods unpack into.
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise FileError(f"{name}: is packed in an unusual way. Unpack it, and choose the file inside")
        with archive.open(member) as file:
            return paths[member], file.read(max_bytes)


def _nothing_to_read(name: str, suffixes: Collection[str]) -> FileError:
    return FileError(f"{name}: holds no {', '.join(suffixes)} file")
