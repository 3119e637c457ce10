"""Laying out a circuit or a sprint by clicking on the map."""

import random
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np

from game.shell.screen import Status, Ui
from game.ui.canvas import Pen
from game.ui.dial import distance_text
from game.ui.latest import Latest
from game.ui.palette import ACCENT, ALARM, INK, MUTED, WHITE
from game.ui.towns import markers
from game.ui.towns.map_view import Spot
from game.ui.towns.prints import street_corners
from models.formats.files import FileError
from models.geometry.mesh import Array
from models.towns.route_path import RoutePath
from models.towns.routes.picking import pick_route
from models.towns.routes.planning import Draft
from models.towns.town import Town
from physics.snapshot import CarState

from .map_screen import TEXT_WIDTH, MapButton, MapScreen, around
from .route_edit import Sketch, index_on_line

POINT_RADIUS = 11.0  # canvas units
GRAB_REACH = 15.0  # canvas units from a point
LINE_REACH = 8.0  # canvas units from the route, within which a click adds a point in its midst
TROUBLE_RADIUS = 22.0  # canvas units
ROUTE_FRAMING_MARGIN = 1.5  # times the route's size, which leaves streets round it to move it to
FIRST_HINT = "Choose a street for the start, and then the places to pass. Or have a route picked for you."
EDITING_HINT = "Add more points, or drag one. Drag the line to send it another way."
NO_DRAFT = Draft(None, np.zeros((0, 3)), 0.0, np.zeros((0, 3)))


class PlannerScreen(MapScreen):
    """`race` is given the route to race at once. `keep` is given a new one that is left behind by going back."""

    title = "Plan a race"
    click_meaning = "Add a point"
    race_label = "Race it"

    def __init__(
        self,
        ui: Ui,
        town: Town,
        miles: bool,
        race: Callable[[RoutePath], None],
        keep: Callable[[RoutePath], None] | None = None,
        start: RoutePath | None = None,
    ) -> None:
        super().__init__(ui, town, miles)
        self._race = race
        self._keep = keep
        self._worker = ThreadPoolExecutor(1, "planning")
        self._planning = Latest[tuple[Sketch, Draft]](self._worker)
        self._picking = Latest[RoutePath](self._worker)
        self._history: list[Sketch] = []
        self._sketch = self._drafted = Sketch()
        self._draft = NO_DRAFT  # of `_drafted`, which lags behind `_sketch`
        self._grabbed = 0
        self._before_drag: Sketch | None = None  # with the grabbed point in it, until the drag has begun
        self._wants_to_race = False
        self._to_frame: Sketch | None = None  # a whole route that the player has not seen yet
        self._car: tuple[CarState, str] | None = None
        self.view.frame(street_corners(town))
        if start:
            self._to_frame = Sketch.of(start)
            self._show(self._to_frame)

    def show_car(self, car: CarState, paint: str) -> None:
        """Mark where the player is and open there, if they have come from a drive."""
        self._car = car, paint
        self.view.frame(around(car))

    def buttons(self) -> list[MapButton]:
        sketch = self._sketch
        has_points = bool(sketch.clicks)
        can_race = self._draft.path or (has_points and not self._is_drafted)
        other_kind = partial(self._change, Sketch(sketch.clicks, not sketch.closed))
        return [
            MapButton(self.race_label, self._ask_to_race if can_race else None, ("enter",), "start", is_main=True),
            MapButton("Pick one for me", self._pick, ("p",), "rshoulder"),
            MapButton("Make it a sprint" if sketch.closed else "Make it a circuit", other_kind, ("c",), "face_y"),
            MapButton("Reverse", self._reverse if len(sketch.clicks) > 1 else None, ("r",), "lstick"),
            MapButton("Remove a point", self._remove if has_points else None, ("delete", "mouse3"), "face_x"),
            MapButton("Undo", self._undo if self._history else None, ("z", "backspace"), "lshoulder"),
            MapButton(
                "Clear", partial(self._change, Sketch((), sketch.closed)) if has_points else None, ("x",), "back"
            ),
            MapButton("Back", self._leave, ("escape",), "face_b"),
        ]

    def describe(self, pen: Pen) -> None:
        draft = self._draft
        pen.text("CIRCUIT" if self._sketch.closed else "SPRINT", 0, 44, 14, ACCENT, weight="Black")
        length = distance_text(draft.length, self.miles) if draft.length else "No route yet"
        pen.text(length, 0, 78, 32, WHITE if draft.path else MUTED, weight="BlackItalic")
        if self._picking.is_busy:
            hint = "Picking a route\N{HORIZONTAL ELLIPSIS}"
        else:
            hint = (draft.problem or EDITING_HINT) if self._sketch.clicks else FIRST_HINT
        is_trouble = draft.problem and len(self._sketch.clicks) > 1
        pen.text(hint, 0, 110, 16, ACCENT if is_trouble else MUTED, weight="Medium", wrap=TEXT_WIDTH)

    def draw_lines(self, pen: Pen) -> None:
        if len(self._draft.line) > 1:
            colour = markers.ROUTE_COLOUR if self._draft.path else ALARM
            markers.draw_way(pen, self.view.to_screen(self._draft.line), colour)

    def draw_marks(self, pen: Pen) -> None:
        draft = self._draft
        if self._car:
            self.draw_car(pen, *self._car)
        if draft.trouble_at:
            ring = pen.group(*self.view.to_screen(draft.trouble_at).tolist())
            size = 2 * TROUBLE_RADIUS
            ring.line(ring.box_outline(-0.5 * size, -0.5 * size, size, size, size), 4.0, ALARM, True, INK)
        for index, (x, y) in enumerate(self._point_spots().tolist()):
            pen.disc(x, y, POINT_RADIUS + 2.0, INK)
            pen.disc(x, y, POINT_RADIUS, WHITE)
            pen.text(str(index + 1), x, y + 5, 14, INK, "centre", "Black")
        if draft.path:
            x, y = self.view.to_screen(draft.line[-1]).tolist()
            pen.line([(x, y - POINT_RADIUS), (x, y - 36)], 2.5, WHITE, edge=INK)
            markers.draw_finish(pen.group(x + 8, y - 30))

    def handle(self, dt: float) -> None:
        self._take_results()
        if self._wants_to_race and self._is_drafted:
            self._wants_to_race = False
            if self._draft.path:
                self._race(self._draft.path)
                return
        super().handle(dt)

    def grab(self, spot: Spot) -> bool:
        if (index := self._point_at(spot)) is not None:
            self._grabbed, self._before_drag = index, self._sketch
        elif (index := self._index_on_line(spot)) is not None:
            self._grabbed, self._before_drag = index, self._sketch.inserted(index, self.view.to_town(spot))
        return index is not None

    def drag(self, spot: Spot) -> None:
        click = self.view.to_town(spot)
        if self._before_drag:
            self._change(self._before_drag.moved(self._grabbed, click))
            self._before_drag = None
        elif click != self._sketch.clicks[self._grabbed]:
            self._show(self._sketch.moved(self._grabbed, click))

    def click(self, spot: Spot) -> None:
        sketch = self._sketch
        self.ui.mixer.play("move")
        if (point := self._point_at(spot)) is None:
            index = self._index_on_line(spot) or len(sketch.clicks)
            self._change(sketch.inserted(index, self.view.to_town(spot)))
        elif point == 0 and len(sketch.clicks) > 2 and not sketch.closed:
            self._change(Sketch(sketch.clicks, closed=True))

    def close(self) -> None:
        self._worker.shutdown(wait=False, cancel_futures=True)

    def status(self) -> Status:
        return super().status() | {
            "points": (self._point_spots() * self.ui.canvas.scale).tolist(),
            "route_length": self._draft.length if self._draft.path else None,
            "planning": self._picking.is_busy or not self._is_drafted,
        }

    @property
    def _is_drafted(self) -> bool:
        return self._drafted == self._sketch

    def _take_results(self) -> None:
        try:
            if path := self._picking.poll():
                self._to_frame = Sketch.of(path)
                self._change(self._to_frame)
            planned = self._planning.poll()
        except FileError as error:
            planned = self._sketch, NO_DRAFT._replace(problem=str(error))
            self.ui.notify(str(error))
        if planned:
            self._drafted, self._draft = planned
            if self._drafted is self._to_frame and len(self._draft.line):
                self._to_frame = None
                self.view.frame(self._draft.line, ROUTE_FRAMING_MARGIN)
            self.ui.screens.redraw()

    def _change(self, sketch: Sketch) -> None:
        self._history.append(self._sketch)
        self._show(sketch)

    def _show(self, sketch: Sketch) -> None:
        self._sketch = sketch
        self._wants_to_race = False
        site = self.town.site
        self._planning.ask(lambda: (sketch, sketch.draft(site) if sketch.clicks else NO_DRAFT))
        self.ui.screens.redraw()

    def _point_spots(self) -> Array:
        """On their streets once they have been planned, and until then where they were put."""
        snapped = dict(zip(self._drafted.clicks, self._draft.snapped[:, :2].tolist(), strict=False))
        return self.view.to_screen(np.reshape([snapped.get(click, click) for click in self._sketch.clicks], (-1, 2)))

    def _point_at(self, spot: Spot) -> int | None:
        return _nearest(self._point_spots(), spot, GRAB_REACH)

    def _index_on_line(self, spot: Spot) -> int | None:
        line = self.view.to_screen(self._draft.line)
        spacing = float(np.hypot(*np.diff(line[:2], axis=0).T).sum())
        sample = _nearest(line, spot, max(LINE_REACH, 0.6 * spacing)) if self._is_drafted else None
        return None if sample is None else index_on_line(self._draft, sample)

    def _ask_to_race(self) -> None:
        self._wants_to_race = True

    def _pick(self) -> None:
        seed = str(random.randrange(1_000_000))
        self._picking.ask(partial(pick_route, self.town.site, seed, self._sketch.closed))

    def _reverse(self) -> None:
        """A route that is finished is turned round as it is. Planning it afresh might take other streets."""
        is_finished = self._is_drafted and self._draft.path
        self._change(self._sketch._replace(path=self._draft.path if is_finished else self._sketch.path).reversed())

    def _remove(self) -> None:
        """The one under the cursor, or else the last."""
        index = self._point_at(self.cursor)
        self._change(self._sketch.without(len(self._sketch.clicks) - 1 if index is None else index))

    def _undo(self) -> None:
        self._show(self._history.pop())

    def _leave(self) -> None:
        self.ui.screens.pop()
        if self._keep and self._history and self._draft.path:
            self._keep(self._draft.path)


def _nearest(spots: Array, spot: Spot, reach: float) -> int | None:
    gaps = np.hypot(*(spots - spot).T)
    return int(gaps.argmin()) if len(gaps) and gaps.min() < reach else None
