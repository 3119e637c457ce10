"""The championship's standings, between races and at the end."""

from collections import Counter
from collections.abc import Callable

from game.saves.championship import DRIVER_NAMES, Season
from game.screens.common.menu import Menu, Row, draw_table
from game.shell.screen import Ui
from game.ui.awards import PODIUM_STEPS, Confetti, draw_trophy
from game.ui.canvas import Pen
from game.ui.cards import MEDAL_COLOURS
from models.catalogue import CHAMPIONSHIP_TRACKS, load_track


class SeasonScreen(Menu):
    title = "Championship"
    width = 350.0

    def __init__(
        self, ui: Ui, season: Season, start_round: Callable[[Season], None], give_up: Callable[[Season], None]
    ) -> None:
        super().__init__(ui)
        self._season = season
        self._start_round = start_round
        self._discard = give_up
        self._next_track_name = "" if season.over else load_track(CHAMPIONSHIP_TRACKS[len(season.results)]).name
        self._confirming = False
        self._confetti = Confetti()
        if season.over:
            self.title = "Champion!" if season.place == 1 else "Season over"

    def rows(self) -> list[Row]:
        season = self._season
        if season.over:
            note = (
                "You win the championship." if season.place == 1 else f"You finish the season in place {season.place}."
            )
            return [Row("Done", self.back, note=f"{note} These standings are kept under Records.")]
        return [
            Row(
                f"Round {len(season.results) + 1}: {self._next_track_name}",
                lambda: self._start_round(season),
                note="The season is saved after every race.",
            ),
            Row("Really give it up?" if self._confirming else "Give up this season", self._give_up),
        ]

    def _give_up(self) -> None:
        if self._confirming:
            self._discard(self._season)
            self.back()
        self._confirming = True

    def decorate(self, pen: Pen) -> None:
        season = self._season
        table = season.standings()
        wins = Counter(order[0] for order in season.results)
        rows = [
            (str(place), DRIVER_NAMES[driver], str(wins[driver]), str(points))
            for place, (driver, points) in enumerate(table, 1)
        ]
        heading = "Final standings" if season.over else f"After {len(season.results)} of {len(CHAMPIONSHIP_TRACKS)}"
        draw_table(pen, heading, (("WINS", 290), ("POINTS", 370)), rows, [season.place - 1])
        if season.over and season.place <= len(PODIUM_STEPS):
            draw_trophy(pen, pen.width - 236, pen.height - 50, 200, MEDAL_COLOURS[PODIUM_STEPS[season.place - 1].medal])
            self._confetti.build(pen)

    def ease(self, dt: float) -> None:
        super().ease(dt)
        self._confetti.update(dt)
