"""Finds a town by name, seed or path, and writes the file for a drive there."""

from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from models.formats.files import FileError, Source, read_source

from .file import MAX_SEED_LENGTH, MAX_TOWN_BYTES, SUFFIX, parse_town, town_file_text, town_of, town_source
from .route_path import RoutePath
from .routes.picking import pick_route
from .sources.limits import is_map_file

TOWN = "town"  # the name of the built-in one, and of the generator
BUILT_IN_FILE = Path(__file__).with_name("built_in.town")


def find_town(name: str) -> Source | None:
    """None if the name is not that of a town. Raises FileError."""
    kind, colon, seed = name.partition(":")
    if kind.lower() == TOWN:
        if colon and not seed:
            raise FileError(f"{kind}: needs a seed, as in {kind}:42")
        if len(seed) > MAX_SEED_LENGTH:
            raise FileError(f"a town's seed can have {MAX_SEED_LENGTH} characters at most")
        return _made_up_town(seed) if seed else _built_in_town()
    if is_map_file(Path(name)):
        raise FileError(f"{name} is a map; make a town of it first, with: import MAP OUT{SUFFIX}")
    return read_source(Path(name), MAX_TOWN_BYTES) if name.lower().endswith(SUFFIX) else None


@cache
def _built_in_town() -> Source:
    source = read_source(BUILT_IN_FILE, MAX_TOWN_BYTES)
    return source._replace(name=parse_town(source).name + SUFFIX)


@lru_cache(maxsize=2)
def _made_up_town(seed: str) -> Source:
    # These need shapely, which is slow to import.
    from .build import build_town
    from .generator import generate_map

    # A seed that is not plain text cannot be written in a file, so its town is shared as a file and not by a code.
    return town_source(build_town(generate_map(seed)), seed if seed.isprintable() else None)


def town_variant(source: Source, route: RoutePath | str | None, reverse: bool, conditions: dict[str, Any]) -> Source:
    """`route` may be a seed to pick one by. With none, the file keeps its own. Raises FileError."""
    file = parse_town(source)
    path = _picked(source, route) if isinstance(route, str) else route or file.route
    if reverse:
        if not path:
            raise FileError(f"{file.name} has no route to reverse; add --route SEED")
        path = path.reversed()
    return _with(source, route=path, **conditions)


def with_route(source: Source, route: RoutePath | None) -> Source:
    """The same town with that route, or with none, for roaming. Raises FileError."""
    return _with(source, route=route)


@lru_cache(maxsize=2)
def _picked(source: Source, seed: str) -> RoutePath:
    site = town_of(parse_town(source)).site
    try:
        return pick_route(site, seed)
    except FileError as error:
        raise FileError(f"{source.name}: {error}") from error


def _with(source: Source, **settings: Any) -> Source:
    file = parse_town(source)
    changed = replace(file, **settings)
    return source if changed == file else source._replace(text=town_file_text(changed))
