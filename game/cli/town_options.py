"""The options that `import` takes for a town."""

from argparse import ArgumentTypeError
from collections.abc import Sequence
from typing import Any

from models.formats.files import FileError
from models.towns.map import MAX_SIZE, MIN_SIZE
from models.towns.sources.limits import check_square, parse_centre, parse_number

CENTRE_SPELLINGS = ("--centre", "--center")


def _centre(text: str) -> tuple[float, float]:
    if not (centre := parse_centre(text)):
        raise ArgumentTypeError(f"expected a latitude and a longitude in degrees, such as 43.737,7.422, got '{text}'")
    _check(centre, None)
    return centre


def _size(text: str) -> float:
    """In m."""
    try:
        size = 1000.0 * parse_number(text.strip().lower().removesuffix("km"))
    except ValueError:
        raise ArgumentTypeError(f"expected kilometres, such as 1.5, got '{text}'") from None
    _check(None, size)
    return size


def _check(centre: tuple[float, float] | None, size: float | None) -> None:
    try:
        check_square(centre, size)
    except FileError as error:
        raise ArgumentTypeError(str(error)) from error


TOWN_OPTIONS: dict[str, dict[str, Any]] = {
    "--centre": {"metavar": "LAT,LON", "type": _centre, "help": "of a town (default: where the streets are densest)"},
    "--size": {
        "metavar": "KM",
        "type": _size,
        "help": f"of a town's square, from {MIN_SIZE / 1000:g} to {MAX_SIZE / 1000:g} (default: the map's, if it fits)",
    },
    "--heights": {"metavar": "FILE", "help": "SRTM's .hgt or .hgt.zip file for a town (default: level land)"},
}


def with_centre_joined(arguments: Sequence[str]) -> list[str]:
    """argparse takes a southern latitude for an option, and a shell splits a position pasted as `43.7, 7.4`."""
    joined: list[str] = []
    for argument in arguments:
        if joined and joined[-1] in CENTRE_SPELLINGS and not argument.startswith("--"):
            joined[-1] = f"--centre={argument}"
        elif joined and joined[-1].startswith("--centre=") and _completes(joined[-1].partition("=")[2], argument):
            joined[-1] += f" {argument}"
        else:
            joined.append(argument)
    return joined


def _completes(start: str, rest: str) -> bool:
    return not parse_centre(start) and bool(parse_centre(f"{start} {rest}"))
