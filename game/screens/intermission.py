"""The menus that open over a drive: pause, and results."""

from typing import TYPE_CHECKING

from game.race.laps import clock_text
from game.replay.file import make_replay
from game.replay.playback import Playback
from game.saves.championship import POINTS
from game.ui.canvas import Pen
from physics.settings import TICK_RATE

from .menu import Menu, Row, draw_table
from .options import OptionsScreen
from .viewer import watch

if TYPE_CHECKING:
    from .driving import DrivingScreen

TABLE_ROWS = 15


class Intermission(Menu):
    width = 330.0

    def __init__(self, driving: "DrivingScreen") -> None:
        super().__init__(driving.app)
        self.driving = driving

    def replay_rows(self) -> list[Row]:
        event, recording, records = self.driving.event, self.driving.recording, self.app.records
        if not recording or recording.ticks < event.countdown + TICK_RATE:
            return []
        rows = [Row("Save the replay", lambda: records.save_replay(event, recording))]
        if laps := recording.whole_laps(event.countdown):
            rows.append(
                Row(
                    "Save the best lap",
                    lambda: records.save_replay(event, recording, laps.index(min(laps))),
                    note="A friend can race it as a ghost.",
                )
            )
        return rows


class PauseScreen(Intermission):
    title = "Paused"

    def __init__(self, driving: "DrivingScreen", reason: str) -> None:
        super().__init__(driving)
        self._reason = reason

    def rows(self) -> list[Row]:
        app, driving = self.app, self.driving
        return [
            Row("Resume", self.back, note=self._reason),
            *[Row("Restart", driving.restart)] * (not (driving.finished and driving.session_config.carry_on)),
            *self.replay_rows(),
            Row("Settings", lambda: app.push(OptionsScreen(app))),
            Row("Main menu", app.go_home),
            Row("Quit", app.quit),
        ]

    def handle(self, dt: float) -> None:
        # A pad plugged back in is a new device, so it goes to whoever lost theirs.
        inputs = [player.player_input for player in self.driving.players]
        spare = [
            pad
            for pad in self.app.devices.pads.connected
            if all(pad is not player_input.pad for player_input in inputs)
        ]
        for player_input in inputs:
            if player_input.pad and not player_input.pads and spare:
                player_input.pad = spare.pop()
        super().handle(dt)

    def move(self, move: str) -> None:
        super().move("back" if move == "start" else move)


class ResultsScreen(Intermission):
    can_go_back = False

    def __init__(self, driving: "DrivingScreen") -> None:
        super().__init__(driving)
        alone = len(driving.event.entrants) == 1
        winner = driving.event.entrants[driving.order[0]].name
        place = driving.order.index(0) + 1
        if alone:
            self.title = "Finished"
        elif driving.event.players > 1:
            self.title = f"{winner} wins"
        else:
            self.title = "You win!" if place == 1 else f"Place {place}"
        self._shown: list[tuple[str, ...]] = []

    def rows(self) -> list[Row]:
        app, driving, carry_on = self.app, self.driving, self.driving.session_config.carry_on
        return [
            Row("Continue", carry_on) if carry_on else Row("Race again", driving.restart),
            *[Row("Watch the replay", self._watch)] * bool(driving.recording),
            *self.replay_rows(),
            Row("Main menu", app.go_home),
        ]

    def _watch(self) -> None:
        driving = self.driving
        assert driving.recording
        watch(
            self.app,
            Playback(make_replay(driving.event, driving.recording), driving.event),
            driving.session_config.carry_on,
        )

    def _table(self) -> list[tuple[str, ...]]:
        driving, rows = self.driving, []
        winning = driving.drive.racers[driving.order[0]].finish
        for place, index in enumerate(driving.order):
            racer = driving.drive.racers[index]
            time = f"+{racer.finish - winning:.3f}" if place else clock_text(racer.finish)
            best = clock_text(racer.best_lap) if racer.best_lap else ""
            points = (str(POINTS[place]),) if driving.session_config.on_result else ()
            name = driving.event.entrants[index].name
            rows.append((str(place + 1), name, time if racer.finish else "racing", best, *points))
        return rows

    def animate(self, dt: float) -> None:
        if self._table() != self._shown:
            self.app.redraw()

    def decorate(self, pen: Pen) -> None:
        driving, self._shown = self.driving, self._table()
        own = [place for place, index in enumerate(driving.order) if index < driving.event.players]
        # In a big field: the leaders, and each player wherever they came.
        places = sorted(
            {*range(min(len(self._shown), TABLE_ROWS - sum(place >= TABLE_ROWS - len(own) for place in own))), *own}
        )
        columns = [("TIME", 250.0), ("BEST LAP", 345.0), *[("POINTS", 410.0)] * bool(driving.session_config.on_result)]
        draw_table(
            pen,
            driving.event.track.name,
            columns,
            [self._shown[place] for place in places],
            [places.index(place) for place in own],
        )
