"""What a co-driver would call, worked out from the road."""

from math import degrees
from typing import NamedTuple

import numpy as np

from models.geometry import curves
from physics.settings import VehicleSettings
from physics.tyres import SURFACES

from .road import ACROSS, Road, Stunt
from .speeds import speed_profile
from .stunt_speeds import minimum_speeds
from .track import Route

# Each grade of corner, with the largest radius in metres that it covers.
GRADES = (("SHARP", 30.0), ("MEDIUM", 58.0), ("FAST", 110.0), ("EASY", 240.0))
MIN_CORNER_ANGLE = 14.0  # degrees
LONG_ANGLE = 100.0  # degrees
HAIRPIN_ANGLE = 135.0  # degrees
# A corner "tightens" if the curvature in its second half exceeds that in its first by this factor.
TIGHTENING_RATIO = 1.7
# Over a crest this sharp the car goes light, and the road beyond is hidden.
MIN_CREST_CURVATURE = 1 / 260  # 1/m
MIN_JUMP_HEIGHT = 0.2  # m
MERGE_SAMPLES = 8  # a jump, a crest or a change of surface this near a corner is called with it
STUNT_NAMES = {Stunt.LOOP: "LOOP", Stunt.CORKSCREW: "CORKSCREW", Stunt.GAP: "GAP", Stunt.WALL_RIDE: "WALL RIDE"}


class PaceNote(NamedTuple):
    distance: float  # m from the start line to where it begins
    call: str
    detail: str = ""
    angle: float = 0.0  # degrees that a corner turns left
    caution: bool = False
    speeds: tuple[float, ...] = ()  # m/s: a stunt's minimum and, for a gap, its maximum


def pace_notes(route: Route, car: VehicleSettings) -> list[PaceNote]:
    """The notes in driving order. A circuit is learnt by heart, so it has none unless it has stunts or is cramped."""
    road = route.road
    notes = _stunts(route, car)
    if not road.closed or road.cramped or notes:
        corners = _corners(road)
        for event in sorted(_events(road)):
            near = [
                i
                for i, corner in enumerate(corners)
                if abs(corner.distance - event.distance) < MERGE_SAMPLES * road.spacing
            ]
            if near:
                corner = corners[near[0]]
                corners[near[0]] = corner._replace(detail=", ".join(filter(None, (corner.detail, event.call.lower()))))
            else:
                notes.append(event)
        notes += corners
    return sorted(note for note in notes if note.distance < road.finish)


def _corners(road: Road) -> list[PaceNote]:
    bend = curves.blur(road.curvature, 1.0) * (road.stunt == Stunt.NONE)
    notes = []
    for sign, side in ((1.0, "LEFT"), (-1.0, "RIGHT")):
        for first, end in curves.runs(sign * bend > 1.0 / GRADES[-1][1]):
            along = sign * bend.take(range(first, end), mode="wrap")
            angle = degrees(along.sum() * road.spacing)
            if angle < MIN_CORNER_ANGLE:
                continue
            grade = next(name for name, radius in GRADES if along.max() > 1.0 / radius)
            caution = grade == GRADES[0][0]
            half = len(along) // 2
            detail = ""
            if caution and angle > HAIRPIN_ANGLE:
                grade = "HAIRPIN"
            elif along[half:].max() > TIGHTENING_RATIO * along[:half].max():
                detail = "tightens"
            elif angle > LONG_ANGLE:
                detail = "long"
            notes.append(PaceNote(first * road.spacing, f"{grade} {side}", detail, sign * angle, caution))
    return notes


def _events(road: Road) -> list[PaceNote]:
    jumps = road.kicker > MIN_JUMP_HEIGHT
    grade = curves.blur(road.slope(road.centre[:, 2] - road.kicker), 2.0)
    plain = ~curves.any_within(jumps | road.gap | (road.stunt != Stunt.NONE), MERGE_SAMPLES)
    crests = plain & ((curves.following(grade, -1) - grade) / road.spacing > MIN_CREST_CURVATURE)
    # A town's paving changes from street to street, and calls for that would crowd out those for its corners.
    kinds = np.array([surface.loose for surface in SURFACES])[road.surface] if road.cramped else road.surface
    changes = np.flatnonzero(kinds != curves.following(kinds, -1))
    return [
        *(PaceNote(first * road.spacing, "JUMP") for first, _ in curves.runs(jumps)),
        *(PaceNote(first * road.spacing, "CREST") for first, _ in curves.runs(crests)),
        *(PaceNote(at * road.spacing, f"ONTO {SURFACES[road.surface[at]].name.upper()}") for at in changes.tolist()),
    ]


def _stunts(route: Route, car: VehicleSettings) -> list[PaceNote]:
    road = route.road
    if not road.stunt.any():
        return []
    notes = []
    min_speeds = minimum_speeds(road, car)
    max_speeds = speed_profile(road, route.line, car, 1.0)
    for lip, _ in curves.runs(road.jump_gap):
        speeds = float(min_speeds[lip]), float(max(max_speeds[lip], min_speeds[lip] + 1.0))
        notes.append(PaceNote(lip * road.spacing, STUNT_NAMES[Stunt.GAP], speeds=speeds))
    for kind in (Stunt.LOOP, Stunt.CORKSCREW, Stunt.WALL_RIDE):
        for first, end in curves.runs((road.stunt == kind) & road.curling):
            samples = np.arange(first, end) % len(road)
            call = STUNT_NAMES[kind]
            if kind == Stunt.WALL_RIDE:
                banked_left = road.axes[samples, ACROSS, 2].sum() < 0.0
                call += " LEFT" if banked_left else " RIGHT"
            speed = float(min_speeds[samples].max())
            notes.append(PaceNote(first * road.spacing, call, speeds=(speed,) if speed else ()))
    return notes
