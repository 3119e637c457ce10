"""A town's markings, plants and street furniture, as they are stored."""

from enum import IntEnum

import numpy as np
from msgspec import Struct, structs

from models.geometry.mesh import Array

from ..street import MAX_NAME_LENGTH

MAX_THINGS = 250_000
MAX_PATCHES = 500_000
MAX_COORDINATE = 10_000.0  # m
MAX_SCALE = 4.0
NO_LABEL = -1


class Kind(IntEnum):
    """Town files hold these numbers, so a new one goes at the end. Each thing faces -Y at a heading of 0."""

    TREE = 0
    WOOD_TREE = 1  # the same, too far from any street to be worth drawing finely
    PINE = 2
    WOOD_PINE = 3
    CYPRESS = 4
    PALM = 5
    BUSH = 6
    HEDGE = 7
    BOAT = 8
    LAMP = 9
    NAME_SIGN = 10
    GIVE_WAY_SIGN = 11
    STOP_SIGN = 12
    NO_ENTRY_SIGN = 13
    CROSSING_SIGN = 14
    GREEN_LIGHT = 15
    AMBER_LIGHT = 16
    BUS_STOP = 17
    BIN = 18
    BENCH = 19
    FENCE = 20
    RAILING = 21
    PARKED_CAR = 22
    STALL = 23
    FOUNTAIN = 24
    SHOP_SIGN = 25  # Its foot is the middle of its lower edge, on a wall.


TREES = (Kind.TREE, Kind.WOOD_TREE, Kind.PINE, Kind.WOOD_PINE, Kind.CYPRESS, Kind.PALM)
FIXED_KINDS = (*TREES, Kind.BUSH, Kind.HEDGE, Kind.BOAT, Kind.FOUNTAIN, Kind.SHOP_SIGN)
LOOSE_KINDS = tuple(kind for kind in Kind if kind not in FIXED_KINDS)  # They can be knocked away.
HEDGE_LENGTH = 4.0  # m
FOUNTAIN_RADIUS = 2.4  # m
FOUNTAIN_RIM = 0.7  # m high
SHOP_SIGN_SIZE = (4.4, 0.62)  # m
LAMP_REACH = 2.2  # m from a lamp's foot to its light


class Paint(IntEnum):
    """Town files hold these numbers too."""

    LINE = 0
    TUNNEL_LINE = 1
    FOOTPATH = 2
    TRAM_RAIL = 3


class Things(Struct, frozen=True, eq=False):
    """Each array has a row for each thing."""

    kinds: Array  # Kind
    feet: Array  # (n, 3)
    headings: Array  # rad
    scales: Array
    slopes: Array  # (n, 2): m that the ground rises for each metre east, and north
    labels: Array  # an index into `Streetscape.labels`, or NO_LABEL

    def __post_init__(self) -> None:
        count = self.kinds.size
        shapes = [getattr(self, name).shape for name in self.__struct_fields__]
        if count > MAX_THINGS or shapes != [(count,), (count, 3), (count,), (count,), (count, 2), (count,)]:
            raise ValueError("the things beside the streets do not add up")
        limits = ((self.feet, MAX_COORDINATE), (self.headings, 100.0), (self.scales, MAX_SCALE), (self.slopes, 100.0))
        if not all((np.abs(values) <= limit).all() for values, limit in limits) or (self.scales <= 0.0).any():
            raise ValueError("a thing beside the streets is out of range")

    def __len__(self) -> int:
        return len(self.kinds)

    def only(self, chosen: Array) -> "Things":
        return Things(*(values[chosen] for values in structs.astuple(self)))


def joined(groups: list[Things]) -> Things:
    return Things(*map(np.concatenate, zip(*map(structs.astuple, [NO_THINGS, *groups]), strict=True)))


def _are_numbers_between(values: Array, lowest: int, beyond: int) -> bool:
    return values.dtype.kind in "iu" and bool(((values >= lowest) & (values < beyond)).all())


class Streetscape(Struct, frozen=True, eq=False):
    fixed: Things  # of these, only fountains and the trunks of trees are solid
    loose: Things
    labels: list[str]  # what the signs say
    patches: Array  # (n, 4, 3) corners of what is painted on the ground, anticlockwise; two may be the same
    paints: Array  # (n,) Paint

    def __post_init__(self) -> None:
        count = self.paints.size
        if not (
            count <= MAX_PATCHES
            and (self.paints.shape, self.patches.shape) == ((count,), (count, 4, 3))
            and (np.abs(self.patches) <= MAX_COORDINATE).all()
            and _are_numbers_between(self.paints, 0, len(Paint))
        ):
            raise ValueError("the streets' markings do not add up")
        if not (
            all(
                _are_numbers_between(things.kinds, 0, len(Kind))
                and np.isin(things.kinds, kinds).all()
                and _are_numbers_between(things.labels, NO_LABEL, len(self.labels))
                for things, kinds in ((self.fixed, FIXED_KINDS), (self.loose, LOOSE_KINDS))
            )
            and all(len(label) <= MAX_NAME_LENGTH and label.isprintable() for label in self.labels)
        ):
            raise ValueError("a thing beside the streets is of no known kind")


NO_THINGS = Things(
    np.zeros(0, np.uint8), np.zeros((0, 3)), np.zeros(0), np.zeros(0), np.zeros((0, 2)), np.zeros(0, np.int32)
)
NO_STREETSCAPE = Streetscape(NO_THINGS, NO_THINGS, [], np.zeros((0, 4, 3)), np.zeros(0, np.uint8))
