"""A walk that gives the same numbers, to the last bit, on every platform.

IEEE 754 fixes the results of adding, multiplying, dividing and square roots, but not those of `sin`, `hypot` or `**`.
`sum` changed in Python 3.12, and a compiler may fuse the steps of a product of two complex numbers. So the daily road
is made without any of those.
"""

from functools import lru_cache
from math import radians

import numpy as np

from models.geometry.mesh import Array
from models.tracks.walk import Walk

SERIES_TERMS = 26  # which is enough for 13 decimal places at half a turn
# Places this near each other along the road may also be near on the map, as in a hairpin. It is a multiple of the
# clearance.
NEIGHBOURHOOD = 2.6
OVERPASS_HEIGHT = 9.0  # m
MAX_OVERPASS_COSINE = 0.6  # of the angle between two roads that cross


@lru_cache(maxsize=64)  # A walk asks for each heading several times.
def direction(degrees: float) -> complex:
    """The unit vector at that angle left of +X, from the Taylor series of the sine and the cosine."""
    angle = radians((degrees + 180.0) % 360.0 - 180.0)
    x = y = 0.0
    term_x, term_y = 1.0, 0.0
    for order in range(1, SERIES_TERMS):
        x += term_x
        y += term_y
        term_x, term_y = -term_y * angle / order, term_x * angle / order
    return complex(x, y)


def squared_gaps(places: Array, others: Array) -> Array:
    """The square of the distance on the map from each of `places`, a row each, to each of `others`."""
    east = places[:, None, 0] - others[:, 0]
    north = places[:, None, 1] - others[:, 1]
    return np.asarray(east * east + north * north)


class PortableWalk(Walk):
    max_vertex_angle = 50.0  # so that the trail keeps near a wide corner's arc
    sections = 0  # how many have been added
    may_cross = False  # whether it may pass over itself

    @property
    def place(self) -> complex:
        return self._place

    def keeps_clear(self, since: int, clearance: float, is_lap: bool = False) -> bool:
        """Whether its trail from the index `since` stays `clearance` m from the trail before that.

        A section is not checked against itself, so that it can be a spiral. With `is_lap`, the trail ends at its start.
        """
        trail = np.array(self.trail)
        ahead, along = self.trail_directions()
        apart = along[since:, None] - along[:since]
        if is_lap:
            apart = np.minimum(apart, along[-1] - apart)
        too_near = squared_gaps(trail[since:], trail[:since]) < clearance * clearance
        later, earlier = np.nonzero(too_near & (apart > NEIGHBOURHOOD * clearance))
        if not self.may_cross:
            return not len(later)
        later = later + since
        cosines = ahead[later, 0] * ahead[earlier, 0] + ahead[later, 1] * ahead[earlier, 1]
        rises = np.abs(trail[later, 2] - trail[earlier, 2])
        return bool(((rises > OVERPASS_HEIGHT) & (np.abs(cosines) < MAX_OVERPASS_COSINE)).all())

    def trail_directions(self) -> tuple[Array, Array]:
        """For each place on the trail, the unit vector of the way on, and the metres from the first place."""
        steps = np.diff(np.array(self.trail)[:, :2], axis=0)
        steps = np.concatenate([steps, steps[-1:]])
        lengths = np.sqrt(steps[:, 0] * steps[:, 0] + steps[:, 1] * steps[:, 1])
        return steps / np.maximum(lengths, 1e-9)[:, None], np.cumsum(lengths) - lengths

    def _direction(self, degrees: float) -> complex:
        return direction(degrees)

    def _half_tangent(self, degrees: float, pieces: int) -> float:
        half = direction(degrees / pieces / 2.0)
        return half.imag / half.real
