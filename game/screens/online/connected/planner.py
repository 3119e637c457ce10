"""The host lays out a route through the town that everyone is roaming, and puts it to the vote."""

from collections.abc import Callable

from game.online.client.run import OWN_SLOT
from game.online.hosting.tracks import checked
from game.screens.towns.planner import PlannerScreen
from game.screens.towns.route_edit import named
from game.session.online import OnlineSession
from game.ui.latest import Latest
from models.formats.files import FileError, Source
from models.towns.finding import with_route
from models.towns.route_path import RoutePath
from models.towns.track import TownTrack

from .game import OnlineGame


class LobbyPlannerScreen(PlannerScreen):
    """Everyone has the town already, so nothing is asked before its route is sent."""

    race_label = "Add to the vote"

    def __init__(self, game: OnlineGame, session: OnlineSession, added: Callable[[str, Source], None]) -> None:
        track = session.config.track
        assert isinstance(track, TownTrack)
        super().__init__(game.ui, track.town, game.profile.settings.value.miles, self._check)
        self._game = game
        self._source = track.source
        self._added = added
        self._checking = Latest[tuple[str, Source]](self._worker)
        if snapshot := session.snapshot:
            self.show_car(snapshot.cars[OWN_SLOT], session.config.entrants[OWN_SLOT].paint)

    def handle(self, dt: float) -> None:
        try:
            if route := self._checking.poll():
                self._game.add_track(*route)
                self._added(*route)
                return
        except FileError as error:
            self.ui.notify(str(error))
        super().handle(dt)

    def _check(self, path: RoutePath) -> None:
        self._checking.ask(lambda: checked(with_route(self._source, named(self.town.site, path, ()))))
