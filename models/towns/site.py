"""A town's streets and land, before anything stands on them."""

from functools import cached_property
from typing import Annotated

import numpy as np
from msgspec import Struct

from models.formats.files import between

from .ground import MAX_COORDINATE, TILE_SIZE, Ground
from .heights import HeightGrid
from .map import MARGIN, MAX_SIZE
from .packing import check_array
from .probe import GroundProbe
from .street import POINT_SPACING, Street

MAX_STREET_LENGTH = (
    1_000_000.0  # m in all, railways included; the densest cities have half of that in the largest square
)


class Site(Struct, frozen=True, eq=False, dict=True):
    size: Annotated[
        float, between(1, MAX_SIZE)
    ]  # m along each side of the square that has streets; `ground` reaches at least MARGIN further
    drives_on_left: bool
    streets: list[Street]  # they need not all be connected
    railways: list[Street]
    ground: Ground
    land: HeightGrid  # the lie of the land with no streets cut into it, out to HORIZON_MARGIN, with the sea bed
    sea_level: Annotated[float, between(-100, 100)] | None  # m; None if there is no sea

    def __post_init__(self) -> None:
        """Raises ValueError, since it may come from a damaged file."""
        ways = [*self.streets, *self.railways]
        if not self.streets or any(way.points.shape[1:] != (3,) or len(way.points) < 2 for way in ways):
            raise ValueError("it has no streets, or one with no length")
        points = np.concatenate([way.points for way in ways])
        check_array(points, "f", (None, 3), -MAX_COORDINATE, MAX_COORDINATE)
        check_array(self.land.heights, "f", (None, None), -MAX_COORDINATE, MAX_COORDINATE)
        steps = np.hypot(*np.diff(points[:, :2], axis=0).T)
        steps = np.delete(steps, np.cumsum([len(way.points) for way in ways[:-1]], dtype=int) - 1)
        if steps.min() <= 0.0 or steps.max() > 2.0 * POINT_SPACING or steps.sum() > MAX_STREET_LENGTH:
            raise ValueError("a street's points are wrongly spaced")
        if np.abs(self.ground.vertices[:, :2]).max() > 0.5 * self.size + MARGIN + TILE_SIZE:
            raise ValueError("its ground reaches too far")

    @cached_property
    def probe(self) -> GroundProbe:
        return GroundProbe(self.ground)
