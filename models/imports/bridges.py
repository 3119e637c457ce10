"""Takes one stretch over the other wherever a line crosses itself. The line has a sample every SAMPLE_SPACING.

The road builder lifts each crossing by itself, and fails where they are close together. This settles them all at once.
"""

import numpy as np

from models.geometry import curves
from models.geometry.mesh import Array
from models.tracks.centre_line import HEIGHT_BLUR
from models.tracks.crossings import HEADROOM

from .meetings import find_approaches
from .smoothing import SAMPLE_SPACING

OVERLAP_DISTANCE = 9.0  # m between the middles of two stretches, within which one must be over the other
CLEARANCE = HEADROOM + 0.8  # m of height that is aimed for between the two
DECK_SAMPLES = 5  # samples on either side that rise or fall with an overlapping one
RAMP_BLUR = 30.0  # m over which a rise is blurred into a ramp
MAX_ROUNDS = 40
CORRECTION_GAIN = 0.6  # share of the missing clearance that each of the two stretches makes up in a round
LEVEL_TOLERANCE = 0.5  # m; of two stretches this near in height, the later goes over
MAX_HAIRPIN_SAMPLES = 20  # two samples this near along the line are the legs of a hairpin, and not a crossing

Overlaps = tuple[Array, Array]
"""Later samples, and the earlier one under or over each."""


def find_overlaps(xy: Array, closed: bool) -> Overlaps:
    near = find_approaches(xy, OVERLAP_DISTANCE, closed)
    overlaps = near.only(near.samples_between(len(xy), closed) > MAX_HAIRPIN_SAMPLES)
    return overlaps.later, overlaps.earlier


def with_bridges(z: Array, overlaps: Overlaps, closed: bool) -> Array:
    later, earlier = overlaps
    if not len(later):
        return z
    for _ in range(MAX_ROUNDS):
        as_built = curves.blur(z, HEIGHT_BLUR, closed)
        above = as_built[later] - as_built[earlier]
        lacking = np.maximum(CLEARANCE - np.abs(above), 0.0)
        if lacking.max() < CLEARANCE - HEADROOM - 0.3:
            break
        upper, lower = np.where(above > -LEVEL_TOLERANCE, (later, earlier), (earlier, later))
        for sign, samples in ((1.0, upper), (-1.0, lower)):
            move = np.zeros(len(z))
            np.maximum.at(move, samples, lacking)
            z = z + sign * CORRECTION_GAIN * curves.blur(
                -curves.lowest_within(-move, DECK_SAMPLES), RAMP_BLUR / SAMPLE_SPACING
            )
    return z
