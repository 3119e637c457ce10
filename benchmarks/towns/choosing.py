"""Which towns a benchmark measures, from its command line."""

import json
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterator
from pathlib import Path

from game.cli.town_options import TOWN_OPTIONS, with_centre_joined
from game.towns.making import import_town
from game.towns.orders import ImportFile, is_map_file
from models.catalogue import find_track
from models.formats.files import FileError, Source

from ..harness import Report


def parse_options(parser: ArgumentParser, default_seeds: int) -> Namespace:
    parser.add_argument("towns", nargs="*", metavar="TOWN", help="town:SEED, a .town file, or a map to import")
    parser.add_argument(
        "--seeds", type=int, help=f"also town:1 to town:SEEDS (default: {default_seeds}, if no town is named)"
    )
    for option, settings in TOWN_OPTIONS.items():
        parser.add_argument(option, **settings)
    options = parser.parse_args(with_centre_joined(sys.argv[1:]))
    if options.seeds is None:
        options.seeds = 0 if options.towns else default_seeds
    return options


def chosen_towns(parser: ArgumentParser, options: Namespace) -> Iterator[tuple[str, Source]]:
    """With their names. Each is built only when its turn comes."""
    try:
        for name in options.towns:
            if is_map_file(Path(name)):
                order = ImportFile(name, options.centre, options.size, options.heights)
                yield Path(name).name, import_town(order, lambda doing, share: None)[1]
            else:
                yield Path(name).name, find_track(name)
    except FileError as error:
        parser.error(str(error))
    yield from made_up_towns(options.seeds)


def measure_routes_as_asked(
    module: str, about: str, measure: Callable[[Source, int], Report], routes: int, seeds: int
) -> None:
    """The command line of a benchmark that drives routes in each town. `routes` and `seeds` are its defaults."""
    parser = ArgumentParser(prog=f"python -m benchmarks.towns.{module}", description=about.splitlines()[0])
    parser.add_argument("--routes", type=int, default=routes, help=f"in each town (default: {routes})")
    options = parse_options(parser, seeds)
    for name, town in chosen_towns(parser, options):
        print(name, json.dumps(measure(town, options.routes)), flush=True)


def made_up_towns(count: int) -> Iterator[tuple[str, Source]]:
    for seed in range(1, count + 1):
        yield f"town:{seed}", find_track(f"town:{seed}")
