"""`import`: turns a recording, a map's line or a table into a track file that can be edited."""

from argparse import Namespace

from models.formats.files import FileError
from models.imports.importer import open_track_file
from models.tracks.circuit import Circuit
from models.tracks.reading import parse_track
from models.tracks.schema import track_text

from .console import print_import_notes, say


def run_import(options: Namespace) -> int:
    from game.saves.storage import write_atomically

    out = options.out
    if out.suffix.lower() != ".toml":
        raise FileError(f"{out}: the name of a track file must end in .toml")
    if not out.parent.is_dir() or out.is_dir():
        raise FileError(f"{out}: cannot be written")
    from_km = getattr(options, "from") or 0.0
    source = open_track_file(options.file, options.scale or 1.0, 1000.0 * from_km)
    track = Circuit(source)
    content = track_text(parse_track(source)[0], source.notes).encode()
    # A file from an earlier import may have been edited since.
    if out.exists() and out.stat().st_size and out.read_bytes() != content:
        raise FileError(f"{out} already exists; delete it, or choose another name")
    write_atomically(out, content)
    print_import_notes(source)
    say(f"{out}: {track.name}, a {'circuit' if track.road.closed else 'stage'} of {track.length / 1000:.2f} km")
    return 0
