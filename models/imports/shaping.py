"""Gives a line that covers no road twice the corners, slopes and size of a drivable road."""

from math import degrees, radians
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from models.geometry import curves
from models.geometry.mesh import Array
from models.tracks.centre_line import MAX_LENGTH, MIN_LENGTH, MIN_RADIUS
from models.tracks.schema import MAX_COORDINATE, MAX_WIDTH, MIN_WIDTH, ControlPoint, TrackFile

from .bridges import find_overlaps, with_bridges
from .heights import MAX_SLOPE, eased_heights, smoothed_heights, within_range
from .notes import places_text
from .smoothing import SAMPLE_SPACING, adaptively_smoothed, metres_in, thinned
from .spacing import with_room
from .survey import ALONG, BANK, WIDTH, Z

STAGE_WIDTH = 8.0  # m
STAGE_VERGE = 3.0  # m
MAX_BANK = radians(30.0)
MAX_SLOPE_NEAR_BRIDGE = 0.12  # less than elsewhere, since the bridge's ramps add to it
BRIDGE_REACH = 35  # samples on either side of a crossing
# The road is kept this far inside the limits on length, since its control points cut the line's corners a little.
LENGTH_MARGIN = 8.0  # m
TURN_PER_POINT = 0.16  # rad of turning between one control point and the next
MIN_POINT_SPACING = 6.0  # m
MAX_POINT_SPACING = 32.0  # m


class Shaped(NamedTuple):
    file: TrackFile
    places: Array  # where each of its points is on the ride
    notes: list[str]


def shaped(title: str, line: Array, closed: bool) -> Shaped:
    line, tight, crowded = with_room(adaptively_smoothed(line, closed), closed)
    overlaps = find_overlaps(line[:, :Z], closed)
    crossing = np.zeros(len(line), bool)
    crossing[np.concatenate(overlaps)] = True
    heights, rough = smoothed_heights(line[:, Z], closed)
    steepest = np.where(curves.any_within(crossing, BRIDGE_REACH), MAX_SLOPE_NEAR_BRIDGE, MAX_SLOPE)
    heights, eased = eased_heights(heights, closed, steepest)
    line[:, Z] = within_range(with_bridges(heights, overlaps, closed))
    changes = {
        "Stretches that run side by side are moved apart": crowded,
        f"Corners tighter than a {MIN_RADIUS:.0f} m radius are opened out": tight,
        "Heights that keep going up and down are smoothed": line[rough],
        "Steep slopes are eased": line[eased],
        "It crosses itself by a bridge": line[overlaps[0]],
    }
    notes = [f"{change} at {places_text(rows[:, ALONG])}." for change, rows in changes.items() if len(rows)]
    notes += _clamp(line)
    length = max(metres_in(line, closed), SAMPLE_SPACING)
    scale = float(np.clip(length, MIN_LENGTH + LENGTH_MARGIN, MAX_LENGTH - LENGTH_MARGIN)) / length
    if scale > 1.0:
        notes.append(f"It is enlarged by {scale - 1.0:.1%}, since a track needs {MIN_LENGTH:.0f} m.")
    rows = thinned(line, closed, TURN_PER_POINT, MIN_POINT_SPACING, MAX_POINT_SPACING)
    file = TrackFile(name=title, closed=closed, points=_control_points(rows, scale))
    if not closed:
        file = replace(file, width=STAGE_WIDTH, verge=STAGE_VERGE, edges="none")
    return Shaped(file, rows[:, :Z], notes)


def _clamp(line: Array) -> list[str]:
    """Brings the line's widths and banks within their limits, in place, and returns notes on what changed."""
    notes = []
    widths = line[:, WIDTH]
    if widths.any():
        if not MIN_WIDTH - 0.05 <= widths.min() <= widths.max() <= MAX_WIDTH:
            notes.append(f"Widths are brought within {MIN_WIDTH:.0f} to {MAX_WIDTH:.0f} m.")
        line[:, WIDTH] = widths.clip(MIN_WIDTH, MAX_WIDTH)
    if np.abs(line[:, BANK]).max() > MAX_BANK + 0.001:
        notes.append(f"Banking is limited to {degrees(MAX_BANK):.0f} degrees.")
    line[:, BANK] = line[:, BANK].clip(-MAX_BANK, MAX_BANK)
    return notes


def _control_points(rows: Array, scale: float) -> tuple[ControlPoint, ...]:
    """Measured from the start, or from the middle of a road too long for that, so they hold no place on Earth."""
    xy = scale * (rows[:, :Z] - rows[0, :Z])
    if np.abs(xy).max() >= MAX_COORDINATE:
        xy -= 0.5 * (xy.min(axis=0) + xy.max(axis=0))
    into_the_corner = np.degrees(rows[:, BANK]) * np.sign(curves.turns(xy))
    return tuple(
        ControlPoint(x=round(x, 2), y=round(y, 2), z=round(z, 2), width=round(width, 1) or None, bank=round(bank, 1))
        for x, y, z, width, bank in np.column_stack([xy, rows[:, Z:BANK], into_the_corner]).tolist()
    )
