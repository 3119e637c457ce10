"""Lays a road along a part of a ride: cuts it, shapes it, and tries again wherever it still cannot be built."""

from contextlib import suppress
from typing import NamedTuple

import numpy as np

from models.formats.files import FileError
from models.geometry import curves
from models.geometry.mesh import Array
from models.tracks.centre_line import MAX_LENGTH, MIN_LENGTH, LayoutError
from models.tracks.road_builder import build_road
from models.tracks.schema import TrackFile

from . import report
from .notes import distance_text, place_text
from .ride import Ride, too_short
from .shaping import shaped
from .smoothing import SAMPLE_SPACING, metres_in, noise_in, without_noise
from .splicing import spliced, trimmed
from .survey import ALONG, Z
from .untangling import MAX_END_GAP, MIN_ROAD_LENGTH, Untangler

# A line's ends are joined if the gap between them is within MAX_END_GAP, or is small beside the line's length.
MAX_END_GAP_SHARE = 0.012  # of the length
# They are also joined if the gap looks like one missing step, by being within both of these.
MAX_MISSING_STEP = 1.5  # times the line's usual step
MAX_MISSING_STEP_SHARE = 0.1  # of the length
TROUBLE_REACH = 30.0  # m round a place that cannot be built, in which to look for the cause
END_TRIM = 45.0  # m taken off an end that has no room; it doubles as attempts fail
MAX_ATTEMPTS = 10
CAREFUL_ATTEMPTS = 3  # after these, only the longest stretch that is clear of trouble is kept


class LaidRoad(NamedTuple):
    file: TrackFile
    length: float  # m
    places: Array  # where each of its points is on the ride
    notes: tuple[str, ...]


def lay_road(ride: Ride, start: float = 0.0) -> LaidRoad:
    """The road from `start` metres along the ride, for as far as a road may go. Raises FileError."""
    part = _part_of(ride, start)
    closed = _ends_meet(part[:, :Z], ride.by_hand)
    if ride.lap and closed and not start:
        with suppress(LayoutError):
            length = build_road(ride.lap).finish
            notes = report.on_length(ride, metres_in(part, closed=False), part[[0, -1], :Z], length)
            return LaidRoad(ride.lap, length, part[:, :Z], (*notes, *ride.notes))
    noise = noise_in(part[:, :Z])
    line = without_noise(part, noise)
    untangler = Untangler(line[:, : Z + 1], closed, noise)
    untangler.untangle()
    for attempt in range(MAX_ATTEMPTS):
        closed = untangler.now.closed
        kept = trimmed(line[:, :Z], untangler.now.kept, closed)
        if (length := metres_in(line[kept], closed)) < MIN_ROAD_LENGTH:
            raise too_short(ride.name, length)
        road = shaped(ride.title, spliced(line, kept, closed), closed)
        try:
            length = build_road(road.file).finish
        except LayoutError as error:
            _cut_out_troubles(untangler, line[:, :Z], road.places[list(error.points)], attempt)
            continue
        used = float(np.gradient(line[:, ALONG])[kept].sum())
        notes = [
            *report.on_the_part(ride, part),
            *report.on_length(ride, used, line[kept[[0, -1]], :Z] if closed else None, length),
            *report.on_cuts(line[:, ALONG], kept, untangler.laps(), untangler.covered_again()),
            *report.on_gaps(part, line[kept], closed),
        ]
        return LaidRoad(road.file, length, road.places, (*notes, *road.notes, *ride.notes))
    raise FileError(f"{ride.name}: its line is too tangled to make a road of")


def _part_of(ride: Ride, start: float) -> Array:
    if start and start > ride.length - MIN_LENGTH:
        length = distance_text(ride.length)
        raise FileError(f"{ride.name}: it is {length} long, so no road can start at {place_text(start)}")
    along = ride.line[:, ALONG]
    finish = min(ride.length, start + MAX_LENGTH)
    first, last = ([np.interp(end, along, column) for column in ride.line.T] for end in (start, finish))
    return np.vstack([first, ride.line[(along > start) & (along < finish)], last])


def _ends_meet(xy: Array, by_hand: bool) -> bool:
    """Whether the line's ends are near enough for it to be a circuit."""
    steps = curves.chords(xy)[:-1]
    gap = np.hypot(*(xy[-1] - xy[0]))
    if by_hand:  # a list of corners leaves out its last side
        step = MAX_MISSING_STEP * steps.max()
    else:
        step = min(MAX_MISSING_STEP * np.median(steps), MAX_MISSING_STEP_SHARE * steps.sum())
    max_gap = max(MAX_END_GAP, MAX_END_GAP_SHARE * steps.sum(), step)
    return bool(gap <= min(max_gap, 0.75 * steps.sum()))


def _cut_out_troubles(untangler: Untangler, xy: Array, troubles: Array, attempt: int) -> None:
    """Cuts the line at each place where the road cannot be built, and more roughly as attempts fail."""
    kept, closed = untangler.now
    near = np.abs(xy[kept] @ (1, 1j) - (troubles @ (1, 1j))[:, None]) < TROUBLE_REACH
    at_start, at_finish = (not closed and near[:, end].any() for end in (0, -1))
    if attempt >= CAREFUL_ATTEMPTS:
        clear = curves.runs(np.append(~near.any(axis=0), False))
        first, after = max(clear, key=lambda run: run[1] - run[0], default=(0, len(kept) // 2))
        untangler.cut_ends(kept[first], kept[after - 1])
    elif at_start or at_finish:  # the grid or the run-out is in the way of the rest
        trim = min(round(END_TRIM / SAMPLE_SPACING) * 2**attempt, len(kept) // 4)
        untangler.cut_ends(kept[trim if at_start else 0], kept[-1 - trim if at_finish else -1])
    else:
        for place in near:
            passing = np.intersect1d(kept[place], untangler.now.kept)
            # A place is skipped if the cut for an earlier one has already removed some of it.
            if len(passing) == place.sum() > 0:
                untangler.cut_between(passing[0], passing[-1])
