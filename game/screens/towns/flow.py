"""Which of the towns' menus leads to which."""

import random
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from pathlib import Path
from typing import NamedTuple

from game.saves.profile import Profile
from game.screens.common.demo import Demo
from game.screens.common.menu import Row
from game.screens.setup.race import StartDrive
from game.shell.screen import Ui
from game.towns.library import SavedTown
from game.ui.legible import legible
from game.ui.towns.prints import MAP_WORKER
from input.player_input import PlayerInput
from models.cars.spec import Car
from models.catalogue import TrackChoice, find_track
from models.towns.file import SUFFIX, parse_town, town_of
from models.towns.finding import TOWN
from models.towns.route_path import RoutePath
from models.towns.town import Town
from models.tracks.track import Track

from .about import AboutTownScreen
from .finding import Finding
from .importing import MapFilesScreen
from .page import TownExits, TownScreen
from .picker import PickerExits, TownPickerScreen
from .shelf import NAMELESS, forget, towns_on_the_shelf
from .title_card import TownsCard


class TownLinks(NamedTuple):
    """What the towns' menus need of the rest of the game."""

    drive: StartDrive
    demo: Callable[[], Demo]
    host: Callable[[TrackChoice], None]
    share: Callable[[Track, Car], None]


class TownFlow:
    """Its screens go on top of the title screen."""

    def __init__(self, ui: Ui, profile: Profile, links: TownLinks) -> None:
        self._ui = ui
        self._screens = ui.screens
        self._profile = profile
        self._links = links
        self._finding = Finding(ui, profile, self._arrived, self._import_map)

    def title_card(self) -> TownsCard:
        return TownsCard(self._finding.show, self._pick)

    def show_last(self) -> None:
        name = self._profile.towns.value.town
        self.show(TOWN if name.lower().endswith(SUFFIX) and not Path(name).is_file() else name)

    def show(self, name: str, inputs: Sequence[PlayerInput] | None = None) -> TownScreen:
        """Open that town's page, in place of all but the title. It keeps the players of a page that it replaces."""
        if inputs is None:
            inputs = next((page.inputs for page in self._screens.stack if isinstance(page, TownScreen)), ())
        while len(self._screens.stack) > 1:
            self._screens.pop()
        self._profile.towns.set(town=name)
        links = self._links
        exits = TownExits(links.drive, self._pick, links.host, links.share, self._describe)
        page = TownScreen(self._ui, self._profile, links.demo(), name, inputs, exits)
        self._screens.push(page)
        return page

    def pick_to_host(self) -> None:
        self._pick(lambda name: self._links.host(TrackChoice(name)))

    def _pick(self, choose: Callable[[str], object] | None = None) -> None:
        exits = PickerExits(choose or self.show, self._finding.show, self._import_map, self._make_up, self._deleted)
        self._screens.push(TownPickerScreen(self._ui, self._profile, exits))

    def _import_map(self) -> None:
        self._screens.push(MapFilesScreen(self._ui, self._profile, self._arrived))

    def _make_up(self) -> None:
        """The last one is dropped from the shelf, unless it has routes."""
        choices = self._profile.towns.value
        for town in towns_on_the_shelf(self._profile):
            if town.name == choices.made_up and not choices.routes_in(town.name):
                forget(self._profile, town)
        name = f"{TOWN}:{random.randrange(1000, 10_000)}"
        self._profile.towns.set(made_up=name)
        self.show(name)

    def _deleted(self, name: str) -> None:
        if name == self._profile.towns.value.town:
            self.show(TOWN)
            self._pick()

    def _arrived(self, town: SavedTown, route: RoutePath | None = None) -> None:
        self._ui.mixer.play("record")
        self._profile.towns.set(mode="race" if route else "free")
        if route:
            self._profile.towns.change(lambda choices: choices.with_route(str(town.path), route))
        page = self.show(str(town.path))
        rows = [
            Row(
                "Race its route" if route else "Drive it",
                page.start,
                note="It is now among your towns, and works with no internet.",
            ),
            Row("Races, deliveries and friends", self._screens.pop),
        ]
        opening = MAP_WORKER.submit(lambda: town_of(parse_town(find_track(str(town.path)))))
        self._screens.push(AboutTownScreen(self._ui, legible(town.name, NAMELESS), town.left_out, opening, rows))

    def _describe(self, town: Town) -> None:
        opened = Future[Town]()
        opened.set_result(town)
        rows = [Row("Back", self._screens.pop)]
        self._screens.push(AboutTownScreen(self._ui, legible(town.name, NAMELESS), town.left_out, opened, rows))
