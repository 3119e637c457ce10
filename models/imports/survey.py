"""A line as it was recorded, in metres, whichever kind of file it came from."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from models.formats.files import FileError
from models.geometry import curves
from models.geometry.mesh import Array

Z, WIDTH, BANK = 2, 3, 4  # the columns after X and Y
EQUATOR, ECCENTRICITY_SQUARED = 6_378_137.0, 0.00669438  # WGS 84
MOST_PLACES = 1_000_000  # a day at ten a second is fewer
JOIN_WITHIN = 250.0  # m from the end of one piece of a line to the start of the next

Place = tuple[float, float, float | None]
"""Degrees north, degrees east, and m of height if known."""


class Survey(NamedTuple):
    rows: Array  # x, y, z, width (0 where not known) and bank (rad; positive lifts the right edge)
    title: str = ""
    notes: tuple[str, ...] = ()
    by_hand: bool = False  # it may be just the corners, with the last side left for the reader to close


def too_many_places(name: str) -> FileError:
    return FileError(f"{name}: more than the limit of {MOST_PLACES:,} points or rows")


def survey_of(name: str, pieces: Sequence[Sequence[Place]], title: str = "", notes: Sequence[str] = ()) -> Survey:
    """Pieces that follow on from each other are joined. Of the lines that this leaves, the longest is used."""
    if sum(map(len, pieces)) > MOST_PLACES:
        raise too_many_places(name)
    tables = [np.array(piece, float).reshape(-1, 3) for piece in pieces]
    # A receiver with no fix writes zeros.
    tables = [kept for table in tables if len(kept := table[table[:, :2].any(axis=1)])]
    if not tables:
        raise FileError(f"{name}: there is no line in it")
    places = np.concatenate(tables)
    if not (np.abs(places[:, :2]) <= (90.0, 360.0)).all():
        raise FileError(f"{name}: its places are not degrees of latitude and longitude")
    xy, heights = _flattened(places[:, 0], places[:, 1]), places[:, 2]
    starts = np.cumsum([len(table) for table in tables])[:-1]
    lines = np.split(np.arange(len(xy)), starts[curves.chords(xy)[starts - 1] > JOIN_WITHIN])
    longest = max(lines, key=lambda line: curves.distances(xy[line])[-2])
    if len(lines) > 1:
        notes = [*notes, f"It has {len(lines)} separate lines. Only the longest is used."]
    rows = np.zeros((len(longest), BANK + 1))
    rows[:, :Z], known = xy[longest], np.flatnonzero(np.isfinite(heights[longest]))
    if len(known):
        rows[:, Z] = np.interp(np.arange(len(longest)), known, heights[longest][known])
    else:
        notes = [*notes, "It has no heights, so the road is level."]
    return Survey(rows, title, tuple(notes))


def _flattened(latitude: Array, longitude: Array) -> Array:
    """m east and north, on the plane that touches the Earth at a place among them."""
    north, east = np.radians(latitude), np.radians(longitude)
    radius = EQUATOR / np.sqrt(1.0 - ECCENTRICITY_SQUARED * np.sin(north) ** 2)
    middle = np.argsort(latitude)[len(latitude) // 2]
    east -= east[middle]
    out, up = radius * np.cos(north) * np.cos(east), radius * (1.0 - ECCENTRICITY_SQUARED) * np.sin(north)
    northing = (up - up[middle]) * np.cos(north[middle]) - (out - out[middle]) * np.sin(north[middle])
    return np.column_stack([radius * np.cos(north) * np.sin(east), northing])
