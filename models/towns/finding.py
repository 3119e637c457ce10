"""Finds a town by name, seed or path."""

from pathlib import Path

from models.formats.files import Source, read_source

from .file import MAX_TOWN_BYTES, SUFFIX


def find_town(name: str) -> Source | None:
    """None if the name is not that of a town. Raises FileError."""
    if name.lower().endswith(SUFFIX):
        return read_source(Path(name), MAX_TOWN_BYTES)
    return None
