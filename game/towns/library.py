"""The towns that the player has fetched, imported or been sent."""

import re
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import NamedTuple

from game.saves.storage import Storage, with_retries
from models.formats.files import FileError, as_text, parse_toml
from models.towns.file import DATA_KEY, FORMAT, SUFFIX, TownFile

MAX_HEADER_BYTES = 400_000  # room for the most lines that may come before the data
# Windows takes these for devices, whatever their ending.
DEVICE_NAME = re.compile(r"con|prn|aux|nul|(com|lpt)\w")


class SavedTown(NamedTuple):
    path: Path
    name: str
    credits: tuple[str, ...]
    left_out: tuple[str, ...]
    size: float | None  # m along each side; None for a file that cannot be read, and loading it says why
    bytes: int


class TownLibrary:
    def __init__(self, storage: Storage) -> None:
        self._storage = storage
        self.folder = storage.data / "towns"

    def towns(self) -> list[SavedTown]:
        """The newest first."""
        dated = []
        with suppress(OSError):
            for path in self.folder.iterdir():
                with suppress(OSError):  # another copy of the game may have deleted it
                    if path.suffix.lower() == SUFFIX and path.is_file():
                        dated.append((-path.stat().st_mtime_ns, path, described(path)))
        return [town for _, _, town in sorted(dated)]

    def save(self, name: str, text: str) -> SavedTown:
        """It never replaces another town. Raises OSError."""
        stem = "-".join(re.findall(r"[^\W_]+", name.lower()))
        if not stem or DEVICE_NAME.fullmatch(stem):
            stem = f"town-{stem}".rstrip("-")
        paths = (self.folder / f"{stem}{f'-{number}' if number > 1 else ''}{SUFFIX}" for number in count(1))
        return described(self._storage.write_new(paths, text.encode()))

    def delete(self, town: SavedTown) -> None:
        """Raises OSError."""
        with_retries(lambda: town.path.unlink(missing_ok=True))


def described(path: Path) -> SavedTown:
    """From the start of the file alone, since its data takes megabytes. Raises OSError."""
    with path.open("rb") as file:
        header, key, _ = file.read(MAX_HEADER_BYTES).partition(DATA_KEY.encode())
    length = path.stat().st_size
    try:
        town = parse_toml(as_text(path.name, header + key + b"'"), TownFile, FORMAT)
    except FileError:
        return SavedTown(path, path.stem, (), (), None, length)
    return SavedTown(path, town.name, town.credits, town.left_out, town.size, length)
