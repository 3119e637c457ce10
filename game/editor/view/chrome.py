"""The toolbar, the panel of settings and the hints."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from game.editor.model.fields import SettingField, fields_of
from game.ui.canvas import Pen
from game.ui.palette import ACCENT, FAINT, INK, MUTED, WHITE
from game.ui.prompts import draw_prompts

from .camera import ScreenPoint
from .workbench import HINTS_HEIGHT, PANEL_WIDTH, PROFILE_HEIGHT, TOOLBAR_HEIGHT, Workbench

ROW_HEIGHT = 25.0  # canvas units
LEFT_ARROW = "\N{SINGLE LEFT-POINTING ANGLE QUOTATION MARK}"
RIGHT_ARROW = "\N{SINGLE RIGHT-POINTING ANGLE QUOTATION MARK}"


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


class Chrome:
    def __init__(self, bench: Workbench, adjust: Callable[[int, int], None]) -> None:
        """`adjust` is called with a row of the panel and a step: -1 or 1, or 0 for a click on the row's label."""
        self._bench = bench
        self._adjust = adjust
        self.hotspots: list[ClickArea] = []
        self._hints: tuple[object, Pen] | None = None

    def covers(self, spot: ScreenPoint) -> bool:
        width, height = self._bench.camera.screen
        return not (spot[0] < width - PANEL_WIDTH and TOOLBAR_HEIGHT < spot[1] < height - HINTS_HEIGHT - PROFILE_HEIGHT)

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
        x = 10.0
        for buttons in groups:
            for button in buttons:
                x += self._button(pen, button, x, 9.0) + 4
            x += 12

    def draw_panel(self, pen: Pen, focus: int, typing: str | None, actions: Sequence[Button]) -> None:
        draft = self._bench.draft
        left = pen.width - PANEL_WIDTH + 12
        if not draft.selected:
            heading = "Track"
        elif len(draft.selected) == 1:
            heading = f"{draft.part.removesuffix('s').title()} {draft.selected[0] + 1}"
        else:
            heading = f"{len(draft.selected)} {draft.part}"
        pen.text(heading, left, TOOLBAR_HEIGHT + 24, 19, weight="BlackItalic")
        if len(along := self._bench.outline.along):
            pen.text(f"{along[-1] / 1000:.2f} km", pen.width - 12, TOOLBAR_HEIGHT + 24, 14, MUTED, "right")
        y = TOOLBAR_HEIGHT + 36
        fields = fields_of(draft)
        for index, field in enumerate(fields):
            self._row(pen, field, index, y, index == focus, typing if index == focus else None)
            y += ROW_HEIGHT
        x = left
        for button in actions:
            x += self._button(pen, button, x, y + 8) + 4
        pen.text(fields[focus].about, left, y + 60, 13, MUTED, weight="Medium", wrap=PANEL_WIDTH - 24)

    def draw_hints(self, pen: Pen, rows: Sequence[Sequence[tuple[str, str]]]) -> None:
        """Reuses the last drawing if it can, since hints seldom change and cost as much to draw as all the rest."""
        key = (rows, pen.scale, pen.width, pen.height)
        if self._hints and self._hints[0] == key:
            self._hints[1].path.reparent_to(pen.path)
            return
        group = pen.group()
        self._hints = key, group
        scale = 0.8 * min(1.0, group.width / 1280)
        for index, prompts in enumerate(rows):
            row = group.group(12, group.height - HINTS_HEIGHT + 21 + 25 * index, scale)
            draw_prompts(row, 0, 0, prompts)

    def _row(self, pen: Pen, field: SettingField, index: int, y: float, focused: bool, typing: str | None) -> None:
        left, right = pen.width - PANEL_WIDTH + 6, pen.width - 6
        colour = INK if focused else WHITE

        def add_hotspot(name: str, x: float, width: float, step: int) -> None:
            self.hotspots.append(ClickArea(name, x, y, width, ROW_HEIGHT, partial(self._adjust, index, step)))

        if focused:
            pen.box(left, y, right - left, ROW_HEIGHT - 2, ACCENT, 5)
        pen.text(field.label, left + 6, y + 17, 14, colour, weight="Medium")
        text = field.text(self._bench.draft) if typing is None else f"{typing[-20:]}|"
        if field.options:
            pen.text(text, right - 66, y + 17, 14, colour, "centre", fit=92)
            arrow_colour = INK if focused else MUTED
            pen.text(LEFT_ARROW, right - 126, y + 18, 20, arrow_colour)
            pen.text(RIGHT_ARROW, right - 14, y + 18, 20, arrow_colour)
            add_hotspot(f"{field.label} -", right - 138, 44, -1)
        else:
            pen.text(text, right - 8, y + 17, 14, colour, "right", fit=170)
        start = right - 94 if field.options else left
        add_hotspot(f"{field.label} +", start, right - start, 1)
        add_hotspot(field.label, left, right - left, 0)

    def _button(self, pen: Pen, button: Button, x: float, y: float) -> float:
        """Draws a button and returns its width."""
        behind = pen.group()
        if button.lit:
            colour = INK
        elif button.act:
            colour = WHITE
        else:
            colour = (*MUTED[:3], 0.45)
        width = pen.text(button.label, x + 9, y + 20, 14, colour).size[0] + 18
        behind.box(x, y, width, 30, ACCENT if button.lit else FAINT, 6)
        if button.act:
            self.hotspots.append(ClickArea(button.label, x, y, width, 30, button.act))
        return width
