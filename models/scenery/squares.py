"""Scenery for a place too large to build all at once. It is asked for a square at a time, as a camera nears."""

from collections.abc import Sequence, Set
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple, Protocol

from models.geometry.mesh import Array, Mesh
from models.geometry.squares import Square

from .facades import Facades
from .sign import Sign


class Detail(IntEnum):
    NEAR = 0
    FAR = 1  # the true ground without its kerbs, and stand-ins for the trees
    ROUGH = 2  # Streets still show, though their edges wander. From here on, trees are ever fewer and larger.
    DISTANT = 3  # From here on, the ground is an ever coarser grid.
    REMOTE = 4
    FAINT = 5


@dataclass(frozen=True, eq=False)
class Model:
    """A thing that stands on the origin, in several colourings. They all have the same triangles."""

    variants: Sequence[Mesh]


class Copies(NamedTuple):
    """The arrays have a row for each copy."""

    model: Model
    feet: Array  # (n, 3)
    headings: Array  # rad
    scales: Array
    variants: Array  # any whole numbers; they wrap round
    slopes: Array  # (n, 2): m that the copy is sheared up for each metre east, and north


class PropLooks(NamedTuple):
    """Loose objects in their first places, with what goes when one is knocked away."""

    copies: list[Copies]
    lamplight: Mesh  # pools of light on the ground, as the share by which they brighten it
    signs: list[Sign]


class SquareScenery(Protocol):
    half_width: float  # m from the origin to the edge of the squares
    horizon: list[Mesh]  # all that lies beyond them
    lamps: Array  # (n, 3) of the places that street lamps light; none by day
    words: list[str]  # all that is on its signs
    prop_count: int  # It draws this many of the track's props, from the first.

    def height(self, square: Square) -> float:
        """Of the ground near its middle."""

    def ground(self, square: Square, detail: Detail) -> Mesh: ...

    def standing(self, square: Square, detail: Detail) -> list[Copies]: ...

    def buildings(self, square: Square, detail: Detail) -> Facades: ...

    # The rest are only for the smallest squares, seen from near by.

    def markings(self, square: Square) -> Mesh: ...

    def shadows(self, square: Square) -> Mesh:
        """Painted ones, for when the renderer casts none."""

    def props(self, square: Square, without: Set[int]) -> PropLooks: ...

    def loose_prop(self, number: int) -> Mesh:
        """That prop of the track's, centred on the origin."""
