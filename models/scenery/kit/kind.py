"""What the scenery needs to know of a thing in order to place it."""

from collections.abc import Callable
from typing import NamedTuple

from models.geometry.mesh import Array, Mesh

ONE_SIZE = (1.0, 1.0)


class Lettering(NamedTuple):
    """Text on the side of a thing that faces the road."""

    texts: tuple[str, ...]  # taken in turn
    height: float  # m above the ground
    size: float  # m


class SceneryKind(NamedTuple):
    build: Callable[[Array], Mesh]  # from a colour; a part that covers another comes after it
    radius: float  # m of ground it takes
    height: float = 0.0  # m, for its shadow; 0 casts none
    far: Callable[[Array], Mesh] | None = None  # a cheaper stand-in
    sizes: tuple[float, float] = (0.75, 1.3)  # the smallest and largest scale of a copy
    built: bool = False  # it is man-made, so it faces the road, on level ground of its own
    landmark: bool = False  # drawn in full at any distance
    solid: bool = True
    afloat: bool = False
    spacing: float = 1.15  # times its radius that is kept clear of others of its kind, if it is built or afloat
    lettering: Lettering | None = None
    fine: Callable[[Array], Mesh] | None = None  # a richer stand-in, for a preset that can afford it
