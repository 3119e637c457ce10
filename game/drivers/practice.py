"""What a search has learnt about each corner of a track, for one car. `python -m tools.bake` writes it."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from typing import NamedTuple

import msgspec

from models.cars.spec import Car
from models.tracks.track import Track

FILE = Path(__file__).with_name("practice.json")


class CornerTuning(NamedTuple):
    """How to take one, as changes from the usual way."""

    inside: float = 0.0  # m more road used on the inside
    outside: float = 0.0  # and on the outside
    later: float = 0.0  # m by which the whole line is put off
    grip: float = 1.0  # times the usual cornering effort
    braking: float = 1.0  # times the usual slowing, and so a later braking point
    handbrake: float = 0.0  # s of it on turning in


PractisedLine = tuple[CornerTuning, ...]
"""One for each of a route's apexes."""

_lines_in_use: ContextVar[Mapping[str, PractisedLine] | None] = ContextVar("lines_in_use", default=None)


def line_key(track: Track, car: Car) -> str:
    return f"{track.road_digest}-{car.digest}"


@cache
def _baked_lines() -> dict[str, PractisedLine]:
    return msgspec.json.decode(FILE.read_bytes(), type=dict[str, PractisedLine])


def practised_lines() -> Mapping[str, PractisedLine]:
    lines = _lines_in_use.get()
    return _baked_lines() if lines is None else lines


@contextmanager
def using_lines(lines: Mapping[str, PractisedLine]) -> Iterator[None]:
    """In this thread, drivers know these lines and not the file's. A bake must not depend on the one before."""
    token = _lines_in_use.set(lines)
    try:
        yield
    finally:
        _lines_in_use.reset(token)


def find_practised_line(track: Track, car: Car) -> PractisedLine | None:
    return practised_lines().get(line_key(track, car))
