"""A made-up town in a share code. The code holds its seed, and the friend's game makes the town again."""

from msgspec.structs import replace

from models.formats.files import FileError, Source, Table, Title, digest
from models.scenery.themes import TimeOfDay
from models.scenery.weather import Weather

from .file import Seed, TownFile, parse_town, town_file_text, town_of
from .finding import TOWN, find_town
from .route_path import RoutePath


class TownCode(Table, frozen=True, kw_only=True, omit_defaults=True):
    name: Title
    seed: Seed | None = None  # None for the built-in town
    streets: str  # their digest, since another version of the game may make another town from the seed
    weather: Weather = "dry"
    time: TimeOfDay | None = None
    route: RoutePath | None = None

    @property
    def title(self) -> str:
        return f"{self.name}, {self.route.name}" if self.route else self.name

    def source(self) -> Source:
        """It takes seconds. Raises FileError."""
        source = _town_from(self.seed)
        file = parse_town(source)
        if _streets_digest(file) != self.streets:
            raise FileError(f"this version of Tandem makes other streets for {self.name}; ask for the town as a file")
        wanted = replace(file, name=self.name, weather=self.weather, time=self.time, route=self.route)
        return source._replace(text=town_file_text(wanted))


def town_code(source: Source) -> TownCode | None:
    """None for a town that this game cannot make again, such as a real one. It takes seconds. Raises FileError."""
    file = parse_town(source)
    if town_of(file).centre:
        return None
    is_built_in = file.data == parse_town(_town_from(None)).data
    streets = _streets_digest(file)
    if not (is_built_in or (file.seed and _streets_digest(parse_town(_town_from(file.seed))) == streets)):
        return None
    # The clicks are only for editing the route, and would be a third of the code.
    route = replace(file.route, clicks=()) if file.route else None
    seed = None if is_built_in else file.seed
    return TownCode(name=file.name, seed=seed, streets=streets, weather=file.weather, time=file.time, route=route)


def _town_from(seed: str | None) -> Source:
    source = find_town(f"{TOWN}:{seed}" if seed else TOWN)
    assert source
    return source


def _streets_digest(file: TownFile) -> str:
    """Of how they are named and joined. It leaves out their places, whose last digits may differ between platforms."""
    return digest([(street.name, street.start, street.end) for street in town_of(file).site.streets])
