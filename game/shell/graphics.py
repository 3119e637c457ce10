"""Chooses the quality, and builds what is drawn at it."""

import gc
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from typing import NamedTuple
from weakref import ref

from panda3d.core import SamplerState

from game.race.config import RaceConfig
from game.saves.choices import QualityName
from game.saves.settings import SettingsFile
from game.ui.legible import legible
from game.ui.stats import Stats
from game.ui.text import load_font
from game.view.rendering.auto_quality import AutoQuality, is_software
from game.view.rendering.quality import NO_SHADERS, PRESETS, SIMPLER, Fault, Quality
from game.view.rendering.shaders import failed_programs
from game.view.scene_view import SceneView
from game.view.slots import starting_entrants
from game.view.world.track_view import TrackView
from models.towns.track import TownTrack
from models.tracks.track import Track

from .frame_clock import FrameClock
from .loader import Loader
from .log import log
from .window import Window

FRAMES_BEFORE_CHECK = 2  # A fault shows only once the driver has tried to draw.


class DriverCheck(NamedTuple):
    """A set of conditions under which the graphics driver is checked for faults, once.

    Night or a wet road needs new shader programs, so the driver may refuse one long after the first check.
    """

    quality: Quality
    views: int
    refused_programs: int


def freeze_gc() -> None:
    """Collects garbage now, then exempts all surviving objects, so that no later collection is long enough to see."""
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
        self.loader = Loader()
        self.stats = Stats()
        self._window = window
        self._clock = clock
        self._settings = settings
        self._notify = notify
        self._faults: set[Fault] = set()
        self._checked: set[DriverCheck] = set()
        self._pending_check: tuple[SceneView, DriverCheck] | None = None
        self._overview: SceneView | None = None
        self._latest_scene: ref[SceneView] | None = None
        self._frames_waited = 0
        self._forced = forced
        self._saved = settings.value.quality
        adapts = self._chosen() == "auto" and not is_software(window.renderer)
        self._auto = AutoQuality(window.renderer, window.time_blank_frames() if adapts else 0.0)
        self.sign_font = load_font("Black", 96)
        self.sign_font.set_minfilter(SamplerState.FT_linear_mipmap_linear)
        self.sign_font.set_anisotropic_degree(4)  # A shop's name is read from along the street.

    @property
    def quality(self) -> Quality:
        quality = PRESETS.get(self._chosen(), self._auto.quality)
        while any(quality in fault.rules_out for fault in self._faults):
            quality = SIMPLER[quality]
        return quality

    def prepare(self, scene: SceneView) -> None:
        """Call before each frame. Sets the scene's quality, falling back from a preset that the driver cannot draw."""
        check = DriverCheck(self._quality_of(scene), len(scene.viewports.areas), len(failed_programs()))
        if check not in self._checked and self._window.focused:
            self._frames_waited = self._frames_waited + 1 if self._pending_check == (scene, check) else 0
            self._pending_check = scene, check
            if self._frames_waited == FRAMES_BEFORE_CHECK:
                self._run_check(scene, check)
        if scene.quality != (quality := self._quality_of(scene)):
            scene.set_quality(quality)
            self._clock.expect_long_frames()  # The new preset's shaders are compiled on their first use.
        if NO_SHADERS in self._faults:
            scene.use_fixed_pipeline()

    def _quality_of(self, scene: SceneView) -> Quality:
        return self._overview_quality if scene is self._overview else self.quality

    @property
    def _overview_quality(self) -> Quality:
        return self.quality._replace(shadow_map=0)

    def _run_check(self, scene: SceneView, check: DriverCheck) -> None:
        self._pending_check = None
        self._checked.add(check)
        if (fault := scene.fault()) and fault not in self._faults:
            self._faults.add(fault)
            log.warning(fault.message)
            self._notify(fault.message)

    def note_frame(self, dt: float, driving: bool) -> None:
        if self._overview and self._overview.is_open:
            self.prepare(self._overview)
        else:
            self._overview = None
        if not (driving and self._window.focused and self._chosen() == "auto"):
            self._auto.discard_frames()
        else:
            self._auto.note_frame(dt, self._settings.value.frame_cap)

    def load(self, find: Callable[[], Track]) -> Future[TrackView]:
        """The future raises whatever `find` does."""
        return self.loader.load(find, self.quality)

    def open_scene(self, track_view: TrackView, config: RaceConfig, viewports: int) -> SceneView:
        track_view.add_lettering(self.sign_font, legible)
        entrants = starting_entrants(config)
        damage = config.damage != "off"
        scene = SceneView(self._window.output, track_view, entrants, viewports, self.quality, damage)
        self._latest_scene = ref(scene)
        return scene

    @property
    def credits(self) -> Sequence[str]:
        """For the map that the scene on screen was made from, if it is a town."""
        scene = self._latest_scene() if self._latest_scene else None
        track = scene.track_view.track if scene and scene.is_open else None
        return track.town.credits if isinstance(track, TownTrack) else ()

    def open_overview(self, track_view: TrackView) -> SceneView:
        """An overview of the track for the editor. It needs no `prepare`.

        It has no cars, and no shadow maps, since those cover too small an area.
        """
        track_view.add_lettering(self.sign_font, legible)
        self._overview = SceneView(self._window.output, track_view, (), 1, self._overview_quality)
        return self._overview

    def close(self) -> None:
        self.loader.close()

    def _chosen(self) -> QualityName:
        if self._settings.value.quality != self._saved:
            self._forced = None
        return self._forced or self._settings.value.quality
