"""Chooses the quality, and builds what is drawn at it."""

import gc
from collections.abc import Callable
from concurrent.futures import Future
from typing import NamedTuple

from panda3d.core import SamplerState

from game.race.config import RaceConfig
from game.saves.choices import QualityName
from game.saves.settings import SettingsFile
from game.ui.stats import Stats
from game.ui.text import load_font
from game.view.rendering.auto_quality import AutoQuality, is_software
from game.view.rendering.quality import NO_SHADERS, PRESETS, SIMPLER, Fault, Quality
from game.view.rendering.shaders import failed_programs
from game.view.scene_view import SceneView
from game.view.world.track_view import TrackView
from models.tracks.track import Track

from .frame_clock import FrameClock
from .loader import Loader
from .log import log
from .window import Window

TRIAL_FRAMES = 2  # drawn before a preset is judged


class Trial(NamedTuple):
    """What the driver is judged on, once. A night or a wet road brings new programs, which it may refuse later."""

    quality: Quality
    views: int
    refused_programs: int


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
        self._judged: set[Trial] = set()
        self._on_trial: tuple[SceneView, Trial] | None = None
        self._survey: SceneView | None = None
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
        trial = Trial(self._quality_of(scene), len(scene.viewports.areas), len(failed_programs()))
        if trial not in self._judged and self._window.focused:
            self._trial_frames = self._trial_frames + 1 if self._on_trial == (scene, trial) else 0
            self._on_trial = scene, trial
            if self._trial_frames == TRIAL_FRAMES:
                self._judge(scene, trial)
        if scene.quality != (quality := self._quality_of(scene)):
            scene.set_quality(quality)
            self._clock.expect_long_frames()  # its shaders are compiled on their first use
        if NO_SHADERS in self._faults:
            scene.do_without_shaders()

    def _quality_of(self, scene: SceneView) -> Quality:
        return self._survey_quality if scene is self._survey else self.quality

    @property
    def _survey_quality(self) -> Quality:
        return self.quality._replace(shadow_map=0)

    def _judge(self, scene: SceneView, trial: Trial) -> None:
        self._on_trial = None
        self._judged.add(trial)
        if (fault := scene.fault()) and fault not in self._faults:
            self._faults.add(fault)
            log.warning(fault.message)
            self._notify(fault.message)

    def note_frame(self, dt: float, driving: bool) -> None:
        if self._survey and self._survey.is_open:
            self.prepare(self._survey)
        else:
            self._survey = None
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
        """With no cars, and no cast shadows, which reach too short a way. It needs no `prepare`."""
        track_view.add_lettering(self.sign_font)
        self._survey = SceneView(self._window.output, track_view, (), 1, self._survey_quality)
        return self._survey

    def close(self) -> None:
        self.loader.close()

    def _chosen(self) -> QualityName:
        if self._settings.value.quality != self._saved:
            self._forced = None
        return self._forced or self._settings.value.quality
