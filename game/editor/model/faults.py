"""Finds faults in a road that does build: landmarks in the way, and stunts that the car is too slow for."""

from typing import NamedTuple

import numpy as np

from models.cars.spec import Car
from models.geometry import curves
from models.tracks.circuit import Circuit
from models.tracks.road import Stunt
from models.tracks.speeds import expected_speeds, speed_profile
from models.tracks.stunt_speeds import TAKEOFF_SPEED_FACTOR, stunt_speed_limits

# Slow samples are widened by this much each way, so that one stunt gives one fault.
FAULT_MERGE_SAMPLES = 15
ADVICE = {
    Stunt.GAP: "This gap is too long for the {}. Shorten it, or give it more run-up or a boost pad.",
    Stunt.LOOP: "The {} would fall off this loop. Make it smaller, or give it more run-up or a boost pad.",
    Stunt.CORKSCREW: "The {} would fall off this corkscrew. Give it more run-up or a boost pad.",
    Stunt.WALL_RIDE: "The {} would slide off this wall. Bank it less, or give it more run-up or a boost pad.",
}


class TrackFault(NamedTuple):
    text: str
    place: tuple[float, float, float] | None = None


def find_faults(track: Circuit, car: Car) -> list[TrackFault]:
    road = track.road
    found = []
    for x, y in track.landmarks_on_the_road:
        found.append(TrackFault("This landmark is on the road, so it is left out.", (x, y, track.ground_at(x, y))))
    if road.stunt.any():
        line = track.route.line
        settings = track.car_in_weather(car.settings)
        reached = expected_speeds(road, line, speed_profile(road, line, settings), settings)
        needed = stunt_speed_limits(road, settings.grip)[0]
        slow = (needed > TAKEOFF_SPEED_FACTOR * reached) & (road.stunt != Stunt.NONE)
        for first, end in curves.runs(curves.any_within(slow, FAULT_MERGE_SAMPLES)):
            samples = np.arange(first, end) % len(road)
            at = samples[slow[samples]][0]
            found.append(TrackFault(ADVICE[road.stunt[at]].format(car.name), tuple(road.centre[at].tolist())))
    return found
