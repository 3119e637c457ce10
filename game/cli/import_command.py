"""`import`: turns a recording, a map's line or a table into a track file that can be edited, or a map into a town."""

import sys
from argparse import Namespace
from pathlib import Path

from models.formats.files import FileError
from models.imports.importer import open_track_file
from models.towns.file import SUFFIX as TOWN_SUFFIX
from models.towns.sources.limits import centre_text, is_map_file
from models.tracks.circuit import Circuit
from models.tracks.reading import parse_track
from models.tracks.schema import track_text

from .console import print_import_notes, progress_bar, say
from .town_options import TOWN_OPTIONS

TRACK_OPTIONS = ("--from", "--scale")


def run_import(options: Namespace) -> int:
    out = options.out
    makes_town = out.suffix.lower() == TOWN_SUFFIX
    if is_map_file(options.file) and not makes_town:
        raise FileError(f"{out}: a map becomes a town, whose file's name must end in {TOWN_SUFFIX}")
    if out.suffix.lower() != ".toml" and not makes_town:
        raise FileError(f"{out}: the name of a track file must end in .toml, and that of a town in {TOWN_SUFFIX}")
    if not out.parent.is_dir() or out.is_dir():
        raise FileError(f"{out}: cannot be written")
    for option in TRACK_OPTIONS if makes_town else (*TOWN_OPTIONS, "--name"):
        if getattr(options, option.removeprefix("--")) is not None:
            raise FileError(f"{option} is only for importing a {'track' if makes_town else 'town'}")
    return _import_town(options) if makes_town else _import_track(options)


def _import_town(options: Namespace) -> int:
    from game.saves.storage import write_atomically
    from game.towns.making import import_town
    from game.towns.orders import ImportFile

    out = options.out
    # A town can be made again, and is not edited by hand, so an earlier one is replaced. Any other file is not.
    if out.exists() and out.stat().st_size and not _is_a_town(out):
        raise FileError(f"{out} already exists, and is not a town; delete it, or choose another name")
    order = ImportFile(str(options.file), options.centre, options.size, options.heights, options.name)
    with progress_bar() as show:

        def progress(doing: str, share: float) -> None:
            show(share)

        town, source = import_town(order, progress)
    write_atomically(out, source.text.encode())
    for line in source.notes:
        print(f"tandem-drive: left out: {line}", file=sys.stderr)
    assert town.centre
    say(f"{out}: {town.name}, a town {town.site.size / 1000:g} km square at {centre_text(town.centre)}")
    for credit in town.credits:
        say(credit)
    return 0


def _is_a_town(path: Path) -> bool:
    from game.towns.library import described

    return described(path).size is not None


def _import_track(options: Namespace) -> int:
    from game.saves.storage import write_atomically

    out = options.out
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
