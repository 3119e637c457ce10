"""Drops a stunt, a pad or a checkpoint on the road, or says why it will not fit. A landmark goes beside it."""

from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from msgspec.structs import replace

from models.cars.spec import Car
from models.formats.files import Source
from models.scenery.kit import KINDS
from models.tracks.circuit import Circuit, RoadError
from models.tracks.outline import outline
from models.tracks.road import LEFT, RIGHT, SIGNS, Road, Stunt
from models.tracks.schema import Landmark, track_text
from models.tracks.speeds import speed_profile
from models.tracks.stunt_speeds import minimum_speeds

from . import edits
from .along_road import with_point_along
from .draft import Draft
from .features import Feature, features_of
from .pieces import BOOST_PAD, JUMP, Piece
from .road_path import RoadPath
from .stunt_room import road_needed, rooms_beyond_the_finish, rooms_for

# A newcomer is counted on to corner at only this share of the best speed.
NEWCOMER_PACE = 0.75
# Boost pads go this far before a stunt, one by one, until the car is fast enough.
PAD_DISTANCES = (edits.INNER_HOLD_DISTANCE, edits.OUTER_HOLD_DISTANCE)  # m
LANDMARK_CLEARANCE = 1.0  # m behind the barrier
FINISH_REACH = 25.0  # m before a stage's finish, from which a stunt goes on new road beyond it


class Drop(NamedTuple):
    draft: Draft | None  # with the piece's points selected; None if it does not fit
    note: str = ""  # why it does not fit, or what else was done
    road: Road | None = None  # the whole road, built, if a stunt reshaped it


def dropped(draft: Draft, piece: Piece, along: float, car: Car, settings: dict[str, Any] | None = None) -> Drop:
    """`along` is in metres along the outline. `settings` replace the piece's usual ones."""
    settings = settings or {piece.key: piece.value}
    for feature in features_of(draft.file, outline(draft.file)):
        if feature.piece.placing == "stunt" and feature.start < along < feature.end:
            return Drop(None, f"There is a {feature.piece.name} here.")
    if piece.placing == "mark":
        marked = with_point_along(draft, along)
        if getattr(marked.selected_items[0], piece.key):
            return Drop(None, f"There is a {piece.name} here.")
        return Drop(edits.changed(marked, **settings))
    problems = []
    rooms, at_the_end = rooms_for(draft, along, settings), rooms_beyond_the_finish(draft, along, settings)
    is_at_the_finish = along > RoadPath(draft).length - FINISH_REACH
    for room in chain(at_the_end, rooms) if is_at_the_finish else chain(rooms, at_the_end):
        try:
            return _with_run_up(room, piece, car)
        except RoadError as error:
            problems.append(error.problem)
    return Drop(None, _why_not(draft, piece, settings, problems))


def beside_the_road(landmark: Landmark, road: Road) -> Landmark:
    """The landmark, moved straight out to just behind the nearer barrier."""
    xy = np.array([landmark.x, landmark.y])
    sample = int(road.locate(xy[None])[0][0])
    side = LEFT if (xy - road.centre[sample, :2]) @ road.left[sample] > 0.0 else RIGHT
    metres = SIGNS[side, 0] * (road.barrier[side, sample] + KINDS[landmark.kind].radius + LANDMARK_CLEARANCE)
    x, y = map(edits.fit_coordinate, road.centre[sample, :2] + metres * road.left[sample])
    return replace(landmark, x=x, y=y)


def _why_not(draft: Draft, piece: Piece, settings: dict[str, Any], problems: list[str]) -> str:
    if not problems:
        metres = 10 * round(road_needed(draft, settings) / 10)
        return f"A {piece.name} needs {metres} m of road, clear of the start and other stunts."
    try:
        _built(draft)
    except RoadError:
        return "Mend the marked mistake first."
    if draft.settings.reverse:
        return f"A {piece.name} cannot go on a reversed road. Press Reverse first."
    return f"The road is too cramped here for a {piece.name}. Try a more open stretch."


def _built(draft: Draft) -> Circuit:
    """Raises RoadError."""
    return Circuit(Source("draft.toml", track_text(draft.file)))


def _with_run_up(draft: Draft, piece: Piece, car: Car) -> Drop:
    """Adds boost pads before the selected stunt until the car is fast enough for it. Raises RoadError."""
    track = _built(draft)
    note = ""
    for metres in PAD_DISTANCES:
        if piece == JUMP or not _is_too_slow(track, draft, car):
            return Drop(draft, note, track.road)
        draft = _with_pad(draft, _selected_stunt(draft).start - metres)
        track = _built(draft)
        note = f"With {'two boost pads' if note else 'a boost pad'}, so that the {car.name} is fast enough."
    if _is_too_slow(track, draft, car):
        note = f"The {car.name} may be too slow here. A longer straight before it would help."
    return Drop(draft, note, track.road)


def _selected_stunt(draft: Draft) -> Feature:
    features = features_of(draft.file, outline(draft.file))
    return next(each for each in features if each.piece.placing == "stunt" and draft.selected[0] in each.points)


def _with_pad(draft: Draft, along: float) -> Draft:
    """The pad is before the selected points, which stay selected."""
    padded = edits.changed(with_point_along(draft, max(along, 0.0)), **{BOOST_PAD.key: True})
    added = len(padded.places) - len(draft.places)
    return padded.selecting("points", [index + added for index in draft.selected])


def _is_too_slow(track: Circuit, draft: Draft, car: Car) -> bool:
    """Whether the selected stunt needs more speed than a newcomer has at the start, or in some corner before it."""
    road = track.road
    settings = track.car_in_weather(car.settings)
    needed = minimum_speeds(road, settings)
    allowed = np.where(
        road.stunt == Stunt.NONE, NEWCOMER_PACE * speed_profile(road, track.route.line, settings), np.inf
    )
    allowed[0] = 0.0
    middle = round(road.nearest(draft.places[list(draft.selected)].mean(axis=0)) / road.spacing)
    # Working back from the stunt, its run-up begins where a car could start from rest.
    backwards = np.arange(middle, -1, -1)
    from_rest = (needed[backwards] == 0.0) & (road.stunt[backwards] == Stunt.NONE)
    run_up = backwards[: from_rest.argmax()] if from_rest.any() else backwards
    return bool((needed[run_up] > allowed[run_up]).any())
