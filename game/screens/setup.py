"""Choosing the track, car, paint and opposition."""

import random
from collections.abc import Sequence
from pathlib import Path
from typing import Literal, get_args
from uuid import uuid4

from game.race.config import COUNTDOWN, MAX_CARS, PAINTS, Entrant, Level, Mode, RaceConfig, line_up
from game.saves.championship import Season
from game.session.config import SessionConfig
from game.shell.app import App
from game.ui.canvas import Pen
from game.ui.cards import draw_car_card, draw_track_card
from game.view.track_view import TrackView
from input.player_input import PlayerInput
from models.cars.spec import CARS, Car, load_car
from models.catalogue import ARENAS, CIRCUITS, load_track
from models.formats.files import FileError
from models.tracks.circuit import Circuit

from .demo import Demo
from .driving import DrivingScreen
from .loading import LoadingScreen
from .menu import Menu, Row, choice
from .season import save_season, start_round

TITLES = {"race": "Race", "time-trial": "Time trial", "free": "Free drive", "season": "Championship"}
PAINT_NAMES = dict(
    zip(
        PAINTS,
        ("Flame", "Cobalt", "Mustard", "Chalk", "Jade", "Violet", "Rose", "Lagoon", "Graphite", "Lime"),
        strict=True,
    )
)
LAPS = (1, 2, 3, 4, 5, 7, 10, 15, 20)


def _own_files(folder: Path, *suffixes: str) -> list[str]:
    return [str(path) for path in sorted(folder.glob("*")) if path.suffix.lower() in suffixes]


class SetupScreen(Menu):
    def __init__(
        self, app: App, demo: Demo, mode: Mode | Literal["season"], inputs: Sequence[PlayerInput] = ()
    ) -> None:
        super().__init__(app)
        self._demo, self._mode, self._inputs = demo, mode, inputs
        self.title = "Split screen" if inputs else TITLES[mode]
        settings = app.settings
        seeded = settings.track if settings.track.startswith("random:") else f"random:{random.randrange(1000, 10_000)}"
        self._tracks = [
            *CIRCUITS,
            *(ARENAS if mode == "free" else ()),
            seeded,
            *_own_files(app.storage.data / "tracks", ".toml", ".csv"),
        ]
        self._cars = [*CARS, *_own_files(app.storage.data / "cars", ".toml")]
        self._track = settings.track if settings.track in self._tracks and mode != "season" else CIRCUITS[0]
        self._car_name, self._car_problem = settings.car, ""
        self._split_cars = [demo.car] * len(inputs)
        self._rivals = 0 if inputs else settings.rivals
        self._medals: dict[str, float] = {}
        self.showing_car = False
        self._preview()

    @property
    def _paint(self) -> str:
        return self.app.settings.paint or self._demo.car.body.paint

    def _preview(self, car: Car | None = None) -> None:
        car = car or self._demo.car
        self._demo.show(self._track, car, self.app.settings.paint or car.body.paint)

    def _choose_track(self, name: str) -> None:
        self._track = name
        self.app.change_settings(track=name)
        self._preview()

    def _choose_car(self, name: str) -> None:
        self._car_name, self._car_problem = name, ""
        try:
            self._preview(load_car(name))
            self.app.change_settings(car=name)
        except FileError as error:
            self._car_problem = str(error)

    def _choose_paint(self, paint: str | None) -> None:
        self.app.change_settings(paint=paint)
        self._preview()

    def _reroll(self) -> None:
        index = self._tracks.index(self._track)
        self._tracks[index] = f"random:{random.randrange(1000, 10_000)}"
        self._choose_track(self._tracks[index])

    def _guest_car(self, player: int) -> Row:
        cars = [load_car(name) for name in CARS]
        current = self._split_cars[player]
        return choice(
            f"Player {player + 1} car",
            cars,
            current,
            lambda car: self._split_cars.__setitem__(player, car),
            current.name,
        )

    def rows(self) -> list[Row]:
        app, demo, settings, mode = self.app, self._demo, self.app.settings, self._mode
        rows = [Row("Start", self._start, note=self._car_problem or demo.problem)]
        if mode != "season":
            name = demo.track.name if demo.track else Path(self._track).stem.replace(":", " ").title()
            rows.append(
                choice(
                    "Track",
                    self._tracks,
                    self._track,
                    self._choose_track,
                    name,
                    demo.problem or (demo.track.description if demo.track else ""),
                )
            )
            if self._track.startswith("random:"):
                rows.append(Row("Another random track", self._reroll))
        car_name = Path(self._car_name).stem if self._car_problem else demo.car.name
        rows += [
            choice(
                "Car", self._cars, self._car_name, self._choose_car, car_name, self._car_problem or demo.car.description
            ),
            choice(
                "Paint",
                [None, *PAINTS],
                settings.paint,
                self._choose_paint,
                PAINT_NAMES.get(settings.paint or "", "Factory"),
            ),
            *(self._guest_car(player) for player in range(1, len(self._inputs))),
        ]
        if mode == "race":
            counts = range(0 if self._inputs else 1, MAX_CARS + 1 - max(1, len(self._inputs)))
            rows.append(
                choice("Rivals", counts, self._rivals, lambda count: setattr(self, "_rivals", count), str(self._rivals))
            )
        if mode in ("race", "season"):
            rows += [
                choice(
                    "Rivals' skill",
                    get_args(Level),
                    settings.level,
                    lambda level: app.change_settings(level=level),
                    settings.level.title(),
                ),
                choice("Laps", LAPS, settings.laps, lambda laps: app.change_settings(laps=laps), str(settings.laps)),
            ]
        self.showing_car = rows[min(self.focus, len(rows) - 1)].label in ("Car", "Paint")
        return rows

    def decorate(self, pen: Pen) -> None:
        demo, card = self._demo, pen.group(pen.width - 380, 40)
        if self.showing_car:
            draw_car_card(card, demo.car, self.app.settings.miles)
        elif demo.track:
            draw_track_card(
                card,
                demo.track,
                self.app.records.get(demo.track, demo.car),
                self._medal_times(),
                self.app.settings.miles,
            )

    def _medal_times(self) -> dict[str, float]:
        track = self._demo.track
        return self.app.medals.times(track, self._demo.car) if isinstance(track, Circuit) else {}

    def animate(self, dt: float) -> None:
        if (medals := self._medal_times()) != self._medals:
            self._medals = medals
            self.app.redraw()

    def _start(self) -> None:
        app, settings, mode, car, name = self.app, self.app.settings, self._mode, self._demo.car, self._track
        if self._car_problem or self._demo.problem:
            return
        if mode == "season":
            season = Season(
                car=car.source.text, paint=self._paint, level=settings.level, laps=settings.laps, key=uuid4().hex
            )
            save_season(app, season)
            start_round(app, season)
            return
        players = [Entrant("Player 1" if self._inputs else "You", car, self._paint)]
        spare = [paint for paint in PAINTS if paint != self._paint]
        players += [
            Entrant(f"Player {index + 1}", self._split_cars[index], spare[index - 1])
            for index in range(1, len(self._inputs))
        ]
        if mode == "race" and not self._inputs:
            app.change_settings(rivals=self._rivals)
        entrants = line_up(players, self._rivals * (mode == "race"), settings.level, random.randrange(1 << 30))
        laps, countdown = settings.laps if mode == "race" else None, COUNTDOWN * (mode != "free")

        def drive(track_view: TrackView) -> DrivingScreen:
            event = RaceConfig(track_view.track, entrants, mode, laps, countdown, len(players))
            return DrivingScreen(app, track_view, SessionConfig(event, self._inputs, name))

        app.switch(lambda: LoadingScreen(app, lambda: load_track(name), drive))
