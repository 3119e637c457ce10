"""Leads from the title menu into an online game, and out of it again. Nothing touches the network before that."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from game.online.client import endings
from game.online.client.connection import unique_name
from game.online.client.endings import Parting
from game.online.client.view import GameView
from game.online.hosting.hosted_game import HostedGame
from game.online.hosting.reach import FIREWALL, JOINERS
from game.online.hosting.tracks import ROUTE_SEEDS, town_files
from game.online.network.invite import Invite
from game.online.protocol.content import car_choice
from game.online.protocol.messages import CarChoice, Results
from game.saves.profile import Profile
from game.screens.common.demo import Demo
from game.screens.common.menu import Row
from game.screens.common.player_name import ask_name, saved_name
from game.screens.sharing.consent import ask_before_sending
from game.shell.graphics import Graphics
from game.shell.screen import Ui
from models.cars.spec import CARS, Car, load_car
from models.catalogue import ARENAS, ROADS, TrackChoice
from models.formats.files import FileError
from models.towns.file import SUFFIX as TOWN_SUFFIX
from models.towns.privacy import real_town_name

from .attendance import Attendance
from .connecting import ConnectingScreen, PartingScreen
from .game_flow import OnlineGameFlow
from .home import OnlineExits, OnlineScreen
from .host import HostScreen
from .join import FindGameScreen
from .remembered import HostChoicesFile, LastGame, LastGameFile


class JoinRequest(NamedTuple):
    invite: Invite
    name: str | None = None  # None for the saved one
    car: Car | None = None  # None for the saved one
    autopilot: bool = False
    on_results: Callable[[Results], None] | None = None
    on_end: Callable[[Parting], None] | None = None  # With one, the window closes when the game ends.


class OnlineFlow:
    """Call `update` every frame. `close` leaves any game, and the flow can be used again after it."""

    def __init__(
        self,
        ui: Ui,
        profile: Profile,
        graphics: Graphics,
        title: Callable[[], None],
        demo: Callable[[], Demo],
        pick_town: Callable[[], None],
    ) -> None:
        """`demo` gives the race behind the title menu, while that is open. `pick_town` leads to `host_town`."""
        self._ui = ui
        self._screens = ui.screens
        self._profile = profile
        self._graphics = graphics
        self._title = title
        self._demo = demo
        self._pick_town = pick_town
        self._host_choices = HostChoicesFile(profile.storage)
        self._last = LastGameFile(profile.storage)
        self._attendance: Attendance | None = None
        self._request: JoinRequest | None = None  # None for a host
        self._town: list[TrackChoice] = []  # what is hosted, if the host came from a town's page
        self._game: OnlineGameFlow | None = None
        self._reported: Results | None = None

    def show(self) -> None:
        """Over the title menu."""
        self._with_a_name(self._show_home)

    def host_town(self, choice: TrackChoice) -> None:
        """Over the town's page. Friends roam there, and vote on its route or on others that are picked for them."""
        others = [choice._replace(route=seed, reverse=False) for seed in ROUTE_SEEDS if seed != choice.route]
        self._with_a_name(partial(self._show_host_page, [choice, *others] if choice.route else [choice]))

    def _with_a_name(self, then: Callable[[], None]) -> None:
        if saved_name(self._profile.settings):
            then()
        else:
            ask_name(self._ui, self._profile.settings, then)

    def join(self, request: JoinRequest) -> None:
        name = request.name or self._name
        self._request = request._replace(name=name)
        self._attend(request.invite, name, self._car(request.car))
        self._screens.push(ConnectingScreen(self._ui, "Joining", "Calling the host's game.", self._cancel))

    def update(self) -> None:
        if not (attendance := self._attendance):
            return
        attendance.poll()
        # The last results come just before the parting, so the view is read after it.
        parting = attendance.parting
        if view := attendance.view:
            self._note(view)
        if parting and (not self._game or self._on_end):
            self._end(parting)
        elif view and not self._game:
            self._enter(attendance, view)

    def close(self) -> None:
        attendance, self._attendance = self._attendance, None
        self._game = None
        if attendance:
            attendance.close()

    @property
    def _name(self) -> str:
        """Someone who came in by the `join` command has never been asked for one."""
        return saved_name(self._profile.settings) or unique_name()

    @property
    def _on_end(self) -> Callable[[Parting], None] | None:
        return self._request.on_end if self._request else None

    def _show_home(self) -> None:
        ui = self._ui
        exits = OnlineExits(
            host=lambda: self._show_host_page([]),
            join=lambda: self._screens.push(FindGameScreen(ui, lambda invite: self.join(JoinRequest(invite)))),
            host_in_a_town=self._pick_town,
            rejoin=self._rejoin,
        )
        self._screens.push(OnlineScreen(ui, self._profile, self._demo(), self._last, exits))

    def _rejoin(self, game: LastGame) -> None:
        self.join(JoinRequest(Invite.parse(game.invite), game.player))

    def _show_host_page(self, town: list[TrackChoice]) -> None:
        self._town = town
        self._screens.push(HostScreen(self._ui, self._host_choices, self._host, in_a_town=bool(town)))

    def _host(self) -> None:
        try:
            real_town = next(map(real_town_name, town_files(self._town)), None)
        except FileError as error:
            self._ui.notify(f"The game cannot be hosted: {error}.")
        else:
            joiners = JOINERS[self._host_choices.value.access]
            ask_before_sending(self._ui, real_town, joiners, "Host it", self._start_hosting)

    def _start_hosting(self) -> None:
        name = self._name
        car = self._car(None)
        chosen = self._host_choices.value
        hosted = HostedGame(f"{name}'s game", chosen.chosen_rules, self._tracks(), chosen.access, chosen.internet)
        self._request = None
        self._attend(hosted, name, car)
        self._screens.push(ConnectingScreen(self._ui, "Starting", FIREWALL, self._cancel))

    def _attend(self, game: Invite | HostedGame, name: str, car: CarChoice) -> None:
        self.close()
        self._attendance = Attendance(game, name, car, self._profile.storage.data)

    def _tracks(self) -> list[TrackChoice]:
        """The player's own track comes first, unless the race behind the menu has shown that it cannot be driven.

        A town's file is hosted only when the player has asked for just that.
        """
        built_in = [TrackChoice(name) for name in ROADS]
        if self._town:
            return [*self._town, *built_in]
        saved = self._profile.settings.value
        demo = self._demo()
        is_broken = demo.choice.name == saved.track and demo.problem
        if saved.track in (*ROADS, *ARENAS) or saved.track.lower().endswith(TOWN_SUFFIX) or is_broken:
            return built_in
        return [TrackChoice(saved.track, False, saved.weather, saved.time), *built_in]

    def _car(self, car: Car | None) -> CarChoice:
        settings = self._profile.settings.value
        try:
            return car_choice(settings.player(car or load_car(settings.car)))
        except FileError as error:
            spare = load_car(CARS[0])
            self._ui.notify(f"{error}. You have the {spare.name} instead.")
            return car_choice(settings.player(spare))

    def _note(self, view: GameView) -> None:
        if not self._request:
            self._host_choices.set_rules(view.settings.rules)
        elif self._request.on_results and view.results and view.results is not self._reported:
            self._reported = view.results
            self._request.on_results(view.results)

    def _enter(self, attendance: Attendance, view: GameView) -> None:
        assert attendance.connection
        if self._request:
            self._last.remember(self._request.invite, view.name, attendance.name)
        autopilot = bool(self._request and self._request.autopilot)
        self._game = OnlineGameFlow(
            self._ui, self._profile, self._graphics, attendance.connection, attendance.hosted, self._end, autopilot
        )
        self._game.start()

    def _cancel(self) -> None:
        self._end(endings.LEFT)

    def _end(self, parting: Parting) -> None:
        if not (attendance := self._attendance):
            return
        if attendance.hosted and parting.failed:
            parting = attendance.parting or parting
        was_in = self._game is not None
        self.close()
        if self._request and not parting.can_rejoin:
            self._last.forget(self._request.invite)
        if self._on_end:
            self._on_end(parting)
            self._screens.quit()
            return
        if was_in or len(self._screens.stack) == 1:
            self._title()
            self._show_home()
        else:
            self._screens.pop()
        if parting != endings.LEFT:
            self._show_parting(parting, was_in)

    def _show_parting(self, parting: Parting, was_in: bool) -> None:
        if self._request:
            again: Callable[[], None] = partial(self.join, self._request)
            title, label = ("Disconnected", "Rejoin") if was_in else ("Could not join", "Try again")
        else:
            again = self._host
            title, label = ("Game stopped", "Host again") if was_in else ("Could not host", "Try again")

        def retry() -> None:
            self._screens.pop()
            again()

        if was_in:  # The player may still be steering.
            self._ui.devices.ignore_driving(self._profile.settings.value.bindings)
        row = Row(label, retry) if parting.can_rejoin else None
        self._screens.push(PartingScreen(self._ui, title if parting.failed else "Game over", parting.text, row))
