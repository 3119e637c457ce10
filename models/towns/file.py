"""Town files. One is TOML, with the built town packed into its last value."""

import base64
import hashlib
from functools import lru_cache
from typing import Annotated

import msgspec
from msgspec.structs import replace

from models.formats.files import FileError, Source, Table, Title, between, one_line, parse_toml, toml_value
from models.scenery.themes import TimeOfDay
from models.scenery.weather import Weather
from models.tracks.schema import non_default_settings

from .map import MAX_SIZE
from .packing import pack, unpack
from .route_path import RoutePath
from .town import Town

FORMAT = 1
SUFFIX = ".town"
MAX_TOWN_BYTES = 24_000_000
MAX_LINE_LENGTH = 400  # characters of a credit, or of a sentence on what was left out
MAX_LINES = 200
MAX_SEED_LENGTH = 200  # characters
DATA_KEY = "\ndata = '"

Seed = Annotated[str, msgspec.Meta(min_length=1, max_length=MAX_SEED_LENGTH)]
Line = Annotated[str, msgspec.Meta(max_length=MAX_LINE_LENGTH)]
Lines = Annotated[tuple[Line, ...], msgspec.Meta(max_length=MAX_LINES)]


class TownFile(Table, frozen=True, kw_only=True):
    format: Annotated[int, between(1, FORMAT)]
    name: Title
    seed: Seed | None = None  # that a made-up town came from
    size: Annotated[float, between(1, MAX_SIZE)]  # m along each side
    credits: Lines = ()  # for whoever opens the file; the game shows those in `data`, which cannot be edited out
    left_out: Lines = ()
    weather: Weather = "dry"
    time: TimeOfDay | None = None
    route: RoutePath | None = None
    data: str  # the Town, packed, in base64


def is_town(source: Source) -> bool:
    return source.name.lower().endswith(SUFFIX)


def town_source(town: Town, seed: str | None = None) -> Source:
    """Raises FileError if it is too large to be read back."""
    left_out = tuple(line[:MAX_LINE_LENGTH] for line in town.left_out[:MAX_LINES])
    data = base64.b64encode(pack(town)).decode()
    file = TownFile(
        format=FORMAT,
        name=town.name,
        seed=seed,
        size=town.site.size,
        credits=town.credits,
        left_out=left_out,
        data=data,
    )
    text = town_file_text(file)
    if len(text.encode()) > MAX_TOWN_BYTES:
        raise FileError(
            f"{town.name} would be larger than the limit of {MAX_TOWN_BYTES / 1e6:g} MB; try a smaller square"
        )
    return Source(town.name + SUFFIX, text, left_out)


def town_file_text(file: TownFile) -> str:
    """`data` comes last, so that all the rest can be read without it."""
    settings = non_default_settings(file)
    del settings["data"]
    lines = [f"{key} = {_toml(value)}" for key, value in settings.items()]
    return "\n".join(lines) + f"{DATA_KEY}{file.data}'\n"


def _toml(value: object) -> str:
    if isinstance(value, Table):
        return f"{{ {', '.join(f'{key} = {_toml(each)}' for key, each in non_default_settings(value).items())} }}"
    if isinstance(value, tuple) and value and isinstance(value[0], str):
        return "[\n" + "".join(f"  {toml_value(line)},\n" for line in value) + "]"
    return toml_value(value)


@lru_cache(maxsize=2)
def parse_town(source: Source) -> TownFile:
    """Raises FileError."""
    heading, key, rest = source.text.rpartition(DATA_KEY)
    data, quote, after = rest.partition("'")
    if not (key and quote) or after.strip():
        return parse_toml(source, TownFile, FORMAT)
    # The data is kept from the parser, which would hold up every other thread while it went through megabytes.
    return replace(parse_toml(source._replace(text=f"{heading}{key}'"), TownFile, FORMAT), data=data)


def town_of(file: TownFile) -> Town:
    """Every file with the same `data` shares one `site`. Raises FileError."""
    try:
        town = _unpacked(file.data)
    except ValueError as error:
        raise FileError(f"the town {file.name} is damaged, so import it again: {one_line(str(error), 100)}") from error
    return town if town.name == file.name else replace(town, name=file.name)


@lru_cache(maxsize=1)
def _unpacked(data: str) -> Town:
    return unpack(base64.b64decode(data, validate=True), Town)


def town_digest(file: TownFile) -> str:
    """The same whatever the town's name, weather or route."""
    return hashlib.sha256(file.data.encode()).hexdigest()[:16]
