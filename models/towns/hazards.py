"""The places in a town that a car cannot drive back from: the water, the void below, and the edge of the land."""

from functools import lru_cache

import numpy as np

from .ground import Cover, Ground
from .map import MARGIN
from .probe import GroundProbe
from .site import Site


class Hazards:
    """It never changes. Get it from `hazards_of`."""

    def __init__(self, site: Site) -> None:
        ground = site.ground
        self.edge = 0.5 * site.size + MARGIN
        """m from the origin, along X or Y, at which the land may end."""
        self.lowest = float(ground.vertices[:, 2].min())
        water = ground.covers == Cover.WATER
        self._highest_water = float(ground.corners(water)[..., 2].max(initial=-np.inf))
        self._water: GroundProbe | None = None  # It is far smaller than the site's own probe.
        if water.any():
            self._water = GroundProbe(
                Ground(ground.vertices, ground.triangles[water], ground.covers[water], ground.storeys[water])
            )

    def is_below_water(self, x: float, y: float, z: float) -> bool:
        """It is true in a tunnel under a river too."""
        if not self._water or z > self._highest_water:
            return False
        return bool(z < self._water.at(np.array([(x, y)])).heights[0])


@lru_cache(maxsize=2)
def hazards_of(site: Site) -> Hazards:
    return Hazards(site)
