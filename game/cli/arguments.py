"""The command line's grammar."""

import argparse
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NoReturn, get_args

from game.race.ai.skill import Level
from game.race.config import MAX_CARS, MAX_LAPS
from game.race.rules import Mode
from game.saves.choices import QualityName
from models.formats.files import FileError

from .simulate import MAX_SECONDS


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise FileError(f"{message} (see --help)")


def _ranged(kind: type[int | float], low: float, high: float) -> Callable[[str], float]:
    def convert(text: str) -> float:
        try:
            if low <= kind(text) <= high:
                return kind(text)
        except ValueError:
            pass
        raise argparse.ArgumentTypeError(
            f"expected a {'whole ' * (kind is int)}number from {low} to {high}, got '{text}'"
        )

    return convert


def _window_size(text: str) -> tuple[int, int]:
    size = re.fullmatch(r"(\d{3,4})x(\d{3,4})", text.lower())
    if not size or min(map(int, size.groups())) < 100:
        raise argparse.ArgumentTypeError(f"expected a size such as 1280x720, got '{text}'")
    return int(size[1]), int(size[2])


def _add_race_options(parser: argparse.ArgumentParser, track_required: bool) -> None:
    add = parser.add_argument
    add("--track", required=track_required, metavar="T", help="a built-in name, random:SEED, or a .toml or .csv file")
    add("--car", metavar="C", help="a built-in name or a .toml file")
    add("--opponents", type=_ranged(int, 0, MAX_CARS - 1), metavar="N")
    add("--level", choices=get_args(Level), default="medium", help="of the opponents (default: medium)")
    add("--laps", type=_ranged(int, 1, MAX_LAPS), metavar="N")
    add("--telemetry", type=Path, metavar="F.csv", help="write the first car, a row for each tick")


def _add_window_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--quality", choices=get_args(QualityName))
    parser.add_argument("--window", type=_window_size, metavar="WxH")
    parser.add_argument("--quit-after", type=_ranged(float, 0, MAX_SECONDS), metavar="SECONDS")


def parse_arguments(arguments: Sequence[str] | None) -> argparse.Namespace:
    """Raises FileError."""
    parser = _Parser(
        prog="tandem-drive", description="Tandem, a 3D driving game. With no arguments it opens the title menu."
    )
    _add_race_options(parser, track_required=False)
    parser.add_argument("--mode", choices=get_args(Mode))
    parser.add_argument("--autopilot", action="store_true", help="let the computer drive")
    parser.add_argument("--ghost", type=Path, metavar="REPLAY", help="race the best lap in a replay")
    _add_window_options(parser)
    commands = parser.add_subparsers(dest="command")

    simulate = commands.add_parser("simulate", help="drive with no window, as fast as possible")
    _add_race_options(simulate, track_required=True)
    driver = simulate.add_mutually_exclusive_group(required=True)
    driver.add_argument("--inputs", type=Path, metavar="F.csv", help="columns time_s,throttle,brake,steer,handbrake")
    driver.add_argument("--autopilot", action="store_true")
    simulate.add_argument("--seconds", type=_ranged(float, 0, MAX_SECONDS), metavar="S")
    simulate.add_argument("--no-assists", action="store_true")
    simulate.add_argument("--replay", type=Path, metavar="F", help="save the run as a replay")
    simulate.add_argument("--json", action="store_true")

    watch = commands.add_parser("replay", help="watch a replay")
    watch.add_argument("replay", type=Path)
    _add_window_options(watch)
    commands.add_parser("verify", help="drive a replay's controls again: status 0 if it holds, 1 if not").add_argument(
        "replay", type=Path
    )
    commands.add_parser("list", help="name the built-in cars and tracks").add_argument("--json", action="store_true")
    return parser.parse_args(arguments)
