"""What a stroke of the pointer does: it makes a road, extends one, or redraws part of one."""

from collections.abc import Iterator
from math import ceil
from typing import Literal, NamedTuple

import numpy as np

from models.geometry import curves
from models.geometry.mesh import Array
from models.imports.smoothing import SAMPLE_SPACING, metres_in, resampled
from models.imports.spacing import with_room
from models.tracks.centre_line import MAX_LENGTH
from models.tracks.schema import MAX_COORDINATE

from .draft import Draft
from .joining import bend_between, few_places, first_that_builds, point_like, shares_along, spliced
from .road_path import RoadPath, unit
from .sketch import sketched

Outcome = Literal["new", "extended", "closed", "redrawn", "nothing"]

# A hand's errors are a matter of pixels, so these are multiples of the reach.
MIN_STROKE_REACHES = 2.5
UNDERSHOOT_REACHES = 1.5  # a stroke that stops this far from the road still meets it
OVERSHOOT_REACHES = 4.0  # so does one that runs on this far after touching it
TRACING_REACHES = 0.4  # a stroke this near is still following the road
END_REACHES = 1.5  # a place this far from an open road's end counts as its end
SMOOTHING_REACHES = 0.6
JOIN_REACHES = 1.3
MIN_JOIN_LENGTH = 24.0  # m of the road, and of the stroke, that are given up to the bend between them
JOIN_STRETCHES = (1.0, 1.7, 0.6, 2.6)  # times the usual length of a join, in the order that they are tried
MAX_SMOOTHING_LENGTH = 30.0  # m
# A stroke counts as this much nearer to the way round a circuit that it leaves and rejoins exactly along.
DIRECTION_WEIGHT = 0.3
MAX_REDRAWN_SHARE = 0.9  # of a circuit
# A stroke leaves the road squarely if the cosine of its angle to the road is within this of zero.
SQUARE_COSINE = 0.25

TOO_SHORT = "That stroke is too short. Hold the button down, and draw further."
TOO_LONG = f"That would make the road too long. The limit is {MAX_LENGTH / 1000:.0f} km."
MISSED_THE_ROAD = "Start on the road to redraw part of it, or at one of its ends to extend it."
MISSED_THE_CIRCUIT = "To redraw part of a circuit, start on the road and finish on it."
WHOLE_CIRCUIT = "That would replace the whole circuit. To start again, choose Clear."
FOLLOWED_THE_ROAD = "That stroke follows the road, so there is nothing to change."
STUNT_IN_THE_WAY = "A stunt needs that stretch of road. Start and finish further from it."


class Stroked(NamedTuple):
    draft: Draft
    outcome: Outcome
    message: str  # a sentence for the player: what was done, or why nothing was


class _Contact(NamedTuple):
    """Where one end of a stroke parts from the road."""

    sample: int  # of the stroke, counted from that end
    along: float  # m along the road
    cosine: float  # 1 if the stroke, followed from that end, goes the road's way, and -1 if it goes against it


class _Plan(NamedTuple):
    line: Array  # the part of the stroke that becomes road, in driving order
    leaves: float | None  # m along the road; None if the line is the road's new beginning
    rejoins: float | None  # None if the line is its new ending
    outcome: Outcome


def stroked(draft: Draft, stroke: Array, reach: float) -> Stroked:
    """`stroke` has shape (n, 2), and is on the road where it is within `reach` metres of the road's middle."""
    stroke = np.clip(stroke, -MAX_COORDINATE, MAX_COORDINATE)
    if len(stroke) < 2 or metres_in(stroke, closed=False) < MIN_STROKE_REACHES * max(reach, 1.0):
        return Stroked(draft, "nothing", TOO_SHORT)
    if len(draft.places) < 2 or not np.ptp(draft.places[:, :2], axis=0).any():
        new = sketched(draft, stroke)
        return Stroked(new, "new", "Drew a circuit." if new.settings.closed else "Drew a road.")
    if metres_in(stroke, closed=False) > MAX_LENGTH:
        return Stroked(draft, "nothing", TOO_LONG)
    road = RoadPath(draft)
    reach = max(reach, 0.5 * float(road.outline.width.max()))
    plan = _planned(road, _steadied(stroke, reach), reach)
    if isinstance(plan, str):
        return Stroked(draft, "nothing", plan)
    if not (ways := list(_ways_to_join(road, plan, reach))):
        return Stroked(draft, "nothing", STUNT_IN_THE_WAY)
    if not (joined := first_that_builds(ways)):
        return Stroked(draft, "nothing", TOO_LONG)
    return Stroked(joined.selecting("points", ()), plan.outcome, _report(road, plan, joined))


def _steadied(stroke: Array, reach: float) -> Array:
    line = resampled(stroke, closed=False)
    metres = min(SMOOTHING_REACHES * reach, MAX_SMOOTHING_LENGTH)
    return resampled(curves.blur(line, metres / SAMPLE_SPACING, closed=False), closed=False)


def _planned(road: RoadPath, line: Array, reach: float) -> _Plan | str:
    """What the stroke means, or a sentence that says why it means nothing."""
    apart = _distances_from(road, line, UNDERSHOOT_REACHES * reach)
    if apart.max() < TRACING_REACHES * reach:
        first, last = (road.nearest(end)[0] for end in line[[0, -1]])
        if road.closed or abs(last - first) < road.length - 2.0 * END_REACHES * reach:
            return FOLLOWED_THE_ROAD
    head, tail = _contact(road, line, apart, reach), _contact(road, line[::-1], apart[::-1], reach)
    if head and tail:
        if len(between := line[head.sample : len(line) - tail.sample]) < 3:
            return MISSED_THE_CIRCUIT if road.closed else MISSED_THE_ROAD
        if road.closed:
            return _across_circuit(road, between, head, tail)
        return _across_open_road(road, between, head, tail, reach)
    if road.closed:
        return MISSED_THE_CIRCUIT
    if head:
        return _off_open_road(road, line[head.sample :], head, reach)
    if tail:
        return _off_open_road(road, line[::-1][tail.sample :], tail, reach)
    return MISSED_THE_ROAD


def _distances_from(road: RoadPath, line: Array, farthest: float) -> Array:
    """How far each sample is from the road's middle. Beyond `farthest` m, it is given as infinite."""
    middle = road.at(np.linspace(0.0, road.length, ceil(road.length / SAMPLE_SPACING) + 1))[:, :2]
    return curves.nearest(line, middle, farthest)[1]


def _contact(road: RoadPath, line: Array, apart: Array, reach: float) -> _Contact | None:
    """Where the line's beginning parts from the road, if it is on the road at all."""
    near = apart < reach
    near[0] = apart[0] < UNDERSHOOT_REACHES * reach
    first = int(near.argmax())
    if not near[first] or first > min(OVERSHOOT_REACHES * reach / SAMPLE_SPACING, len(line) / 2):
        return None
    # A stroke that never gets out of reach, as one that irons out a wiggle, parts from the road before its farthest.
    away = np.flatnonzero(apart[first:] > UNDERSHOOT_REACHES * reach)
    inner = slice(len(line) // 4, len(line) - len(line) // 4)
    end = first + int(away[0]) if len(away) else inner.start + int(apart[inner].argmax())
    touching = apart[first : max(end, first + 1)]
    sample = first + int(np.flatnonzero(touching <= max(TRACING_REACHES * reach, touching.min()))[-1])
    along = road.nearest(line[sample])[0]
    span = ceil(reach / SAMPLE_SPACING)
    heading = unit(line[min(sample + 2 * span, len(line) - 1)] - line[max(sample - span, 0)])
    return _Contact(sample, along, float(heading @ road.direction(along)))


def _across_circuit(road: RoadPath, line: Array, head: _Contact, tail: _Contact) -> _Plan | str:
    """Either way round could be replaced. It is the way that the stroke keeps nearer to, and sets off along."""
    onward = (tail.along - head.along) % road.length
    shares = np.linspace(0.0, 1.0, len(line))
    agreement = 0.5 * (head.cosine - tail.cosine)

    def mismatch(metres: float) -> float:
        apart = np.hypot(*(road.at(head.along + metres * shares)[:, :2] - line).T).mean()
        return float(apart * (1.0 - DIRECTION_WEIGHT * agreement * np.sign(metres)))

    # The outer two are for a stroke that goes right round, and on past where it began.
    metres = min(onward + road.length * np.array([0, -1, 1, -2]), key=mismatch)
    if abs(metres) > MAX_REDRAWN_SHARE * road.length:
        return WHOLE_CIRCUIT
    if metres >= 0.0:
        return _Plan(line, head.along, head.along + metres, "redrawn")
    return _Plan(line[::-1], tail.along, tail.along - metres, "redrawn")


def _across_open_road(road: RoadPath, line: Array, head: _Contact, tail: _Contact, reach: float) -> _Plan | str:
    if head.along > tail.along:
        line, head, tail = line[::-1], tail, head
    at_start, at_finish = _end_at(road, head, reach) == "start", _end_at(road, tail, reach) == "finish"
    if at_start and at_finish:
        return _Plan(line[::-1], road.length, 0.0, "closed")
    # A stroke that carries on from an end is an extension, even if it happens to stop on the road.
    short_of_the_road = slice(-ceil(2.0 * reach / SAMPLE_SPACING))
    if at_start and head.cosine < -SQUARE_COSINE:
        return _off_open_road(road, line[short_of_the_road], head, reach)
    if at_finish and tail.cosine > SQUARE_COSINE:
        return _off_open_road(road, line[::-1][short_of_the_road], tail, reach)
    return _Plan(line, None if at_start else head.along, None if at_finish else tail.along, "redrawn")


def _off_open_road(road: RoadPath, line: Array, contact: _Contact, reach: float) -> _Plan | str:
    """`line` starts on the road and does not come back."""
    if len(line) * SAMPLE_SPACING < MIN_STROKE_REACHES * reach:
        return TOO_SHORT
    end = _end_at(road, contact, reach)
    if end == "finish":
        return _Plan(line, road.length, None, "extended")
    if end == "start":
        return _Plan(line[::-1], None, 0.0, "extended")
    # A stroke that leaves squarely shows no direction, so it replaces the shorter part.
    onward = contact.cosine > 0.0 if abs(contact.cosine) > SQUARE_COSINE else contact.along > 0.5 * road.length
    return _Plan(line, contact.along, None, "redrawn") if onward else _Plan(line[::-1], None, contact.along, "redrawn")


def _end_at(road: RoadPath, contact: _Contact, reach: float) -> Literal["start", "finish"] | None:
    if min(contact.along, road.length - contact.along) > END_REACHES * reach:
        return None
    return "start" if contact.along < 0.5 * road.length else "finish"


def _ways_to_join(road: RoadPath, plan: _Plan, reach: float) -> Iterator[Draft]:
    length = metres_in(plan.line, closed=False)
    for stretch in JOIN_STRETCHES:
        join = min(stretch * max(MIN_JOIN_LENGTH, JOIN_REACHES * reach), 0.4 * length)
        leaves, rejoins = plan.leaves, plan.rejoins
        first, last = 0.0, length  # m along the line
        if leaves is not None:
            leaves, overrun = _cut(road, plan, leaves, -join)
            first = join + overrun
        if rejoins is not None:
            rejoins, overrun = _cut(road, plan, rejoins, join)
            last = length - join - overrun
        if first < last and (plan.outcome == "closed" or _are_in_order(road, leaves, rejoins)):
            samples = np.rint(np.array([first, last]) / length * (len(plan.line) - 1)).astype(int)
            yield _joined(road, plan.line, slice(samples[0], samples[1] + 1), leaves, rejoins)


def _are_in_order(road: RoadPath, leaves: float | None, rejoins: float | None) -> bool:
    """Whether two cuts have some road between them, and leave some."""
    return leaves is None or rejoins is None or 0.0 < rejoins - leaves < road.length - MIN_JOIN_LENGTH


def _cut(road: RoadPath, plan: _Plan, contact: float, join: float) -> tuple[float, float]:
    """Where to cut the road, `join` m on from a contact, and how many metres that falls inside the stroke.

    The cut spares the start line, and any stunt or other feature that the stroke does not bypass.
    """
    if plan.outcome != "redrawn":
        return contact, 0.0
    outward = np.sign(join)
    laps = road.laps_to(contact - 0.5 * road.length)
    spared = road.fixed & (outward * (road.anchors + laps - contact) >= 0.0)
    inner_ends = (road.spans + laps[:, None])[:, 0 if join > 0.0 else 1]
    room = min(abs(join), (outward * (inner_ends - contact) - road.margins)[spared].min(initial=np.inf))
    return float(contact + outward * room), float(max(0.0, -room))


def _joined(road: RoadPath, line: Array, used: slice, leaves: float | None, rejoins: float | None) -> Draft:
    parts = [line[used]]
    directions = curves.tangents(line, closed=False)[used]
    if leaves is not None:
        parts.insert(0, bend_between(road.at(leaves)[:2], road.direction(leaves), line[used][0], directions[0]))
    if rejoins is not None:
        parts.append(bend_between(line[used][-1], directions[-1], road.at(rejoins)[:2], road.direction(rejoins)))
    places = few_places(with_room(resampled(np.vstack(parts), closed=False), closed=False).line)
    shares = shares_along(places)
    ends = [along for along in (leaves, rejoins) if along is not None]
    heights = np.interp(shares, (0.0, 1.0), road.at([ends[0], ends[-1]])[:, 2])
    # Each new point is like the old road at the same share of the way, or else like the road that it joins.
    models = np.interp(shares, (0.0, 1.0), (ends[0], max(ends)))
    points = [
        point_like(road.point_before(along), (x, y, z))
        for (x, y), z, along in zip(places, heights, models, strict=True)
    ]
    # The road itself has the points at which the new stretch meets it.
    return spliced(road, leaves, rejoins, points[0 if leaves is None else 1 : None if rejoins is None else -1])


def _report(road: RoadPath, plan: _Plan, joined: Draft) -> str:
    if plan.outcome == "closed":
        return "Joined the ends into a circuit."
    if plan.outcome == "extended":
        return f"Extended the road by {RoadPath(joined).length - road.length:,.0f} m."
    replaced = (road.length if plan.rejoins is None else plan.rejoins) - (plan.leaves or 0.0)
    lost = _stunt_count(road.draft) - _stunt_count(joined)
    if not lost:
        return f"Redrew {replaced:,.0f} m of the road."
    return f"Redrew {replaced:,.0f} m of the road, and took out {'its stunt' if lost == 1 else f'its {lost} stunts'}."


def _stunt_count(draft: Draft) -> int:
    return sum(bool(point.stunt or point.jump) for point in draft.file.points)
