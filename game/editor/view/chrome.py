"""The toolbar, the hints, and the places on them and on the panel that can be clicked."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from game.editor.model.pieces import Piece
from game.ui.canvas import Pen
from game.ui.palette import ACCENT, FAINT, INK, MUTED, WHITE
from game.ui.prompts import draw_prompts

from .camera import ScreenPoint
from .workbench import HINTS_HEIGHT, PANEL_WIDTH, PROFILE_HEIGHT, TOOLBAR_HEIGHT

HINTS_ZOOM = 0.8
BUTTON_GAP = 3.0  # canvas units
GROUP_GAP = 9.0  # canvas units


class Button(NamedTuple):
    label: str
    act: Callable[[], object] | None  # None while the button is disabled
    lit: bool = False


class ClickArea(NamedTuple):
    name: str
    x: float
    y: float
    width: float
    height: float
    act: Callable[[], object]
    piece: Piece | None = None  # what can be dragged out of it


class Chrome:
    def __init__(self) -> None:
        self.hotspots: list[ClickArea] = []
        self._hints: tuple[object, Pen] | None = None

    def at(self, spot: ScreenPoint) -> ClickArea | None:
        x, y = spot
        for area in self.hotspots:
            if 0 <= x - area.x < area.width and 0 <= y - area.y < area.height:
                return area
        return None

    def draw_background(self, pen: Pen) -> None:
        self.hotspots = []
        bottom = HINTS_HEIGHT + PROFILE_HEIGHT
        for x, y, width, height in (
            (-2, -2, pen.width + 4, TOOLBAR_HEIGHT + 2),
            (pen.width - PANEL_WIDTH, 0, PANEL_WIDTH + 2, pen.height),
            (-2, pen.height - bottom, pen.width + 4, bottom + 2),
        ):
            pen.plate(pen.box_outline(x, y, width, height, 0))
        pen.box(0, pen.height - HINTS_HEIGHT, pen.width, 1, FAINT, 0)

    def draw_toolbar(self, pen: Pen, groups: Sequence[Sequence[Button]]) -> None:
        x = 8.0
        for buttons in groups:
            x = self.draw_buttons(pen, buttons, x, 9.0) + GROUP_GAP

    def draw_buttons(self, pen: Pen, buttons: Sequence[Button], x: float, y: float, size: float = 14.0) -> float:
        """Draws a row of buttons with text of that size, and returns the x at which it ends."""
        for button in buttons:
            x += self._button(pen, button, x, y, size) + BUTTON_GAP
        return x

    def draw_hints(self, pen: Pen, rows: Sequence[Sequence[tuple[str, str]]]) -> None:
        """Reuses the last drawing if it can, since hints seldom change and cost as much to draw as all the rest."""
        key = (rows, pen.scale, pen.width, pen.height)
        if self._hints and self._hints[0] == key:
            self._hints[1].path.reparent_to(pen.path)
            return
        group = pen.group()
        self._hints = key, group
        for index, prompts in enumerate(rows):
            y = group.height - HINTS_HEIGHT + 21 + 25 * index
            row = group.group(12, y, HINTS_ZOOM)
            # Text that is merely scaled is blurred, so a row that is too wide is drawn again.
            if (zoom := (group.width - 36) / draw_prompts(row, 0, 0, prompts)) < HINTS_ZOOM:
                row.clear()
                draw_prompts(group.group(12, y, zoom), 0, 0, prompts)

    def _button(self, pen: Pen, button: Button, x: float, y: float, size: float) -> float:
        """Draws a button and returns its width."""
        behind = pen.group()
        if button.lit:
            colour = INK
        elif button.act:
            colour = WHITE
        else:
            colour = (*MUTED[:3], 0.45)
        padding = size - 6.5
        width = pen.text(button.label, x + padding, y + 20, size, colour).size[0] + 2 * padding
        behind.box(x, y, width, 30, ACCENT if button.lit else FAINT, 6)
        if button.act:
            self.hotspots.append(ClickArea(button.label, x, y, width, 30, button.act))
        return width
