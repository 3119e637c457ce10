"""Where a car that falls is put back: only ever somewhere with enough run-up for what comes next."""

import numpy as np

from models.geometry import curves
from models.geometry.mesh import Array
from physics.settings import VehicleSettings

from .road import Road, Stunt
from .stunt_speeds import least_speeds

NEAREST, FARTHEST = 90.0, 240.0  # m between those that are found for a road
SPARE = 4  # samples of room round one


def find_checkpoints(road: Road) -> Array:
    """The file's own or, if it has stunts and names none, one before each run-up. The start line is always one."""
    if not (road.stunt.any() or road.checkpoint.any()):
        return np.zeros(0, int)
    hopeless = (least_speeds(road, VehicleSettings()) > 0.0) | road.curling | (road.stunt == Stunt.GAP) | road.boost
    usable = ~curves.any_within(hopeless, SPARE) & road.timed
    if road.checkpoint.any():
        # One that is too near its stunt moves back until it is not.
        before = np.maximum.accumulate(np.arange(len(road)) * usable)
        return np.unique([0, *before[road.checkpoint]])
    found = [0]
    for first, last in curves.runs(usable & (np.arange(len(road)) > 0)):
        pieces = int((last - first) * road.spacing / FARTHEST) + 1
        for sample in np.linspace(first, last - 1, pieces + 1).astype(int).tolist():
            near_the_end = road.finish - sample * road.spacing < NEAREST
            if (sample - found[-1]) * road.spacing > NEAREST and not near_the_end:
                found.append(sample)
    return np.array(found)
