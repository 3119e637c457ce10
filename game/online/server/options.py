"""How a server is set up."""

from collections.abc import Sequence
from dataclasses import dataclass

from game.online.protocol.messages import MAX_PLAYERS, Rules
from models.formats.files import Source


@dataclass(frozen=True)
class ServerOptions:
    name: str
    rules: Rules
    tracks: Sequence[tuple[str, Source]]  # the rotation, each with its title
    secret: bytes
    host_secret: bytes = b""  # A dedicated server has none, and so no host.
    open: bool = False  # Anyone may join, with or without the secret.
    wait_for: int = 0  # players, before the first round
    rounds: int | None = None  # after which the server stops
    max_players: int = MAX_PLAYERS
    check_laps: bool = True  # If not, every time that a player reports is believed.
