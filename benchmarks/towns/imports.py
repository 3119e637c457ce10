"""Imports maps through the real command, and loads each town in the real window. It needs Linux, to read the memory.

A 3 km square should import in under 15 s, also out of ten times as much, and load in under 4 s and 700 MB.
"""

import json
import os
import sys
import tempfile
from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

from game.cli.town_options import TOWN_OPTIONS, with_centre_joined
from models.towns.map import MAX_SIZE

from ..display import virtual_display
from ..harness import Report, in_fresh_process
from .dense_maps import CENTRE, City, write_heights, write_map

SIZE = 3000.0  # m
COPIES = 10  # of the city, in the large extract
QUALITIES = ("low", "high")


def usage_of(*arguments: object) -> Report:
    report: Report = in_fresh_process("benchmarks.usage", *map(str, arguments))
    return report


def imported(source: Path, town: Path, options: list[str]) -> Report:
    """From the start of Python to its end."""
    report = usage_of("main.py", "import", source, town, *options)
    last_line = report.pop("last_line")
    if report["status"]:
        return report | {"message": last_line}
    return report | {"map_mb": round(source.stat().st_size / 1e6, 1), "town_mb": round(town.stat().st_size / 1e6, 1)}


def loaded(town: Path, quality: str) -> Report:
    """The time is from choosing the town to its first frame. The memory is the whole game's."""
    usage = usage_of("-m", "benchmarks.towns.loading", town, quality)
    if usage["status"]:
        raise RuntimeError(f"{town.name} did not load: {usage['last_line']}")
    times: Report = json.loads(usage["last_line"])
    return times | {"peak_mb": usage["peak_mb"]}


def measure(name: str, source: Path, options: list[str], load: bool = True) -> Iterator[tuple[str, Report]]:
    with tempfile.TemporaryDirectory() as folder:
        town = Path(folder, "measured.town")
        yield f"{name}: import", imported(source, town, options)
        if load and town.exists():
            for quality in QUALITIES:
                yield f"{name}: load on {quality}", loaded(town, quality)


def dense_cities() -> Iterator[tuple[str, Report]]:
    with tempfile.TemporaryDirectory() as name:
        folder, city = Path(name), City(SIZE)
        heights = write_heights(folder)

        def square(size: float) -> list[str]:
            return ["--centre", f"{CENTRE[0]},{CENTRE[1]}", "--size", f"{size / 1000}", "--heights", str(heights)]

        large = write_map(folder / "large.osm.pbf", city, COPIES)
        yield from measure("3 km", write_map(folder / "city.osm.pbf", city), square(SIZE))
        yield from measure("3 km of ten times as much", large, square(SIZE), load=False)
        large_xml = write_map(folder / "large.osm", city, COPIES)
        yield from measure("3 km of ten times as much, in XML", large_xml, square(SIZE), load=False)
        yield from measure("4 km", write_map(folder / "largest.osm.pbf", City(MAX_SIZE)), square(MAX_SIZE))
        yield from measure("5 km, to be refused", large, square(5000.0))


def run() -> Report:
    return dict(dense_cities())


def main() -> None:
    parser = ArgumentParser(prog="python -m benchmarks.towns.imports", description=__doc__.splitlines()[0])
    parser.add_argument("maps", nargs="*", type=Path, metavar="MAP", help="(default: dense, made-up cities)")
    for option, settings in TOWN_OPTIONS.items():
        parser.add_argument(option, metavar=settings["metavar"], help=settings["help"])
    options = parser.parse_args(with_centre_joined(sys.argv[1:]))
    # The command runs in the project's folder.
    options.heights = options.heights and Path(options.heights).absolute()
    passed_on = [f"{option}={value}" for option in TOWN_OPTIONS if (value := getattr(options, option.lstrip("-")))]
    given = (result for path in options.maps for result in measure(path.name, path.absolute(), passed_on))
    with ExitStack() as stack:
        if not os.environ.get("DISPLAY"):
            os.environ["DISPLAY"] = stack.enter_context(virtual_display())
        for name, report in given if options.maps else dense_cities():
            print(name, json.dumps(report), flush=True)


if __name__ == "__main__":
    main()
