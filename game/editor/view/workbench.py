"""The editor's state, which lasts through a test drive: the document, the camera, the tool and the palette."""

from dataclasses import replace
from typing import Literal, get_args

import numpy as np

from game.editor.model.clipboard import Clip
from game.editor.model.document import TrackDocument
from game.editor.model.draft import PARTS, Draft, Part
from game.editor.model.edits import stunt_straights
from game.editor.model.features import Feature, features_of
from game.editor.model.fields import SettingField, chief_first, fields_of
from game.editor.model.pieces import Piece, Shelf, shelf_of
from models.geometry.mesh import Array
from models.tracks.outline import Outline, outline

from .camera import BEHIND_CAMERA, OVERHEAD_PITCH, SLANTED_PITCH, OrbitCamera, ScreenPoint
from .world import World

Tool = Literal["move", "draw", "points"]
TOOLS: tuple[Tool, ...] = get_args(Tool)
TOOLBAR_HEIGHT = 48.0  # canvas units
PANEL_WIDTH = 244.0  # canvas units
PROFILE_HEIGHT = 84.0  # canvas units
HINTS_HEIGHT = 56.0  # canvas units
FRAMING_MARGIN = 90.0  # canvas units left clear when the whole road is framed, for both sides together
GRAB_DISTANCE = 13.0  # canvas units from a handle
SNAP_DISTANCE = 9.0  # canvas units
GLIDE_SECONDS = 0.35


class Workbench:
    def __init__(self, document: TrackDocument, world: World) -> None:
        self.document = document
        self.history = document.history
        self.world = world
        blank = not document.draft.file.points
        self.tool: Tool = "draw" if blank else "move"
        self.camera = OrbitCamera() if blank else OrbitCamera(pitch=SLANTED_PITCH)
        self._framed = False
        self.shows_autopilot = False
        self.stroke: list[ScreenPoint] = []
        self.box: tuple[ScreenPoint, ScreenPoint] | None = None
        self.guides: tuple[Array, ...] = ()
        self.snaps = False
        self.shelf: Shelf = "stunts"
        self.shows_all_settings = False
        self.held: Piece | Clip | None = None
        """What a click in the view puts down. It takes the place of the tool."""
        self.heading = 0.0
        """The degrees to the left that a held prop or landmark is turned."""
        self.clip: Clip | None = None
        self.is_new = blank
        self.has_been_driven = False
        self._tilts_for_a_stunt = blank
        self._glide: tuple[OrbitCamera, float] | None = None  # where the camera is going, and the seconds left
        self._last_picked: Piece | None = None
        self._outlined = self.draft.file, outline(self.draft.file)
        self._featured: tuple[Outline | None, list[Feature]] = None, []

    @property
    def draft(self) -> Draft:
        return self.history.shown

    @property
    def outline(self) -> Outline:
        if self._outlined[0] != self.draft.file:
            self._outlined = self.draft.file, outline(self.draft.file)
        return self._outlined[1]

    @property
    def features(self) -> list[Feature]:
        if self._featured[0] is not self.outline:
            self._featured = self.outline, features_of(self.draft.file, self.outline)
        return self._featured[1]

    @property
    def feature(self) -> Feature | None:
        """The stunt, pad, checkpoint or tunnel whose points are the selection."""
        selected = set(self.draft.selected) if self.draft.part == "points" else set()
        found = [feature for feature in self.features if set(feature.points) == selected]
        return min(found, key=lambda feature: feature.piece != self._last_picked, default=None)

    @property
    def fields(self) -> list[SettingField]:
        """The rows of the panel. Under the palette only a few show, so those that matter most come first there."""
        feature = None if self.shows_all_settings else self.feature
        return chief_first(fields_of(self.draft), feature.piece if feature else None)

    @property
    def snap_reach(self) -> float:
        """In metres."""
        return SNAP_DISTANCE * self.camera.metres_per_unit

    @property
    def drivable(self) -> bool:
        return self.world.built == self.draft.file

    def commit(self, draft: Draft) -> None:
        self.history.commit(draft)

    def use(self, tool: Tool) -> None:
        self.tool = tool
        self.held = None

    def open_shelf(self, shelf: Shelf) -> None:
        self.shelf = shelf
        self.shows_all_settings = False

    def pick_up(self, piece: Piece) -> None:
        self.open_shelf(shelf_of(piece))
        self.held = piece

    def tilt_for_the_first_stunt(self) -> None:
        """A new road is drawn from above, where a loop looks like a kink."""
        if self._tilts_for_a_stunt:
            self._tilts_for_a_stunt = False
            if self.camera.pitch == OVERHEAD_PITCH:
                self._glide = self._framing(replace(self.camera, pitch=SLANTED_PITCH)), GLIDE_SECONDS

    def select(self, feature: Feature) -> None:
        self._last_picked = feature.piece
        self.commit(self.draft.selecting("points", feature.points))

    def ease_camera(self, dt: float) -> None:
        if self._glide:
            goal, seconds = self._glide
            self.camera = self.camera.towards(goal, min(1.0, dt / seconds))
            self._glide = (goal, seconds - dt) if seconds > dt else None

    def is_in_view(self, spot: ScreenPoint) -> bool:
        """Whether the world shows there, and not the toolbar, the panel, the profile or the hints."""
        width, height = self.camera.screen
        return spot[0] < width - PANEL_WIDTH and TOOLBAR_HEIGHT < spot[1] < height - HINTS_HEIGHT - PROFILE_HEIGHT

    def fit_to(self, screen: ScreenPoint) -> None:
        self.camera = replace(self.camera, screen=screen, shift=-0.5 * PANEL_WIDTH / screen[0])
        if not self._framed:
            self.frame_all()

    def frame_all(self) -> None:
        self._framed = True
        self.camera = self._framing(self.camera)

    def _framing(self, camera: OrbitCamera) -> OrbitCamera:
        width, height = camera.screen
        free_width = max(50.0, width - PANEL_WIDTH - FRAMING_MARGIN)
        free_height = max(50.0, height - TOOLBAR_HEIGHT - PROFILE_HEIGHT - HINTS_HEIGHT - FRAMING_MARGIN)
        framed = camera.framing(self.draft.places, (free_width, free_height))
        return framed.panned_on_screen(0.0, 0.5 * (TOOLBAR_HEIGHT - PROFILE_HEIGHT - HINTS_HEIGHT))

    def keep_in_view(self) -> None:
        """Frames the whole road, if part of it is out of sight."""
        if not all(x > 0.0 and self.is_in_view((x, y)) for x, y in self.camera.project(self.draft.places).tolist()):
            self.frame_all()

    def glide_to(self, place: Array) -> None:
        """Pans to a place, if it is out of sight."""
        x, y = self.camera.project(place).tolist()
        if not (x > 0.0 and self.is_in_view((x, y))):
            self._glide = self.camera.panned(place - self.camera.focus), GLIDE_SECONDS

    def places(self, part: Part) -> Array:
        if part == "points":
            return self.draft.places
        xy = np.array([(item.x, item.y) for item in getattr(self.draft.file, part)]).reshape(-1, 2)
        return np.column_stack([xy, self.land_height(xy)])

    def land_height(self, xy: Array) -> Array:
        return self.world.track_view.track.terrain.height(xy) if self.world.track_view else np.zeros(xy.shape[:-1])

    def land_at(self, spot: ScreenPoint) -> Array:
        """The place on the terrain that is drawn at `spot`, found by refining a guess at its height."""
        place = self.camera.ground(spot, self.camera.focus[2])
        for _ in range(3):
            place = self.camera.ground(spot, float(self.land_height(place[:2])))
        return place

    def handles(self, part: Part) -> Array:
        """Where each item's handle is drawn. The points inside a stunt have none, so that they do not hide it."""
        spots = self.camera.project(self.places(part))
        if part == "points" and self.features:
            spots[[index for straight in stunt_straights(self.draft) for index in straight[1:-1]]] = BEHIND_CAMERA
        return spots

    def stunt_at(self, spot: ScreenPoint) -> Feature | None:
        """The stunt whose road is drawn at `spot`."""
        if (sample := self.road_at(spot)) is None:
            return None
        along = self.outline.along[sample]
        stunts = (feature for feature in self.features if feature.piece.placing == "stunt")
        return next((stunt for stunt in stunts if stunt.start < along < stunt.end), None)

    def handle_at(self, spot: ScreenPoint) -> tuple[Part, int] | None:
        near: list[tuple[float, Part, int]] = []
        for part in PARTS:
            apart = np.hypot(*(self.handles(part) - spot).T)
            if len(apart):
                near.append((apart.min(), part, int(apart.argmin())))
        return min(near)[1:] if near and min(near)[0] < GRAB_DISTANCE else None

    def end_at(self, spot: ScreenPoint, within: float) -> int | None:
        """The outline's first or last sample, if `spot` is on the road that leads up to a stage or away from it.

        That road is not part of the draft, but to the eye it is where the stage ends.
        """
        route = self.world.track_view.track.route if self.world.track_view and self.drivable else None
        if not route or route.road.seam is None:
            return None
        apart = np.hypot(*(self.camera.project(route.road.centre) - spot).T)
        nearest = int(apart.argmin())
        if apart[nearest] > within or route.road.timed[nearest]:
            return None
        is_run_out = nearest <= route.road.seam
        return len(self.outline.centre) - 1 if is_run_out != self.draft.settings.reverse else 0

    def road_at(self, spot: ScreenPoint, within: float = GRAB_DISTANCE) -> int | None:
        """The index of the outline's sample that is drawn nearest `spot`, or None if none is `within` reach."""
        shape = self.outline
        if not len(shape.centre):
            return None
        apart = np.hypot(*(self.camera.project(shape.centre) - spot).T)
        nearest = int(apart.argmin())
        reach = max(within, 0.6 * shape.width[nearest] / self.camera.metres_per_unit)
        return nearest if apart[nearest] < reach else None
