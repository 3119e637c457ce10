"""Walls whose windows and doors cost no triangles: the shader draws one opening in each cell of a grid."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from models.geometry.mesh import Array

WHOLE_BAY = 99.0  # m; an opening of this width runs from one side of its bay to the other


class Pattern(IntEnum):
    """What each cell shows. Town files hold these numbers, so a new one goes at the end."""

    BLANK = 0
    CASEMENT = 1
    SHUTTERED = 2
    SASH = 3
    PICTURE = 4
    BALCONY = 5
    RIBBON = 6
    CURTAIN_WALL = 7
    CLERESTORY = 8
    LANCET = 9
    SHOP = 10
    DOOR = 11
    GARAGE_DOOR = 12
    ROLLER_DOOR = 13
    PORTAL = 14


class Opening(NamedTuple):
    """The fields are in the order that glsl/facade.vert reads them, in fours."""

    width: float = 0.0  # m of glass, or of door; it shrinks to fit a narrow bay
    sill: float = 0.0  # m above the floor
    head: float = 0.0  # m above the floor; it shrinks to fit a low storey
    frame: float = 0.0  # m
    mullion: float = 0.0  # m; the width of a bar down the middle
    transom: float = 0.0  # share of its height at which a bar runs across; 0 for none
    shutters: float = 0.0  # m on each side, in the accent colour
    painted: float = 0.0  # 1 for a door in the accent colour, and 0 for glass
    lit: float = 0.0  # the share that are lit after dark
    arched: float = 0.0  # 1 for a round head
    ribs: float = 0.0  # how many run across each metre of a door
    dark_frame: float = 0.0  # 1 for dark metal, and 0 for pale paint


OPENINGS = {
    Pattern.BLANK: Opening(),
    Pattern.CASEMENT: Opening(1.3, 0.95, 2.15, frame=0.11, mullion=0.08, lit=0.42),
    Pattern.SHUTTERED: Opening(0.95, 0.8, 2.3, frame=0.07, mullion=0.07, transom=0.7, shutters=0.48, lit=0.36),
    Pattern.SASH: Opening(1.1, 0.8, 2.55, frame=0.15, mullion=0.08, transom=0.7, lit=0.36),
    Pattern.PICTURE: Opening(2.0, 0.9, 2.3, frame=0.08, mullion=0.07, lit=0.38),
    Pattern.BALCONY: Opening(2.1, 0.35, 2.35, frame=0.07, mullion=0.08, lit=0.38),
    Pattern.RIBBON: Opening(WHOLE_BAY, 1.0, 2.7, frame=0.06, mullion=0.06, lit=0.3, dark_frame=1.0),
    Pattern.CURTAIN_WALL: Opening(WHOLE_BAY, 0.35, 9.0, frame=0.05, mullion=0.05, lit=0.3, dark_frame=1.0),
    Pattern.CLERESTORY: Opening(3.4, 2.6, 3.7, frame=0.08, mullion=0.08, lit=0.2, dark_frame=1.0),
    Pattern.LANCET: Opening(1.4, 2.2, 6.2, frame=0.24, mullion=0.1, transom=0.6, lit=0.8, arched=1.0),
    Pattern.SHOP: Opening(WHOLE_BAY, 0.45, 2.65, frame=0.1, transom=0.8, lit=0.85, dark_frame=1.0),
    Pattern.DOOR: Opening(1.05, 0.08, 2.2, frame=0.16, painted=1.0),
    Pattern.GARAGE_DOOR: Opening(2.4, 0.0, 2.1, frame=0.09, painted=1.0, ribs=2.4),
    Pattern.ROLLER_DOOR: Opening(3.8, 0.0, 3.7, frame=0.14, painted=1.0, ribs=3.0, dark_frame=1.0),
    Pattern.PORTAL: Opening(1.9, 0.05, 3.2, frame=0.3, mullion=0.04, painted=1.0, arched=1.0),
}


class Cladding(IntEnum):
    """Town files hold these numbers too."""

    RENDER = 0
    BRICK = 1
    BOARDS = 2
    STONE = 3
    SHEET = 4
    TILES = 5
    STRIPES = 6  # of an awning


class Courses(NamedTuple):
    """The bricks, boards or tiles of a cladding, in the order that glsl/facade.vert reads them."""

    length: float = 1000.0  # m
    height: float = 1000.0  # m
    joints: float = 0.0  # the share by which they darken it
    unevenness: float = 0.0  # the share by which one may be lighter than the next; -1 makes every other one white


COURSES = {
    Cladding.RENDER: Courses(),
    Cladding.BRICK: Courses(0.5, 0.2, joints=0.1, unevenness=0.13),
    Cladding.BOARDS: Courses(height=0.24, joints=0.22, unevenness=0.04),
    Cladding.STONE: Courses(1.3, 0.52, joints=0.17, unevenness=0.07),
    Cladding.SHEET: Courses(length=0.5, joints=0.2, unevenness=0.03),
    Cladding.TILES: Courses(0.45, 0.42, joints=0.17, unevenness=0.12),
    Cladding.STRIPES: Courses(length=0.4, unevenness=-1.0),
}


class Faces(NamedTuple):
    """Flat polygons that each have the same number of corners: three, or four."""

    corners: Array  # (n, k, 3), anticlockwise seen from outside
    owners: Array  # (n,) the building of each
    colours: Array  # (n, 3) bytes
    patterns: Array | int = Pattern.BLANK
    claddings: Array | int = Cladding.RENDER
    grid: Array | None = None  # (n, k, 2) each corner's place in the grid, in bays and storeys
    cells: Array | None = None  # (n, 2) m: the width of a bay and the height of a storey
    on_ground: Array | bool = False  # whether the grid's first storey stands on the ground, with a plinth
    lamplight: Array | None = None  # (n, k) the share of a street lamp's light that reaches each corner

    def only(self, chosen: Array) -> "Faces":
        return Faces._make(field[chosen] if isinstance(field, np.ndarray) else field for field in self)


class Facades(NamedTuple):
    faces: list[Faces]
    accents: Array  # (buildings, 3) bytes: the colour of each one's doors and shutters
