"""A town's page: what to do there, on which route, in which car, and with whom."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from game.race.laps import clock_text
from game.race.modes import MODES
from game.saves.profile import Profile
from game.saves.towns import TownMode
from game.screens.common import tiles
from game.screens.common.demo import Demo
from game.screens.common.menu import Row, choice
from game.screens.common.tiles import Tile, TileChoice
from game.screens.setup.join import JoinScreen
from game.screens.setup.race import PlayersSetupScreen, StartDrive
from game.screens.setup.track_picker import conditions_row
from game.shell.screen import Status, Ui
from game.ui import icons
from game.ui.canvas import Pen
from game.ui.cards import draw_medals
from game.ui.dial import distance_text
from game.ui.gallery import Thumbnail
from game.ui.legible import legible
from game.ui.palette import ACCENT, MUTED, PANEL
from game.ui.pictures import SIZE as THUMBNAIL_SIZE
from game.ui.pictures import TOWN_LINE_SCALE
from game.ui.ride_card import draw_notes_card
from game.ui.towns.pictures import town_picture
from input.player_input import PlayerInput
from models.cars.spec import Car
from models.catalogue import TrackChoice
from models.geometry.mesh import Array
from models.towns.route_path import RoutePath
from models.towns.town import Town
from models.towns.track import TownTrack
from models.tracks.track import Track

from .card import MapCard
from .planner import PlannerScreen
from .question import ask_before_deleting
from .route_edit import named
from .shelf import NAMELESS

MODE_TILES: tuple[Tile[TownMode], ...] = (
    Tile("free", "Roam", icons.signpost, "Drive wherever you like, with a map and the streets' names."),
    Tile("deliveries", "Deliveries", icons.parcel, "Find each address before the time runs out."),
    Tile("race", "Race", icons.flag, "Against rivals, on a route through the streets."),
    Tile("time-trial", "Time trial", icons.stopwatch, "Chase medals, and the ghost of your best lap."),
)
FIRST_ROUTE_SEED = "1"  # picks the route for a town that has none yet
CARD_TOP = tiles.TOP + tiles.HEIGHT + tiles.GAP  # canvas units
CARD_HEIGHT = 264.0  # canvas units
MAP_SIZE = (236.0, 200.0)  # canvas units


class TownExits(NamedTuple):
    drive: StartDrive
    pick_town: Callable[[], None]
    host: Callable[[TrackChoice], None]
    share: Callable[[Track, Car], None]
    about: Callable[[Town], None]


def _route_thumbnail(town: Town, route: RoutePath) -> tuple[str, Array]:
    return legible(route.name), town_picture(town, THUMBNAIL_SIZE, TOWN_LINE_SCALE, route)


class TownScreen(PlayersSetupScreen):
    width = 420.0
    row_height = 38.0

    def __init__(
        self, ui: Ui, profile: Profile, demo: Demo, name: str, inputs: Sequence[PlayerInput], exits: TownExits
    ) -> None:
        """`name` is as for `find_track`."""
        self._name = name
        self._exits = exits
        self._book = profile.towns
        self._town: Town | None = None  # It is known once the town has been loaded, with any route.
        self._picked: RoutePath | None = None  # for a town that had no route; it is kept only once it is raced
        self._route = next(iter(self._routes), None)
        self._map = MapCard()
        mode = MODES[self._book.value.mode]
        first = TrackChoice(name, False, profile.settings.value.weather, profile.settings.value.time)
        first = first._replace(route=(self._route or FIRST_ROUTE_SEED) if mode.timed else None)
        super().__init__(ui, profile, demo, first, mode, inputs, exits.drive)
        self.title = Path(name).stem.replace(":", " ").title()

    @property
    def credits(self) -> Sequence[str]:
        return self._town.credits if self._town else ()

    @property
    def inputs(self) -> Sequence[PlayerInput]:
        return self._inputs

    def choices(self) -> list[Row]:
        mode, town, track = self._mode, self._town, self._track
        car, *finer_points = self._car_rows()
        plan = partial(self._plan, town) if town else None
        against: list[Row] = []
        if mode.ranked:
            rivals, *race_rules = self._rival_rows(self._route.closed if self._route else True)
            against, finer_points = [rivals], [*race_rules, *finer_points]
        elif mode.against_the_clock:
            against = [self._ghost_row()]
        share = partial(self._exits.share, track, self._demo.car) if track else None
        about = partial(self._exits.about, town) if town else None
        return [
            self._mode_tiles.row,
            Row("Choose or find a town", self._exits.pick_town, note="Type where you live, and drive its streets."),
            self._route_row() if mode.timed else self._traffic_row(),
            Row("Plan a race", plan, note="Click on the map to lay out your own route."),
            *against,
            car,
            *self._guest_rows(),
            conditions_row(self._settings.value, self._change_conditions),
            self._players_row(),
            Row("Host it online", self._host, note="Drive here with friends, wherever they are."),
            *finer_points,
            Row("Share this route" if mode.timed else "Share this town", share, note="For a friend to drive."),
            Row("About this town", about, note="Its sources, and what was left out or guessed."),
        ]

    def start(self) -> None:
        self._start_drive(self._mode, self._book.value.traffic)

    def prompts(self) -> list[tuple[str, str]]:
        if self._rows[self.focus].label != "Route" or not self._route:
            return super().prompts()
        return [*super().prompts(), ("accept", "Edit"), ("clear", "Forget")]

    def move(self, move: str) -> None:
        if move == "clear" and self._rows and self._rows[self.focus].label == "Route":
            self._ask_to_forget()
        else:
            super().move(move)

    def animate(self, dt: float) -> None:
        super().animate(dt)
        if self._map.update():
            self.ui.screens.redraw()
        if (track := self._track) and not (self._town and (self._route or not track.file.route)):
            self._town = track.town
            self.title = legible(track.town.name, NAMELESS)
            if track.file.route and not self._route:
                self._route = self._picked = track.file.route
            self.ui.screens.redraw()

    def status(self) -> Status:
        return super().status() | {"town_loaded": bool(self._track)}

    @property
    def _track(self) -> TownTrack | None:
        track = self._demo.track
        return track if isinstance(track, TownTrack) and self._demo.choice == self._track_choice else None

    @property
    def _routes(self) -> list[RoutePath]:
        kept = self._book.value.routes_in(self._name)
        return [*kept, *([self._picked] if self._picked and self._picked not in kept else [])]

    @property
    def _mode_tiles(self) -> TileChoice[TownMode]:
        return TileChoice("Mode", MODE_TILES, self._book.value.mode, self._choose_mode)

    def _traffic_row(self) -> Row:
        is_on = self._book.value.traffic
        return choice("Traffic", (True, False), is_on, lambda on: self._book.set(traffic=on), "On" if is_on else "Off")

    def _route_row(self) -> Row:
        if not self._route:
            return Row("Route", value="None" if self._demo.problem else "Picking one", note=self._demo.problem)
        note = self._demo.problem or "Each route that you plan is kept, with its records, medals and ghosts."
        row = choice("Route", self._routes, self._route, self._choose_route, legible(self._route.name), note)
        return row._replace(accept=partial(self._plan, self._town, self._route) if self._town else None)

    def _players_row(self) -> Row:
        if self._inputs:
            return Row("Play alone", partial(self._seat, ()), f"Now {len(self._inputs)} players")

        def joined(inputs: list[PlayerInput]) -> None:
            self.ui.screens.pop()
            self._seat(inputs)
            self.focus = 0

        join = partial(JoinScreen, self.ui, self._settings, joined)
        return Row("Split screen", lambda: self.ui.screens.push(join()), note="Two to four players, in any mode.")

    def _describe_track(self, pen: Pen) -> None:
        self._mode_tiles.draw(self, pen, 0)
        left = pen.width - tiles.MARGIN - tiles.WIDTH
        card = pen.group(left, CARD_TOP)
        if self._demo.problem:
            draw_notes_card(card, "This cannot be driven", [self._demo.problem], tiles.WIDTH, CARD_HEIGHT)
            return
        track, route = self._track, self._route if self._mode.timed else None
        card.box(0, 0, tiles.WIDTH, CARD_HEIGHT, PANEL, 14)
        heading = legible(route.name) if route else self.title
        card.text(
            heading if track else "Building the town\N{HORIZONTAL ELLIPSIS}", 16, 34, 20, weight="BlackItalic", fit=370
        )
        self._map.draw(card.group(16, 48), *MAP_SIZE, track.town if track else None, route)
        if track:
            self.hotspot(left + 16, CARD_TOP + 48, *MAP_SIZE, partial(self._plan, track.town, route))
            self._draw_figures(card.group(MAP_SIZE[0] + 32, 48), track)

    def _draw_figures(self, pen: Pen, track: TownTrack) -> None:
        def figure(y: float, name: str, value: str) -> None:
            pen.text(name, 0, y, 11, ACCENT)
            pen.text(value, 0, y + 19, 18, fit=120)

        length = distance_text(track.length, self._settings.value.miles)
        records, car = self._profile.records, self._demo.car
        if track.route:
            record = records.get(track, car)
            pen.text(f"{length} {'lap' if track.closed else 'sprint'}", 0, 13, 16, MUTED)
            draw_medals(pen.group(0, 26), record, self._medal_times())
            figure(178, "YOUR BEST", clock_text(record.lap_ms / 1000) if record.lap_ms else "No time yet")
        else:
            best = records.best_score(track, car, self._mode)
            figure(12, "STREETS", length)
            figure(62, "BUILDINGS", f"{len(track.town.buildings):,}")
            figure(112, "YOUR BEST SCORE", f"{best:,}" if best else "None yet")

    def _track_thumbnails(self) -> list[Thumbnail]:
        if not (self._town and self._mode.timed and len(self._routes) > 1):
            return []
        return [
            Thumbnail(
                route,
                partial(_route_thumbnail, self._town, route),
                partial(self._choose_route, route),
                route == self._route,
            )
            for route in self._routes
        ]

    def _refresh(self) -> None:
        settings = self._settings.value
        route = (self._route or FIRST_ROUTE_SEED) if self._mode.timed else None
        self._choose_track(TrackChoice(self._name, False, settings.weather, settings.time, route))

    def _choose_mode(self, mode: TownMode) -> None:
        self._book.set(mode=mode)
        self._mode = MODES[mode]
        self._refresh()

    def _choose_route(self, route: RoutePath | None) -> None:
        self._route = route
        self._refresh()

    def _change_conditions(self, **conditions: object) -> None:
        self._settings.set(**conditions)
        self._refresh()

    def _host(self) -> None:
        self._exits.host(self._track_choice)

    def _plan(self, town: Town, start: RoutePath | None = None) -> None:
        def keep(path: RoutePath) -> None:
            route = named(town.site, path, self._routes)
            self._book.change(lambda book: book.with_route(self._name, route))
            self._route = route
            self._choose_mode(self._book.value.mode if self._mode.timed else "race")
            self.focus = 0

        def race(path: RoutePath) -> None:
            self.ui.screens.pop()
            keep(path)
            self._medal_ghost = ""
            self.start()

        self.ui.screens.push(PlannerScreen(self.ui, town, self._settings.value.miles, race, keep, start))

    def _ask_to_forget(self) -> None:
        if not (route := self._route):
            return

        def forget() -> None:
            if route == self._picked:
                self._picked = None
            self._book.change(lambda book: book.without_route(self._name, route))
            self._choose_route(next(iter(self._routes), None))

        note = "Its records stay, but it can be raced again only by laying it out exactly as it was."
        ask_before_deleting(self.ui, f"Forget {legible(route.name)}?", "Forget it", note, forget)
