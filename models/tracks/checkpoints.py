"""Where a car that falls is put back: only ever somewhere with enough run-up for what comes next."""

import numpy as np

from models.geometry import curves
from models.geometry.mesh import Array
from physics.settings import VehicleSettings

from .road import Road, Stunt
from .stunt_speeds import minimum_speeds

MIN_SPACING = 90.0  # m between automatic checkpoints
MAX_SPACING = 240.0  # m between automatic checkpoints, on a stretch where a car can start
MARGIN_SAMPLES = 4  # samples between a checkpoint and any place where a car cannot start


def find_starting_places(road: Road) -> Array:
    """For each sample, whether a car that starts there from rest can take what comes next."""
    needs_speed = minimum_speeds(road, VehicleSettings()) > 0.0
    cannot_start = needs_speed | road.curling | (road.stunt == Stunt.GAP) | road.boost
    return np.asarray(~curves.any_within(cannot_start, MARGIN_SAMPLES) & road.timed)


def find_checkpoints(road: Road) -> Array:
    """The checkpoints' samples: the file's own or, if it has stunts and names none, some spread between the stunts.

    A road with neither has none. On any other, the start line is the first.
    """
    if not (road.stunt.any() or road.checkpoint.any()):
        return np.zeros(0, int)
    usable = find_starting_places(road)
    if road.checkpoint.any():
        # A checkpoint that is too near its stunt moves back to the last usable sample.
        last_usable = np.maximum.accumulate(np.where(usable, np.arange(len(road)), 0))
        return np.unique([0, *last_usable[road.checkpoint]])
    found = [0]
    for first, last in curves.runs(usable & (np.arange(len(road)) > 0)):
        pieces = int((last - first) * road.spacing / MAX_SPACING) + 1
        for sample in np.linspace(first, last - 1, pieces + 1).astype(int).tolist():
            near_the_end = road.finish - sample * road.spacing < MIN_SPACING
            if (sample - found[-1]) * road.spacing > MIN_SPACING and not near_the_end:
                found.append(sample)
    return np.array(found)
