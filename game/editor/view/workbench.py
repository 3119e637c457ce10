"""The editor's state, which lasts through a test drive: the document, the camera and the tool."""

from dataclasses import replace
from typing import Literal, get_args

import numpy as np

from game.editor.model.document import TrackDocument
from game.editor.model.draft import PARTS, Draft, Part
from models.geometry.mesh import Array
from models.tracks.outline import Outline, outline

from .camera import SLANTED_PITCH, OrbitCamera, ScreenPoint
from .world import World

Tool = Literal["move", "draw", "points", "props", "landmarks"]
TOOLS: tuple[Tool, ...] = get_args(Tool)
TOOLBAR_HEIGHT = 48.0  # canvas units
PANEL_WIDTH = 244.0  # canvas units
PROFILE_HEIGHT = 84.0  # canvas units
HINTS_HEIGHT = 56.0  # canvas units
FRAMING_MARGIN = 90.0  # canvas units left clear when the whole road is framed, for both sides together
GRAB_DISTANCE = 13.0  # canvas units from a handle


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
        self._outlined = self.draft.file, outline(self.draft.file)

    @property
    def draft(self) -> Draft:
        return self.history.shown

    @property
    def outline(self) -> Outline:
        if self._outlined[0] != self.draft.file:
            self._outlined = self.draft.file, outline(self.draft.file)
        return self._outlined[1]

    @property
    def drivable(self) -> bool:
        return self.world.built == self.draft.file

    def commit(self, draft: Draft) -> None:
        self.history.commit(draft)

    def fit_to(self, screen: ScreenPoint) -> None:
        self.camera = replace(self.camera, screen=screen, shift=-0.5 * PANEL_WIDTH / screen[0])
        if not self._framed:
            self.frame_all()

    def frame_all(self) -> None:
        self._framed = True
        width, height = self.camera.screen
        free_width = max(50.0, width - PANEL_WIDTH - FRAMING_MARGIN)
        free_height = max(50.0, height - TOOLBAR_HEIGHT - PROFILE_HEIGHT - HINTS_HEIGHT - FRAMING_MARGIN)
        framed = self.camera.framing(self.draft.places, (free_width, free_height))
        self.camera = framed.panned_on_screen(0.0, 0.5 * (TOOLBAR_HEIGHT - PROFILE_HEIGHT - HINTS_HEIGHT))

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

    def handle_at(self, spot: ScreenPoint) -> tuple[Part, int] | None:
        near: list[tuple[float, Part, int]] = []
        for part in PARTS:
            apart = np.hypot(*(self.camera.project(self.places(part)) - spot).T)
            if len(apart):
                near.append((apart.min(), part, int(apart.argmin())))
        return min(near)[1:] if near and min(near)[0] < GRAB_DISTANCE else None

    def road_at(self, spot: ScreenPoint) -> int | None:
        """The index of the outline's sample that is drawn at `spot`, or None if the road is not there."""
        shape = self.outline
        if not len(shape.centre):
            return None
        apart = np.hypot(*(self.camera.project(shape.centre) - spot).T)
        nearest = int(apart.argmin())
        reach = max(GRAB_DISTANCE, 0.6 * shape.width[nearest] / self.camera.metres_per_unit)
        return nearest if apart[nearest] < reach else None
