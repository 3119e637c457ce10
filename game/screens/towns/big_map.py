"""The whole town, over a drive: where everyone is, and for someone who is roaming, a way to go anywhere."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from game.saves.settings import Settings
from game.session.drive import DriveSession
from game.shell.screen import Ui
from game.ui.canvas import Pen
from game.ui.latest import Latest
from game.ui.legible import legible
from game.ui.palette import ACCENT, MUTED, from_code
from game.ui.towns import markers
from game.ui.towns.guidance import route_guidance, way_to_delivery
from game.ui.towns.map_view import Spot
from game.ui.towns.painting import MarkedLine
from game.ui.towns.prints import MAP_WORKER
from models.geometry.mesh import Point
from models.towns.graph import StreetPoint
from models.towns.track import TownTrack

from .map_screen import TEXT_WIDTH, MapButton, MapScreen, around

CHOOSING_REACH = 60.0  # canvas units from a street, within which a click chooses it
SAME_SPOT = 8.0  # canvas units
MOVING_REDRAW_INTERVAL = 0.2  # s; online, the cars drive on under the map
JUMP_HINT = "Choose any street, and drive on from there."


class MapExits(NamedTuple):
    jump: Callable[[StreetPoint], None] | None = None
    plan_race: Callable[[], None] | None = None


class BigMapScreen(MapScreen):
    """It opens on the car in slot `car`. The drive's track must be a town."""

    click_meaning = "Choose a street"

    def __init__(
        self, ui: Ui, settings: Settings, session: DriveSession, car: int, exits: MapExits | None = None
    ) -> None:
        track = session.config.track
        assert isinstance(track, TownTrack)
        super().__init__(ui, track.town, settings.miles)
        self.title = legible(track.town.name, "Town")
        self._session = session
        self._exits = exits or MapExits()
        self._closing_keys = [each.name for each in settings.bindings["map"] if each and each.kind == "key"]
        self._closing_buttons = {each.name for each in settings.bindings["map"] if each and each.kind == "pad"}
        self._chosen: StreetPoint | None = None
        self._redraw_in = 0.0
        self._lines_shown, self._finish = route_guidance(track)
        self._deliveries: list[Point] = []
        self._finding_ways = Latest[Sequence[MarkedLine]](MAP_WORKER)
        self._here: StreetPoint | None = None
        framed = self._lines_shown[0].points[:, :2] if self._lines_shown else np.zeros((0, 2))
        if snapshot := session.snapshot:
            state = snapshot.cars[car]
            self._here = self.graph.nearest(state.x, state.y, state.z)
            delivery = session.config.mode.target(snapshot.racers[car])
            own = [(state.x, state.y)] if track.route else around(state)
            framed = np.vstack([framed, own, *([delivery.position[:2]] if delivery else [])])
            if delivery:
                self._deliveries = [delivery.position]
                self._finding_ways.ask(partial(way_to_delivery, track.town, state, delivery))
        if len(framed):
            self.view.frame(framed)

    def buttons(self) -> list[MapButton]:
        buttons = []
        if jump := self._exits.jump:
            point = self._chosen or self.street_near(self.cursor, CHOOSING_REACH)
            act = partial(jump, point) if point else None
            buttons.append(MapButton("Drive from here", act, ("enter",), "start", is_main=bool(self._chosen)))
        if self._exits.plan_race:
            buttons.append(MapButton("Plan a race", self._exits.plan_race, ("p",), "face_y"))
        return [*buttons, MapButton("Back", self.ui.screens.pop, ("escape", "mouse3", *self._closing_keys), "face_b")]

    def describe(self, pen: Pen) -> None:
        places = [("YOU ARE NEAR", self._here)] + ([("CHOSEN", self._chosen)] if self._chosen else [])
        for row, (heading, point) in enumerate(places):
            pen.text(heading, 0, 44 + 70 * row, 14, ACCENT, weight="Black")
            pen.text(self.name_of(point) or "A street with no name", 0, 72 + 70 * row, 22, fit=TEXT_WIDTH)
        if self._exits.jump and not self._chosen:
            pen.text(JUMP_HINT, 0, 114, 16, MUTED, weight="Medium", wrap=TEXT_WIDTH)

    def draw_lines(self, pen: Pen) -> None:
        for line in self._lines_shown:
            markers.draw_way(pen, self.view.to_screen(line.points), line.colour)

    def draw_marks(self, pen: Pen) -> None:
        def at(place: Point) -> Pen:
            return pen.group(*self.view.to_screen(place).tolist())

        if self._finish:
            markers.draw_finish(at(self._finish))
        for delivery in self._deliveries:
            markers.draw_pin(at(delivery), markers.WAY_COLOUR)
        snapshot = self._session.snapshot
        cars = list(enumerate(zip(snapshot.entrants, snapshot.cars, strict=True))) if snapshot else []
        for slot, (entrant, car) in sorted(cars, key=lambda each: each[0] in self._session.inputs):
            if not entrant or entrant.traffic:
                continue
            mark = at((car.x, car.y))
            if entrant.skill is None:
                mark.haloed_text(entrant.name, 0, -22, 15, align="centre", fit=160)
            if slot in self._session.inputs:
                self.draw_car(pen, car, entrant.paint)
            else:
                markers.draw_car_dot(mark.group(), from_code(entrant.paint))
        if self._chosen:
            markers.draw_pin(at(self._chosen.position), ACCENT)

    def click(self, spot: Spot) -> None:
        """A second click on the same place goes there."""
        point = self.street_near(spot, CHOOSING_REACH)
        was = self.view.to_screen(self._chosen.position) if self._chosen else None
        is_again = point and was is not None and np.abs(self.view.to_screen(point.position) - was).max() < SAME_SPOT
        if is_again and self._chosen and self._exits.jump:
            self._exits.jump(self._chosen)
        else:
            self._chosen = point
            self.ui.mixer.play("move")
            self.ui.screens.redraw()

    def handle(self, dt: float) -> None:
        if (lines := self._finding_ways.poll()) is not None:
            self._lines_shown = lines
            self.ui.screens.redraw()
        self._redraw_in -= dt * self._session.pace
        if self._redraw_in < 0.0:
            self._redraw_in = MOVING_REDRAW_INTERVAL
            self.redraw_marks()
        pad = self.ui.devices.last_pad
        if pad and self._closing_buttons.intersection(pad.pressed):
            self.ui.screens.pop()
        else:
            super().handle(dt)
