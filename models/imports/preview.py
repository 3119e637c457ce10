"""What a file would give, to look at before it is brought in."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from models.geometry import curves
from models.geometry.mesh import Array
from models.tracks.centre_line import MAX_LENGTH
from models.tracks.circuit import Circuit
from models.tracks.schema import MAX_TEXT_LENGTH, track_text

from .importer import open_track_file
from .laying import lay_road
from .ride import Ride
from .survey import ALONG, Z

MAP_POINTS = 1500
PROFILE_POINTS = 250


class Preview(NamedTuple):
    title: str
    text: str  # of its track file
    closed: bool
    length: float  # m of road
    notes: tuple[str, ...]
    ride: Array  # X and Y of the whole ride
    road: Array  # X and Y of the road
    profile: Array  # rows of m along the whole ride, and the height there
    part: tuple[float, float]  # m along the ride between which the road was looked for

    @property
    def ride_length(self) -> float:
        return float(self.profile[-1, 0])


def preview_of_ride(ride: Ride, start: float) -> Preview:
    """Raises FileError."""
    file, length, places, notes = lay_road(ride, start)
    finish = min(ride.length, start + MAX_LENGTH)
    if ride.length > MAX_LENGTH:  # so that two parts of one ride can be told apart
        which = f", {start / 1000:.0f} to {finish / 1000:.0f} km"
        file = replace(file, name=file.name[: MAX_TEXT_LENGTH["name"] - len(which)].rstrip() + which)
    line = curves.evenly(ride.line[:, :Z], MAP_POINTS, False)
    road = curves.evenly(places, MAP_POINTS, file.closed)
    profile = _profile(ride.line[:, ALONG], ride.line[:, Z])
    return Preview(file.name, track_text(file, notes), file.closed, length, notes, line, road, profile, (start, finish))


def preview_of_track(path: Path) -> Preview:
    """The preview of a track file, such as a friend's. Raises FileError."""
    track = Circuit(open_track_file(path))
    centre = track.road.centre[track.road.timed]
    line = curves.evenly(centre[:, :Z], MAP_POINTS, track.closed)
    profile = _profile(np.linspace(0.0, track.length, len(centre)), centre[:, Z])
    notes = (track.description,) if track.description else ()
    return Preview(
        track.name, track.source.text, track.closed, track.length, notes, line, line, profile, (0.0, track.length)
    )


def _profile(along: Array, heights: Array) -> Array:
    at = np.linspace(0.0, along[-1], PROFILE_POINTS)
    return np.column_stack([at, np.interp(at, along, heights)])
