"""Choosing the track, car, paint and opposition."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple, get_args
from uuid import uuid4

from game.career.rewards import paints_won
from game.drivers.skill import Level
from game.medals.times import MEDALS
from game.race.config import MAX_CARS, RaceConfig
from game.race.entrant import Entrant
from game.race.line_up import PAINTS, GridPlace
from game.race.modes import FREE_DRIVE, Mode
from game.replay.pacemaker import pacemaker
from game.saves.championship import Season
from game.saves.profile import Profile
from game.screens.common.demo import Demo, Preview
from game.screens.common.menu import LEFT, Menu, Row, choice
from game.screens.options.pages import assist_preset_row
from game.session.config import Player, SessionConfig
from game.shell.screen import Ui
from game.ui.canvas import Pen
from game.ui.cards import WIDTH as CARD_WIDTH
from game.ui.cards import draw_car_card, draw_track_card
from game.ui.gallery import CAPTION_HEIGHT, PICTURE_HEIGHT, PICTURE_WIDTH, Gallery, Thumbnail
from game.ui.pictures import car_picture
from game.ui.ride_card import draw_notes_card
from input.player_input import PlayerInput
from models.cars.spec import CARS, Car, load_car
from models.catalogue import CHAMPIONSHIP_TRACKS, TrackChoice
from models.formats.files import FileError
from models.geometry.mesh import Array
from models.tracks.track import Track

from .track_picker import ARENA, CHALLENGE, ROAD_KINDS, SPLIT_SCREEN_CHALLENGE, TrackKind, TrackPicker, own_files

COLOUR_NAMES = ("Flame", "Cobalt", "Mustard", "Chalk", "Jade", "Violet", "Rose", "Lagoon", "Graphite", "Lime")
PAINT_NAMES = dict(zip(PAINTS, COLOUR_NAMES, strict=True))
# A name and a note for each value of the `one_make` setting, False first.
RIVAL_CAR_CHOICES = (("Mixed", "Any cars that can be driven at the pace of yours."), ("Same as yours", ""))
LAP_CHOICES = (1, 2, 3, 4, 5, 7, 10, 15, 20)
NOTES_TOP = 244.0  # canvas units below the top of the track's card

StartDrive = Callable[[Callable[[], Track], Callable[[Track], SessionConfig]], None]
"""Takes a function that loads the track and one that plans the drive. Both are called on the loading thread."""


class TrackAction(NamedTuple):
    """Something other than driving that can be done with the chosen road and car."""

    label: str
    act: Callable[[Track, Car], None]
    note: str


def _caption_and_picture(name: str, paint: str | None) -> tuple[str, Array]:
    car = load_car(name)
    return car.name, car_picture(car, paint or car.body.paint)


def _card_corner(pen: Pen) -> Pen:
    return pen.group(pen.width - 380, 40)


class SetupScreen(Menu):
    """The rows and cards that every kind of drive shares. The demo behind it previews each choice."""

    def __init__(self, ui: Ui, profile: Profile, demo: Preview, track: TrackChoice) -> None:
        super().__init__(ui)
        self._profile = profile
        self._settings = profile.settings
        self._demo = demo
        self._track_choice = track
        self._cars = [*CARS, *own_files(profile.storage.data / "cars", ".toml")]
        self._car_name = self._settings.value.car
        self._car_problem = ""
        self._medals: dict[str, float] = {}
        self._gallery = Gallery()
        self._preview()

    def choices(self) -> list[Row]:
        raise NotImplementedError

    def start(self) -> None:
        raise NotImplementedError

    def close_up(self, row: Row) -> bool:
        return row.label in ("Car", "Paint")

    def first_row(self) -> Row:
        problem = self._car_problem or self._demo.problem
        return Row("Start", None if problem else self.start, note=problem)

    def rows(self) -> list[Row]:
        rows = [self.first_row(), *self.choices()]
        self._demo.close_up = self.close_up(rows[min(self.focus, len(rows) - 1)])
        return rows

    def decorate(self, pen: Pen) -> None:
        demo = self._demo
        settings = self._settings.value
        if demo.close_up:
            draw_car_card(_card_corner(pen), demo.car, settings.miles, settings.setup_of(demo.car))
        else:
            self._describe_track(pen)
        thumbnails = self._car_thumbnails() if demo.close_up else self._track_thumbnails()
        top = pen.height - 40 - PICTURE_HEIGHT - CAPTION_HEIGHT
        gallery_width = pen.width - LEFT - self.width - 70
        for x, thumbnail in self._gallery.draw(pen, pen.width - 40, top, gallery_width, thumbnails):
            self.hotspot(x, top, PICTURE_WIDTH, PICTURE_HEIGHT + CAPTION_HEIGHT, partial(self._pick, thumbnail))

    def _describe_track(self, pen: Pen) -> None:
        demo = self._demo
        card = _card_corner(pen)
        if demo.track:
            record = self._profile.records.get(demo.track, demo.car)
            draw_track_card(card, demo.track, record, self._medal_times(), self._settings.value.miles)
            if notes := demo.track.source.notes:
                room = pen.height - PICTURE_HEIGHT - CAPTION_HEIGHT - NOTES_TOP - 100
                draw_notes_card(card.group(0, NOTES_TOP), "As imported", notes, CARD_WIDTH, room)
        elif demo.problem:
            draw_notes_card(card, "This cannot be driven", [demo.problem], CARD_WIDTH, pen.height)

    def _pick(self, thumbnail: Thumbnail) -> None:
        self.ui.mixer.play("move")
        thumbnail.choose()
        self.ui.screens.redraw()

    def _track_thumbnails(self) -> list[Thumbnail]:
        return []

    def _car_thumbnails(self) -> list[Thumbnail]:
        paint = self._settings.value.paint
        return [
            Thumbnail(
                (name, paint),
                partial(_caption_and_picture, name, paint),
                partial(self._choose_car, name),
                name == self._car_name,
            )
            for name in self._cars
        ]

    def animate(self, dt: float) -> None:
        if (medals := self._medal_times()) != self._medals or self._gallery.needs_redraw:
            self._medals = medals
            self.ui.screens.redraw()

    def close(self) -> None:
        self._demo.close_up = False
        self._gallery.close()

    @property
    def _paint(self) -> str:
        return self._settings.value.paint or self._demo.car.body.paint

    def _car_rows(self) -> list[Row]:
        car = self._demo.car
        paint = self._settings.value.paint
        problem = self._car_problem
        name = Path(self._car_name).stem if problem else car.name
        paints = PAINT_NAMES | paints_won(self._profile.career.value)
        return [
            choice("Car", self._cars, self._car_name, self._choose_car, name, problem or car.description),
            choice("Paint", [None, *paints], paint, self._choose_paint, paints.get(paint or "", "Factory")),
            assist_preset_row(self._settings),
        ]

    def _race_rows(self, in_laps: bool = True) -> list[Row]:
        settings = self._settings.value
        change = self._settings.set
        field, about = RIVAL_CAR_CHOICES[settings.one_make]
        rows = [
            choice(
                "Rivals' skill",
                get_args(Level),
                settings.level,
                lambda level: change(level=level),
                settings.level.title(),
            ),
            choice("Rivals' cars", (False, True), settings.one_make, lambda same: change(one_make=same), field, about),
            choice(
                "Your grid place",
                get_args(GridPlace),
                settings.grid,
                lambda grid: change(grid=grid),
                settings.grid.title(),
                "Back is eighth, in a bigger field.",
            ),
        ]
        if in_laps:
            rows.append(choice("Laps", LAP_CHOICES, settings.laps, lambda laps: change(laps=laps), str(settings.laps)))
        return rows

    def _preview(self, car: Car | None = None) -> None:
        car = replace(car or self._demo.car, livery=self._settings.value.livery)
        self._demo.show(self._track_choice, car, self._settings.value.paint or car.body.paint)

    def _choose_car(self, name: str) -> None:
        self._car_name = name
        self._car_problem = ""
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
        super().__init__(ui, profile, demo, TrackChoice(CHAMPIONSHIP_TRACKS[0]))
        self._start_round = start_round

    def choices(self) -> list[Row]:
        return [*self._car_rows(), *self._race_rows()]

    def start(self) -> None:
        settings = self._settings.value
        car = self._demo.car
        season = Season(
            car=car.source.text,
            paint=self._paint,
            level=settings.level,
            laps=settings.laps,
            mixed=not settings.one_make,
            grid=settings.grid,
            key=uuid4().hex,
        )
        self._profile.save_season(season)
        self._start_round(season)


class PlayersSetupScreen(SetupScreen):
    """Sets up a single drive, which is in split screen if there are `inputs`."""

    def __init__(
        self,
        ui: Ui,
        profile: Profile,
        demo: Demo,
        track: TrackChoice,
        mode: Mode,
        inputs: Sequence[PlayerInput],
        drive: StartDrive,
    ) -> None:
        self._medal_ghost = ""
        super().__init__(ui, profile, demo, track)
        self._mode = mode
        self._drive = drive
        self._seat(inputs)

    def _seat(self, inputs: Sequence[PlayerInput]) -> None:
        self._inputs = inputs
        self._guest_cars = [self._demo.car for _ in inputs[1:]]
        self._rivals = 0 if inputs else self._settings.value.rivals

    def _guest_rows(self) -> list[Row]:
        cars = [load_car(name) for name in CARS] if self._guest_cars else []
        return [
            choice(f"Player {guest + 2} car", cars, car, partial(self._guest_cars.__setitem__, guest), car.name)
            for guest, car in enumerate(self._guest_cars)
        ]

    def _ghost_row(self) -> Row:
        about = "To race a friend's lap, paste its code. Your saved laps are under Replays."
        choose_ghost = partial(setattr, self, "_medal_ghost")
        name = self._medal_ghost.title() or "Your best"
        return choice("Ghost", ("", *MEDALS[::-1]), self._medal_ghost, choose_ghost, name, about)

    def _rival_rows(self, in_laps: bool) -> list[Row]:
        max_rivals = self._max_rivals(self._demo.track)
        counts = range(0 if self._inputs else 1, max_rivals + 1)
        rivals = min(self._rivals, max_rivals)
        return [choice("Rivals", counts, rivals, self._choose_rivals, str(rivals)), *self._race_rows(in_laps)]

    def _start_drive(self, mode: Mode, traffic: bool = False) -> None:
        settings = self._settings.value
        chosen = self._track_choice
        car = self._demo.car
        medal_ghost = self._medal_ghost if mode.against_the_clock else ""
        ghost_time = self._medal_times().get(medal_ghost)
        if medal_ghost and not ghost_time:
            self.ui.notify("The medal times for this track are not ready yet. Try again in a moment.")
            return
        spare_paints = [paint for paint in PAINTS if paint != self._paint]
        people = [
            Entrant("Player 1" if self._inputs else "You", car, self._paint),
            *(
                Entrant(f"Player {guest + 2}", guest_car, spare_paints[guest])
                for guest, guest_car in enumerate(self._guest_cars)
            ),
        ]
        people = [settings.with_setup_and_livery(person) for person in people]
        players = [Player(index, player_input) for index, player_input in enumerate(self._inputs)] or [Player()]

        def plan(track: Track) -> SessionConfig:
            rivals = min(self._rivals, self._max_rivals(track)) if mode.ranked else 0
            entrants = settings.line_up(track, people, rivals)
            laps = settings.laps if mode.ranked else None
            ghost = pacemaker(track, car, ghost_time) if ghost_time else None
            race = RaceConfig(track, entrants, mode, laps, mode.countdown, traffic=traffic)
            return SessionConfig(race, players, chosen, ghost)

        self._drive(chosen.load, plan)

    def _max_rivals(self, track: Track | None) -> int:
        max_cars = (track and track.max_cars) or MAX_CARS
        return max_cars - 1 - len(self._guest_cars)

    def _choose_track(self, chosen: TrackChoice) -> None:
        self._track_choice = chosen
        self._preview()

    def _choose_rivals(self, count: int) -> None:
        self._rivals = count
        if not self._inputs:
            self._settings.set(rivals=count)


class DriveSetupScreen(PlayersSetupScreen):
    """For a road or an arena."""

    def __init__(
        self,
        ui: Ui,
        profile: Profile,
        demo: Demo,
        mode: Mode,
        inputs: Sequence[PlayerInput],
        drive: StartDrive,
        actions: Sequence[TrackAction] = (),
    ) -> None:
        self._picker = TrackPicker(profile, self.kinds(mode, bool(inputs)), self._choose_track)
        super().__init__(ui, profile, demo, self._picker.choice, mode, inputs, drive)
        self.title = "Split screen" if inputs else mode.title
        self._actions = actions

    def kinds(self, mode: Mode, split_screen: bool) -> Sequence[TrackKind]:
        if split_screen:
            return (*ROAD_KINDS, ARENA, SPLIT_SCREEN_CHALLENGE)
        return ROAD_KINDS if mode.timed else (*ROAD_KINDS, ARENA)

    def choices(self) -> list[Row]:
        track = self._demo.track
        rows = [*self._picker.rows(track, self._demo.problem), *self._car_rows(), *self._guest_rows()]
        if self._mode.against_the_clock:
            rows.append(self._ghost_row())
        if self._mode.ranked and not self._picker.in_an_arena:
            rows += self._rival_rows(track.closed if track else self._picker.likely_in_laps)
        if not self._picker.in_an_arena:
            for label, act, note in self._actions:
                rows.append(Row(label, partial(act, track, self._demo.car) if track else None, note=note))
        return rows

    def start(self) -> None:
        self._start_drive(FREE_DRIVE if self._picker.in_an_arena else self._mode)

    def _track_thumbnails(self) -> list[Thumbnail]:
        return self._picker.thumbnails()


class ChallengeSetupScreen(DriveSetupScreen):
    def __init__(self, ui: Ui, profile: Profile, demo: Demo, drive: StartDrive) -> None:
        super().__init__(ui, profile, demo, FREE_DRIVE, (), drive)
        self.title = "Challenges"

    def kinds(self, mode: Mode, split_screen: bool) -> Sequence[TrackKind]:
        return [CHALLENGE]
