"""The rules of an online game, which its host sets."""

from collections.abc import Callable
from typing import Any, get_args

from msgspec.structs import replace

from game.drivers.skill import Level
from game.online.protocol.messages import MAX_PLAYERS, MAX_RACERS, OnlineMode, Rules
from game.race.modes import RACE
from game.screens.common import tiles
from game.screens.common.menu import Menu, Row, choice
from game.screens.common.tiles import Tile, TileChoice, draw_panel
from game.screens.setup.race import LAP_CHOICES
from game.shell.screen import Ui
from game.ui import icons
from game.ui.canvas import Pen
from game.ui.palette import ACCENT, FAINT, MUTED, PANEL, WHITE

MINUTE_CHOICES = (2, 3, 5, 7, 10, 15, 20, 30, 60)
SERIES_CHOICES = (1, 2, 3, 4, 5, 6, 8, 10, 12)  # rounds
MODE_TILES: tuple[Tile[OnlineMode], ...] = (
    Tile("race", "Race", icons.flag, f"Up to {MAX_RACERS} cars start together, and the first home wins."),
    Tile(
        "time-attack",
        "Time attack",
        icons.stopwatch,
        f"The best lap wins. Up to {MAX_PLAYERS} people come and go as they like, with no contact.",
    ),
)


def in_mode(rules: Rules, mode: OnlineMode) -> Rules:
    """A race's laps would cut a time attack short, and its page has no row for them."""
    return rules if mode == rules.mode else replace(rules, mode=mode, laps=None)


class RulesScreen(Menu):
    """`on_change` gets the whole of the rules after each change."""

    title = "Rules"

    def __init__(self, ui: Ui, rules: Rules, on_change: Callable[[Rules], object]) -> None:
        super().__init__(ui)
        self._rules = rules
        self._on_change = on_change
        self.focus = 1

    def rows(self) -> list[Row]:
        rules = self._rules
        rounds = "1 round" if rules.series == 1 else f"{rules.series} rounds"
        return [
            Row("Done", self.back, note="Changes hold from the next round."),
            self._mode.row,
            *(self._race_rows() if rules.mode == "race" else self._time_attack_rows()),
            self._row("Series", "series", SERIES_CHOICES, rounds, "Points add up over a series, and then start again."),
            self._switch("Custom cars", "custom_cars", "A player's own car file can be far faster than the game's."),
        ]

    def decorate(self, pen: Pen) -> None:
        self._mode.draw(self, pen, 0)
        if self._rules.mode == "race":
            _draw_grid(draw_panel(pen, 1, "The grid").group(0, 22), self._rules.opponents)

    @property
    def _mode(self) -> TileChoice[OnlineMode]:
        return TileChoice("Mode", MODE_TILES, self._rules.mode, lambda mode: self._set(in_mode(self._rules, mode)))

    def _race_rows(self) -> list[Row]:
        rules = self._rules
        laps = rules.laps or RACE.usual_laps
        rows = [
            choice("Laps", LAP_CHOICES, laps, lambda laps: self._change(laps=laps), str(laps), "On a circuit."),
            self._switch("Contact", "contact", "With it off, cars pass through each other."),
            self._row(
                "Rivals",
                "opponents",
                tuple(range(MAX_RACERS)),
                str(rules.opponents or "None"),
                "The computer drives them, in the places that people leave free.",
            ),
        ]
        if rules.opponents:
            rows.append(self._row("Rivals' skill", "difficulty", get_args(Level), rules.difficulty.title()))
        return rows

    def _time_attack_rows(self) -> list[Row]:
        return [self._row("Minutes", "minutes", MINUTE_CHOICES, str(self._rules.minutes), "Of each round.")]

    def _row(self, label: str, field: str, options: tuple[object, ...], text: str, note: str = "") -> Row:
        current = getattr(self._rules, field)
        return choice(label, options, current, lambda value: self._change(**{field: value}), text, note)

    def _switch(self, label: str, field: str, note: str) -> Row:
        return self._row(label, field, (False, True), "On" if getattr(self._rules, field) else "Off", note)

    def _change(self, **changes: Any) -> None:
        self._set(replace(self._rules, **changes))

    def _set(self, rules: Rules) -> None:
        self._rules = rules
        self._on_change(self._rules)


def _draw_grid(pen: Pen, rivals: int) -> None:
    """The starting grid from above, with the host's car, the computer's, and the places left for friends."""
    pen.box(tiles.WIDTH - 26, 22, 4, 78, WHITE, 1)
    for place in range(MAX_RACERS):
        x = tiles.WIDTH - 68 - 20.5 * place
        y = 32 + 40 * (place % 2)
        pen.box(x, y, 32, 18, ACCENT if place == 0 else MUTED if place <= rivals else FAINT, 6)
        if place <= rivals:
            pen.box(x + 17, y + 3, 5, 12, PANEL, 2)
    x = 24.0
    for name, colour in (("You", ACCENT), ("Rivals", MUTED), ("Free places", FAINT)):
        pen.disc(x + 5, 123, 5, colour)
        x += pen.text(name, x + 16, 128, 14, MUTED, weight="Medium").size[0] + 38
