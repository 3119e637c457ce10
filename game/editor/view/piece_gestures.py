"""The gestures that take a piece from the palette, put it down, paint with it, and slide a stunt along the road."""

from collections.abc import Callable, Generator
from math import dist

import numpy as np

from game.editor.model.clipboard import Clip
from game.editor.model.features import Feature, settings_of, without
from game.editor.model.painting import painted, stretch_between
from game.editor.model.pieces import Piece
from game.editor.model.road_path import RoadPath

from .badges import badge_at, badges_over
from .camera import ScreenPoint
from .gestures import DRAG_THRESHOLD, Gesture, pan
from .placing import MAGNET_DISTANCE, Placer, Preview
from .pointer import Pointer
from .workbench import Workbench

# A brush may run this many times as far along the road as the pointer moves. That keeps it on its road at a crossing.
MAX_BRUSH_LEAD = 4.0


class PieceGestures:
    def __init__(self, bench: Workbench, placer: Placer, notify: Callable[[str], None]) -> None:
        self._bench = bench
        self._placer = placer
        self._notify = notify
        self.last_put_down_at: ScreenPoint | None = None

    def take(self, piece: Piece, press: Pointer) -> Gesture:
        """After a press on a tile. A click picks the piece up or puts it back, and a drag drops one in the view."""
        bench = self._bench
        was_held = bench.held == piece
        bench.pick_up(piece)
        now = press
        while now.down:
            now = yield
            self.hover(now.spot)
        if bench.is_in_view(now.spot):
            if (yield from self.put_down(now.spot)):
                bench.held = None
        elif was_held:
            bench.held = None

    def use(self, press: Pointer) -> Gesture:
        """After a press in the view, with something held."""
        bench, held = self._bench, self._bench.held
        along = self._placer.along_at(press.spot)
        now = press
        if isinstance(held, Piece) and held.placing == "paint" and along is not None:
            yield from self._paint(held, along, press)
            return
        if isinstance(held, Piece) and held.goes_on_the_road and along is not None:
            while now.down:
                now = yield
                self.hover(now.spot)
        elif not (yield from pan(bench, press)):
            return
        # One stunt is usually enough, and the next thing to do is to adjust it or to drive it.
        is_one_off = isinstance(held, Clip) or (held is not None and held.placing == "stunt")
        if bench.is_in_view(now.spot) and (yield from self.put_down(now.spot)) and is_one_off and not now.extending:
            bench.held = None

    def paste(self, clip: Clip, spot: ScreenPoint) -> Gesture:
        """Pastes at the pointer. If that is not in the view or there is no room, the clip is held for a click."""
        self._bench.held = clip
        if self._bench.is_in_view(spot) and (yield from self.put_down(spot)):
            self._bench.held = None

    def grab(self, press: Pointer) -> Gesture | None:
        """The gesture for a press on a badge or on a stunt's road, or None for a press anywhere else."""
        bench = self._bench
        if bench.tool == "draw" or press.extending:
            return None
        badges = badges_over(bench.features, bench.outline, bench.camera)
        feature = badge_at(badges, press.spot) or (None if bench.handle_at(press.spot) else bench.stunt_at(press.spot))
        return self._slide(feature, press) if feature else None

    def _slide(self, feature: Feature, press: Pointer) -> Gesture:
        """A click selects the feature, and a drag moves it along the road."""
        bench, placer, piece = self._bench, self._placer, feature.piece
        bench.select(feature)
        grip = bench.camera.project(RoadPath(bench.draft).at(feature.middle))
        settings = settings_of(piece, bench.draft.selected_items[0])
        lifted = without(bench.draft, feature, bench.features)
        now = press
        moved = False
        while now.down:
            now = yield
            moved = moved or (dist(now.spot, press.spot) > DRAG_THRESHOLD and piece.placing != "paint")
            if moved:
                x, y = np.add(grip, now.spot) - press.spot
                bench.history.shown = lifted
                # The place where it was gripped keeps its distance from the pointer, unless that misses the road.
                placer.aim_along(lifted, piece, now.spot if placer.along_at((x, y)) is None else (x, y), settings)
        while not placer.has_caught_up():
            yield
        if moved and not placer.preview.draft:
            self._notify(placer.preview.note)
        bench.commit((placer.preview.draft if moved else None) or bench.history.committed)
        placer.clear()

    def hover(self, spot: ScreenPoint) -> None:
        """Previews what is held, though not on top of the one that has just been put down."""
        if spot != self.last_put_down_at:
            self.last_put_down_at = None
        if self._bench.held and self._bench.is_in_view(spot) and not self.last_put_down_at:
            self._placer.aim(self._bench.held, spot)
        else:
            self._placer.clear()

    def put_down(self, spot: ScreenPoint) -> Generator[None, Pointer, bool]:
        """Does what the preview at `spot` shows, and returns whether that was possible."""
        bench, placer, held = self._bench, self._placer, self._bench.held
        assert held
        placer.aim(held, spot)
        while not placer.has_caught_up():
            yield
        preview = placer.preview
        if preview.draft:
            old_finish = bench.draft.places[-1:, :2]
            bench.commit(preview.draft)
            if not (bench.draft.settings.closed or np.array_equal(old_finish, bench.draft.places[-1:, :2])):
                bench.glide_to(bench.draft.places[-1])
            if isinstance(held, Piece) and held.placing == "stunt":
                bench.tilt_for_the_first_stunt()
                if preview.note:
                    self._notify(preview.note)
        elif preview.stretch and not preview.refused and isinstance(held, Piece):
            bench.commit(painted(bench.draft, held, *preview.stretch))
        else:
            return False
        self.last_put_down_at = spot
        placer.clear()
        return True

    def _paint(self, piece: Piece, first: float, press: Pointer) -> Gesture:
        bench = self._bench
        last = first
        now = press
        brush = press.spot
        while now.down:
            now = yield
            if now.spot != brush:
                last = self._followed(last, now.spot)
                brush = now.spot
                self._placer.show(Preview(stretch=stretch_between(first, last)))
        bench.commit(painted(bench.draft, piece, *stretch_between(first, last)))
        self.last_put_down_at = now.spot
        self._placer.clear()

    def _followed(self, along: float, spot: ScreenPoint) -> float:
        """Where a brush that was at `along` goes, to be nearest to `spot`. It runs on past a circuit's start line."""
        bench = self._bench
        shape = bench.outline
        ahead = shape.along - along
        if bench.draft.settings.closed:
            ahead = (ahead + 0.5 * shape.along[-1]) % shape.along[-1] - 0.5 * shape.along[-1]
        apart = np.hypot(*(bench.camera.project(shape.centre) - spot).T)
        moved = max(MAGNET_DISTANCE, apart[np.abs(ahead).argmin()]) * bench.camera.metres_per_unit
        within_reach = np.abs(ahead) <= MAX_BRUSH_LEAD * moved + np.abs(ahead).min()
        return along + float(ahead[np.where(within_reach, apart, np.inf).argmin()])
