"""Finds the stunts, pads, checkpoints and tunnels that a draft's points describe, and takes one away."""

from math import degrees
from typing import Any, NamedTuple

import numpy as np
from msgspec.structs import replace

from models.geometry import curves
from models.geometry.mesh import Array
from models.tracks.centre_line import SPACING, WALL_RIDE_BANK
from models.tracks.outline import Outline
from models.tracks.road_builder import BOOST_PAD_SAMPLES, KICKER_RISE_SAMPLES
from models.tracks.schema import ControlPoint, TrackFile
from models.tracks.stunts import stunt_shape

from .draft import Draft
from .pieces import BOOST_PAD, CHECKPOINT, CORKSCREW, GAP, JUMP, LOOP, TUNNEL, WALL_RIDE, Piece

JUMP_LANDING_LENGTH = 80.0  # m
WALL_RIDE_EASING = 30.0  # m before and after a wall ride's bend, over which the road tips up
# Boost pads this near the start of a stunt belong to it, and go with it.
RUN_UP_LENGTH = 45.0  # m
_STUNTS = {piece.value: piece for piece in (LOOP, CORKSCREW, GAP)}
_BLANK_POINT = ControlPoint(0.0, 0.0)


class Feature(NamedTuple):
    """Its distances are along the outline, in metres. They may run past either end of a circuit's lap."""

    piece: Piece
    points: tuple[int, ...]
    start: float
    middle: float
    end: float


def straight_needed(point: ControlPoint, width: float) -> tuple[float, float]:
    """Where the straight for a point's stunt or jump starts and ends, in metres after the point."""
    if not point.stunt:
        return -KICKER_RISE_SAMPLES * SPACING, JUMP_LANDING_LENGTH
    start, end = stunt_shape(point.stunt, point.size, 1.0, point.width or width).points[[0, -1], 1].tolist()
    return start, end


def arc_reaches(file: TrackFile) -> Array:
    """For each point, the metres from the middle of its arc to either end. A point with no radius has 0."""
    radii = np.array([point.radius or 0.0 for point in file.points])
    if len(radii) < 3 or not radii.any():
        return np.zeros(len(radii))
    if not file.closed:
        radii[[0, -1]] = 0.0
    return np.asarray(0.5 * radii * np.abs(curves.turns(np.array([(point.x, point.y) for point in file.points]))))


def features_of(file: TrackFile, shape: Outline) -> list[Feature]:
    """In the order that they start."""
    if len(file.points) < 2:
        return []
    found = _stretches(file, shape)
    for index, (point, at) in enumerate(zip(file.points, shape.anchors.tolist(), strict=True)):
        if point.stunt or point.jump:
            start, end = straight_needed(point, file.width)
            found.append(Feature(_STUNTS.get(point.stunt, JUMP), (index,), at + start, at, at + end))
        if point.boost:
            found.append(Feature(BOOST_PAD, (index,), at, at, at + BOOST_PAD_SAMPLES * SPACING))
        if point.checkpoint:
            found.append(Feature(CHECKPOINT, (index,), at, at, at))
    return sorted(found, key=lambda feature: feature.start)


def _stretches(file: TrackFile, shape: Outline) -> list[Feature]:
    """The wall rides and the tunnels, each of which may take several points."""
    count = len(file.points)
    length = shape.along[-1]
    anchors = np.concatenate([shape.anchors, shape.anchors + length])
    found = []
    for piece, flags in (
        (WALL_RIDE, [point.bank > degrees(WALL_RIDE_BANK) for point in file.points]),
        (TUNNEL, [point.tunnel for point in file.points]),
    ):
        if not file.closed:
            flags[-1] = False  # no road follows a stage's last point
        runs = curves.runs(np.array(flags))
        reaches = arc_reaches(file) + WALL_RIDE_EASING if runs else np.zeros(count)
        for first, after in runs:
            if piece == TUNNEL:
                start, end = anchors[first], anchors[after]
            else:
                start, end = anchors[first] - reaches[first], anchors[after - 1] + reaches[(after - 1) % count]
            points = tuple(index % count for index in range(first, after))
            found.append(Feature(piece, points, start, 0.5 * (start + end) % length, end))
    return found


def without(draft: Draft, feature: Feature, features: list[Feature]) -> Draft:
    """Takes away one of the draft's `features`, with any boost pads in its run-up. The road keeps its shape."""
    gone = [feature]
    if feature.piece.placing == "stunt":
        pads = (other for other in features if other.piece == BOOST_PAD)
        gone += [pad for pad in pads if feature.start - RUN_UP_LENGTH < pad.start < feature.middle]
    entries = list(draft.entries["points"])
    for each in gone:
        for index in each.points:
            cleared = replace(entries[index].item, **settings_of(each.piece, _BLANK_POINT))
            entries[index] = entries[index]._replace(item=cleared)
    return draft.with_entries("points", entries).selecting("points", ())


def settings_of(piece: Piece, point: ControlPoint) -> dict[str, Any]:
    """The point's values for the settings that describe that piece."""
    keys = ("stunt", "size", "turn") if piece.key == "stunt" else (piece.key,)
    return {key: getattr(point, key) for key in keys}
