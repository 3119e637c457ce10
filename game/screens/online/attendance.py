"""A player's part in one online game, from asking to join until leaving."""

from pathlib import Path

from game.online.client.connection import Connection
from game.online.client.endings import Parting
from game.online.client.view import GameView
from game.online.hosting.hosted_game import HostedGame
from game.online.network.invite import Invite
from game.online.protocol.messages import CarChoice

LOST_OWN_SERVER = Parting("This computer lost touch with its own server, so the game has ended.", can_rejoin=True)


class Attendance:
    """It owns the connection and, for a host, the server. Always `close` it."""

    def __init__(self, game: Invite | HostedGame, name: str, car: CarChoice, data_folder: Path) -> None:
        self.name = name
        self.hosted = game if isinstance(game, HostedGame) else None
        self.connection: Connection | None = None
        """A host has none until their server has started."""
        self._car = car
        self._data_folder = data_folder
        if isinstance(game, Invite):
            self._connect(game)

    @property
    def view(self) -> GameView | None:
        return self.connection.client.view if self.connection else None

    @property
    def parting(self) -> Parting | None:
        if self.hosted and self.hosted.failure:
            return Parting(self.hosted.failure, can_rejoin=True)
        parting = self.connection.client.parting if self.connection else None
        # The usual words blame the network or the host, and promise that the game goes on.
        return LOST_OWN_SERVER if self.hosted and parting and parting.failed and parting.can_rejoin else parting

    def poll(self) -> None:
        if self.hosted:
            self.hosted.poll()
            if self.hosted.own_invite and not self.connection:
                self._connect(self.hosted.own_invite)

    def close(self) -> None:
        try:
            if self.connection:
                self.connection.close()
        finally:
            if self.hosted:
                self.hosted.close()

    def _connect(self, invite: Invite) -> None:
        self.connection = Connection(invite, self.name, self._car, self._data_folder)
