"""A draft's road as a path, on which a place is a distance from the start."""

from functools import cached_property
from math import radians

import numpy as np
from numpy.typing import ArrayLike

from models.geometry import curves
from models.geometry.mesh import Array
from models.tracks.centre_line import KNOT_SPACING, WALL_RIDE_BANK
from models.tracks.outline import outline
from models.tracks.schema import ControlPoint
from models.tracks.stunts import stunt_shape

from .draft import Draft

HEADING_BASE = 2.0  # m each way, over which a direction is measured
ARC_MARGIN = 0.5  # m; a point at the very end of an arc could, once rounded, leave it too little room
MIN_KINK = 0.03  # rad
JUMP_RAMP_LENGTH = 30.0  # m each side of a jump's lip
STUNT_MARGIN = 34.0  # m of road beyond a stunt's end that no new bend may use


def is_feature(point: ControlPoint) -> bool:
    """Whether the point holds something that its author would miss, beyond the road's shape."""
    return bool(point.stunt or point.jump or point.boost or point.checkpoint or radians(point.bank) > WALL_RIDE_BANK)


class RoadPath:
    """The draft needs at least two points. On a circuit, distances may run on into another lap, or be negative."""

    def __init__(self, draft: Draft) -> None:
        self.draft = draft
        self.points = draft.file.points
        self.closed = draft.settings.closed and len(self.points) > 2
        self.outline = outline(draft.file)
        self.anchors = self.outline.anchors
        self.length = float(self.outline.along[-1])

    def at(self, along: ArrayLike) -> Array:
        """The x, y and z at each distance."""
        metres = np.mod(along, self.length) if self.closed else np.asarray(along)
        return np.stack([np.interp(metres, self.outline.along, axis) for axis in self.outline.centre.T], axis=-1)

    def direction(self, along: float) -> Array:
        """The level unit vector along the road."""
        behind, ahead = self.at([along - HEADING_BASE, along + HEADING_BASE])[:, :2]
        return unit(ahead - behind)

    def point_before(self, along: float) -> ControlPoint:
        """The point whose surface and edges apply there."""
        passed = int(np.searchsorted(self.anchors, along % self.length if self.closed else along, side="right")) - 1
        return self.points[passed if self.closed else min(max(passed, 0), len(self.points) - 2)]

    def bank_at(self, along: float) -> float:
        """The degrees of banking of the arc that is there, short of a wall ride's. It is 0 off any arc."""
        spans = self.spans + self.laps_to(along - 0.5 * self.length)[:, None]
        arcs = (self.points[index] for index in np.flatnonzero((spans[:, 0] < along) & (along < spans[:, 1])))
        return next((point.bank for point in arcs if point.radius and not is_feature(point)), 0.0)

    def nearest(self, xy: ArrayLike) -> tuple[float, float]:
        """The distance along the road of the place nearest to `xy`, and how many metres away that is."""
        centre = self.outline.centre[:, :2]
        steps = np.diff(centre, axis=0)
        offsets = np.asarray(xy) - centre[:-1]
        shares = ((offsets * steps).sum(axis=1) / ((steps * steps).sum(axis=1) + 1e-12)).clip(0.0, 1.0)
        apart = np.hypot(*(offsets - steps * shares[:, None]).T)
        step = int(apart.argmin())
        along = self.outline.along
        return float(along[step] + shares[step] * (along[step + 1] - along[step])), float(apart[step])

    @cached_property
    def spans(self) -> Array:
        """For each point, the distances at which the road that it shapes begins and ends: its arc, or its stunt."""
        radii = np.array([point.radius or 0.0 for point in self.points])
        if not self.closed:
            radii[[0, -1]] = 0.0
        turns = np.abs(curves.turns(self.draft.places[:, :2]))
        spans = np.outer(0.5 * radii * turns + ARC_MARGIN * (radii > 0.0), (-1.0, 1.0))
        # The road runs straight from an arc to a plain point beside it, and does all of its turning close to that.
        is_kink = (radii == 0.0) & (turns > MIN_KINK)
        spans[is_kink & (curves.following(radii, -1) > 0.0), 0] = -KNOT_SPACING
        spans[is_kink & (curves.following(radii) > 0.0), 1] = KNOT_SPACING
        for index, point in enumerate(self.points):
            if point.stunt:
                shape = stunt_shape(point.stunt, point.size, 1.0, point.width or self.draft.settings.width)
                spans[index] = shape.points[[0, -1], 1]
            elif point.jump and not point.radius:
                spans[index] = -JUMP_RAMP_LENGTH, JUMP_RAMP_LENGTH
        spans += self.anchors[:, None]
        return spans if self.closed else spans.clip(0.0, self.length)

    @cached_property
    def fixed(self) -> Array:
        """For each point, whether an edit nearby must leave it alone: the start, the finish, and any feature."""
        fixed = np.array([is_feature(point) for point in self.points])
        fixed[[0, 0 if self.closed else -1]] = True
        return fixed

    @cached_property
    def margins(self) -> Array:
        """For each point, the metres beyond its span that must stay straight."""
        return np.array([STUNT_MARGIN if point.stunt else 0.0 for point in self.points])

    def laps_to(self, along: float) -> Array:
        """For each point, the whole laps, in metres, that put it within the lap that begins at `along`."""
        if not self.closed:
            return np.zeros(len(self.points))
        return np.asarray(np.ceil((along - self.anchors) / self.length) * self.length)


def unit(vector: Array) -> Array:
    return np.asarray(vector / (np.linalg.norm(vector) + 1e-12))
