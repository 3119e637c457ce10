"""A town's buildings, as its file holds them."""

from enum import IntEnum

import numpy as np
import shapely
from msgspec import Struct, structs

from models.geometry.mesh import Array
from models.geometry.neighbours import spans
from models.scenery.facades import Cladding, Pattern

MAX_BAYS = 4000  # along one wall
MAX_COORDINATE = 20_000.0  # m
MIN_STOREY = 1.0  # m
MAX_STOREY = 25.0  # m
WALL, ROOF, ACCENT = range(3)  # indices into a building's colours


class Use(IntEnum):
    """Town files hold the numbers of these enumerations, so a new member goes at the end."""

    HOUSE = 0
    TERRACE = 1
    FLATS = 2
    OFFICE = 3
    STORE = 4
    WORKS = 5
    CHURCH = 6
    TOWER = 7
    GARAGE = 8
    SHED = 9
    CANOPY = 10
    POST = 11  # of a canopy


class RoofPart(IntEnum):
    SLOPE = 0
    FLAT = 1
    GABLE = 2
    UNDERSIDE = 3  # of a canopy, or the ceiling of a passage


class Outlines(Struct, frozen=True, eq=False):
    """Closed rings. A building's first is its outside, and any others are courtyards."""

    corners: Array  # (c, 2); the last of each ring is not its first again
    sizes: Array  # (r,) corners in each ring
    owners: Array  # (r,) each ring's building, in rising order

    def __post_init__(self) -> None:
        _check_places(self.corners, (-1, 2))
        _check_numbers(self.sizes, (-1,), len(self.corners) + 1, least=3)
        _check_numbers(self.owners, self.sizes.shape, len(self.sizes))
        _check(self.sizes.sum() == len(self.corners), "outlines have the wrong number of corners")
        _check(np.isin(np.diff(self.owners, prepend=0), (0, 1)).all(), "outlines are out of order")


class Walls(Struct, frozen=True, eq=False):
    """Each is upright, runs up to its building's eaves, and has the inside on its left."""

    ends: Array  # (w, 2, 2)
    bottoms: Array  # (w,) m
    bays: Array  # (w,) how many equal widths it is divided into
    owners: Array  # (w,)

    def __post_init__(self) -> None:
        _check_places(self.ends, (-1, 2, 2))
        _check_places(self.bottoms, (len(self.ends),))
        _check_numbers(self.bays, self.bottoms.shape, MAX_BAYS + 1, least=1)


class Panels(Struct, frozen=True, eq=False):
    """The rectangles that cover the walls. Each shows one pattern, in whole bays and whole storeys."""

    walls: Array  # (p,)
    bays: Array  # (p, 2) its first bay, and the one after its last
    heights: Array  # (p, 2) m: its lowest floor, and its top
    patterns: Array  # (p,) Pattern
    lowest: Array  # (p,) bool: it is one storey of any height, and carries on down to the bottom of its wall
    on_street: Array  # (p,) bool

    def __post_init__(self) -> None:
        _check_places(self.heights, (-1, 2))
        count = len(self.heights)
        _check_numbers(self.bays, (count, 2), MAX_BAYS + 1)
        _check_numbers(self.patterns, (count,), len(Pattern))
        for flags in (self.lowest, self.on_street):
            _check(flags.shape == (count,) and flags.dtype == bool, "panels have the wrong flags")


class Roofs(Struct, frozen=True, eq=False):
    vertices: Array  # (v, 3)
    triangles: Array  # (t, 3) indices into `vertices`
    parts: Array  # (t,) RoofPart
    owners: Array  # (t,)
    rims: Array  # (r, 2) indices into `vertices`: the edges that overhang a wall, with the roof on their left
    rim_owners: Array  # (r,)

    def __post_init__(self) -> None:
        _check_places(self.vertices, (-1, 3))
        _check_numbers(self.triangles, (-1, 3), len(self.vertices))
        _check_numbers(self.parts, (len(self.triangles),), len(RoofPart))
        _check_numbers(self.rims, (-1, 2), len(self.vertices))


class Buildings(Struct, frozen=True, eq=False):
    """A building that is mapped in parts, or that a street cuts in two, counts as several."""

    uses: Array  # (n,) Use
    levels: Array  # (n,) m: the ground that its height is measured from
    eaves: Array  # (n,) m: the top of its walls
    storeys: Array  # (n,) m from one floor to the next
    pitched: Array  # (n,) bool: its roof has eaves, and not a parapet
    reachable: Array  # (n,) bool: a car could land on its roof
    claddings: Array  # (n,) Cladding
    colours: Array  # (n, 3, 3) bytes: of its walls, its roof, and its doors and shutters
    rings: Outlines
    walls: Walls
    panels: Panels
    roofs: Roofs

    def __post_init__(self) -> None:
        _check_numbers(self.uses, (-1,), len(Use))
        count = len(self)
        for lengths in (self.levels, self.eaves, self.storeys):
            _check_places(lengths, (count,))
        _check(((self.storeys >= MIN_STOREY) & (self.storeys <= MAX_STOREY)).all(), "storeys are of impossible heights")
        for flags in (self.pitched, self.reachable):
            _check(flags.shape == (count,) and flags.dtype == bool, "roofs have the wrong flags")
        _check_numbers(self.claddings, (count,), len(Cladding))
        _check_numbers(self.colours, (count, 3, 3), 256)
        _check(
            np.count_nonzero(np.diff(self.rings.owners, prepend=-1)) == count and not self.rings.owners[:1].any(),
            "outlines do not match them",
        )
        _check_numbers(self.walls.owners, self.walls.bays.shape, count)
        _check_numbers(self.panels.walls, self.panels.patterns.shape, len(self.walls.bays))
        _check_numbers(self.roofs.owners, self.roofs.parts.shape, count)
        _check_numbers(self.roofs.rim_owners, (len(self.roofs.rims),), count)

    def __len__(self) -> int:
        return len(self.uses)

    def only(self, numbers: Array) -> "Buildings":
        """`numbers` must be rising."""
        is_chosen = np.zeros(len(self), bool)
        is_chosen[numbers] = True

        def owned(owners: Array) -> tuple[Array, Array]:
            """Their rows in a table, and the new numbers of those rows' owners."""
            rows = np.flatnonzero(is_chosen.take(owners))
            return rows, np.searchsorted(numbers, owners[rows])

        rings, owners = owned(self.rings.owners)
        stops = self.rings.sizes.cumsum()[rings]
        sizes = self.rings.sizes[rings]
        outlines = Outlines(self.rings.corners[spans(stops - sizes, stops)[1]], sizes, owners)
        kept_walls, owners = owned(self.walls.owners)
        walls = Walls(self.walls.ends[kept_walls], self.walls.bottoms[kept_walls], self.walls.bays[kept_walls], owners)
        kept_panels, _ = owned(self.walls.owners.take(self.panels.walls))
        panel_walls, *others = (values[kept_panels] for values in structs.astuple(self.panels))
        panels = Panels(np.searchsorted(kept_walls, panel_walls), *others)
        (triangles, owners), (rims, rim_owners) = owned(self.roofs.owners), owned(self.roofs.rim_owners)
        corners, ends = self.roofs.triangles[triangles], self.roofs.rims[rims]
        used = np.union1d(corners, ends)
        corners, ends = np.searchsorted(used, corners), np.searchsorted(used, ends)
        roofs = Roofs(self.roofs.vertices[used], corners, self.roofs.parts[triangles], owners, ends, rim_owners)
        rows = {
            name: values[numbers] for name, values in structs.asdict(self).items() if isinstance(values, np.ndarray)
        }
        return Buildings(**rows, rings=outlines, walls=walls, panels=panels, roofs=roofs)

    def footprints(self) -> Array:
        """A shapely polygon for each, which covers any passage through it too."""
        ring_of = np.repeat(np.arange(len(self.rings.sizes)), self.rings.sizes)
        if not len(ring_of):
            return np.empty(0, object)
        rings = np.asarray(shapely.linearrings(self.rings.corners, indices=ring_of))
        return np.asarray(shapely.polygons(rings, indices=self.rings.owners))

    def panel_lines(self, overlap: float = 0.0) -> tuple[Array, Array]:
        """(p, 2, 2): the ends of each panel, moved `overlap` m further along its wall; and the width of its bays."""
        ends, bays = self.walls.ends[self.panels.walls], self.walls.bays[self.panels.walls, None]
        steps = (ends[:, 1] - ends[:, 0]) / bays
        widths = np.maximum(np.hypot(*steps.T), 1e-6)
        reaches = (self.panels.bays + np.outer(overlap / widths, (-1.0, 1.0))).clip(0.0, bays)
        return ends[:, :1] + steps[:, None] * reaches[..., None], widths

    def outlines(self) -> list[Array]:
        """(k, 2) round the outside of each."""
        rings = np.split(self.rings.corners, np.cumsum(self.rings.sizes)[:-1])
        return [rings[first] for first in np.flatnonzero(np.diff(self.rings.owners, prepend=-1))]


def _check(holds: object, fault: str) -> None:
    if not holds:
        raise ValueError(f"the buildings' {fault}")


def _check_shape(values: Array, shape: tuple[int, ...]) -> None:
    """-1 stands for any length."""
    fits = values.ndim == len(shape) and all(
        wanted in (-1, length) for wanted, length in zip(shape, values.shape, strict=True)
    )
    _check(fits, "arrays do not match each other")


def _check_places(values: Array, shape: tuple[int, ...]) -> None:
    _check_shape(values, shape)
    _check(values.dtype.kind == "f" and (np.abs(values) < MAX_COORDINATE).all(), "positions are out of range")


def _check_numbers(values: Array, shape: tuple[int, ...], stop: int, least: int = 0) -> None:
    _check_shape(values, shape)
    _check(values.dtype.kind in "iu" and ((values >= least) & (values < stop)).all(), "numbers are out of range")


def _none(kind: type, *shape: int) -> Array:
    return np.zeros((0, *shape), kind)


NO_BUILDINGS = Buildings(
    uses=_none(int),
    levels=_none(float),
    eaves=_none(float),
    storeys=_none(float),
    pitched=_none(bool),
    reachable=_none(bool),
    claddings=_none(int),
    colours=_none(int, 3, 3),
    rings=Outlines(_none(float, 2), _none(int), _none(int)),
    walls=Walls(_none(float, 2, 2), _none(float), _none(int), _none(int)),
    panels=Panels(_none(int), _none(int, 2), _none(float, 2), _none(int), _none(bool), _none(bool)),
    roofs=Roofs(_none(float, 3), _none(int, 3), _none(int), _none(int), _none(int, 2), _none(int)),
)
