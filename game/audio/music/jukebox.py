"""Chooses what plays: the player's own files if there are any, or else a score that suits the screen."""

import random
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from itertools import cycle
from pathlib import Path

from panda3d.core import AudioManager

from game.background import IDLE_NICENESS, BackgroundProcess
from models.formats.files import digest

from . import band
from .own_piece import OwnPiece
from .playback import MusicPlayback
from .playlist import Playlist
from .rendered_piece import RenderedPiece
from .score import Mood, load_scores

LEVELS: dict[Mood, float] = {"menu": 0.5, "driving": 0.24}  # While driving, the music stays quieter than the engine.
# Menu music is rendered promptly, so that the title screen is not silent for long. Driving music is rendered at idle
# priority, so that the race does not stutter.
NICENESS: dict[Mood, int] = {"menu": 5, "driving": IDLE_NICENESS}
FADE_SECONDS = 0.7
# The silence before each attempt to find a piece. The first lets the title screen come up before any work starts.
PAUSE_SECONDS = 0.8
# If searching the player's files takes longer than this, a score fills the silence.
MAX_SEARCH_SECONDS = 8.0


class Jukebox:
    """Scores are rendered by another process when first wanted, and kept in `cache`. Always `close` it."""

    def __init__(self, manager: AudioManager, own_folder: Path, cache: Path, notify: Callable[[str], None]) -> None:
        self.volume = 0.0
        self._manager = manager
        self._cache = cache
        self._playlist = Playlist(own_folder, notify)
        self._renderers = {mood: BackgroundProcess(band.__name__, niceness) for mood, niceness in NICENESS.items()}
        self._playback: MusicPlayback | None = None
        self._own: OwnPiece | None = None  # playing, or being looked for
        self._score_mood: Mood | None = None
        self._up_next: dict[Mood, tuple[str, Path]] = {}
        self._level = 0.0
        self._silence = 0.0  # s

    @property
    def playing(self) -> str:
        """The name of the file."""
        return self._playback.piece.name if self._playback else ""

    def update(self, mood: Mood, dt: float) -> None:
        if self._own:
            self._own.watch(dt)
        if self._playback:
            self._update_playback(self._playback, mood, dt)
        elif self.volume and self._manager.is_valid():
            self._silence += dt
            if self._silence > PAUSE_SECONDS:
                self._start_next(mood)

    def move_to(self, manager: AudioManager) -> None:
        """Goes on with the next piece, after the old manager has been shut down."""
        self._stop()
        self._manager = manager

    def close(self) -> None:
        self._stop()
        if self._own:
            self._own.close()
        for renderer in self._renderers.values():
            renderer.close()

    def _update_playback(self, playback: MusicPlayback, mood: Mood, dt: float) -> None:
        # The player's own music plays on whatever the screen, and a score gives way to it.
        suits = playback.piece is self._own or (self._score_mood == mood and not (self._own and self._own.rate))
        wanted = LEVELS[mood] if suits and self.volume else 0.0
        self._level += max(-dt / FADE_SECONDS, min(dt / FADE_SECONDS, 2.0 * (wanted - self._level))) * 0.5
        playback.update(self._level * self.volume)
        if (not wanted and self._level < 0.005) or playback.has_ended:
            self._stop()

    def _stop(self) -> None:
        if self._playback:
            self._playback.close()
            if self._playback.piece is self._own:
                self._own = None
        self._playback = None
        self._level = 0.0
        self._silence = 0.0

    def _start_next(self, mood: Mood) -> None:
        if not self._own:
            self._own = OwnPiece(self._playlist)
        if self._own.rate:
            self._playback = MusicPlayback(self._manager, self._own)
        elif self._own.found_nothing:
            self._own = None
            self._silence = 0.0
            self._start_score(mood)
        elif self._silence > MAX_SEARCH_SECONDS:
            self._start_score(mood)

    def _start_score(self, mood: Mood) -> None:
        if mood not in self._up_next:
            self._up_next[mood] = next(self._rotations[mood])
        name, path = self._up_next[mood]
        try:
            piece = RenderedPiece(path)
        except OSError:
            self._renderers[mood].ask((name, str(path)), lambda _: None)
            return
        self._renderers[mood].abandon()  # Otherwise it would not render this piece again if the file were deleted.
        self._delete_older_renders(name, path)
        del self._up_next[mood]
        self._playback = MusicPlayback(self._manager, piece)
        self._score_mood = mood

    @cached_property
    def _rotations(self) -> dict[Mood, "cycle[tuple[str, Path]]"]:
        scores = list(load_scores().items())
        random.shuffle(scores)
        files = {name: self._cache / f"{name}-{digest([score, band.VERSION])}.wav" for name, score in scores}
        return {mood: cycle([(name, files[name]) for name, score in scores if score.mood == mood]) for mood in LEVELS}

    def _delete_older_renders(self, name: str, current: Path) -> None:
        for path in set(self._cache.glob(f"{name}-{'[0-9a-f]' * 16}.wav")) - {current}:
            with suppress(OSError):
                path.unlink()
