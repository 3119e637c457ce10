"""A line as it was recorded, in metres, whichever kind of file it came from."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from models.formats.files import FileError
from models.geometry.mesh import Array
from models.tracks.schema import TrackFile

# A line is an array with a row for each point. These are its columns after X and Y.
Z = 2  # m; NaN where it is not known
WIDTH = 3  # m; 0 where it is not known
BANK = 4  # rad; positive lifts the right edge
ALONG = 5  # m from the start of the ride, which is how notes name a place
COLUMNS = 6

EQUATOR_RADIUS = 6_378_137.0  # m, in WGS 84
ECCENTRICITY_SQUARED = 0.00669438
MAX_POINTS = 1_000_000  # more than a day's recording at ten points a second
MAX_LINES = 50_000
MAX_ALTITUDE = 9000.0  # m; receivers write larger numbers for a height that they do not know


class Survey(NamedTuple):
    lines: list[Array]  # in the file's order
    titles: list[str]  # one for each line
    notes: tuple[str, ...] = ()
    by_hand: bool = False  # it is a table in metres, which may list only the corners and leave out the last side
    lap: TrackFile | None = None  # its exact points, if it is a survey of a circuit that may need no tidying


def too_many_points(name: str) -> FileError:
    return FileError(f"{name}: more than the limit of {MAX_POINTS:,} points or rows")


def too_many_lines(name: str) -> FileError:
    return FileError(f"{name}: more than the limit of {MAX_LINES:,} separate lines")


def survey_of(name: str, lines: Sequence[Array], titles: Sequence[str], notes: Sequence[str] = ()) -> Survey:
    """Each line has rows of degrees north, degrees east and m of height, and may go on to widths and banks.

    Raises FileError.
    """
    if sum(map(len, lines)) > MAX_POINTS:
        raise too_many_points(name)
    places = np.concatenate(lines) if lines else np.zeros((0, 3))
    # A receiver with no fix writes nothing, zeros, or a place that is off the map.
    on_earth = (np.abs(places[:, 0]) < 90.0) & (np.abs(places[:, 1]) <= 360.0)
    off_the_map = np.isfinite(places[:, :2]).all(axis=1) & ~on_earth
    if off_the_map.sum() > on_earth.sum():
        raise FileError(f"{name}: its places are not degrees of latitude and longitude")
    fixed = on_earth & places[:, :2].any(axis=1)
    owners = np.repeat(np.arange(len(lines)), [len(line) for line in lines])[fixed]
    if len(owners) < 2:
        raise FileError(f"{name}: there is no line in it. It may have been recorded indoors, with no positions")
    rows = np.zeros((len(owners), COLUMNS))
    rows[:, : places.shape[1]] = places[fixed]
    rows[:, :Z] = _flattened(rows[:, 0], rows[:, 1])
    rows[np.abs(rows[:, Z]) > MAX_ALTITUDE, Z] = np.nan
    kept, starts = np.unique(owners, return_index=True)
    return Survey(np.split(rows, starts[1:]), [titles[line] for line in kept], tuple(notes))


def _flattened(latitude: Array, longitude: Array) -> Array:
    """m east and north of a place among them. The projection is stereographic, so that shapes are true far from it."""
    north, east = np.radians(latitude), np.radians(longitude)
    middle = np.argpartition(latitude, len(latitude) // 2)[len(latitude) // 2]
    east -= east[middle]
    sine, cosine = np.sin(north), np.cos(north)
    radius = EQUATOR_RADIUS / np.sqrt(1.0 - ECCENTRICITY_SQUARED * sine**2)
    outward = cosine * np.cos(east)
    out = radius * outward
    up = radius * (1.0 - ECCENTRICITY_SQUARED) * sine
    northing = (up - up[middle]) * cosine[middle] - (out - out[middle]) * sine[middle]
    stretch = 2.0 / np.maximum(1.0 + sine * sine[middle] + outward * cosine[middle], 0.1)
    return np.asarray(np.column_stack([radius * cosine * np.sin(east), northing]) * stretch[:, None])
