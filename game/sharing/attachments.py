"""Files to attach to a message: a long code, a town that no code can hold, or the replay of a lap there."""

from collections.abc import Iterator
from itertools import count
from pathlib import Path
from typing import NamedTuple

from game.replay.file import SUFFIX as REPLAY_SUFFIX
from game.replay.file import file_to_share
from game.saves.storage import Storage
from models.towns.file import SUFFIX as TOWN_SUFFIX
from models.towns.parts import town_parts
from models.tracks.track import Track

from .inbox import file_stem


class Attachment(NamedTuple):
    stem: str
    suffix: str
    content: bytes

    def save(self, storage: Storage) -> Path:
        """Among the downloads, without replacing any. Raises OSError."""
        return storage.write_new(self._paths(storage.downloads), self.content)

    def _paths(self, folder: Path) -> Iterator[Path]:
        return (folder / f"{self.stem}{f'-{number}' if number > 1 else ''}{self.suffix}" for number in count(1))


def town_attachment(track: Track) -> Attachment:
    """With its route, if it has one."""
    return Attachment(file_stem(track), TOWN_SUFFIX, town_parts(track.source).source().text.encode())


def lap_attachment(track: Track, replay: Path) -> Attachment:
    """Raises FileError."""
    return Attachment(file_stem(track), REPLAY_SUFFIX, file_to_share(replay))
