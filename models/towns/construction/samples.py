"""All the points of all the links, as columns of numbers."""

from collections.abc import Sequence

import numpy as np

from models.geometry.mesh import Array
from models.towns.street import LEDGE_WIDTH

from .network import Link, distances_along, find_tapers

MIN_GAP = 0.5  # m beside a street, within which another cannot be at a different height
WALL_THICKNESS = 0.4  # m of a parapet, or of a tunnel's wall


class Samples:
    """A link's points are consecutive rows. At a junction, each link that ends there has a row of its own."""

    def __init__(self, links: Sequence[Link]) -> None:
        self.links = links
        counts = np.array([len(link.points) for link in links])
        self.link = np.repeat(np.arange(len(links)), counts)
        self.lasts = counts.cumsum() - 1  # for each link, the row of its last point
        self.firsts = self.lasts - counts + 1
        self.xy = np.concatenate([link.points for link in links])
        self.half_width = 0.5 * self._of_link("width")
        self._widen_tapers()
        self.pavement = self._of_link("pavement")
        self.layer = self._of_link("layer")
        self.margin = np.where(
            self.layer == 0, MIN_GAP, LEDGE_WIDTH + WALL_THICKNESS
        )  # m that it takes beyond its edge
        self.kind = self._of_link("kind")
        self.surface = self._of_link("surface")
        rows = np.arange(len(self.xy))
        self.next = np.minimum(rows + 1, self.lasts[self.link])  # At a link's end, it is the row itself.
        self.previous = np.maximum(rows - 1, self.firsts[self.link])
        along = self.xy[self.next] - self.xy[self.previous]
        self.ahead = along / (np.hypot(along[:, :1], along[:, 1:]) + 1e-9)
        self.junction = np.full(len(rows), -1)  # -1 for a point between a link's ends
        self.junction[self.firsts] = [link.start for link in links]
        self.junction[self.lasts] = [link.end for link in links]
        self.twin = self._twins()  # the next of the rows at the same junction, round in a ring; or the row itself

    def __len__(self) -> int:
        return len(self.xy)

    def _of_link(self, field: str) -> Array:
        return np.asarray(np.array([getattr(link.style, field) for link in self.links])[self.link])

    def _widen_tapers(self) -> None:
        firsts = dict(zip(self.links, self.firsts.tolist(), strict=True))
        for taper in find_tapers(self.links):
            along = distances_along(taper.link.points)
            from_its_end = along if taper.at_its_start else along[-1] - along
            rows = firsts[taper.link] + np.arange(len(along))
            widened = 0.5 * taper.link.style.width + taper.step * (1.0 - from_its_end / taper.length)
            self.half_width[rows] = np.maximum(self.half_width[rows], widened)

    def _twins(self) -> Array:
        ends = np.flatnonzero(self.junction >= 0)
        ends = ends[np.argsort(self.junction[ends], kind="stable")]
        junctions = self.junction[ends]
        following = np.arange(1, len(ends) + 1)
        wraps = following == np.searchsorted(junctions, junctions, "right")
        twin = np.arange(len(self.xy))
        twin[ends] = ends[np.where(wraps, np.searchsorted(junctions, junctions), following)]
        return twin
