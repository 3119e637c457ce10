"""Reads and prepares macOS's programs and libraries, whose format is called Mach-O."""

from pathlib import Path
from typing import Any

from macholib import mach_o
from macholib.MachO import MachO
from macholib.util import is_platform_file

CPU_TYPES = {"x86_64": 0x01000007, "arm64": 0x0100000C}
PAGE_SIZE = 16384  # bytes, on Apple's processors; it is also a whole number of Intel's pages


def mach_o_files(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*") if path.is_file() and is_platform_file(str(path)))


def headers(path: Path) -> list[Any]:
    """A universal file has one for each processor."""
    return list(MachO(str(path), allow_unknown_load_commands=True).headers)


def commands(header: Any, kind: int) -> list[Any]:
    return [command for load, command, _ in header.commands if load.cmd == kind]


def keep_only(processor: str, path: Path) -> None:
    """Drops the other processor's half of a universal file, and deletes a file that is for the other alone.

    Whatever follows the last half stays at the same offset, since that is how a frozen program finds its modules.
    """
    halves = headers(path)
    content = path.read_bytes()
    half = next((half for half in halves if half.header.cputype == CPU_TYPES[processor]), None)
    if not half:
        path.unlink()
        return
    end = max(each.offset + each.size for each in halves)
    kept = content[half.offset : half.offset + half.size]
    if appended := content[end:]:
        kept = kept.ljust(end, b"\0") + appended
    path.write_bytes(kept)


def take_in_appended_data(path: Path) -> None:
    """`build_apps` puts the frozen modules after the program's end, where a signature cannot cover them.

    So the old signature is dropped, and the last segment and its table of strings grow to the end of the file.
    """
    (header,) = headers(path)
    size = path.stat().st_size
    for entry in [entry for entry in header.commands if entry[0].cmd == mach_o.LC_CODE_SIGNATURE]:
        header.commands.remove(entry)
        header.header.ncmds -= 1
        header.changedHeaderSizeBy(-entry[0].cmdsize)
    last_segment = commands(header, mach_o.LC_SEGMENT_64)[-1]
    last_segment.filesize = size - last_segment.fileoff
    last_segment.vmsize = last_segment.filesize + -last_segment.filesize % PAGE_SIZE
    (symbols,) = commands(header, mach_o.LC_SYMTAB)
    symbols.strsize = size - symbols.stroff
    with path.open("r+b") as file:
        header.write(file)


def libraries_needed(path: Path) -> list[str]:
    """The libraries that the file cannot load without, as it names them."""
    entries = [entry for header in headers(path) for entry in header.commands]
    return [name.rstrip(b"\0").decode() for load, _, name in entries if load.cmd == mach_o.LC_LOAD_DYLIB]
