"""The draft as the game would draw it. It is built in the background, and the last good one stays until then."""

from concurrent.futures import Future
from functools import cached_property

import msgspec
import numpy as np

from game.background import BackgroundProcess
from game.editor.model import autopilot_run
from game.editor.model.autopilot_run import AutopilotRun
from game.editor.model.faults import TrackFault, find_faults
from game.session.session import Snapshot
from game.shell.graphics import Graphics
from game.shell.log import log
from game.view.scene_view import SceneView
from game.view.world.track_view import TrackView
from models.cars.spec import Car
from models.formats.files import FileError, Source
from models.geometry.mesh import rgb, shade, sheet
from models.scenery.terrain import Terrain
from models.scenery.themes import THEMES
from models.scenery.visuals import TrackVisuals
from models.tracks.circuit import Circuit, RoadError
from models.tracks.schema import MAX_COORDINATE, ThemeName, TrackFile, track_text
from models.tracks.track import Track
from physics.settings import Place, StaticMesh

from .camera import OrbitCamera

EMPTY_SNAPSHOT = Snapshot(0.0, (), (), (), ())
SQUARE_SIZE = 100.0  # m
SQUARES_PER_SIDE = 40
LEVEL_TERRAIN = Terrain(np.zeros(2), SQUARE_SIZE, np.zeros((5, 5)), np.zeros((1, 1), bool), -np.inf)


class BlankGround(Track):
    """A level chequerboard, which is shown until there is a road."""

    def __init__(self, theme: ThemeName) -> None:
        self.source = Source(f"blank {theme}", "")
        self.theme = THEMES[theme]
        self.length = 0.0

    @cached_property
    def terrain(self) -> Terrain:
        return LEVEL_TERRAIN

    @property
    def meshes(self) -> list[StaticMesh]:
        return []

    def start(self, slot: int) -> Place:
        return Place()

    def visuals(self, density: float, sectors: int) -> TrackVisuals:
        grid = SQUARE_SIZE * np.arange(-SQUARES_PER_SIDE // 2, SQUARES_PER_SIDE // 2 + 1)
        # The outermost squares stretch to the edge of the map.
        lines = np.pad(grid, 1, constant_values=(-MAX_COORDINATE, MAX_COORDINATE))
        x, y = np.meshgrid(lines, lines)
        tones = 1.0 + 0.03 * (-1) ** np.indices((len(lines) - 1,) * 2).sum(axis=0)
        return TrackVisuals(land=[sheet(np.dstack([x, y, 0.0 * x]), shade(rgb(self.theme.land[0]), tones))])


class World:
    """Builds and draws the track. It lasts through a test drive. Always `close` it."""

    def __init__(self, graphics: Graphics, car: Car) -> None:
        self._graphics = graphics
        self.car = car
        self.track_view: TrackView | None = None
        self.built: TrackFile | None = None
        """The file whose road `track_view` shows."""
        self.checked: TrackFile | None = None
        """The last file whose build ended, well or badly. `mistakes` are its faults."""
        self.mistakes: list[TrackFault] = []
        self._building: tuple[TrackFile, list[TrackFault], Future[TrackView]] | None = None
        self._scene: SceneView | None = None
        self._background = BackgroundProcess(autopilot_run.__name__)
        self._run: tuple[TrackFile | None, AutopilotRun | None] = None, None

    def update(self, file: TrackFile, may_start: bool) -> bool:
        """Takes up a finished build, or starts one if `file` has changed. Returns whether a build finished."""
        if self._building and self._building[2].done():
            self.checked, self.mistakes, future = self._building
            self._building = None
            self._finish_build(self.checked, future)
            return True
        if may_start and not self._building and file != self.checked:
            found: list[TrackFault] = []
            self._building = file, found, self._graphics.load(lambda: self._build(file, found))
        return False

    def autopilot_result(self) -> AutopilotRun | None:
        """The autopilot's run over the built road. The first call starts it, and it is None until it has ended."""
        built, track_view = self.built, self.track_view
        if built and track_view and self._run[0] != built:

            def take(answer: str) -> None:
                self._run = built, msgspec.json.decode(answer, type=AutopilotRun)

            self._background.ask((track_view.track.source, self.car.source), take)
        return self._run[1] if built and self._run[0] == built else None

    def draw(self, eye: OrbitCamera) -> None:
        if self.track_view:
            self._scene = self._scene or self._graphics.open_overview(self.track_view)
            self._scene.draw(EMPTY_SNAPSHOT, [eye.shot], 0.0, 0.0, eye.shift)
            self._scene.see_from_afar(eye.distance)

    def hide(self) -> None:
        if self._scene:
            self._scene.close()
            self._scene = None

    def close(self) -> None:
        self.hide()
        self._background.close()

    def _build(self, file: TrackFile, found: list[TrackFault]) -> Track:
        try:
            if len(file.points) > 1:
                track = Circuit(Source("draft.toml", track_text(file)))
                found += find_faults(track, self.car)
                return track
        except RoadError as error:
            text = f"{error.problem[0].upper()}{error.problem[1:]}."
            places = [(point.x, point.y, point.z) for point in map(file.points.__getitem__, error.points)]
            found += [TrackFault(text, place) for place in places] or [TrackFault(text)]
            if self.built:
                raise
        return BlankGround(file.theme)

    def _finish_build(self, file: TrackFile, future: Future[TrackView]) -> None:
        try:
            track_view = future.result()
        except RoadError:
            return
        except (FileError, ValueError, IndexError):  # an unforeseen fault must not crash with work unsaved
            log.exception("a draft could not be built")
            self.mistakes = [TrackFault("This road cannot be built. Undo the last change.")]
            return
        if track_view is not self.track_view:
            self.hide()
        self.track_view = track_view
        self.built = file if track_view.track.route else None
