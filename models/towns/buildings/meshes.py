"""What is drawn of the buildings."""

import numpy as np
import shapely

from models.geometry.mesh import Array
from models.geometry.neighbours import least_in_each
from models.geometry.squares import Square, SquareIndex
from models.scenery.facades import Cladding, Facades, Faces, Pattern
from models.scenery.squares import Detail

from .building import ACCENT, ROOF, WALL, Buildings, RoofPart, Use
from .fittings import front_fittings
from .rooftops import roof_fittings
from .solid import upright_quads
from .walls import ROOF_BAND

SEAM_OVERLAP = 0.01  # m by which a panel reaches over its neighbours, so that no crack shows between them
GRID_SHIFTS = 61  # Each wall's bays are numbered from a different start, so that other windows are lit.
STREET_LAMPLIGHT = 0.42  # the share of a street lamp's light that reaches the foot of a wall on the street
BASE_TONE = 0.88  # of a ground floor in stone, against the wall above it
UNDERSIDE_TONE = 0.8
MIN_BULKS = {  # m³ under its eaves that a building needs, to be drawn from that far away
    Detail.FAR: 15.0,
    Detail.ROUGH: 150.0,
    Detail.DISTANT: 300.0,
    Detail.REMOTE: 1500.0,
    Detail.FAINT: 25_000.0,
}
OPENINGS_ONLY_BELOW = (Pattern.SHOP, Pattern.DOOR, Pattern.PORTAL)


class DrawnBuildings:
    """Each belongs to the square that its middle is in."""

    def __init__(self, buildings: Buildings, half_width: float) -> None:
        self._buildings = buildings
        rings, count = buildings.rings, len(buildings)
        owners = rings.owners.repeat(rings.sizes)
        sums = np.column_stack([np.bincount(owners, axis, count) for axis in rings.corners.T])
        middles = (sums / np.bincount(owners, minlength=count)[:, None]).clip(0.1 - half_width, half_width - 0.1)
        self._index = SquareIndex(middles)
        self._bulks = shapely.area(buildings.footprints()) * (buildings.eaves - buildings.levels)
        self._far = [
            (faces, SquareIndex(middles[faces.owners])) for faces in (_whole_walls(buildings), _roofs(buildings))
        ]

    def within(self, square: Square, detail: Detail) -> Facades:
        if detail == Detail.NEAR:
            near = self._buildings.only(np.sort(self._index.within(square)))
            faces = [*front_fittings(near), _panels(near), *roof_fittings(near), _roofs(near)] if len(near) else []
            return Facades(faces, near.colours[:, ACCENT])
        far = []
        for whole, index in self._far:
            chosen = index.within(square)
            far.append(whole.only(chosen[self._bulks[whole.owners[chosen]] > MIN_BULKS[detail]]))
        return Facades(far, self._buildings.colours[:, ACCENT])


def _panels(buildings: Buildings) -> Faces:
    """Those on a street come first, since they hide the most."""
    panels, walls = buildings.panels, buildings.walls
    wall, owners = panels.walls, walls.owners[panels.walls]
    floors, tops = panels.heights.T
    ends, bay_widths = buildings.panel_lines(SEAM_OVERLAP)
    quads = upright_quads(ends, np.where(panels.lowest, walls.bottoms[wall], floors - SEAM_OVERLAP), tops)
    storeys = np.where(panels.lowest, np.maximum(tops - floors, 0.0) + SEAM_OVERLAP, buildings.storeys[owners])
    on_ground = panels.lowest & (walls.bottoms[wall] < floors - 0.5)
    uses = buildings.uses[owners]
    has_stone_base = on_ground & np.isin(uses, (Use.FLATS, Use.OFFICE)) & buildings.pitched[owners]
    lamplight = np.outer(on_ground & panels.on_street, (STREET_LAMPLIGHT, STREET_LAMPLIGHT, 0.0, 0.0))
    faces = Faces(
        quads,
        owners,
        buildings.colours[owners, WALL] * np.where(has_stone_base, BASE_TONE, 1.0)[:, None],
        panels.patterns,
        np.where(has_stone_base, Cladding.STONE, buildings.claddings[owners]),
        _grid(quads, walls.ends[wall], panels.bays, floors, storeys),
        np.column_stack([bay_widths, storeys]),
        on_ground,
        lamplight,
    )
    return faces.only(np.argsort(~panels.on_street, kind="stable"))


def _whole_walls(buildings: Buildings) -> Faces:
    """Each has the windows of its largest panel all over it."""
    panels, walls = buildings.panels, buildings.walls
    sizes = np.diff(panels.bays, axis=1)[:, 0] * np.diff(panels.heights, axis=1)[:, 0]
    largest = least_in_each(panels.walls, np.where(np.isin(panels.patterns, OPENINGS_ONLY_BELOW), 0.0, -sizes))
    wall = panels.walls[largest]
    owners, ends, bays = walls.owners[wall], walls.ends[wall], walls.bays[wall]
    quads = upright_quads(ends, walls.bottoms[wall], buildings.eaves[owners])
    floors, tops = panels.heights[largest].T
    is_lowest = panels.lowest[largest]
    storeys = np.where(is_lowest, np.maximum(tops - floors, 0.0) + ROOF_BAND, buildings.storeys[owners])
    grid = _grid(quads, ends, np.column_stack([0 * bays, bays]), floors - np.where(is_lowest, 0.0, storeys), storeys)
    cells = np.column_stack([np.hypot(*(ends[:, 1] - ends[:, 0]).T) / bays, storeys])
    patterns = np.where(np.isin(panels.patterns[largest], OPENINGS_ONLY_BELOW), Pattern.BLANK, panels.patterns[largest])
    return Faces(quads, owners, buildings.colours[owners, WALL], patterns, buildings.claddings[owners], grid, cells)


def _grid(quads: Array, wall_ends: Array, bays: Array, floors: Array, storeys: Array) -> Array:
    grid = np.empty((len(quads), 4, 2), np.float32)
    grid[..., 0] = (bays + (np.floor(wall_ends[:, 0] @ (7.0, 13.0)) % GRID_SHIFTS)[:, None])[:, (0, 1, 1, 0)]
    grid[..., 1] = (quads[..., 2] - floors[:, None]) / storeys[:, None]
    return grid


def _roofs(buildings: Buildings) -> Faces:
    roofs = buildings.roofs
    owners, parts = roofs.owners, roofs.parts
    is_wall = np.isin(parts, (RoofPart.GABLE, RoofPart.UNDERSIDE))
    colours = buildings.colours[owners, np.where(is_wall, WALL, ROOF)]
    tiles = np.where(buildings.uses[owners] == Use.WORKS, Cladding.SHEET, Cladding.TILES)
    claddings = np.select([parts == RoofPart.GABLE, parts == RoofPart.SLOPE], [buildings.claddings[owners], tiles], 0)
    tones = np.where(parts == RoofPart.UNDERSIDE, UNDERSIDE_TONE, 1.0)
    corners = roofs.vertices.astype(np.float32)[roofs.triangles]
    return Faces(corners, owners, colours * tones[:, None], claddings=claddings)
