"""A street of a built town, from one junction to the next."""

from enum import IntEnum
from typing import Annotated

from msgspec import Meta, Struct

from models.formats.files import between
from models.geometry.mesh import Array

from .ground import Cover

MAX_NAME_LENGTH = 60  # characters
POINT_SPACING = 4.0  # m; a street's points are evenly spaced, and at most about this far apart
HEADROOM = 4.6  # m that are kept clear above a street
LEDGE_WIDTH = 0.8  # m from the edge of a street to a bridge's parapet or a tunnel's wall


class StreetKind(IntEnum):
    """A lower number has priority at a junction."""

    MOTORWAY = 0
    MAIN = 1
    SECONDARY = 2
    RESIDENTIAL = 3
    SERVICE = 4
    TRACK = 5
    RAILWAY = 6


class Level(IntEnum):
    GROUND = 0
    BRIDGE = 1
    TUNNEL = 2
    ARCHWAY = 3  # on the ground, through a building


class Street(Struct, frozen=True, eq=False, array_like=True):
    """Streets meet only at their ends. An end may also be a dead end, or just a change of name, width or level."""

    name: Annotated[str, Meta(max_length=MAX_NAME_LENGTH)]  # "" if it has none
    kind: StreetKind
    level: Level
    start: int  # the number of the junction at its first point
    end: int  # the number of the junction at its last point; it may be the same as `start`
    points: Array  # (n, 3) along the middle of its surface, with n of 2 or more
    width: Annotated[float, between(2, 30)]  # m from kerb to kerb
    pavement: Annotated[float, between(0, 10)]  # m on each side; 0 for none
    lanes: Annotated[int, between(1, 12)]  # in both directions together
    one_way: bool  # traffic goes only from `start` to `end`
    roundabout: bool
    surface: Cover  # ASPHALT, COBBLES or GRAVEL; BALLAST for a railway
    speed_limit: Annotated[float, between(0, 60)]  # m/s
