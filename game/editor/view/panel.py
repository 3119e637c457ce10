"""The panel at the right: the palette's tabs and pictures and, under them or in their place, the settings."""

from collections.abc import Callable, Sequence
from functools import partial

from game.editor.model.fields import SettingField
from game.editor.model.pieces import SHELVES, Piece
from game.ui.canvas import Pen
from game.ui.palette import ACCENT, FAINT, INK, MUTED, WHITE

from .chrome import Button, Chrome, ClickArea
from .shelves import Shelves
from .workbench import HINTS_HEIGHT, PANEL_WIDTH, TOOLBAR_HEIGHT, Workbench

# All are in canvas units.
MARGIN = 8.0
TABS_HEIGHT = 38.0
HEADING_HEIGHT = 36.0
ROW_HEIGHT = 25.0
BUTTONS_HEIGHT = 38.0
ABOUT_HEIGHT = 40.0
SMALL_BUTTON_TEXT = 12.5
LEFT_ARROW = "\N{SINGLE LEFT-POINTING ANGLE QUOTATION MARK}"
RIGHT_ARROW = "\N{SINGLE RIGHT-POINTING ANGLE QUOTATION MARK}"


class Panel:
    """Always `close` it."""

    def __init__(self, bench: Workbench, chrome: Chrome, adjust: Callable[[int, int], None]) -> None:
        """`adjust` is called with a row of settings and a step: -1 or 1, or 0 for a click on the row's label."""
        self._bench = bench
        self._chrome = chrome
        self._adjust = adjust
        self.shelves = Shelves(bench)

    def draw(
        self, pen: Pen, focus: int, typing: str | None, pointed_at: Piece | None, actions: Sequence[Button]
    ) -> None:
        bench = self._bench
        left = pen.width - PANEL_WIDTH + MARGIN
        tabs = [
            Button(
                shelf.title(), partial(bench.open_shelf, shelf), shelf == bench.shelf and not bench.shows_all_settings
            )
            for shelf in SHELVES
        ]
        self._chrome.draw_buttons(pen, tabs, left, TOOLBAR_HEIGHT, SMALL_BUTTON_TEXT)
        y = TOOLBAR_HEIGHT + TABS_HEIGHT
        if not bench.shows_all_settings:
            y = self.shelves.draw(pen, self._chrome.hotspots, left, y, PANEL_WIDTH - 2 * MARGIN)
        pen.box(left, y, PANEL_WIDTH - 2 * MARGIN, 1, FAINT, 0)
        if isinstance(bench.held, Piece):
            self._draw_piece(pen, pointed_at or bench.held, y, actions)
        else:
            y = self._draw_settings(pen, y, focus, typing, actions)
            self._draw_about(pen, (pointed_at or bench.fields[focus]).about, y)

    def close(self) -> None:
        self.shelves.close()

    def _draw_piece(self, pen: Pen, piece: Piece, top: float, actions: Sequence[Button]) -> None:
        left = pen.width - PANEL_WIDTH + MARGIN
        pen.text(piece.label, left + 4, top + 25, 19, weight="BlackItalic")
        self._draw_about(pen, piece.about, top + HEADING_HEIGHT)
        self._chrome.draw_buttons(pen, actions, left, top + HEADING_HEIGHT + ABOUT_HEIGHT + 4, SMALL_BUTTON_TEXT)

    def _draw_settings(self, pen: Pen, top: float, focus: int, typing: str | None, actions: Sequence[Button]) -> float:
        """Draws as many rows as fit, scrolled to the one with the focus, and returns the y at which it ends."""
        bench = self._bench
        left = pen.width - PANEL_WIDTH + MARGIN
        pen.text(self._heading(), left + 4, top + 25, 19, weight="BlackItalic", fit=150)
        more = Button("Less" if bench.shows_all_settings else "More", self._toggle_all_settings)
        self._chrome.draw_buttons(pen, [more], pen.width - MARGIN - 44, top + 3, SMALL_BUTTON_TEXT)
        fields = bench.fields
        y = top + HEADING_HEIGHT
        room = max(1, int((pen.height - HINTS_HEIGHT - y - BUTTONS_HEIGHT - ABOUT_HEIGHT) / ROW_HEIGHT))
        first = max(0, focus + 1 - room)
        for index, field in list(enumerate(fields))[first : first + room]:
            self._draw_row(pen, field, index, y, index == focus, typing if index == focus else None)
            y += ROW_HEIGHT
        self._chrome.draw_buttons(pen, actions, left, y + 4, SMALL_BUTTON_TEXT)
        return y + BUTTONS_HEIGHT

    def _heading(self) -> str:
        draft = self._bench.draft
        if feature := self._bench.feature:
            return feature.piece.label
        if not draft.selected:
            along = self._bench.outline.along
            return f"Track, {along[-1] / 1000:.2f} km" if len(along) else "Track"
        if len(draft.selected) > 1:
            return f"{len(draft.selected)} {draft.part}"
        if draft.part == "points":
            return f"Point {draft.selected[0] + 1}"
        return str(draft.selected_items[0].kind).capitalize()

    def _toggle_all_settings(self) -> None:
        self._bench.shows_all_settings = not self._bench.shows_all_settings

    def _draw_about(self, pen: Pen, text: str, top: float) -> None:
        left = pen.width - PANEL_WIDTH + MARGIN + 4
        pen.text(text, left, top + 14, 13, MUTED, weight="Medium", wrap=PANEL_WIDTH - 24)

    def _draw_row(self, pen: Pen, field: SettingField, index: int, y: float, focused: bool, typing: str | None) -> None:
        left, right = pen.width - PANEL_WIDTH + 6, pen.width - 6
        colour = INK if focused else WHITE

        def add_hotspot(name: str, x: float, width: float, step: int) -> None:
            self._chrome.hotspots.append(ClickArea(name, x, y, width, ROW_HEIGHT, partial(self._adjust, index, step)))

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
