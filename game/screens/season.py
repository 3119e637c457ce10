"""The championship's standings, between races."""

from game.saves.championship import NAMES, Season
from game.session.config import SessionConfig
from game.shell.app import App
from game.ui.canvas import Pen
from models.catalogue import CIRCUITS, load_track

from .driving import DrivingScreen
from .loading import LoadingScreen
from .menu import Menu, Row, draw_table


def save_season(app: App, season: Season) -> None:
    app.season.change(lambda saved: saved.saving(season))


def start_round(app: App, season: Season) -> None:
    index = len(season.results)

    def record(order: list[int]) -> None:
        save_season(app, season.with_result(index, order))

    def carry_on() -> None:
        app.go_home()
        app.push(SeasonScreen(app, app.season.value))

    app.switch(
        lambda: LoadingScreen(
            app,
            lambda: load_track(CIRCUITS[index]),
            lambda track_view: DrivingScreen(
                app, track_view, SessionConfig(season.next_event(track_view.track), on_result=record, carry_on=carry_on)
            ),
        )
    )


class SeasonScreen(Menu):
    title, width = "Championship", 350.0

    def __init__(self, app: App, season: Season) -> None:
        super().__init__(app)
        self._season = season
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
                lambda: start_round(self.app, season),
                note="The season is saved after every race.",
            ),
            Row("Really give it up?" if self._sure else "Give up this season", self._give_up),
        ]

    def _give_up(self) -> None:
        if self._sure:
            save_season(self.app, Season(key=self._season.key))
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
