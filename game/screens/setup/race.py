"""Choosing the track, car, paint and opposition."""

import random
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import get_args
from uuid import uuid4

from game.career.rewards import paints_won
from game.drivers.skill import Level
from game.medals.times import MEDALS
from game.race.config import MAX_CARS, Entrant, RaceConfig
from game.race.field import PAINTS, GridPlace, line_up, similar_cars
from game.race.rules import FREE_DRIVE, Rules
from game.replay.pacemaker import pacemaker
from game.saves.championship import Season
from game.saves.profile import Profile
from game.screens.common.demo import Demo
from game.screens.common.menu import LEFT, Menu, Row, choice
from game.screens.options.pages import assist_preset_row
from game.session.config import Player, SessionConfig
from game.shell.screen import Ui
from game.ui.canvas import Pen
from game.ui.cards import WIDTH as CARD_WIDTH
from game.ui.cards import draw_car_card, draw_track_card
from game.ui.gallery import CAPTION, HEIGHT, WIDTH, Exhibit, Gallery
from game.ui.pictures import car_picture
from game.ui.ride_card import draw_notes_card
from input.player_input import PlayerInput
from models.cars.spec import CARS, Car, load_car
from models.catalogue import ROUNDS, TrackChoice
from models.formats.files import FileError
from models.geometry.mesh import Array
from models.tracks.track import Track

from .track_picker import ARENA, CHALLENGE, KINDS, SHARED_CHALLENGE, TrackKind, TrackPicker, own_files

COLOUR_NAMES = ("Flame", "Cobalt", "Mustard", "Chalk", "Jade", "Violet", "Rose", "Lagoon", "Graphite", "Lime")
PAINT_NAMES = dict(zip(PAINTS, COLOUR_NAMES, strict=True))
FIELDS = (("Mixed", "Any cars that can be driven at the pace of yours."), ("Same as yours", ""))
LAPS = (1, 2, 3, 4, 5, 7, 10, 15, 20)
NOTES_TOP = 244.0  # under the track's card

StartDrive = Callable[[Callable[[], Track], Callable[[Track], SessionConfig]], None]
"""Given how to load the track, and what to drive on it. Both are called on the loading thread."""


def _pictured(name: str, paint: str | None) -> tuple[str, Array]:
    car = load_car(name)
    return car.name, car_picture(car, paint or car.body.paint)


class SetupScreen(Menu):
    """The rows and cards that every kind of drive shares. The demo behind it previews each choice."""

    first_row = "Start"

    def __init__(self, ui: Ui, profile: Profile, demo: Demo, track: TrackChoice) -> None:
        super().__init__(ui)
        self._profile, self._settings, self._demo, self._track = profile, profile.settings, demo, track
        self._cars = [*CARS, *own_files(profile.storage.data / "cars", ".toml")]
        self._car_name, self._car_problem = self._settings.value.car, ""
        self._medals: dict[str, float] = {}
        self._gallery = Gallery()
        self._preview()

    def choices(self) -> list[Row]:
        raise NotImplementedError

    def start(self) -> None:
        raise NotImplementedError

    def close_up(self, row: Row) -> bool:
        return row.label in ("Car", "Paint")

    def rows(self) -> list[Row]:
        problem = self._car_problem or self._demo.problem
        rows = [Row(self.first_row, None if problem else self.start, note=problem), *self.choices()]
        self._demo.close_up = self.close_up(rows[min(self.focus, len(rows) - 1)])
        return rows

    def decorate(self, pen: Pen) -> None:
        demo, card, miles = self._demo, pen.group(pen.width - 380, 40), self._settings.value.miles
        if demo.close_up:
            draw_car_card(card, demo.car, miles, self._settings.value.setup_of(demo.car))
        elif demo.track:
            record = self._profile.records.get(demo.track, demo.car)
            draw_track_card(card, demo.track, record, self._medal_times(), miles)
            if notes := demo.track.source.notes:
                room = pen.height - HEIGHT - CAPTION - NOTES_TOP - 100
                draw_notes_card(card.group(0, NOTES_TOP), "As imported", notes, CARD_WIDTH, room)
        elif demo.problem:
            draw_notes_card(card, "This cannot be driven", [demo.problem], CARD_WIDTH, pen.height)
        exhibits, top = (
            self._car_exhibits() if demo.close_up else self._track_exhibits(),
            pen.height - 40 - HEIGHT - CAPTION,
        )
        for x, exhibit in self._gallery.draw(pen, pen.width - 40, top, pen.width - LEFT - self.width - 70, exhibits):
            self.hotspot(x, top, WIDTH, HEIGHT + CAPTION, partial(self._pick, exhibit))

    def _pick(self, exhibit: Exhibit) -> None:
        self.ui.mixer.play("move")
        exhibit.choose()
        self.ui.screens.redraw()

    def _track_exhibits(self) -> list[Exhibit]:
        return []

    def _car_exhibits(self) -> list[Exhibit]:
        paint = self._settings.value.paint
        return [
            Exhibit(
                (name, paint), partial(_pictured, name, paint), partial(self._choose_car, name), name == self._car_name
            )
            for name in self._cars
        ]

    def animate(self, dt: float) -> None:
        if (medals := self._medal_times()) != self._medals or self._gallery.has_news:
            self._medals = medals
            self.ui.screens.redraw()

    def close(self) -> None:
        self._demo.close_up = False
        self._gallery.close()

    @property
    def _paint(self) -> str:
        return self._settings.value.paint or self._demo.car.body.paint

    def _car_rows(self) -> list[Row]:
        car, paint, problem = self._demo.car, self._settings.value.paint, self._car_problem
        name = Path(self._car_name).stem if problem else car.name
        paints = PAINT_NAMES | paints_won(self._profile.career.value)
        return [
            choice("Car", self._cars, self._car_name, self._choose_car, name, problem or car.description),
            choice("Paint", [None, *paints], paint, self._choose_paint, paints.get(paint or "", "Factory")),
            assist_preset_row(self._settings),
        ]

    def _race_rows(self, in_laps: bool = True) -> list[Row]:
        now, change = self._settings.value, self._settings.set
        field, about = FIELDS[now.one_make]
        return [
            choice("Rivals' skill", get_args(Level), now.level, lambda level: change(level=level), now.level.title()),
            choice("Rivals' cars", (False, True), now.one_make, lambda same: change(one_make=same), field, about),
            choice(
                "Your grid place",
                get_args(GridPlace),
                now.grid,
                lambda grid: change(grid=grid),
                now.grid.title(),
                "Back is eighth, in a bigger field.",
            ),
            *[choice("Laps", LAPS, now.laps, lambda laps: change(laps=laps), str(now.laps))] * in_laps,
        ]

    def _preview(self, car: Car | None = None) -> None:
        car = replace(car or self._demo.car, livery=self._settings.value.livery)
        self._demo.show(self._track, car, self._settings.value.paint or car.body.paint)

    def _choose_car(self, name: str) -> None:
        self._car_name, self._car_problem = name, ""
        try:
            self._preview(load_car(name))
            self._settings.set(car=name)
        except FileError as error:
            self._car_problem = str(error)

    def _choose_paint(self, paint: str | None) -> None:
        self._settings.set(paint=paint)
        self._preview()

    def _medal_times(self) -> dict[str, float]:
        track = self._demo.track
        return self._profile.medals.times(track, self._demo.car) if track and track.route else {}


class SeasonSetupScreen(SetupScreen):
    title = "Championship"

    def __init__(self, ui: Ui, profile: Profile, demo: Demo, start_round: Callable[[Season], None]) -> None:
        super().__init__(ui, profile, demo, TrackChoice(ROUNDS[0]))
        self._start_round = start_round

    def choices(self) -> list[Row]:
        return [*self._car_rows(), *self._race_rows()]

    def start(self) -> None:
        now, car = self._settings.value, self._demo.car
        season = Season(
            car=car.source.text,
            paint=self._paint,
            level=now.level,
            laps=now.laps,
            mixed=not now.one_make,
            grid=now.grid,
            key=uuid4().hex,
        )
        self._profile.save_season(season)
        self._start_round(season)


class DriveSetupScreen(SetupScreen):
    """For one drive. With `inputs` it is in split screen."""

    def __init__(
        self, ui: Ui, profile: Profile, demo: Demo, rules: Rules, inputs: Sequence[PlayerInput], drive: StartDrive
    ) -> None:
        saved = profile.settings.value
        self._picker = TrackPicker(profile, self.kinds(rules, bool(inputs)), self._choose_track)
        self._medal_ghost = ""
        super().__init__(ui, profile, demo, self._picker.choice)
        self.title = "Split screen" if inputs else rules.title
        self._rules, self._inputs, self._drive = rules, inputs, drive
        self._guest_cars = [demo.car for _ in inputs[1:]]
        self._rivals = saved.rivals if rules.ranked and not inputs else 0

    def kinds(self, rules: Rules, shared: bool) -> Sequence[TrackKind]:
        return (*KINDS, ARENA, SHARED_CHALLENGE) if shared else KINDS if rules.timed else (*KINDS, ARENA)

    def choices(self) -> list[Row]:
        track = self._demo.track
        rows = [*self._picker.rows(track, self._demo.problem), *self._car_rows()]
        for guest, car in enumerate(self._guest_cars):
            choose = partial(self._guest_cars.__setitem__, guest)
            rows.append(choice(f"Player {guest + 2} car", [load_car(name) for name in CARS], car, choose, car.name))
        if self._rules.against_the_clock:
            about = "To race a friend's lap, or any saved one, choose it under Replays."
            choose_ghost, name = partial(setattr, self, "_medal_ghost"), self._medal_ghost.title() or "Your best"
            rows.append(choice("Ghost", ("", *MEDALS[::-1]), self._medal_ghost, choose_ghost, name, about))
        if self._rules.ranked and not self._picker.in_an_arena:
            most = self._most_rivals(track)
            counts, rivals = range(0 if self._inputs else 1, most + 1), min(self._rivals, most)
            rows.append(choice("Rivals", counts, rivals, self._choose_rivals, str(rivals)))
            rows += self._race_rows(track.closed if track else self._picker.likely_in_laps)
        return rows

    def start(self) -> None:
        now, chosen, car = self._settings.value, self._track, self._demo.car
        rules = FREE_DRIVE if self._picker.in_an_arena else self._rules
        ghost_time = self._medal_times().get(self._medal_ghost)
        if self._medal_ghost and not ghost_time:
            self.ui.notify("The medal times for this track are not ready yet. Try again in a moment.")
            return
        spare = [paint for paint in PAINTS if paint != self._paint]
        people = [
            Entrant("Player 1" if self._inputs else "You", car, self._paint),
            *(Entrant(f"Player {guest + 2}", car, spare[guest]) for guest, car in enumerate(self._guest_cars)),
        ]
        people = [*map(now.from_the_garage, people)]
        players = [Player(car, player_input) for car, player_input in enumerate(self._inputs)] or [Player()]

        def plan(track: Track) -> SessionConfig:
            rivals = min(self._rivals, self._most_rivals(track)) * rules.ranked
            cars = similar_cars(track, people[0].car, now.level) if rivals and not now.one_make else ()
            entrants = line_up(people, rivals, now.level, random.randrange(1 << 30), cars, now.grid)
            laps = now.laps if rules.ranked else None
            ghost = pacemaker(track, car, ghost_time) if ghost_time else None
            return SessionConfig(RaceConfig(track, entrants, rules, laps, rules.countdown), players, chosen, ghost)

        self._drive(chosen.load, plan)

    def _track_exhibits(self) -> list[Exhibit]:
        return self._picker.exhibits()

    def _most_rivals(self, track: Track | None) -> int:
        return ((track and track.most_cars) or MAX_CARS) - 1 - len(self._guest_cars)

    def _choose_track(self, chosen: TrackChoice) -> None:
        self._track = chosen
        self._preview()

    def _choose_rivals(self, count: int) -> None:
        self._rivals = count
        if not self._inputs:
            self._settings.set(rivals=count)


class ChallengeSetupScreen(DriveSetupScreen):
    def __init__(self, ui: Ui, profile: Profile, demo: Demo, drive: StartDrive) -> None:
        super().__init__(ui, profile, demo, FREE_DRIVE, (), drive)
        self.title = "Challenges"

    def kinds(self, rules: Rules, shared: bool) -> Sequence[TrackKind]:
        return [CHALLENGE]
