"""A town's streets and land, before anything stands on them."""

from functools import cached_property

from msgspec import Struct

from .ground import Ground
from .heights import HeightGrid
from .probe import GroundProbe
from .street import Street


class Site(Struct, frozen=True, eq=False, dict=True):
    size: float  # m along each side of the square that has streets; `ground` reaches at least MARGIN further
    drives_on_left: bool
    streets: list[Street]  # they need not all be connected
    railways: list[Street]
    ground: Ground
    land: HeightGrid  # the lie of the land with no streets cut into it, out to HORIZON_MARGIN, with the sea bed
    sea_level: float | None  # m; None if there is no sea

    @cached_property
    def probe(self) -> GroundProbe:
        return GroundProbe(self.ground)
