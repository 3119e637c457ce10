"""Chooses what plays: the player's own files if there are any, or else a score that suits the screen."""

import random
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from itertools import cycle
from pathlib import Path

from panda3d.core import AudioManager, AudioSound, Filename

from game.saves.errand import IDLE, Errand
from models.formats.files import digest

from . import band
from .score import Mood, load_scores

SUFFIXES = (".ogg", ".opus", ".mp3", ".flac", ".wav", ".m4a")
LEVELS: dict[Mood, float] = {"menu": 0.5, "driving": 0.24}  # so that it stays under the engine
NICENESS: dict[Mood, int] = {"menu": 5, "driving": IDLE}  # a title must not stay silent, nor a race stutter
FADE = 0.7  # s
PATIENCE = 0.8  # s before it looks for a piece, and between looks: the title must come up first


class Jukebox:
    """Scores are rendered by another process when first wanted, and kept in `cache`. Always `close` it."""

    def __init__(self, manager: AudioManager, own_folder: Path, cache: Path, notify: Callable[[str], None]) -> None:
        self._manager, self._own_folder, self._cache, self._notify = manager, own_folder, cache, notify
        self.volume = 0.0
        self.playing = ""
        """The name of the file."""
        self._errands = {mood: Errand(band.__name__, niceness) for mood, niceness in NICENESS.items()}
        self._sound: AudioSound | None = None
        self._suits: Mood | None = None  # None for the player's own, which play on whatever the screen
        self._up_next: dict[Mood, tuple[str, Path]] = {}
        self._queue: list[Path] = []
        self._unplayable: set[Path] = set()
        self._level, self._wait = 0.0, PATIENCE

    def update(self, mood: Mood, dt: float) -> None:
        if not self._sound:
            self._wait -= dt
            if self._wait < 0.0 and self.volume and self._manager.is_valid():
                self._wait = PATIENCE
                self._start_next(mood)
            return
        wanted = LEVELS[mood] * (self._suits in (None, mood) and self.volume > 0.0)
        self._level += max(-dt / FADE, min(dt / FADE, 2.0 * (wanted - self._level))) * 0.5
        self._sound.set_volume(self._level * self.volume)
        if (not wanted and self._level < 0.005) or self._sound.status() != AudioSound.PLAYING:
            self._stop()

    def close(self) -> None:
        self._stop()
        for errand in self._errands.values():
            errand.close()

    def _stop(self) -> None:
        if self._sound:
            self._sound.stop()
        self._sound, self.playing, self._level = None, "", 0.0

    def _start_next(self, mood: Mood) -> None:
        if not self._queue:
            self._queue = [path for path in self._own_folder.rglob("*") if path.suffix.lower() in SUFFIXES]
            self._queue = [path for path in self._queue if path not in self._unplayable and path.name[0] != "."]
            random.shuffle(self._queue)
        if self._queue:
            if not self._play(path := self._queue.pop(), None):
                self._unplayable.add(path)
                self._notify(f"{path.name} in your music folder cannot be played.")
            return
        if mood not in self._up_next:
            self._up_next[mood] = next(self._rounds[mood])
        name, path = self._up_next[mood]
        if not path.exists():
            self._errands[mood].ask((name, str(path)), lambda _: self._forget_older(name, path))
            return
        del self._up_next[mood]
        if not self._play(path, mood):
            with suppress(OSError):
                path.unlink()  # it is only a cache, and is made again

    def _play(self, path: Path, suits: Mood | None) -> bool:
        sound = self._manager.get_sound(Filename.from_os_specific(str(path)), False, AudioManager.SM_stream)
        if not sound or sound.length() <= 0.0:
            return False
        sound.set_volume(0.0)
        sound.play()
        self._sound, self._suits, self.playing = sound, suits, path.name
        return True

    @cached_property
    def _rounds(self) -> dict[Mood, "cycle[tuple[str, Path]]"]:
        scores = list(load_scores().items())
        random.shuffle(scores)
        files = {name: self._cache / f"{name}-{digest([score, band.VERSION])}.wav" for name, score in scores}
        return {mood: cycle([(name, files[name]) for name, score in scores if score.mood == mood]) for mood in LEVELS}

    def _forget_older(self, name: str, current: Path) -> None:
        for path in set(self._cache.glob(f"{name}-{'[0-9a-f]' * 16}.wav")) - {current}:
            with suppress(OSError):
                path.unlink()
