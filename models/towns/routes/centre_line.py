"""Smooths the middles of streets into a line that a car can follow.

The line is a springy strip, tied to the streets. It bends as little as it can, and the ties stiffen as it strays
towards a kerb. So it irons out a map's small kinks, rounds a junction, and still goes round a roundabout.
"""

from typing import NamedTuple

import numpy as np

from models.geometry import curves
from models.geometry.mesh import Array
from models.geometry.neighbours import pairs_within

from .street_line import StreetLine

STEP = 2.0  # m between points
PASSES = 9
FIRST_BLUR = 1.6  # points; it gives each corner a direction to begin from
# A tie's stiffness is given as the length of line over which it lets a kink spread.
LOOSE_SPREAD = 13.0  # m, on the middle of the street
TIGHT_SPREAD = 5.5  # m, where the line has used all its slack
KERB_MARGIN = 1.3  # m from the kerb at which the slack is used up
MIN_SLACK = 0.6  # m
MAX_SLACK = 2.4  # m
EASY_RADIUS = 8.0  # m; the strip is stiffer in a tighter corner, which opens it out
MAX_STIFFENING = 2.0
MIN_RADIUS = 5.0  # m; no car can be raced round a tighter corner
MAX_CORNER_CUT = 1.0  # m beyond a street's edge that the line may go, since a junction's kerbs are rounded
MAX_MOVE = 0.35  # share of a corner's radius that a point may move in one pass
PASS_BLUR = 0.8  # points; it stops a ripple from growing from pass to pass
SEARCH = np.arange(-12.0, 12.5, 1.0)  # m along the streets, where a point's nearest place on them is looked for
WRAP_POINTS = 48  # a circuit is solved as an open line with this many points repeated at each end
MIN_SEPARATION = 7.0  # m between two parts of a route, which leaves room for a car and a barrier on each
SAME_STRETCH = 20.0  # m along the line, within which points are not two parts
LENIENCY = 0.7  # share of the least radius and separation that a stored route must have
LEVEL_GAP = 4.0  # m of height that put two parts on different levels


class CentreLine(NamedTuple):
    """Evenly spaced points."""

    xy: Array
    distances: Array  # of each point, along the StreetLine
    closed: bool

    @property
    def left(self) -> Array:
        return np.asarray(curves.tangents(self.xy, self.closed)[:, ::-1] * (-1, 1))

    @property
    def curvature(self) -> Array:
        return curves.curvature(self.xy, self.closed)

    @property
    def length(self) -> float:
        return float(curves.distances(self.xy)[-1 if self.closed else -2])

    def resampled(self, count: int, lap: float) -> "CentreLine":
        """`lap` is the StreetLine's length."""
        known = curves.distances(self.xy)
        at = np.linspace(0.0, self.length, count, endpoint=not self.closed)
        distances = np.interp(at, known, np.append(self.distances, self.distances[0] + lap))
        return CentreLine(curves.resample(self.xy, at, known), distances, self.closed)

    def beginning_at(self, distance: float, lap: float) -> "CentreLine":
        """The same circuit, from the point nearest to that distance."""
        first = int(np.abs((self.distances - distance + 0.5 * lap) % lap - 0.5 * lap).argmin())
        distances = np.concatenate([self.distances[first:], self.distances[:first] + lap])
        return CentreLine(curves.following(self.xy, first), distances, self.closed)

    def reversed(self) -> "CentreLine":
        """A circuit keeps its first point."""
        order = np.roll(np.arange(len(self.xy))[::-1], 1 if self.closed else 0)
        return CentreLine(self.xy[order], self.distances[order], self.closed)

    def bent_towards(self, offsets: Array, spread: Array) -> "CentreLine":
        """The least bent line that is tied to those lateral offsets."""
        curvature = self.curvature
        stiffness = (curves.blur(np.abs(curvature), 2.0) * EASY_RADIUS).clip(1.0, MAX_STIFFENING) ** 2
        squared_step = (self.length / len(self.xy)) ** 2
        columns = [curvature * squared_step, stiffness, offsets, (squared_step / spread**2) ** 2]
        if self.closed:
            moves = _least_bent(*(np.pad(column, WRAP_POINTS, "wrap") for column in columns))[WRAP_POINTS:-WRAP_POINTS]
        else:
            moves = _least_bent(*columns)
        # The sums hold only for small moves, and a large one would fold the inside of a corner.
        moves *= curves.smooth_below(MAX_MOVE / np.maximum(MAX_MOVE, np.abs(moves * curvature)), 4)
        return self._replace(xy=_without_ripples(self.xy + self.left * moves[:, None], self.closed))


def smooth_line(streets: StreetLine, first: float, last: float) -> CentreLine:
    """Between those distances."""
    count = round((last - first) / STEP)
    distances = np.linspace(first, last, count, endpoint=not streets.closed)
    line = CentreLine(curves.blur(streets.at(distances)[:, :2], FIRST_BLUR, streets.closed), distances, streets.closed)
    ties = np.full(count, TIGHT_SPREAD**-4)
    for _ in range(PASSES):
        line = line.resampled(count, streets.length)
        # Each point is tied to where it began. The nearest place would let a hairpin slide back down its own legs.
        offsets = ((streets.at(line.distances)[:, :2] - line.xy) * line.left).sum(axis=1)
        slack = (_half_widths(line, streets) - KERB_MARGIN).clip(MIN_SLACK, MAX_SLACK)
        # Taking half of each change stops the ties from swinging between loose and tight.
        ties = 0.5 * (ties + LOOSE_SPREAD**-4 + (_from_the_middle(line, streets) / slack) ** 2 * TIGHT_SPREAD**-4)
        line = line.bent_towards(offsets, ties**-0.25)
    return line.resampled(count, streets.length)


def is_drivable(line: CentreLine, streets: StreetLine) -> bool:
    """It asks less than a plan does, since a line that ends elsewhere is smoothed a little differently."""
    too_tight = np.abs(line.curvature).max() > 1.0 / (LENIENCY * MIN_RADIUS)
    return not too_tight and not len(meetings(line, streets, LENIENCY * MIN_SEPARATION)[0])


def tight_corners(line: CentreLine, streets: StreetLine) -> Array:
    """The distances at which no car could be raced round without leaving the street."""
    astray = _from_the_middle(line, streets) > _half_widths(line, streets) + MAX_CORNER_CUT
    return np.asarray(line.distances[astray | (np.abs(line.curvature) > 1.0 / MIN_RADIUS)])


def meetings(line: CentreLine, streets: StreetLine, separation: float = MIN_SEPARATION) -> tuple[Array, Array]:
    """The earlier and the later distance of each place where the line crosses or nearly touches itself."""
    first, second, _ = pairs_within(line.xy, line.xy, separation)
    heights = streets.at(line.distances)[:, 2]
    apart = (second - first) * line.length / len(line.xy)
    if line.closed:
        apart = np.minimum(apart, line.length - apart)
    meet = (apart > SAME_STRETCH) & (np.abs(heights[first] - heights[second]) < LEVEL_GAP)
    return line.distances[first[meet]], line.distances[second[meet]]


def _without_ripples(xy: Array, closed: bool) -> Array:
    """A blur draws a corner inwards, so the smooth part of what it took away is put back."""
    blurred = curves.blur(xy, PASS_BLUR, closed)
    return np.asarray(blurred + curves.blur(xy - blurred, PASS_BLUR, closed))


def _half_widths(line: CentreLine, streets: StreetLine) -> Array:
    return 0.5 * streets.each(line.distances, lambda street: street.width)


def _from_the_middle(line: CentreLine, streets: StreetLine) -> Array:
    """m from each point to the middle of its street."""
    steps = streets.at(line.distances[:, None] + SEARCH)[..., :2] - line.xy[:, None]
    return np.asarray(np.sqrt((steps * steps).sum(axis=2).min(axis=1)))


def _least_bent(bends: Array, stiffness: Array, targets: Array, ties: Array) -> Array:
    """The moves that minimise stiffness * (bend + their second difference)^2 + ties * (move - target)^2."""
    stiffness = np.pad(stiffness[1:-1], 2)
    moments = stiffness * np.pad(bends, 1)
    before, here, after = stiffness[:-2], stiffness[1:-1], stiffness[2:]
    loads = ties * targets - (moments[:-2] - 2.0 * moments[1:-1] + moments[2:])
    return _solve_banded(before + 4.0 * here + after + ties, -2.0 * (here + after), after, loads)


def _solve_banded(diagonal: Array, first_band: Array, second_band: Array, loads: Array) -> Array:
    """Gaussian elimination for a symmetric matrix with two bands each side of its diagonal, which numpy lacks."""
    pivots, near, far, right = ([*column.tolist(), 0.0, 0.0] for column in (diagonal, first_band, second_band, loads))
    for row in range(len(diagonal)):
        near_share, far_share = near[row] / pivots[row], far[row] / pivots[row]
        pivots[row + 1] -= near_share * near[row]
        near[row + 1] -= near_share * far[row]
        pivots[row + 2] -= far_share * far[row]
        right[row + 1] -= near_share * right[row]
        right[row + 2] -= far_share * right[row]
    solved = [0.0] * len(pivots)
    for row in reversed(range(len(diagonal))):
        solved[row] = (right[row] - near[row] * solved[row + 1] - far[row] * solved[row + 2]) / pivots[row]
    return np.array(solved[:-2])
