"""The map that follows a car through a town, with the name of the street that it is on.

It is one picture of the car's surroundings, which each frame only slides and turns. The next is painted in good time.
"""

from collections.abc import Sequence
from functools import partial
from math import cos, degrees, hypot, sin

import numpy as np
from panda3d.core import CardMaker, Mat3, TextureStage, TransformState

from game.race.config import RaceConfig
from game.race.entrant import Entrant
from game.session.session import Snapshot
from game.ui.canvas import Pen
from game.ui.latest import Latest
from game.ui.legible import legible
from game.ui.palette import MUTED, WHITE, from_code
from game.ui.prompts import draw_prompts
from models.towns.addresses import Address
from models.towns.graph import graph_of
from models.towns.town import Town
from physics.snapshot import CarState

from . import markers
from .guidance import heading_of, route_guidance, way_to_delivery
from .painting import MarkedLine, Sheet
from .prints import MAP_WORKER, Print, print_map

WIDTH = 216.0  # canvas units
MAP_HEIGHT = 160.0  # canvas units, with the border
HEIGHT = MAP_HEIGHT + 28.0  # canvas units, with the street's name
BORDER = 5.0  # canvas units
CAR_X = 0.5 * WIDTH  # canvas units
CAR_Y = 0.68 * MAP_HEIGHT  # canvas units; it is low, to show more of what is ahead
EDGE = BORDER + 7.0  # canvas units from the side, where what is out of sight is shown
KEY_ZOOM = 0.8  # times the usual size, of the key that opens the big map
SCALE = 1.7  # m to the canvas unit
REPAINT_DISTANCE = 90.0  # m from the middle of the picture
SHEET_SIZE = 2.0 * (SCALE * hypot(CAR_X, CAR_Y) + 1.6 * REPAINT_DISTANCE)  # m
MAX_SHEET_PIXELS = 1024
OFF_THE_WAY = 22.0  # m from the way to a delivery, at which another is found
LOOK_INTERVAL = 0.25  # s between looks at which street the car is on
STREET_REACH = 16.0  # m from the middle of a street
# A street that the car is only crossing does not replace the name, unless it lingers there.
MIN_ALIGNMENT = 0.7  # cosine of the angle between the car and the street
LINGERING_SPEED = 2.0  # m/s


class TownMinimap:
    def __init__(self, pen: Pen, town: Town, config: RaceConfig, player: int, map_key: str) -> None:
        self._town = town
        self._config = config
        self._player = player
        self._graph = graph_of(town.site)
        self._pixels = min(MAX_SHEET_PIXELS, round(SHEET_SIZE / SCALE * pen.scale))
        self._printing = Latest[tuple[Print, Sequence[MarkedLine]]](MAP_WORKER)
        self._sheet: Sheet | None = None
        self._lines, self._finish = route_guidance(config.track)
        self._delivery: Address | None = None
        self._look_in = 0.0
        pen.plate(pen.box_outline(0, 0, WIDTH, HEIGHT))
        card = CardMaker("minimap")
        left, right, bottom, top = BORDER, WIDTH - BORDER, BORDER - MAP_HEIGHT, -BORDER
        card.set_frame(left, right, bottom, top)
        # Its texture coordinates are metres to the right of the car and ahead of it.
        card.set_uv_range(
            (SCALE * (left - CAR_X), SCALE * (bottom + CAR_Y)), (SCALE * (right - CAR_X), SCALE * (top + CAR_Y))
        )
        self._picture = pen.path.attach_new_node(card.generate())
        self._picture.hide()
        cap = pen.group(BORDER + 2, HEIGHT - 12, KEY_ZOOM)
        name_left = BORDER + (KEY_ZOOM * draw_prompts(cap, 0, 0, [(map_key, "")]) if map_key else 0.0)
        self._name_width = WIDTH - name_left - 2 * BORDER
        self._name = pen.text("", name_left + 0.5 * self._name_width, HEIGHT - 11, 16, align="centre")
        self._north = pen.group()
        self._north.haloed_text("N", 0, 5, 13, MUTED, "centre")
        self._flag = pen.group()
        markers.draw_finish(self._flag)
        self._flag.show(self._finish)
        self._dots_pen = pen.group()
        self._dots: dict[int, tuple[Pen, bool]] = {}  # by slot, with whether it stays at the edge when out of sight
        self._pin = pen.group(zoom=0.8)
        markers.draw_pin(self._pin, markers.WAY_COLOUR)
        self._arrow = pen.group(CAR_X, CAR_Y)

    def set_slot(self, slot: int, entrant: Entrant | None) -> None:
        if slot == self._player:
            self._arrow.clear()
            markers.draw_arrow(self._arrow.group(), from_code(entrant.paint) if entrant else WHITE)
            return
        if slot in self._dots:
            self._dots.pop(slot)[0].path.remove_node()
        if entrant:
            dot = self._dots_pen.group()
            self._dots[slot] = dot, entrant.skill is None
            if entrant.traffic:
                markers.draw_traffic_dot(dot)
            else:
                markers.draw_car_dot(dot, from_code(entrant.paint))

    def update(self, snapshot: Snapshot, dt: float, heading: float) -> None:
        """`heading` is the camera's, and is up on the map."""
        car = snapshot.cars[self._player]
        right_x, right_y = cos(heading), sin(heading)

        def place(marker: Pen, x: float, y: float, stays_at_edge: bool) -> None:
            east, north = (x - car.x) / SCALE, (y - car.y) / SCALE
            across, ahead = east * right_x + north * right_y, north * right_x - east * right_y
            room_ahead = CAR_Y - EDGE if ahead > 0.0 else MAP_HEIGHT - CAR_Y - EDGE
            beyond = max(1.0, abs(across) / (CAR_X - EDGE), abs(ahead) / room_ahead)
            marker.show(stays_at_edge or beyond == 1.0)
            marker.move(CAR_X + across / beyond, CAR_Y - ahead / beyond)

        self._keep_painted(car, self._config.mode.target(snapshot.racers[self._player]), dt)
        if sheet := self._sheet:
            u, v = (car.x - sheet.x) / SHEET_SIZE + 0.5, (car.y - sheet.y) / SHEET_SIZE + 0.5
            along, up = right_x / SHEET_SIZE, right_y / SHEET_SIZE
            to_sheet = TransformState.make_mat3(Mat3(along, up, 0.0, -up, along, 0.0, u, v, 1.0))
            self._picture.set_tex_transform(TextureStage.get_default(), to_sheet)
        self._arrow.path.set_r(degrees(heading - heading_of(car)))
        place(self._north, car.x, car.y + SHEET_SIZE, True)
        for slot, (dot, is_a_person) in self._dots.items():
            place(dot, snapshot.cars[slot].x, snapshot.cars[slot].y, is_a_person)
        if self._finish:
            place(self._flag, self._finish[0], self._finish[1], False)
        if self._delivery:
            place(self._pin, self._delivery.position[0], self._delivery.position[1], True)
        else:
            self._pin.show(False)

    def _keep_painted(self, car: CarState, delivery: Address | None, dt: float) -> None:
        if painted := self._printing.poll():
            (self._sheet, texture, _), self._lines = painted
            self._picture.set_texture(texture)
            self._picture.show()
        self._look_in -= dt
        if self._look_in > 0.0:
            return
        self._look_in = LOOK_INTERVAL
        self._name_the_street(car)
        if self._printing.is_busy:
            return
        sheet = self._sheet
        has_moved_on = not sheet or hypot(car.x - sheet.x, car.y - sheet.y) > REPAINT_DISTANCE
        if has_moved_on or delivery != self._delivery or (delivery and self._has_left_the_way(car)):
            self._delivery = delivery
            self._printing.ask(partial(self._paint, car, delivery))

    def _has_left_the_way(self, car: CarState) -> bool:
        """Away from every street, there is no better way to show."""
        if not self._lines or not self._graph.nearest(car.x, car.y, car.z, STREET_REACH):
            return False
        return bool(np.hypot(*(self._lines[0].points[:, :2] - (car.x, car.y)).T).min() > OFF_THE_WAY)

    def _paint(self, car: CarState, delivery: Address | None) -> tuple[Print, Sequence[MarkedLine]]:
        """On the worker thread."""
        scale = SHEET_SIZE / self._pixels
        sheet = Sheet(car.x, car.y, self._pixels, self._pixels, scale, SCALE / scale)
        lines = way_to_delivery(self._town, car, delivery) if delivery else route_guidance(self._config.track).lines
        return print_map(self._town, sheet, lines), lines

    def _name_the_street(self, car: CarState) -> None:
        nose = -sin(heading_of(car)), cos(heading_of(car))
        if not (point := self._graph.nearest(car.x, car.y, car.z, STREET_REACH)):
            self._name.set("")
        elif abs(np.dot(point.ahead, nose)) > MIN_ALIGNMENT or abs(car.speed) < LINGERING_SPEED:
            self._name.set(legible(self._graph.streets[point.street].name), fit=self._name_width)
