"""Works out what putting down the held piece would do at the pointer. Roads are built for that on another thread."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from functools import partial
from math import atan2, radians
from typing import Any

import numpy as np

from game.editor.model import edits
from game.editor.model.clipboard import Clip, pasted
from game.editor.model.draft import Draft, Part
from game.editor.model.dropping import Drop, beside_the_road, dropped
from game.editor.model.painting import stretch_between
from game.editor.model.pieces import Piece
from game.editor.model.snapping import snapped
from game.ui.palette import ACCENT
from models.geometry import curves
from models.geometry.mesh import EMPTY, Array, Mesh, sheet
from models.tracks.landmarks import in_the_way
from models.tracks.road import Stunt
from models.tracks.schema import MAX_ITEMS, Landmark, PlacedProp

from .camera import ScreenPoint
from .piece_pictures import scenery_mesh
from .workbench import Workbench

# A held piece is drawn to the road from this far away, so that it needs no careful aim.
MAGNET_DISTANCE = 48.0  # canvas units
STACKING_DISTANCE = 5.0  # canvas units
# Places nearer together than this give the same plan, so that a trembling pointer does not start new ones.
PLANNING_STEP = 8.0  # m
MAX_WAIT = 0.03  # s that a frame waits for a plan that has been clicked on
MIN_SCENERY_SIZE = 40.0  # canvas units; anything smaller is previewed larger than life


@dataclass(frozen=True, eq=False)
class Preview:
    note: str = ""
    refused: bool = False
    draft: Draft | None = None  # as it would become
    mesh: Mesh = EMPTY
    stretch: tuple[float, float] | None = None  # m along the road, of a part to highlight
    guides: tuple[Array, ...] = ()


NO_PREVIEW = Preview()


class Placer:
    """It owns a thread, so always `close` it."""

    def __init__(self, bench: Workbench) -> None:
        self._bench = bench
        self.preview = NO_PREVIEW
        self._worker = ThreadPoolExecutor(1, "placing")
        self._aimed_at: object = None
        self._request: object = None
        self._plans: list[Future[Preview]] = []

    def along_at(self, spot: ScreenPoint) -> float | None:
        """The distance along the road of the place that is near `spot`."""
        sample = self._bench.road_at(spot, MAGNET_DISTANCE)
        if sample is None:
            sample = self._bench.end_at(spot, MAGNET_DISTANCE)
        return None if sample is None else float(self._bench.outline.along[sample])

    def aim(self, held: Piece | Clip, spot: ScreenPoint) -> None:
        """Call it each frame. The preview follows a moment later, if it needs a road to be built."""
        bench = self._bench
        if (aim := (held, spot, bench.draft, bench.camera, bench.heading, bench.snaps)) != self._aimed_at:
            self._aimed_at = aim
            if isinstance(held, Clip):
                self._aim_clip(held, spot)
            elif held.goes_on_the_road:
                self.aim_along(bench.draft, held, spot)
            else:
                self.show(self._scenery(held, spot))
        self._take_finished_plans()

    def aim_along(self, draft: Draft, piece: Piece, spot: ScreenPoint, settings: dict[str, Any] | None = None) -> None:
        """`draft` has the same road as the workbench's."""
        if (along := self.along_at(spot)) is None:
            self.show(Preview("Point at the road." if len(draft.places) > 1 else "Draw a road first."))
        elif piece.placing == "paint":
            self.show(Preview(stretch=stretch_between(along, along)))
        else:
            along = PLANNING_STEP * round(along / PLANNING_STEP)
            drop = partial(dropped, draft, piece, along, self._bench.world.car, settings)
            self._plan((draft, piece, along), lambda: _preview_of(drop(), along))
        self._take_finished_plans()

    def has_caught_up(self) -> bool:
        """Whether the preview is for the latest aim. It waits a moment for that."""
        wait(self._plans, MAX_WAIT)
        self._take_finished_plans()
        return not self._plans

    def show(self, preview: Preview) -> None:
        self._cancel_waiting_plans()
        self._plans = []
        self._request = None
        self.preview = preview

    def clear(self) -> None:
        self._aimed_at = None
        self.show(NO_PREVIEW)

    def close(self) -> None:
        self._worker.shutdown(wait=False, cancel_futures=True)

    def _plan(self, request: object, work: Callable[[], Preview]) -> None:
        if request != self._request:
            self._request = request
            self._cancel_waiting_plans()
            self._plans.append(self._worker.submit(work))

    def _cancel_waiting_plans(self) -> None:
        self._plans = [plan for plan in self._plans if not plan.cancel()]

    def _take_finished_plans(self) -> None:
        while self._plans and self._plans[0].done():
            self.preview = self._plans.pop(0).result()

    def _aim_clip(self, clip: Clip, spot: ScreenPoint) -> None:
        bench = self._bench
        draft = bench.draft
        sample = bench.road_at(spot, MAGNET_DISTANCE) if clip.part == "points" else None
        x, y, _ = bench.land_at(spot) if sample is None else bench.outline.centre[sample]

        def work() -> Preview:
            after = pasted(draft, clip, (x, y))
            return Preview("There is no room for it here.", True) if after is draft else Preview(draft=after)

        if clip.part == "points":
            self._plan((draft, clip, x // PLANNING_STEP, y // PLANNING_STEP), work)
        else:
            self.show(work())

    def _scenery(self, piece: Piece, spot: ScreenPoint) -> Preview:
        bench = self._bench
        part: Part = "props" if piece.placing == "props" else "landmarks"
        if len(bench.draft.entries[part]) >= MAX_ITEMS[part]:
            return Preview(f"A track has at most {MAX_ITEMS[part]:,} {part}.", True)
        x, y, _ = map(edits.fit_coordinate, bench.land_at(spot))
        item = (PlacedProp if part == "props" else Landmark)(piece.value, x, y, bench.heading)
        draft = edits.added(bench.draft, part, item)
        note = ""
        guides: tuple[Array, ...] = ()
        if part == "props" and (under := self._prop_at(spot)):
            note, draft = "On top.", edits.changed(draft, x=under.x, y=under.y)
        elif bench.snaps:
            draft, _, guides = snapped(draft, bench.snap_reach)
        (item,) = draft.selected_items
        route = bench.world.track_view.track.route if bench.world.track_view else None
        if part == "landmarks" and route and in_the_way([item], route.road):
            item = beside_the_road(item, route.road)
            if in_the_way([item], route.road):
                return Preview("There is no room beside the road here.", True, mesh=self._standing(piece, item))
            draft, guides = edits.changed(draft, x=item.x, y=item.y), ()
        return Preview(note, draft=draft, mesh=self._standing(piece, item), guides=guides)

    def _prop_at(self, spot: ScreenPoint) -> PlacedProp | None:
        bench = self._bench
        apart = np.hypot(*(bench.camera.project(bench.places("props")) - spot).T)
        return bench.draft.file.props[apart.argmin()] if (apart < STACKING_DISTANCE).any() else None

    def _standing(self, piece: Piece, item: PlacedProp | Landmark) -> Mesh:
        bench = self._bench
        mesh = scenery_mesh(piece, bench.draft.settings.theme)
        heading = radians(item.heading)
        if isinstance(item, Landmark) and len(bench.outline.centre):
            to_road = bench.outline.centre[:, :2] - (item.x, item.y)
            east, north = to_road[np.hypot(*to_road.T).argmin()]
            heading += atan2(north, east)
        size = np.ptp(mesh.triangles.reshape(-1, 3), axis=0).max()
        scale = max(1.0, MIN_SCENERY_SIZE * bench.camera.metres_per_unit / size)
        z = float(bench.land_height(np.array([item.x, item.y])))
        return mesh.copies(np.array([(item.x, item.y, z)]), heading, scale)


def _preview_of(drop: Drop, along: float) -> Preview:
    if not drop.draft:
        return Preview(drop.note, True, stretch=stretch_between(along, along))
    if not (road := drop.road):
        return Preview(drop.note, draft=drop.draft)
    # The stunt is the run of stunt samples that comes nearest to its points.
    middle = drop.draft.places[list(drop.draft.selected)].mean(axis=0)
    runs = [np.arange(*run) % len(road) for run in curves.runs((road.stunt != Stunt.NONE) | (road.kicker > 0.0))]
    samples = min(runs, key=lambda run: np.linalg.norm(road.centre[run] - middle, axis=1).min())
    edges = road.points(np.array([[1.0], [-1.0]]) * road.barrier[:, samples], samples).transpose(1, 0, 2)
    mesh = sheet(edges, (*ACCENT, 0.0), ~road.gap[samples[:-1], None])
    return Preview(drop.note, draft=drop.draft, mesh=mesh.two_sided())
