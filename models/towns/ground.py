"""A town's land, streets, water, bridges and tunnels as one mesh. The same triangles are drawn and collide."""

from enum import IntEnum

import numpy as np
from msgspec import Struct

from models.geometry.mesh import Array

from .packing import check_array

KERB_HEIGHT = 0.1  # m
GRID_CELL = 24.0  # m; the land is cut along a grid with lines at the multiples of this
TILE_SIZE = 4 * GRID_CELL  # m; the streets are cut along a coarser one

MAX_COORDINATE = 12_000.0  # m, in any direction
MAX_TRIANGLES = 3_000_000
MAX_TRIANGLE_SPAN = 2 * TILE_SIZE  # m


class Cover(IntEnum):
    """What a triangle is made of. Town files hold these numbers, so a new one goes at the end."""

    ASPHALT = 0
    COBBLES = 1
    GRAVEL = 2
    KERB = 3  # the bevel from a street up to its pavement
    VERGE = 4  # the same, where there is no pavement
    PAVEMENT = 5
    SQUARE = 6  # paved for people on foot
    PARKING = 7
    YARD = 8  # between the buildings of a town centre, a works or a port
    GRASS = 9  # open land
    GARDEN = 10
    PARK = 11
    PITCH = 12
    WOOD = 13
    FIELD = 14
    SAND = 15
    ROCK = 16
    BALLAST = 17  # of a railway
    WATER = 18  # its surface, which a car sinks through
    BED = 19  # under water, and never seen
    WALL = 20  # a quay, a retaining wall, or the outside of a tunnel
    PARAPET = 21
    DECK = 22  # a bridge's sides, underside and piers
    TUNNEL_WALL = 23
    TUNNEL_CEILING = 24
    TUNNEL_LAMP = 25


class Storey(IntEnum):
    """Which of the surfaces that may lie above one another a triangle belongs to."""

    LAND = 0  # with the streets and the water on it; it covers each place once, except at a tunnel's mouth
    BRIDGE = 1
    TUNNEL = 2


CARRIAGEWAY = (Cover.ASPHALT, Cover.COBBLES, Cover.GRAVEL)
WALLS = (Cover.WALL, Cover.PARAPET, Cover.DECK, Cover.TUNNEL_WALL, Cover.TUNNEL_CEILING, Cover.TUNNEL_LAMP)


class Ground(Struct, frozen=True, eq=False):
    vertices: Array  # (v, 3)
    triangles: Array  # (n, 3) indices into `vertices`, anticlockwise as seen from the visible side
    covers: Array  # (n,) Cover
    storeys: Array  # (n,) Storey

    def __post_init__(self) -> None:
        """Raises ValueError, since it may come from a damaged file."""
        check_array(self.vertices, "f", (None, 3), -MAX_COORDINATE, MAX_COORDINATE)
        check_array(self.triangles, "iu", (None, 3), 0, len(self.vertices) - 1)
        check_array(self.covers, "iu", (len(self.triangles),), 0, max(Cover))
        check_array(self.storeys, "iu", (len(self.triangles),), 0, max(Storey))
        if not 0 < len(self.triangles) <= MAX_TRIANGLES:
            raise ValueError(f"its ground has no triangles, or more than the limit of {MAX_TRIANGLES:,}")
        # Long triangles would take without limit to index and to draw.
        for axis in (0, 1):
            along = self.vertices[:, axis].take(self.triangles)
            if np.abs(along - along[:, (1, 2, 0)]).max() > MAX_TRIANGLE_SPAN:
                raise ValueError("a triangle of its ground is too large")

    def corners(self, chosen: Array | slice = slice(None)) -> Array:
        """(n, 3, 3) of those triangles."""
        return self.vertices.take(self.triangles[chosen], axis=0)
