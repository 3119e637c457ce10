"""The command line's grammar. An option may stand before or after its command, and none is ever dropped."""

import argparse
import re
import sys
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, NoReturn, get_args

from game.drivers.skill import Level
from game.race.config import MAX_CARS, MAX_LAPS, DamageMode
from game.race.line_up import GridPlace
from game.race.modes import ModeName
from game.saves.choices import QualityName
from models.formats.files import FileError
from models.scenery.themes import TimeOfDay
from models.scenery.weather import Weather

from .simulate import MAX_SECONDS
from .town_options import TOWN_OPTIONS, with_centre_joined

# The server's choices are spelt out here, so that the game starts without importing anything of online play.
ONLINE_MODES = ("race", "time-attack")
ACCESS_CHOICES = ("invite", "network", "anyone")


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise FileError(f"{message} (see --help)")


def _number_between(kind: type[int | float], low: float, high: float) -> Callable[[str], float]:
    def convert(text: str) -> float:
        try:
            if low <= kind(text) <= high:
                return kind(text)
        except ValueError:
            pass
        wanted = "a whole number" if kind is int else "a number"
        raise argparse.ArgumentTypeError(f"expected {wanted} from {low} to {high}, got '{text}'")

    return convert


def _window_size(text: str) -> tuple[int, int]:
    size = re.fullmatch(r"(\d{3,4})x(\d{3,4})", text.lower())
    if not size or min(map(int, size.groups())) < 100:
        raise argparse.ArgumentTypeError(f"expected a size such as 1280x720, got '{text}'")
    return int(size[1]), int(size[2])


def _value_option(metavar: str | None = None, **settings: Any) -> dict[str, Any]:
    return {"action": "append", "metavar": metavar, **settings}


def _switch(description: str) -> dict[str, Any]:
    return {"action": "append_const", "const": True, "help": description}


# Each option collects every value that it is given, so that `_only_value` can see two that disagree.
OPTIONS = {
    "--track": _value_option(
        "T",
        help="a built-in name, random:SEED, stage:SEED, stunt:SEED, daily, daily:YYYY-MM-DD, a share code, "
        "town, town:SEED, a .toml or .town file, or any ride that import takes",
    ),
    "--route": _value_option("SEED", help="race through a town, on a route picked by any word or number"),
    "--no-traffic": _switch("empty a town's streets of other cars"),
    "--reverse": _switch("drive a circuit, a stage or a route the other way"),
    "--weather": _value_option(
        choices=get_args(Weather), help="rain takes a fifth of the grip, and has its own records"
    ),
    "--time": _value_option(choices=get_args(TimeOfDay), help="of day (default: the track's own)"),
    "--car": _value_option("C", help="a built-in name or a .toml file (a daily road has its own)"),
    "--opponents": _value_option("N", type=_number_between(int, 0, MAX_CARS - 1)),
    "--level": _value_option(choices=get_args(Level), help="of the opponents (default: medium)"),
    "--one-make": _switch("the opponents all drive your car, not a mix of similar pace"),
    "--grid": _value_option(
        choices=get_args(GridPlace), help="your starting place (default: back, which is eighth at worst)"
    ),
    "--laps": _value_option("N", type=_number_between(int, 1, MAX_LAPS)),
    "--autopilot": _switch("let the computer drive"),
    "--damage": _value_option(
        choices=get_args(DamageMode), help="full also affects the cars (default: looks, or the window's setting)"
    ),
    "--mode": _value_option(),  # Its choices depend on the command.
    "--ghost": _value_option("REPLAY", help="race the best lap in a replay, or the time in a share code"),
    "--name": _value_option("NAME", help="yours, as other players see it; or that of a server or a town"),
    "--address": _value_option("HOST:PORT", help="reach the invite's server by this address instead"),
    "--headless": _switch("play with no window"),
    "--telemetry": _value_option("F.csv", type=Path, help="write the first car, a row for each tick"),
    "--quality": _value_option(choices=get_args(QualityName)),
    "--window": _value_option("WxH", type=_window_size),
    "--quit-after": _value_option("SECONDS", type=_number_between(float, 0, MAX_SECONDS)),
    "--inputs": _value_option("F.csv", type=Path, help="columns time_s,throttle,brake,steer,handbrake"),
    "--seconds": _value_option("S", type=_number_between(float, 0, MAX_SECONDS)),
    "--no-assists": _switch("drive with the Pro preset, which has no assists"),
    "--replay": _value_option("F", type=Path, help="save the run as a replay"),
    "--scale": _value_option("N", type=_number_between(float, 0.001, 1000), help="multiply every length by N"),
    "--from": _value_option(
        "KM", type=_number_between(float, 0, 100_000), help="start this far along it, for up to 30 km"
    ),
    **{option: _value_option(**settings) for option, settings in TOWN_OPTIONS.items()},
    "--config": _value_option("FILE", type=Path, help="a .toml file of settings and tracks, which options override"),
    "--bind": _value_option("ADDRESS", help="listen on this IP address alone (default: all of this computer's)"),
    "--port": _value_option("N", type=_number_between(int, 0, 65535), help="the UDP port; 0 takes a free one"),
    "--public-address": _value_option("HOST[:PORT]", help="the name or address that the invite leads to"),
    "--ask-router": _switch("ask the home router to forward the port"),
    "--access": _value_option(choices=ACCESS_CHOICES, help="who may join (default: those with the invite)"),
    "--new-invite": _switch("make a new invite, so that earlier ones no longer work"),
    "--wait-for": _value_option(
        "PLAYERS", type=_number_between(int, 0, 1000), help="start the first round once this many have joined"
    ),
    "--rounds": _value_option("N", type=_number_between(int, 1, 1_000_000), help="stop after this many"),
    "--board": _value_option("N", type=_number_between(int, 1, 10**12), help="a board's number, as in the list"),
    "--remove": _value_option("NAME", help="remove this name and its entries, or with --board only that entry"),
    "--ban": _value_option("NAME", help="remove this name and its entries, and let nobody take it"),
    "--share-town": _switch("agree to send a real town, which may show where you live"),
    "--clear": _switch("remove every entry of --board"),
    "--json": _switch("print the result as JSON"),
}
RACE_OPTIONS = (
    "--track",
    "--route",
    "--no-traffic",
    "--reverse",
    "--weather",
    "--time",
    "--car",
    "--opponents",
    "--level",
    "--one-make",
    "--grid",
    "--laps",
    "--autopilot",
)
WINDOW_OPTIONS = ("--quality", "--window", "--quit-after")
GAME_OPTIONS = (*RACE_OPTIONS, "--damage", "--mode", "--ghost", "--telemetry", *WINDOW_OPTIONS)  # with no command
SERVER_OPTIONS = (
    "--config", "--name", "--bind", "--port", "--public-address", "--ask-router", "--access", "--new-invite", "--mode",
    "--track", "--route", "--reverse", "--weather", "--time", "--laps", "--opponents", "--level", "--wait-for",
    "--rounds", "--share-town", "--json",
)  # fmt: skip


class Command(NamedTuple):
    description: str
    options: Sequence[str] = ()
    files: Sequence[tuple[str, str]] = ()  # positional arguments, as (attribute name, name in the help)


REPLAY_ARGUMENT = (("file", "REPLAY"),)
COMMANDS = {
    "simulate": Command(
        "drive --track by --inputs or --autopilot, with no window, as fast as possible",
        (*RACE_OPTIONS, "--damage", "--inputs", "--seconds", "--no-assists", "--telemetry", "--replay", "--json"),
    ),
    "replay": Command("watch a replay", WINDOW_OPTIONS, REPLAY_ARGUMENT),
    "verify": Command("drive a replay's controls again: status 0 if it holds, 1 if not", files=REPLAY_ARGUMENT),
    "edit": Command("open the track editor, on a blank or on T", WINDOW_OPTIONS),
    "join": Command(
        "join an online game by its invite",
        ("--address", "--name", "--car", "--autopilot", "--headless", "--json", *WINDOW_OPTIONS),
    ),
    "import": Command(
        "turn a GPX, FIT, TCX, KML, KMZ or GeoJSON file, or a table, into a track file to edit; "
        "or an .osm or .osm.pbf map into a town",
        ("--from", "--scale", *TOWN_OPTIONS, "--name"),
        (("file", "FILE"), ("out", "OUT.toml|OUT.town")),
    ),
    "share": Command(
        "print the share code for a track, with your time, or for the best lap in a replay",
        ("--route", "--reverse", "--weather", "--time", "--car", "--name", "--share-town"),
    ),
    "server": Command("run a server for online play, with no window", SERVER_OPTIONS),
    "boards": Command(
        "list the leaderboards of a server on this computer, or remove something from them",
        ("--config", "--port", "--board", "--remove", "--ban", "--clear", "--json"),
    ),
    "list": Command("name the built-in cars and tracks", ("--json",)),
}


def parse_arguments(arguments: Sequence[str] | None) -> argparse.Namespace:
    """Returns `command`, its positional arguments and every option, each None if not given. Raises FileError."""
    parser = _build_parser()
    parsed = vars(parser.parse_args(with_centre_joined(sys.argv[1:] if arguments is None else arguments)))
    command = parsed["command"]
    positional = {name: parsed.get(name) for name in ("file", "out", "edited", "shared", "invite")}
    options = argparse.Namespace(command=command, **positional)
    for option in OPTIONS:
        values = parsed.get(f"before {option}", []) + parsed.get(f"after {option}", [])
        if values and option not in (COMMANDS[command].options if command else GAME_OPTIONS):
            parser.error(f"{command} takes no {option}" if command else f"{option} needs {_commands_taking(option)}")
        setattr(options, option[2:].replace("-", "_"), _only_value(option, values))
    if options.mode and options.mode not in _modes(command):
        parser.error(f"argument --mode: invalid choice: {options.mode!r} (choose from {', '.join(_modes(command))})")
    if command == "simulate":
        if not options.track:
            parser.error("simulate needs --track")
        if bool(options.inputs) == bool(options.autopilot):
            parser.error("simulate needs exactly one of --inputs --autopilot")
    return options


def _modes(command: str | None) -> Sequence[str]:
    return ONLINE_MODES if command == "server" else get_args(ModeName)


@cache
def _build_parser() -> _Parser:
    parser = _Parser(
        prog="tandem-drive", description="Tandem, a 3D driving game. With no arguments it opens the title menu."
    )
    _add_options(parser, "before", GAME_OPTIONS, _modes(None))
    commands = parser.add_subparsers(dest="command")
    for name, command in COMMANDS.items():
        subparser = commands.add_parser(name, help=command.description, description=command.description)
        _add_options(subparser, "after", command.options, _modes(name))
        if name == "edit":
            subparser.add_argument("edited", nargs="?", metavar="T", help="whatever --track takes")
        if name == "share":
            subparser.add_argument("shared", metavar="T|REPLAY", help="whatever --track takes, or a replay")
        if name == "join":
            subparser.add_argument("invite", nargs="+", metavar="INVITE", help="as the host sent it")
        for file, shown in command.files:
            subparser.add_argument(file, type=Path, metavar=shown)
    return parser


def _add_options(parser: argparse.ArgumentParser, place: str, shown: Sequence[str], modes: Sequence[str]) -> None:
    """Adds every option, but lists only those in `shown` in the help.

    Options "before" and "after" the command are stored apart, since argparse would let the later ones overwrite the
    earlier.
    """
    for option, settings in OPTIONS.items():
        hidden: dict[str, Any] = {} if option in shown else {"help": argparse.SUPPRESS}
        listed: dict[str, Any] = {"metavar": f"{{{','.join(modes)}}}"} if option == "--mode" else {}
        parser.add_argument(option, dest=f"{place} {option}", default=argparse.SUPPRESS, **settings | hidden | listed)


def _commands_taking(option: str) -> str:
    return "the command " + " or ".join(name for name, command in COMMANDS.items() if option in command.options)


def _only_value(option: str, values: list[Any]) -> Any:
    if len(set(values)) > 1:
        raise FileError(f"{option} is given twice, with different values")
    if "" in values:
        raise FileError(f"{option} is empty")
    return values[0] if values else None
