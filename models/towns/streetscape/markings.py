"""The paint on a town's streets."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from models.geometry.mesh import Array
from models.geometry.neighbours import pairs_within, spans

from ..ground import CARRIAGEWAY, Cover
from ..site import Site
from ..street import Level, StreetKind
from .junctions import CROSSING_LENGTH, Approaches, Crossings
from .lines import spaced
from .streetscape import Paint
from .survey import Survey

LINE_WIDTH = 0.16  # m
DASH_LENGTH = 3.0  # m
DASH_SPACING = 9.0  # m
PIECE_LENGTH = 5.0  # m of an unbroken line that is straight
EDGE_INSET = 0.55  # m from the edge of a street, which its kerb overlaps, to its edge line
MIN_MARKED_WIDTH = 5.8  # m
MIN_LANE_WIDTH = 2.6  # m
STOP_LINE_DEPTH = 0.45  # m
TOOTH_SIZE = (0.55, 0.7)  # m across and along, of the triangles that make a give-way line
TOOTH_SPACING = 0.8  # m
STRIPE_WIDTH = 0.5  # m, of a zebra crossing's stripes, and of the gaps between them
ARROW_SPACING = 70.0  # m
MIN_ARROW_ROOM = 18.0  # m of street
CROSSING_GAP = 4.2  # m from the middle of a crossing, within which no line's middle lies
SAME_LEVEL = 2.0  # m


class Marks(NamedTuple):
    """Patches in the frames of their streets."""

    streets: Array  # (n,)
    along: Array  # (n, 4) m from the street's start
    left: Array  # (n, 4) m from its middle


def _bars(
    streets: Array, along: Array, left: ArrayLike, length: ArrayLike, width: ArrayLike, tip: float = 1.0
) -> Marks:
    """Centred there. `tip` is the share of its width that each has at its far end. A negative `length` turns it."""
    lengths = np.asarray(length)[..., None]
    across = np.asarray(width)[..., None] * np.sign(lengths) * (0.5, -0.5, -0.5 * tip, 0.5 * tip)
    lefts = np.broadcast_to(np.asarray(left)[..., None] + across, (len(streets), 4))
    return Marks(streets, along[:, None] + lengths * (-0.5, -0.5, 0.5, 0.5), lefts)


def _joined(groups: list[Marks]) -> Marks:
    return Marks(*map(np.concatenate, zip(*groups, strict=True)))


def street_markings(site: Site, survey: Survey, crossings: Crossings, approaches: Approaches) -> tuple[Array, Array]:
    """(n, 4, 3) patches, and the Paint of each."""
    marked = (survey.surfaces == Cover.ASPHALT) & (survey.kinds <= StreetKind.RESIDENTIAL)
    stops = survey.setbacks.copy()
    stops[approaches.arms] = survey.along_arm(approaches.arms, approaches.along)
    firsts, lasts = stops[::2], np.where(marked, survey.lengths - stops[1::2], 0.0)
    lines = _joined([*_long_lines(survey, firsts, lasts), *_arrows(survey, firsts, lasts)])
    lines = _clear_of_others(lines, survey, crossings)
    marks = _joined(
        [lines, *_junction_lines(survey, approaches, marked, site.drives_on_left), _zebras(survey, crossings)]
    )
    corners = survey.lines.beside(marks.streets.repeat(4), marks.along.ravel(), marks.left.ravel())
    found = site.probe.at(corners)
    corners[:, 2] = found.heights
    on_the_street = np.isin(found.covers, CARRIAGEWAY).reshape(-1, 4).all(axis=1)
    paints = np.where(survey.levels[marks.streets] == Level.TUNNEL, Paint.TUNNEL_LINE, Paint.LINE)
    return corners.reshape(-1, 4, 3)[on_the_street], paints[on_the_street]


def _lane_counts(survey: Survey) -> Array:
    return np.asarray(np.clip(survey.lanes, 1, (2.0 * survey.half_widths / MIN_LANE_WIDTH).astype(int).clip(1)))


def _long_lines(survey: Survey, firsts: Array, lasts: Array) -> list[Marks]:
    wide = 2.0 * survey.half_widths >= MIN_MARKED_WIDTH
    lanes = np.where(wide, _lane_counts(survey), 1)
    streets, before = spans(np.ones(len(lanes), int), lanes)
    inner = survey.half_widths - EDGE_INSET
    lefts = inner[streets] * (2.0 * before / lanes[streets] - 1.0)
    # A street with several lanes each way has an unbroken line between its two directions.
    unbroken = ~survey.one_way[streets] & (lanes[streets] > 2) & (before == lanes[streets] // 2)
    line, along, _ = spaced(firsts[streets], np.where(unbroken, 0.0, lasts[streets]), DASH_SPACING)
    dashes = _bars(streets[line], along, lefts[line], DASH_LENGTH, LINE_WIDTH)

    is_open_road = (survey.pavements == 0.0) & (survey.kinds <= StreetKind.SECONDARY)
    edged = np.flatnonzero(wide & (is_open_road | (survey.levels == Level.TUNNEL)))
    streets = np.concatenate([streets[unbroken], edged, edged])
    lefts = np.concatenate([lefts[unbroken], inner[edged], -inner[edged]])
    line, along, lengths = spaced(firsts[streets], lasts[streets], PIECE_LENGTH, at_least=1)
    return [dashes, _bars(streets[line], along, lefts[line], lengths, LINE_WIDTH)]


def _arrows(survey: Survey, firsts: Array, lasts: Array) -> list[Marks]:
    has_arrows = survey.one_way & ~survey.roundabout & (survey.kinds > StreetKind.MOTORWAY)
    has_arrows &= lasts - firsts > MIN_ARROW_ROOM
    streets, along, _ = spaced(firsts, np.where(has_arrows, lasts, 0.0), ARROW_SPACING, at_least=1)
    lanes = np.where(2.0 * survey.half_widths >= MIN_MARKED_WIDTH, _lane_counts(survey), 1)[streets]
    row, lane = spans(np.zeros_like(lanes), lanes)
    streets, along = streets[row], along[row]
    lefts = (survey.half_widths[streets] - EDGE_INSET) * ((2.0 * lane + 1.0) / lanes[row] - 1.0)
    return [_bars(streets, along - 0.8, lefts, 2.6, 0.2), _bars(streets, along + 1.3, lefts, 1.6, 0.85, tip=0.0)]


def _clear_of_others(marks: Marks, survey: Survey, crossings: Crossings) -> Marks:
    """Without those on a crossing, or on another street, as where two merge."""
    middles = survey.lines.beside(marks.streets, marks.along.mean(axis=1), marks.left.mean(axis=1))
    kept = np.ones(len(middles), bool)
    pairs = survey.beside(middles, 0.0)
    within_its_length = (pairs.along > 0.5) & (pairs.along < survey.lengths[pairs.streets] - 0.5)
    level = np.abs(pairs.heights - middles[pairs.places, 2]) < SAME_LEVEL
    kept[pairs.places[within_its_length & level & (pairs.streets != marks.streets[pairs.places])]] = False
    on_middle_line = survey.lines.at(marks.streets, marks.along.mean(axis=1))
    kept[pairs_within(on_middle_line, survey.lines.at(*crossings), CROSSING_GAP)[0]] = False
    return Marks(*(values[kept] for values in marks))


def _junction_lines(survey: Survey, approaches: Approaches, marked: Array, drives_on_left: bool) -> list[Marks]:
    streets, along, forwards = approaches.streets, approaches.along, approaches.forwards
    # Each runs from the kerb on the driver's own side to the middle, or right across a one-way street.
    side = forwards * (1.0 if drives_on_left else -1.0)
    outer = survey.half_widths[streets] - EDGE_INSET
    inner = np.where(survey.one_way[streets], -outer, 0.0)
    unbroken = marked[streets] & (approaches.has_lights | approaches.stops)
    row, across, widths = spaced(inner, np.where(unbroken, outer, inner), 2.5, at_least=1)
    bars = _bars(streets[row], along[row], side[row] * across, STOP_LINE_DEPTH, widths)
    row, across, _ = spaced(inner, np.where(marked[streets] & ~unbroken, outer, inner), TOOTH_SPACING)
    width, length = TOOTH_SIZE
    return [bars, _bars(streets[row], along[row], side[row] * across, -forwards[row] * length, width, tip=0.0)]


def _zebras(survey: Survey, crossings: Crossings) -> Marks:
    reach = survey.half_widths[crossings.streets] - EDGE_INSET + 0.25
    row, lefts, _ = spaced(-reach, reach, 2.0 * STRIPE_WIDTH)
    return _bars(crossings.streets[row], crossings.along[row], lefts, CROSSING_LENGTH, STRIPE_WIDTH)
