"""Many lines held end to end in long arrays, so that points along all of them are found at once."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from models.geometry.mesh import Array
from models.geometry.neighbours import spans

LINE_GAP = 1.0  # m of the running distance that is left between one line and the next
TANGENT_REACH = 1.5  # m either way, over which a line's direction is taken


class Lines:
    def __init__(self, lines: Sequence[Array]) -> None:
        """Each is (n, 2) or (n, 3), with n of 2 or more. Distances are measured on the map."""
        counts = np.array([len(line) for line in lines], int)
        self.points = np.zeros((counts.sum(), 3))
        if len(lines):
            given = np.concatenate(lines)
            self.points[:, : given.shape[1]] = given
        self.owners = np.arange(len(lines)).repeat(counts)
        firsts = np.cumsum(counts) - counts
        steps = np.hypot(*np.diff(self.points[:, :2], axis=0, prepend=self.points[:1, :2]).T)
        steps[firsts] = LINE_GAP
        self._running = np.cumsum(steps)
        self._starts = self._running[firsts]
        self.lengths = self._running[firsts + counts - 1] - self._starts
        self.distances = self._running - self._starts[self.owners]
        """Of each of `points`, along its own line."""

    def __len__(self) -> int:
        return len(self.lengths)

    def at(self, lines: Array, distances: ArrayLike) -> Array:
        """(n, 3) points, at those distances along those lines."""
        if not len(lines):
            return np.zeros((0, 3))
        running = self._starts[lines] + np.clip(distances, 0.0, self.lengths[lines])
        return np.column_stack([np.interp(running, self._running, values) for values in self.points.T])

    def ahead(self, lines: Array, distances: Array) -> Array:
        """Level unit vectors along the lines."""
        along = self.at(lines, distances + TANGENT_REACH) - self.at(lines, distances - TANGENT_REACH)
        along[:, 2] = 0.0
        return np.asarray(along / (np.hypot(along[:, :1], along[:, 1:2]) + 1e-9))

    def beside(self, lines: Array, distances: Array, left: ArrayLike) -> Array:
        """Points that are so many metres to the left of the lines."""
        offsets = leftwards(self.ahead(lines, distances)) * np.asarray(left)[..., None]
        return np.asarray(self.at(lines, distances) + offsets)


def spaced(firsts: ArrayLike, lasts: Array, spacing: float, at_least: int = 0) -> tuple[Array, Array, Array]:
    """Cuts each range into equal steps of about `spacing`. Gives each step's range, its middle and its length."""
    firsts = np.broadcast_to(firsts, lasts.shape)
    counts = np.where(lasts > firsts, np.maximum(np.rint((lasts - firsts) / spacing), at_least), 0).astype(int)
    ranges, steps = spans(np.zeros_like(counts), counts)
    lengths = (lasts - firsts)[ranges] / counts[ranges]
    return ranges, firsts[ranges] + (steps + 0.5) * lengths, lengths


def leftwards(ahead: Array) -> Array:
    left = np.zeros_like(ahead)
    left[..., 0], left[..., 1] = -ahead[..., 1], ahead[..., 0]
    return left


def heading_of(ahead: Array) -> Array:
    return np.asarray(np.arctan2(-ahead[..., 0], ahead[..., 1]))


def patches_between(starts: Array, ends: Array, width: ArrayLike) -> Array:
    """(n, 4, 3) corners of strips, anticlockwise."""
    left = leftwards(ends - starts)
    left *= 0.5 * np.asarray(width)[..., None] / (np.hypot(left[:, :1], left[:, 1:2]) + 1e-9)
    return np.stack([starts + left, starts - left, ends - left, ends + left], axis=1)
