"""Finds a track by name, seed, date or path."""

from collections.abc import Callable
from math import radians
from pathlib import Path
from typing import Any, NamedTuple

from msgspec.structs import replace

from .arenas.arena import ChallengeArena, build_playground, build_skidpad
from .arenas.challenges import LAYOUTS
from .code_contents import contents_of
from .formats.codes import code_in
from .formats.files import FileError, Source, find_file
from .imports.importer import open_track_file
from .scenery.themes import TimeOfDay
from .scenery.weather import Weather
from .towns.file import is_town, parse_town
from .towns.finding import TOWN, find_town, town_variant
from .towns.finding import with_route as with_route
from .towns.route_path import RoutePath
from .towns.routes.track import RoutedTown
from .towns.track import TownTrack
from .tracks import random_stage, random_stunts, random_track
from .tracks.centre_line import WALL_RIDE_BANK
from .tracks.circuit import Circuit
from .tracks.daily.generator import daily_source
from .tracks.daily.schedule import DAILY, day_named, plan_day
from .tracks.reading import parse_track
from .tracks.schema import TrackFile, toml_pairs, track_text
from .tracks.track import Track

FOLDER = Path(__file__).with_name("tracks")
CIRCUITS = ("coast", "forest", "speedway", "canyon", "harbour", "alpine", "park")
STAGES = ("meadow", "ridges", "corniche", "summit", "descent")
STUNTS = ("launch", "leaps", "walls", "twister", "skyway")
# The championship's tracks. A save holds its results by position in this list, so the order must not change.
CHAMPIONSHIP_TRACKS = ("coast", "forest", "speedway", "canyon", "harbour", "alpine")
ROADS = (*CIRCUITS, *STAGES, *STUNTS)
OPEN_ARENAS = ("playground", "skidpad")
CHALLENGES = tuple(LAYOUTS)
ARENAS: dict[str, Callable[[Source], Track]] = {
    "playground": build_playground, "skidpad": build_skidpad, **dict.fromkeys(CHALLENGES, ChallengeArena),
}  # fmt: skip
GENERATORS = {"random": random_track.generate, "stage": random_stage.generate, "stunt": random_stunts.generate}


def find_track(
    name: str,
    reverse: bool = False,
    weather: Weather | None = None,
    time: TimeOfDay | None = None,
    route: RoutePath | str | None = None,
) -> Source:
    """`name` is a built-in name, a generator's name with `:SEED`, `daily`, `daily:YYYY-MM-DD`, a share code or a path.

    The track keeps its own weather and time of day unless others are given. `route` is for a town, and may be a seed
    to pick one by.

    Raises FileError.
    """
    conditions = {key: value for key, value in (("weather", weather), ("time", time)) if value}
    kind, colon, seed = name.partition(":")
    if name.lower() in ARENAS:
        if reverse:
            raise FileError(f"{name} is an arena, and has no direction to reverse")
        source = Source(name.lower(), "\n".join(toml_pairs(conditions)))
    elif code := code_in(name):
        source = contents_of(code).track.source()
        name = source.name
    elif day := day_named(name):
        source = daily_source(day)
    elif colon and kind.lower() in GENERATORS:
        if not seed:
            raise FileError(f"{kind}: needs a seed, as in {kind}:42")
        source = GENERATORS[kind.lower()](seed)
    elif town := find_town(name):
        source = town
    else:
        other_names = (*ARENAS, TOWN, *(f"{kind}:SEED" for kind in (*GENERATORS, TOWN)), DAILY, f"{DAILY}:YYYY-MM-DD")
        source = open_track_file(find_file(name, FOLDER, "track", other_names))
    if is_town(source):
        return town_variant(source, route, reverse, conditions)
    if route:
        raise FileError(f"--route needs a town, such as --track {TOWN}")
    is_as_it_was = source.name in ARENAS or not (reverse or conditions)
    return source if is_as_it_was else _variant_source(source, name, reverse, conditions)


def set_car(name: str) -> str | None:
    """The built-in car that goes with the track of that name, which only a daily road has. Raises FileError."""
    day = day_named(name)
    return plan_day(day).car if day else None


def _variant_source(source: Source, name: str, reverse: bool, conditions: dict[str, Any]) -> Source:
    """Writes the variant as an ordinary track file, so that replays, records and medals need no special case."""
    file, _ = parse_track(source)
    variant = replace(file, reverse=file.reverse != reverse, **conditions)
    if reverse and variant.reverse and (feature := _one_way_feature(file)):
        raise FileError(f"{name} has {feature}, so it goes only one way")
    if variant == file:
        return source
    suffix = ", reversed" if reverse else ""
    return source._replace(name=f"{Path(source.name).stem}{suffix}.toml", text=track_text(variant))


def _one_way_feature(file: TrackFile) -> str:
    """What stops the road from being reversed, or "" if nothing does."""
    if stunt := next((point.stunt for point in file.points if point.stunt), None):
        return f"a {stunt}"
    has_wall_ride = any(radians(point.bank) > WALL_RIDE_BANK for point in file.points)
    if has_wall_ride and any(point.boost for point in file.points):
        return "boost pads to give speed for a wall ride"
    return ""


def find_road(name: str) -> tuple[Source, TrackFile]:
    """Reads a road for the editor, without checking that it can be driven. Raises FileError."""
    if name.lower() in ARENAS:
        raise FileError(f"{name} is an arena, and has no road to edit")
    source = find_track(name)
    if is_town(source):
        raise FileError(f"{name} is a town, and has no road to edit; lay out a route on its map in the game")
    return source, parse_track(source)[0]


def build_track(source: Source) -> Track:
    """Raises FileError."""
    if is_town(source):
        return RoutedTown(source) if parse_town(source).route else TownTrack(source)
    return ARENAS[source.name](source) if source.name in ARENAS else Circuit(source)


def load_track(
    name: str,
    reverse: bool = False,
    weather: Weather | None = None,
    time: TimeOfDay | None = None,
    route: RoutePath | str | None = None,
) -> Track:
    return build_track(find_track(name, reverse, weather, time, route))


class TrackChoice(NamedTuple):
    name: str
    reverse: bool = False
    weather: Weather | None = None
    time: TimeOfDay | None = None
    route: RoutePath | str | None = None  # through a town, or a seed to pick one by

    def load(self) -> Track:
        return load_track(*self)
