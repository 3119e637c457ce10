"""The championship's standings, between races."""

from collections.abc import Callable

from game.saves.championship import NAMES, Season
from game.shell.screen import Ui
from game.ui.canvas import Pen
from models.catalogue import CIRCUITS, load_track

from .menu import Menu, Row, draw_table


class SeasonScreen(Menu):
    title, width = "Championship", 350.0

    def __init__(
        self, ui: Ui, season: Season, start_round: Callable[[Season], None], save: Callable[[Season], None]
    ) -> None:
        super().__init__(ui)
        self._season, self._start_round, self._save = season, start_round, save
        self._next = "" if season.over else load_track(CIRCUITS[len(season.results)]).name
        self._sure = False

    def rows(self) -> list[Row]:
        season = self._season
        if season.over:
            place = 1 + [driver for driver, _ in season.standings()].index(0)
            return [
                Row(
                    "Done",
                    self.back,
                    note="You are the champion!" if place == 1 else f"You finish the season in place {place}.",
                )
            ]
        return [
            Row(
                f"Round {len(season.results) + 1}: {self._next}",
                lambda: self._start_round(season),
                note="The season is saved after every race.",
            ),
            Row("Really give it up?" if self._sure else "Give up this season", self._give_up),
        ]

    def _give_up(self) -> None:
        if self._sure:
            self._save(Season(key=self._season.key))
            self.back()
        self._sure = True

    def decorate(self, pen: Pen) -> None:
        season = self._season
        table = season.standings()
        rows = [
            (str(place), NAMES[driver], str(sum(order[0] == driver for order in season.results)), str(points))
            for place, (driver, points) in enumerate(table, 1)
        ]
        heading = "Final standings" if season.over else f"After {len(season.results)} of {len(CIRCUITS)}"
        draw_table(pen, heading, (("WINS", 290), ("POINTS", 370)), rows, [[driver for driver, _ in table].index(0)])
