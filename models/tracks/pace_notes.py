"""What a co-driver would call, worked out from the road."""

from math import degrees
from typing import NamedTuple

import numpy as np

from models.geometry import curves
from physics.settings import VehicleSettings
from physics.tyres import SURFACES

from .road import ACROSS, Road, Stunt
from .speeds import speed_profile
from .stunt_speeds import least_speeds
from .track import Route

GRADES = (("SHARP", 30.0), ("MEDIUM", 58.0), ("FAST", 110.0), ("EASY", 240.0))  # up to that radius, m
HAIRPIN_ANGLE, LONG_ANGLE, LEAST_ANGLE = 135.0, 100.0, 14.0  # degrees
TIGHTENS = 1.7  # times the bend of its first half
CREST = 1 / 260  # 1/m: the car goes light, and the road beyond is hidden
JUMP = 0.2  # m of kicker
NEAR = 8  # samples within which a crest or a new surface is called with a corner
STUNT_NAMES = {Stunt.LOOP: "LOOP", Stunt.CORKSCREW: "CORKSCREW", Stunt.GAP: "GAP", Stunt.WALL_RIDE: "WALL RIDE"}


class PaceNote(NamedTuple):
    distance: float  # m from the start line to where it begins
    call: str
    detail: str = ""
    angle: float = 0.0  # degrees that a corner turns left
    caution: bool = False
    speeds: tuple[float, ...] = ()  # a stunt's least m/s and, for a gap, its most


def pace_notes(route: Route, car: VehicleSettings) -> list[PaceNote]:
    """In order. A plain circuit has none, since it is learnt by heart."""
    road, notes = route.road, _stunts(route, car)
    if not road.closed or notes:
        corners = _corners(road)
        for event in sorted(_events(road)):
            near = [
                i for i, corner in enumerate(corners) if abs(corner.distance - event.distance) < NEAR * road.spacing
            ]
            if near:
                corner = corners[near[0]]
                corners[near[0]] = corner._replace(detail=", ".join(filter(None, (corner.detail, event.call.lower()))))
            else:
                notes.append(event)
        notes += corners
    return sorted(note for note in notes if note.distance < road.finish)


def _corners(road: Road) -> list[PaceNote]:
    bend, notes = curves.blur(road.curvature, 1.0) * (road.stunt == Stunt.NONE), []
    for sign, side in ((1.0, "LEFT"), (-1.0, "RIGHT")):
        for first, end in curves.runs(sign * bend > 1.0 / GRADES[-1][1]):
            along = sign * bend.take(range(first, end), mode="wrap")
            angle, half = degrees(along.sum() * road.spacing), len(along) // 2
            if angle < LEAST_ANGLE:
                continue
            grade = next(name for name, radius in GRADES if along.max() > 1.0 / radius)
            caution = grade == GRADES[0][0]
            if caution and angle > HAIRPIN_ANGLE:
                grade, detail = "HAIRPIN", ""
            else:
                detail = (
                    "tightens" if along[half:].max() > TIGHTENS * along[:half].max() else "long" * (angle > LONG_ANGLE)
                )
            notes.append(PaceNote(first * road.spacing, f"{grade} {side}", detail, sign * angle, caution))
    return notes


def _events(road: Road) -> list[PaceNote]:
    jumps = road.kicker > JUMP
    grade = curves.blur(road.slope(road.centre[:, 2] - road.kicker), 2.0)
    plain = ~curves.any_within(jumps | road.gap | (road.stunt != Stunt.NONE), NEAR)
    crests = plain & ((curves.following(grade, -1) - grade) / road.spacing > CREST)
    changes = np.flatnonzero(road.surface != curves.following(road.surface, -1))
    return [
        *(PaceNote(first * road.spacing, "JUMP") for first, _ in curves.runs(jumps)),
        *(PaceNote(first * road.spacing, "CREST") for first, _ in curves.runs(crests)),
        *(PaceNote(at * road.spacing, f"ONTO {SURFACES[road.surface[at]].name.upper()}") for at in changes.tolist()),
    ]


def _stunts(route: Route, car: VehicleSettings) -> list[PaceNote]:
    road, notes = route.road, []
    if not road.stunt.any():
        return []
    least, most = least_speeds(road, car), speed_profile(road, route.line, car, 1.0)
    for lip, _ in curves.runs(road.leap):
        speeds = float(least[lip]), float(max(most[lip], least[lip] + 1.0))
        notes.append(PaceNote(lip * road.spacing, STUNT_NAMES[Stunt.GAP], speeds=speeds))
    for kind in (Stunt.LOOP, Stunt.CORKSCREW, Stunt.WALL_RIDE):
        for first, end in curves.runs((road.stunt == kind) & road.curling):
            samples = np.arange(first, end) % len(road)
            banked_left = road.axes[samples, ACROSS, 2].sum() < 0.0
            side = (" LEFT" if banked_left else " RIGHT") * (kind == Stunt.WALL_RIDE)
            speed = float(least[samples].max())
            notes.append(PaceNote(first * road.spacing, STUNT_NAMES[kind] + side, speeds=(speed,) * bool(speed)))
    return notes
