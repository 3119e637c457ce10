"""The colour of each piece of a town's ground."""

import numpy as np

from models.geometry.curves import smoothstep
from models.geometry.material import Material
from models.geometry.mesh import OPACITY, Array, blend, made_of, rgb, shade
from models.scenery.kit.palette import LAMP_GLOW
from models.scenery.themes import Theme

from ..ground import CARRIAGEWAY, GRID_CELL, Cover, Storey
from ..streetscape.paths import GREEN

PAVED = (Cover.YARD, Cover.SQUARE, Cover.PARKING)
# Land is bare where the Z of its normal is less than the first of these, and green where it is more than the second.
ROCK_SLOPE = (0.62, 0.76)
MIN_PAVED_UPRIGHT = 0.8  # the Z of a normal; steeper paving is drawn as a retaining wall
CROPS = ("#d9c25c", "#8fbd4c", "#c2ad58", "#6fae4a", "#a9855a", "#b5c958", "#e0cf7a")
FIELD_SIZE = (6 * GRID_CELL, 4 * GRID_CELL)  # m; the ground has edges along the lines between fields
FACET_VARIATION = 0.03  # share by which one cell of green land is lighter or darker than the next
TUNNEL_BRIGHTNESS = 0.72  # share of its usual brightness that a tunnel's floor has
TUNNEL_TINT = (1.12, 1.0, 0.8)  # of the lamps' light


def scatter(first: Array, second: Array) -> Array:
    """For each pair of whole numbers, a fixed number from 0 to 1 that looks random."""
    mixed = (first.astype(np.int64) * 73_856_093 ^ second.astype(np.int64) * 19_349_663) & 0xFFFFFF
    return np.asarray((mixed * (mixed + 7919) >> 7) % 1009 / 1009)


class Palette:
    def __init__(self, theme: Theme) -> None:
        self._lush, self._dry = (rgb(code, Material.GRASS) for code in theme.land)
        self._rock = rgb(theme.rock, Material.ROCK)
        self._crops = np.array([rgb(code, Material.GRASS) for code in CROPS])
        asphalt = rgb(theme.asphalt, Material.ASPHALT)
        colours = {
            Cover.ASPHALT: asphalt,
            Cover.COBBLES: rgb("#85807f", Material.GRAVEL),
            Cover.GRAVEL: rgb(theme.gravel, Material.GRAVEL),
            Cover.KERB: rgb("#d3cfc8", Material.CONCRETE),
            Cover.VERGE: rgb(theme.verge, Material.GRASS),
            Cover.PAVEMENT: rgb("#aba8a5", Material.CONCRETE),
            Cover.SQUARE: rgb("#b9aea6", Material.GRAVEL),
            Cover.PARKING: shade(asphalt, 1.16),
            Cover.YARD: rgb("#a9a59d", Material.CONCRETE),
            Cover.GRASS: self._lush,
            Cover.GARDEN: blend(self._lush, self._dry, 0.2),
            Cover.PARK: blend(self._lush, rgb("#58b04c", Material.GRASS), 0.7),
            Cover.PITCH: rgb("#4fa851", Material.GRASS),
            Cover.WOOD: blend(self._lush, rgb("#42763f", Material.GRASS), 0.65),
            Cover.FIELD: self._crops[0],
            Cover.SAND: rgb("#e6d09a", Material.SAND),
            Cover.ROCK: self._rock,
            Cover.BALLAST: rgb("#8d8178", Material.GRAVEL),
            Cover.WATER: rgb("#2388c6", Material.WATER),
            Cover.BED: self._rock,
            Cover.WALL: made_of(blend(self._rock, rgb("#c2b8a6"), 0.5), Material.ROCK),
            Cover.PARAPET: rgb("#d5cfc4", Material.CONCRETE),
            Cover.DECK: rgb("#a7a49f", Material.CONCRETE),
            Cover.TUNNEL_WALL: rgb("#8c7f68", Material.TUNNEL),
            Cover.TUNNEL_CEILING: rgb("#4a443d", Material.TUNNEL),
            Cover.TUNNEL_LAMP: LAMP_GLOW,
        }
        self.by_cover = np.array([colours[cover] for cover in Cover])
        self._is_green, self._is_paved, self._is_carriageway = (
            np.isin(list(Cover), group) for group in (GREEN, PAVED, CARRIAGEWAY)
        )

    def of_land(self, covers: Array, centres: Array, upright: Array) -> Array:
        """A colour for each facet in the open air. `upright` is the Z of its normal."""
        colours = self.by_cover[covers]
        green = np.flatnonzero(self._is_green[covers])
        land = self._of_green(covers[green], centres[green])
        colours[green] = blend(self._rock, land, smoothstep(*ROCK_SLOPE, upright[green]))
        colours[self._is_paved[covers] & (upright < MIN_PAVED_UPRIGHT)] = self.by_cover[Cover.WALL]
        return colours

    def of_ground(self, covers: Array, storeys: Array, centres: Array, upright: Array) -> Array:
        colours = self.of_land(covers, centres, upright)
        floors = (storeys == Storey.TUNNEL) & self._is_carriageway[covers]
        colours[floors] = in_tunnel(colours[floors])
        return colours

    def _of_green(self, covers: Array, centres: Array) -> Array:
        # Colours change only from cell to cell, or the slivers that streets cut from a cell would show.
        column, row = np.floor(centres[:, :2] / GRID_CELL).T
        dryness = 0.5 + 0.5 * np.sin(0.31 * column + 1.7 * np.sin(0.23 * row)) * np.sin(0.37 * row + 0.11 * column)
        colours = self.by_cover[covers]
        open_land = covers == Cover.GRASS
        colours[open_land] = blend(self._lush, self._dry, dryness[open_land])
        fields = covers == Cover.FIELD
        colours[fields] = self._crops_at(centres[fields])
        return shade(colours, 1.0 + FACET_VARIATION * (2.0 * scatter(column, row) - 1.0))

    def _crops_at(self, centres: Array) -> Array:
        """Fields are laid like bricks, each row shifted along by its own amount."""
        row = np.floor(centres[:, 1] / FIELD_SIZE[1])
        shift = GRID_CELL * np.floor(6 * scatter(row, row + 1))
        column = np.floor((centres[:, 0] + shift) / FIELD_SIZE[0])
        return np.asarray(self._crops[(scatter(column, row) * len(self._crops)).astype(int)])


def in_tunnel(colours: Array) -> Array:
    lit = made_of(shade(colours, TUNNEL_BRIGHTNESS), Material.TUNNEL)
    lit[..., :OPACITY] *= TUNNEL_TINT
    return lit
