"""A dedicated server's settings, and the file that holds them. `docs/server.md` explains each."""

from pathlib import Path
from typing import Annotated

from msgspec import Meta

from game.drivers.skill import Level
from game.online.network.invite import DEFAULT_PORT, MAX_PORT
from game.online.protocol.messages import (
    MAX_MINUTES,
    MAX_PLAYERS,
    MAX_RACERS,
    MAX_ROUNDS,
    MAX_TRACKS,
    Laps,
    OnlineMode,
    Rules,
)
from models.catalogue import ROADS, TrackChoice
from models.formats.files import Table, Title, between, parse_toml, read_source
from models.scenery.themes import TimeOfDay
from models.scenery.weather import Weather

from .reach import Access
from .tracks import relative_to

FORMAT = 1
MAX_FILE_BYTES = 100_000
MAX_SERVER_ROUNDS = 1_000_000
MAX_BOARD_MEGABYTES = 1_000_000
USUAL = Rules()

Text = Annotated[str, Meta(min_length=1, max_length=1000, pattern=r"^[^\x00-\x1f]*\Z")]


class RotationTrack(Table, frozen=True, kw_only=True):
    track: Text
    reverse: bool = False
    weather: Weather | None = None
    time: TimeOfDay | None = None
    route: Text | int | None = None  # a seed

    def choice(self) -> TrackChoice:
        route = None if self.route is None else str(self.route)
        return TrackChoice(self.track, self.reverse, self.weather, self.time, route)


class ServerConfig(Table, frozen=True, kw_only=True):
    format: Annotated[int, between(1, FORMAT)] = FORMAT
    name: Title = "Tandem server"
    bind: Text | None = None
    port: Annotated[int, between(0, MAX_PORT)] = DEFAULT_PORT
    public_address: Text | None = None
    ask_router: bool = False
    access: Access = "invite"
    max_players: Annotated[int, between(1, MAX_PLAYERS)] = MAX_PLAYERS
    share_town: bool = False
    check_laps: bool = True
    boards: bool = True
    board_megabytes: Annotated[int, between(1, MAX_BOARD_MEGABYTES)] = 10_000
    wait_for: Annotated[int, between(0, MAX_PLAYERS)] = 0
    rounds: Annotated[int, between(1, MAX_SERVER_ROUNDS)] | None = None
    mode: OnlineMode = USUAL.mode
    laps: Laps | None = USUAL.laps
    minutes: Annotated[int, between(1, MAX_MINUTES)] = USUAL.minutes
    contact: bool = USUAL.contact
    opponents: Annotated[int, between(0, MAX_RACERS - 1)] = USUAL.opponents
    level: Level = USUAL.difficulty
    series: Annotated[int, between(1, MAX_ROUNDS)] = USUAL.series
    custom_cars: bool = USUAL.custom_cars
    tracks: Annotated[tuple[Text | RotationTrack, ...], Meta(min_length=1, max_length=MAX_TRACKS)] = ROADS

    @property
    def rules(self) -> Rules:
        return Rules(
            mode=self.mode,
            laps=self.laps,
            minutes=self.minutes,
            contact=self.contact,
            opponents=self.opponents,
            difficulty=self.level,
            series=self.series,
            custom_cars=self.custom_cars,
        )

    def rotation(self, folder: Path) -> list[TrackChoice]:
        """With paths that start from `folder`."""
        tracks = [RotationTrack(track=track) if isinstance(track, str) else track for track in self.tracks]
        return [relative_to(folder, each.choice()) for each in tracks]


def read_config(path: Path) -> ServerConfig:
    """Raises FileError."""
    return parse_toml(read_source(path, MAX_FILE_BYTES), ServerConfig, FORMAT)
