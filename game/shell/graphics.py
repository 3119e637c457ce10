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
from game.view.quality import NO_SHADERS, PRESETS, SIMPLER, Fault, Quality
from game.view.scene_view import SceneView
from game.view.track_view import TrackView
from models.tracks.track import Track

from .frame_clock import FrameClock
from .loader import Loader
from .log import log
from .window import Window

TRIAL_FRAMES = 2  # drawn before a preset is judged


def freeze_gc() -> None:
    """Collect garbage now, then exempt all that lives, so that no later collection is long enough to see."""
    gc.unfreeze()
    gc.collect()
    gc.freeze()


class Graphics:
    """A `forced` quality holds until the player picks another in the settings. Always `close` it."""

    def __init__(
        self,
        window: Window,
        clock: FrameClock,
        settings: SettingsFile,
        forced: QualityName | None,
        notify: Callable[[str], None],
    ) -> None:
        self.loader, self.stats = Loader(), Stats()
        self._window, self._clock, self._settings, self._notify = window, clock, settings, notify
        self._faults: set[Fault] = set()
        self._judged: set[tuple[Quality, int]] = set()
        self._on_trial: tuple[SceneView, Quality] | None = None
        self._trial_frames = 0
        self._forced, self._saved = forced, settings.value.quality
        timed = self._chosen() == "auto" and not is_software(window.renderer)
        self._auto = AutoQuality(window.renderer, window.time_blank_frames() if timed else 0.0)
        self.sign_font = load_font("Black", 96)
        self.sign_font.set_minfilter(SamplerState.FT_linear_mipmap_linear)

    @property
    def quality(self) -> Quality:
        quality = PRESETS.get(self._chosen(), self._auto.quality)
        while any(quality in fault.rules_out for fault in self._faults):
            quality = SIMPLER[quality]
        return quality

    def prepare(self, scene: SceneView) -> None:
        """Before each frame of it: sets the quality, falling back from any preset that the driver cannot draw."""
        quality, views = self.quality, len(scene.viewports.areas)
        if (quality, views) not in self._judged and self._window.focused:
            self._trial_frames = self._trial_frames + 1 if self._on_trial == (scene, quality) else 0
            self._on_trial = scene, quality
            if self._trial_frames == TRIAL_FRAMES:
                self._judge(scene, quality, views)
        if scene.quality != self.quality:
            scene.set_quality(self.quality)
            self._clock.expect_long_frames()  # its shaders are compiled on their first use
        if NO_SHADERS in self._faults:
            scene.do_without_shaders()

    def _judge(self, scene: SceneView, quality: Quality, views: int) -> None:
        self._on_trial = None
        self._judged.add((quality, views))
        if (fault := scene.fault()) and fault not in self._faults:
            self._faults.add(fault)
            log.warning(fault.message)
            self._notify(fault.message)

    def note_frame(self, dt: float, driving: bool) -> None:
        if not (driving and self._window.focused and self._chosen() == "auto"):
            self._auto.look_away()
        else:
            self._auto.note_frame(dt, self._settings.value.frame_cap)

    def load(self, find: Callable[[], Track]) -> Future[TrackView]:
        """The future raises whatever `find` does."""
        return self.loader.load(find, self.quality)

    def open_scene(self, track_view: TrackView, config: RaceConfig, viewports: int) -> SceneView:
        track_view.add_lettering(self.sign_font)
        return SceneView(self._window.output, track_view, config.entrants, viewports, self.quality)

    def open_survey(self, track_view: TrackView) -> SceneView:
        """With no cars, and no cast shadows, which reach too short a way."""
        track_view.add_lettering(self.sign_font)
        return SceneView(self._window.output, track_view, (), 1, self.quality._replace(shadow_map=0))

    def close(self) -> None:
        self.loader.close()

    def _chosen(self) -> QualityName:
        if self._settings.value.quality != self._saved:
            self._forced = None
        return self._forced or self._settings.value.quality
