"""Finds a track by name, seed or path."""

from pathlib import Path

from .arenas.arena import build_playground, build_skidpad
from .formats.files import FileError, Source, find_file, read_source
from .tracks import random_track
from .tracks.circuit import Circuit
from .tracks.track import Track

FOLDER = Path(__file__).with_name("tracks")
CIRCUITS = ("coast", "forest", "speedway", "canyon", "harbour", "alpine")  # easiest first
ARENAS = {"playground": build_playground, "skidpad": build_skidpad}


def find_track(name: str) -> Source:
    """A built-in name, `random:SEED` or a path. Raises FileError."""
    if name.lower() in ARENAS:
        return Source(name.lower(), "")
    kind, colon, seed = name.partition(":")
    if colon and kind.lower() == "random":
        if not seed:
            raise FileError("random: needs a seed, as in random:42")
        return random_track.generate(seed)
    return read_source(find_file(name, FOLDER, "track", (*ARENAS, "random:SEED")))


def build_track(source: Source) -> Track:
    """Raises FileError."""
    return ARENAS[source.name]() if source.name in ARENAS else Circuit(source)


def load_track(name: str) -> Track:
    return build_track(find_track(name))
