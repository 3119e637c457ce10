"""A town's map that fills the window, with a panel of buttons at its left. A subclass says what a click does."""

from collections.abc import Callable, Sequence
from math import degrees, dist
from typing import NamedTuple

import numpy as np

from game.editor.view.pointer import Pointer
from game.shell.screen import Screen, Status, Ui
from game.ui.canvas import Pen
from game.ui.legible import legible
from game.ui.palette import ACCENT, FAINT, INK, MUTED, PANEL, WHITE, from_code
from game.ui.prompts import draw_prompts, pad_name
from game.ui.towns.guidance import heading_of
from game.ui.towns.map_view import MapView, Spot
from game.ui.towns.markers import draw_arrow
from models.geometry.mesh import Array
from models.towns.graph import StreetPoint, graph_of
from models.towns.town import Town
from physics.snapshot import CarState

from .cursor import MapCursor

PANEL_WIDTH = 330.0  # canvas units
PADDING = 26.0  # canvas units
TEXT_WIDTH = PANEL_WIDTH - 2 * PADDING  # canvas units
BUTTON_HEIGHT = 39.0  # canvas units, with the gap
BUTTONS_BOTTOM = 118.0  # canvas units above the bottom of the window
CLICK_SLOP = 6.0  # canvas units that the mouse may move in a click
EDGE_PAN_MARGIN = 70.0  # canvas units from the map's edge, within which a steered cursor pans it
ZOOM_PER_NOTCH = 1.25  # magnification
POINTING_REACH = 14.0  # canvas units from a street, within which its name is shown
SCALE_BAR_WIDTH = 110.0  # canvas units, at most
SCALE_BAR_LENGTHS = (10.0, 20.0, 50.0, 100.0, 200.0, 500.0, 1000.0)  # m, or yards
OPENING_REACH = 380.0  # m round a car that is in view at first
YARD = 0.9144  # m
_KEY_NAMES = {"enter": "Enter", "escape": "Esc", "delete": "Del"}


class MapButton(NamedTuple):
    label: str
    act: Callable[[], object] | None  # None while it can do nothing
    keys: Sequence[str]  # the first is shown on it
    pad_button: str
    is_main: bool = False


def around(car: CarState) -> Array:
    """The corners of the part of the map to open on."""
    return np.asarray(np.add((car.x, car.y), [[-OPENING_REACH], [OPENING_REACH]]))


class MapScreen(Screen):
    title = ""
    click_meaning = ""

    def __init__(self, ui: Ui, town: Town, miles: bool) -> None:
        self.ui = ui
        self.town = town
        self.miles = miles
        self.graph = graph_of(town.site)
        self.view = MapView(town, PANEL_WIDTH)
        self._cursor = MapCursor(ui)
        self._is_placed = False
        self._pressed_at: Spot | None = None  # while the button is held over the map
        self._holds_something = False
        self._has_dragged = False
        self._last_spot = self._cursor.spot
        self._areas: list[tuple[float, MapButton]] = []  # the top of each button
        self._drawn_for: object = None
        self._pointed_for: object = None

    def buttons(self) -> list[MapButton]:
        raise NotImplementedError

    def describe(self, pen: Pen) -> None:
        """Draw the top of the panel, under its title."""

    def draw_lines(self, pen: Pen) -> None:
        """Draw what goes under the streets' names. It is called again whenever the map moves, as `draw_marks` is."""

    def draw_marks(self, pen: Pen) -> None:
        """Draw what goes over them."""

    def click(self, spot: Spot) -> None:
        """The map was clicked, and not dragged."""

    def grab(self, spot: Spot) -> bool:
        """Returns whether there is something there to `drag`. If not, dragging pans the map."""
        return False

    def drag(self, spot: Spot) -> None:
        """Move what was grabbed."""

    @property
    def credits(self) -> Sequence[str]:
        return self.town.credits

    @property
    def cursor(self) -> Spot:
        return self._cursor.spot

    def street_near(self, spot: Spot, reach: float) -> StreetPoint | None:
        """`reach` is in canvas units."""
        return self.graph.nearest(*self.view.to_town(spot), reach=reach * self.view.scale)

    def name_of(self, point: StreetPoint | None) -> str:
        return legible(self.town.site.streets[point.street].name) if point else ""

    def draw_car(self, pen: Pen, car: CarState, paint: str) -> None:
        arrow = pen.group(*self.view.to_screen((car.x, car.y)).tolist())
        draw_arrow(arrow.group(), from_code(paint))
        arrow.path.set_r(-degrees(heading_of(car)))

    def redraw_marks(self) -> None:
        self._drawn_for = None

    def build(self, pen: Pen) -> None:
        self.view.build(pen)
        self._lines = pen.group()
        self.view.build_names(pen)
        self._marks = pen.group()
        self._scale_bar = pen.group(PANEL_WIDTH + 24, 34)
        pen.box(-4, -4, PANEL_WIDTH + 4, pen.height + 8, PANEL, 0)
        pen.text(self.title, PADDING, 70, 36, weight="BlackItalic", fit=TEXT_WIDTH)
        self.describe(pen.group(PADDING, 70))
        self._draw_buttons(pen)
        self._draw_help(pen)
        self._tip = pen.group()
        self._crosshair = pen.group()
        for width, colour in ((5.0, INK), (2.0, WHITE)):
            for x, y in ((1, 0), (-1, 0), (0, 1), (0, -1)):
                self._crosshair.line([(5 * x, 5 * y), (16 * x, 16 * y)], width, colour)
        self._drawn_for = self._pointed_for = None
        if not self._is_placed and not self._cursor.is_mouse:
            self._cursor.move_to(self.view.middle_spot)
        self._is_placed = True

    def handle(self, dt: float) -> None:
        ui = self.ui
        pointer = self._cursor.read(dt)
        pad = ui.devices.last_pad if ui.window.focused else None
        for button in self.buttons():
            if set(button.keys) & {*ui.devices.keyboard.pressed, *ui.window.clicks} or (
                pad and button.pad_button in pad.pressed
            ):
                self._press(button)
                return
        if pointer.zoom:
            about = pointer.spot if pointer.spot[0] > PANEL_WIDTH else self.view.middle_spot
            self.view.zoom(ZOOM_PER_NOTCH**pointer.zoom, about)
        self._pan_at_the_edges(pointer)
        if pointer.pressed and (pointed_at := self._button_at(pointer.spot)):
            self._press(pointed_at)
        else:
            self._work_the_map(pointer)
        self._last_spot = pointer.spot

    def ease(self, dt: float) -> None:
        if [bool(button.act) for button in self.buttons()] != [bool(button.act) for _, button in self._areas]:
            self.ui.screens.redraw()  # What a button can do may depend on where the cursor is.
        if self.ui.screens.stale:
            return
        self.view.update()
        if self._drawn_for != self.view.outlook:
            self._drawn_for = self.view.outlook
            for pen, draw in ((self._lines, self.draw_lines), (self._marks, self.draw_marks)):
                pen.clear()
                draw(pen)
            self._draw_scale_bar()
        if self._pointed_for != (pointing := (self.cursor, self._cursor.is_mouse, self.view.outlook)):
            self._pointed_for = pointing
            self._follow_the_cursor()

    def status(self) -> Status:
        """Places are in pixels."""
        scale = self.ui.canvas.scale
        return {
            "pointer": [scale * each for each in self.cursor],
            "buttons": {
                button.label: (0.5 * PANEL_WIDTH * scale, (top + 0.5 * BUTTON_HEIGHT) * scale)
                for top, button in self._areas
            },
            "map_scale": self.view.scale / scale,
            "map_origin": (self.view.to_screen((0.0, 0.0)) * scale).tolist(),
            "map_is_sharp": self.view.is_sharp,
        }

    def _press(self, button: MapButton) -> None:
        self.ui.mixer.play("accept" if button.act else "back")
        self.ui.screens.redraw()
        self._pressed_at = None
        if button.act:
            button.act()

    def _button_at(self, spot: Spot) -> MapButton | None:
        under = (button for top, button in self._areas if 0.0 <= spot[1] - top < BUTTON_HEIGHT)
        return next(under, None) if spot[0] < PANEL_WIDTH else None

    def _pan_at_the_edges(self, pointer: Pointer) -> None:
        """A steered cursor stays on the map, and pushes it along at the edges."""
        if not any(pointer.push):
            return
        canvas = self.ui.canvas
        x, y = pointer.spot
        kept_x = max(PANEL_WIDTH + EDGE_PAN_MARGIN, min(canvas.width - EDGE_PAN_MARGIN, x))
        kept_y = max(EDGE_PAN_MARGIN, min(canvas.height - EDGE_PAN_MARGIN, y))
        self.view.pan(pointer.push[0] if kept_x != x else 0.0, pointer.push[1] if kept_y != y else 0.0)
        self._cursor.move_to((kept_x, kept_y))

    def _work_the_map(self, pointer: Pointer) -> None:
        spot = self.cursor
        if pointer.pressed and spot[0] > PANEL_WIDTH:
            self._pressed_at = self._last_spot = spot
            self._has_dragged = False
            self._holds_something = self.grab(spot)
            # A steered cursor may still be gliding as its button is pressed, which is no attempt to drag the map.
            if not (self._holds_something or self._cursor.is_mouse):
                self._pressed_at = None
                self.click(spot)
        if not self._pressed_at:
            return
        self._has_dragged = self._has_dragged or dist(spot, self._pressed_at) > CLICK_SLOP
        if self._has_dragged and self._holds_something:
            self.drag(spot)
        elif self._has_dragged:
            self.view.pan(self._last_spot[0] - spot[0], self._last_spot[1] - spot[1])
        if not pointer.down:
            pressed_at, self._pressed_at = self._pressed_at, None
            if not self._has_dragged:
                self.click(pressed_at)

    def _draw_buttons(self, pen: Pen) -> None:
        buttons = self.buttons()
        first = pen.height - BUTTONS_BOTTOM - len(buttons) * BUTTON_HEIGHT
        self._areas = [(first + index * BUTTON_HEIGHT, button) for index, button in enumerate(buttons)]
        self._highlight = pen.group()
        self._highlight.box(PADDING - 14, -2, TEXT_WIDTH + 28, BUTTON_HEIGHT, FAINT, 10)
        pad = self.ui.devices.last_pad
        for top, button in self._areas:
            is_lit = button.is_main and button.act
            if is_lit:
                pen.box(PADDING - 12, top, TEXT_WIDTH + 24, BUTTON_HEIGHT - 4, ACCENT, 8)
            row = pen.group(PADDING, top + 24)
            row.path.set_alpha_scale(1.0 if button.act else 0.35)
            row.text(button.label, 0, 0, 19, INK if is_lit else WHITE, fit=TEXT_WIDTH - 64)
            key = _KEY_NAMES.get(button.keys[0]) or self.ui.window.key_label(button.keys[0]).upper()
            cap = row.group()
            width = draw_prompts(cap, 0, 0, [(pad_name(button.pad_button, pad) if pad else key, "")])
            cap.move(round((TEXT_WIDTH - width + 8) * pen.scale) / pen.scale, 0)

    def _draw_help(self, pen: Pen) -> None:
        if pad := self.ui.devices.last_pad:
            zoom = f"{pad_name('left_trigger', pad)} / {pad_name('right_trigger', pad)}"
            controls = pad_name("face_a", pad), "Stick", zoom
        else:
            zoom = " / ".join(self.ui.window.key_label(key).upper() for key in "qe")
            controls = "Click or Space", "Drag or arrows", f"Wheel or {zoom}"
        for row, prompt in enumerate(zip(controls, (self.click_meaning, "Move", "Zoom"), strict=True)):
            draw_prompts(pen, PADDING, pen.height - 80 + 28 * row, [prompt])

    def _draw_scale_bar(self) -> None:
        scale, unit = (self.view.scale / YARD, "yd") if self.miles else (self.view.scale, "m")
        length = max(each for each in SCALE_BAR_LENGTHS if each <= max(SCALE_BAR_WIDTH * scale, SCALE_BAR_LENGTHS[0]))
        self._scale_bar.clear()
        self._scale_bar.line([(0, 0), (length / scale, 0)], 3.0, MUTED, edge=INK)
        self._scale_bar.haloed_text(f"{length:g} {unit}", length / scale + 8, 5, 14, MUTED)

    def _follow_the_cursor(self) -> None:
        x, y = spot = self.cursor
        self._crosshair.show(not self._cursor.is_mouse)
        self._crosshair.move(x, y)
        top = next((top for top, button in self._areas if button is self._button_at(spot) and button.act), None)
        self._highlight.show(top is not None)
        self._highlight.move(0.0, top or 0.0)
        self._tip.clear()
        has_moved = spot != self.view.middle_spot  # Until then, a name would only hide what the map opened on.
        if has_moved and x > PANEL_WIDTH and (name := self.name_of(self.street_near(spot, POINTING_REACH))):
            tip = self._tip.group(min(x + 20, self._tip.width - 240), y + 22)
            behind = tip.group()
            behind.box(0, 0, tip.text(name, 10, 20, 16, INK, fit=220).size[0] + 20, 29, WHITE, 7)
