"""Says how a road differs from the ride that it was laid along, and why."""

import numpy as np

from models.geometry import curves
from models.geometry.mesh import Array
from models.tracks.centre_line import MAX_LENGTH

from .notes import MIN_REPORTED_LENGTH, distance_text, listed, place_text
from .ride import Ride
from .smoothing import SAMPLE_SPACING
from .survey import ALONG, Z
from .untangling import MAX_END_GAP

LENGTH_TOLERANCE = 0.015  # share by which a road's length may differ from its file's without a note
MIN_REPORTED_SHARE = 0.003  # of the length
MIN_REPEATED_SHARE = 0.8  # a stretch that is left out is called a repeat if the road covers this much of it
MIN_REPORTED_LAPS = 1.5
# A step is reported as a gap if it is longer than both of these.
MIN_GAP = 250.0  # m
MIN_GAP_STEPS = 20.0  # times the usual step
# A player may expect a circuit if a stage's ends are nearer than this, so a note says why it is not one.
NEAR_CIRCUIT_SHARE = 0.2  # of the stage's length


def on_the_part(ride: Ride, part: Array) -> list[str]:
    start, finish = part[[0, -1], ALONG]
    if start:
        return [f"The ride is {distance_text(ride.length)} long. {place_text(start)} to {place_text(finish)} is used."]
    if finish == ride.length:
        return []
    limit = f"{MAX_LENGTH / 1000:.0f} km"
    return [
        f"The ride is {distance_text(ride.length)} long, and a road can be {limit}, so the first {limit} is used. "
        "Choose another part under Import a ride, or with import --from KM."
    ]


def on_length(ride: Ride, used: float, joined_ends: Array | None, length: float) -> list[str]:
    """`used` metres of the ride have made a road of that `length`. What is left out has notes of its own."""
    if abs(length - ride.recorded) <= LENGTH_TOLERANCE * ride.recorded:
        return []
    joint = 0.0 if joined_ends is None else float(curves.chords(joined_ends)[0])
    reasons = {
        "Stops and the receiver's jitter account for": ride.jitter,
        "Rounding corners and straightening zigzags takes off": used + joint - length,
        "Making room adds": length - used - joint,
        "Joining its ends adds": joint,
    }
    notes = [f"The road is {distance_text(length)} long, and the file's line {distance_text(ride.recorded)}."]
    for why, metres in reasons.items():
        if metres > MIN_REPORTED_SHARE * ride.recorded:
            notes.append(f"{why} {distance_text(metres)}.")
    return notes


def on_cuts(along: Array, kept: Array, laps: float, covered_again: Array) -> list[str]:
    """`along` has the metres of every sample, and `covered_again` whether the road that is `kept` passes it."""
    dropped = np.ones(len(along) + 1, bool)
    dropped[kept] = dropped[-1] = False
    repeats = []
    ends = []
    detours = []
    for first, after in curves.runs(dropped):
        start = along[first]
        metres = along[after - 1] - start + SAMPLE_SPACING
        if metres < min(MIN_REPORTED_LENGTH, MIN_REPORTED_SHARE * along[-1]):
            continue
        at_an_end = first == 0 or after == len(along)
        if metres > MAX_END_GAP and covered_again[first:after].mean() > MIN_REPEATED_SHARE:
            repeats.append(f"{distance_text(metres)} at {place_text(start)}")
        elif at_an_end:
            ends.append(f"the {'first' if first == 0 else 'last'} {distance_text(metres)}")
        else:
            detours.append(f"{distance_text(metres)} at {place_text(start)}")
    notes = []
    if laps > MIN_REPORTED_LAPS:
        notes.append(f"It goes round {laps:.1f} times. One lap is used, from {place_text(along[kept[0]])}.")
    elif repeats:
        notes.append(f"Where it goes over the same road again, that is left out: {listed(repeats)}.")
    if ends:
        notes.append(f"It turns back or meets itself, so this is left out: {listed(ends)}.")
    if detours:
        notes.append(f"Dead ends and side loops are left out: {listed(detours)}.")
    return notes


def on_gaps(part: Array, kept: Array, closed: bool) -> list[str]:
    """`kept` has the samples of the `part` that are road."""
    notes = []
    steps = np.diff(part[:, ALONG])
    long = np.flatnonzero(steps > max(MIN_GAP, MIN_GAP_STEPS * np.median(steps)))
    middles = part[long, ALONG] + 0.5 * steps[long]
    nearest = kept[np.searchsorted(kept[:, ALONG], middles).clip(0, len(kept) - 1), ALONG]
    on_the_road = long[np.abs(nearest - middles) < 0.5 * steps[long]]
    if gaps := [f"{distance_text(steps[gap])} at {place_text(part[gap, ALONG])}" for gap in on_the_road]:
        notes.append(f"The road runs straight where the file has no points: for {listed(gaps)}.")
    apart = float(np.hypot(*(kept[-1, :Z] - kept[0, :Z])))
    if closed and apart > max(2.0 * MAX_END_GAP, 2.0 * np.median(steps)):
        notes.append(f"Its ends are {distance_text(apart)} apart, and are joined.")
    elif not closed and MAX_END_GAP < apart < NEAR_CIRCUIT_SHARE * SAMPLE_SPACING * len(kept):
        notes.append(f"Its ends are {distance_text(apart)} apart, so it is a stage.")
    return notes
