"""Chooses the quality, and builds what is drawn at it."""

import gc
from collections.abc import Callable
from concurrent.futures import Future

from panda3d.core import SamplerState

from game.race.config import RaceConfig
from game.saves.choices import QualityName
from game.saves.settings import SettingsFile
from game.ui.stats import Stats
from game.ui.text import load_font
from game.view.auto_quality import AutoQuality, is_software
from game.view.quality import PRESETS, Quality
from game.view.scene_view import SceneView
from game.view.track_view import TrackView
from models.tracks.track import Track

from .loader import Loader
from .window import Window


def freeze_gc() -> None:
    """Collect garbage now, then exempt all that lives, so that no later collection is long enough to see."""
    gc.unfreeze()
    gc.collect()
    gc.freeze()


class Graphics:
    """A `forced` quality holds until the player picks another in the settings. Always `close` it."""

    def __init__(self, window: Window, settings: SettingsFile, forced: QualityName | None) -> None:
        self.loader, self.stats = Loader(), Stats()
        self._window, self._settings = window, settings
        self._forced, self._saved = forced, settings.value.quality
        timed = self._chosen() == "auto" and not is_software(window.renderer)
        self._auto = AutoQuality(window.renderer, window.time_blank_frames() if timed else 0.0)
        self._sign_font = load_font("Black", 96)
        self._sign_font.set_minfilter(SamplerState.FT_linear_mipmap_linear)

    @property
    def quality(self) -> Quality:
        return PRESETS.get(self._chosen(), self._auto.quality)

    def note_frame(self, dt: float, driving: bool) -> None:
        if not (driving and self._window.focused and self._chosen() == "auto"):
            self._auto.look_away()
        else:
            self._auto.note_frame(dt, self._settings.value.frame_cap)

    def load(self, find: Callable[[], Track]) -> Future[TrackView]:
        """The future raises whatever `find` does."""
        return self.loader.load(find, self.quality)

    def open_scene(self, track_view: TrackView, config: RaceConfig, viewports: int) -> SceneView:
        track_view.add_lettering(self._sign_font)
        return SceneView(self._window.output, track_view, config.entrants, viewports, self.quality)

    def close(self) -> None:
        self.loader.close()

    def _chosen(self) -> QualityName:
        if self._settings.value.quality != self._saved:
            self._forced = None
        return self._forced or self._settings.value.quality
