"""Divides each wall into bays, and decides what each bay shows at the ground and above it."""

from typing import NamedTuple

import numpy as np

from models.geometry.mesh import Array
from models.geometry.neighbours import least_in_each, spans
from models.scenery.facades import Pattern
from models.towns.site import Site
from models.towns.street import StreetKind

from .blocks import chance, reduced
from .building import MAX_BAYS, Panels, Use, Walls
from .clearance import Volumes
from .edges import Edges, edges_of
from .surroundings import ground_at, heights_beside, places_along, streets_faced

BAY_WIDTHS = {
    Pattern.SASH: 2.7,
    Pattern.SHUTTERED: 3.0,
    Pattern.BALCONY: 3.6,
    Pattern.CURTAIN_WALL: 2.8,
    Pattern.CLERESTORY: 5.5,
    Pattern.LANCET: 4.6,
}  # m
USUAL_BAY_WIDTH = 3.2  # m
MIN_WINDOW_WALL = 2.1  # m long
END_MARGIN = 0.05  # m from the end of a wall at which its neighbour is looked for
FLOOR_STEP = 0.7  # m by which the ground may rise along a wall before the ground floor steps up
MIN_GROUND_STOREY = 2.3  # m; a lower one has no windows
MIN_SHOP_STOREY = 3.3  # m
ROOF_BAND = 0.25  # m of wall between the top storey and the eaves
FRONTAGE = 9.0  # m from the kerb, within which a wall is on the street
HIGH_STREET_DENSITY = 0.3  # the share of land built on, from which main streets are lined with shops
BAYS_PER_DOOR = {Use.TERRACE: 2, Use.FLATS: 6, Use.OFFICE: 9, Use.STORE: 8, Use.WORKS: 3, Use.GARAGE: 1}
DOORS = {Use.WORKS: Pattern.ROLLER_DOOR, Use.GARAGE: Pattern.GARAGE_DOOR}
DOORS |= dict.fromkeys((Use.CHURCH, Use.TOWER), Pattern.PORTAL)


class Bays(NamedTuple):
    walls: Array  # rising
    numbers: Array  # from 0 along each wall
    ground: Array  # m
    neighbours: Array  # m: the top of the building next door, or -inf
    in_passage: Array


def plan_walls(blocks: Array, volumes: Volumes, site: Site) -> tuple[Walls, Panels]:
    """A wall, or as much of its height, that a neighbour hides from end to end is left out."""
    edges = edges_of(volumes.outlines)
    owners = volumes.owners[edges.owners]
    widths = _looked_up(BAY_WIDTHS, blocks["windows"], USUAL_BAY_WIDTH)[owners]
    counts = np.rint(edges.lengths / widths).clip(1, MAX_BAYS).astype(int)
    # Each wall is sampled in the middle of each bay, and at both ends.
    edge, number = spans(np.full(len(edges), -1), counts + 1)
    margin = np.minimum(END_MARGIN / edges.lengths[edge], 0.5)
    shares = ((number + 0.5) / counts[edge]).clip(margin, 1.0 - margin)
    neighbours, in_passage = heights_beside(edges, edge, shares, volumes, owners)
    bottoms = np.maximum(volumes.bottoms[edges.owners], reduced(np.minimum, neighbours, edge, len(edges), np.inf))
    shown = (bottoms < blocks["eaves"][owners] - 0.01) & (edges.lengths > 0.01)

    is_bay = shown[edge] & (number >= 0) & (number < counts[edge])
    ground = ground_at(site, places_along(edges, edge[is_bay], shares[is_bay]))
    bays = Bays(edge[is_bay], number[is_bay], ground, neighbours[is_bay], in_passage[is_bay])
    panels = _panels(blocks, site, edges, owners, bottoms, bays)
    ends = np.stack([edges.starts, edges.ends], axis=1)
    walls = Walls(ends[shown], bottoms[shown], counts[shown], owners[shown])
    return walls, Panels((np.cumsum(shown) - 1)[panels[0]], *panels[1:])


def _panels(blocks: Array, site: Site, edges: Edges, owners: Array, bottoms: Array, bays: Bays) -> list[Array]:
    """The fields of `Panels`. Each bay has a lowest storey, which takes up the slope, and whole storeys above that."""
    wall, owner = bays.walls, owners[bays.walls]
    eaves, storey, windows = (blocks[column][owner] for column in ("eaves", "storey", "windows"))
    is_covered = np.maximum(bays.neighbours, bottoms[wall]) > bays.ground + 1.0
    is_open = ~is_covered & ~bays.in_passage & (edges.lengths[wall] > MIN_WINDOW_WALL)
    distances, kinds = streets_faced(site, edges, np.bincount(wall[is_open], minlength=len(edges)) > 0)
    on_street = distances[wall] < FRONTAGE

    steps = (bays.ground - reduced(np.minimum, bays.ground, wall, len(edges), np.inf)[wall]) // FLOOR_STEP
    run = np.cumsum(_changes(wall, steps)) - 1
    floors = reduced(np.maximum, bays.ground, run, len(run), -np.inf)[run]
    floors = np.where(is_covered, np.maximum(bays.neighbours, bottoms[wall]), floors).clip(None, eaves)
    has_shops = _shop_walls(blocks, edges, owners, distances, kinds)[wall] & is_open
    headroom = np.where(
        is_covered, 0.0, np.where(has_shops, MIN_SHOP_STOREY, np.maximum(MIN_GROUND_STOREY, 0.7 * storey))
    )
    storeys_above = np.maximum((eaves - ROOF_BAND - floors - headroom + 0.01) // storey, 0.0)
    splits = np.where(storeys_above > 0, eaves - ROOF_BAND - storeys_above * storey, eaves)

    is_open &= splits - floors >= MIN_GROUND_STOREY
    below = np.where(has_shops, Pattern.SHOP, np.where(windows == Pattern.BALCONY, Pattern.PICTURE, windows))
    has_door = _doors(blocks, edges, owners, bays, is_open, distances)
    below = np.where(has_door, _looked_up(DOORS, blocks["use"], Pattern.DOOR)[owner], below)
    below = np.where(is_open, below, Pattern.BLANK)
    floors = np.where(has_door & is_open, bays.ground, floors)
    is_party = bays.neighbours > 0.5 * (eaves + bays.ground)
    above = np.where(is_party | (edges.lengths[wall] <= MIN_WINDOW_WALL), Pattern.BLANK, windows)

    lower = _runs(bays, floors, splits, below, True, on_street, splits > bottoms[wall] + 0.01)
    upper = _runs(bays, splits, eaves, above, False, on_street, storeys_above > 0)
    order = np.argsort(np.concatenate([lower[0], upper[0]]), kind="stable")
    return [np.concatenate(field)[order] for field in zip(lower, upper, strict=True)]


def _shop_walls(blocks: Array, edges: Edges, owners: Array, distances: Array, kinds: Array) -> Array:
    """Shops are where the map has them, and along the main streets of a town's centre."""
    is_central = (blocks["density"] > HIGH_STREET_DENSITY) & (chance(blocks, "shops") < 0.6)
    is_central &= np.isin(blocks["use"], (Use.TERRACE, Use.FLATS, Use.OFFICE))
    on_high_street = is_central[owners] & np.isin(kinds, (StreetKind.MAIN, StreetKind.SECONDARY))
    has_shop = blocks["has_shop"] & (blocks["use"] <= Use.STORE)
    nearest = reduced(np.minimum, distances, owners, len(blocks), np.inf)[owners]
    is_front = np.where(nearest < FRONTAGE, distances < FRONTAGE, distances <= nearest)
    return np.asarray(has_shop[owners] & is_front | on_high_street & (distances < FRONTAGE))


def _doors(blocks: Array, edges: Edges, owners: Array, bays: Bays, is_open: Array, distances: Array) -> Array:
    """A building's front is the wall nearest to a street, unless another is much longer."""
    open_bays = np.bincount(bays.walls[is_open], minlength=len(edges))
    demerit = np.minimum(distances, 40.0) - 0.3 * np.minimum(edges.lengths, 20.0) + np.where(open_bays, 0.0, 1000.0)
    is_front = np.zeros(len(edges), bool)
    is_front[least_in_each(owners, demerit)] = True
    is_front |= (distances < FRONTAGE) & (open_bays > 5) & np.isin(blocks["use"], (Use.FLATS, Use.OFFICE))[owners]
    counts = np.bincount(bays.walls, minlength=len(edges))[bays.walls]
    uses = blocks["use"][owners[bays.walls]]
    spacing = np.minimum(_looked_up(BAYS_PER_DOOR, uses, MAX_BAYS), counts)
    return np.asarray(is_front[bays.walls] & (bays.numbers % spacing == spacing // 2) & (uses < Use.CANOPY))


def _runs(
    bays: Bays, floors: Array, tops: Array, patterns: Array, lowest: bool, on_street: Array, wanted: Array
) -> list[Array]:
    """Joins bays that are alike into panels."""
    firsts = np.flatnonzero(
        _changes(
            bays.walls, np.where(patterns == Pattern.BLANK, 0.0, floors) if lowest else floors, tops, patterns, wanted
        )
    )
    lengths = np.diff(firsts, append=len(floors))
    firsts, lengths = firsts[wanted[firsts]], lengths[wanted[firsts]]
    return [
        bays.walls[firsts],
        np.column_stack([bays.numbers[firsts], bays.numbers[firsts] + lengths]),
        np.column_stack([floors[firsts], tops[firsts]]).round(2),
        patterns[firsts],
        np.full(len(firsts), lowest),
        on_street[firsts],
    ]


def _changes(*columns: Array) -> Array:
    """Whether each row differs from the one before it."""
    return np.asarray(np.any([np.diff(column, prepend=np.nan) != 0 for column in columns], axis=0))


def _looked_up(table: dict[Use, int] | dict[Use, Pattern] | dict[Pattern, float], keys: Array, default: float) -> Array:
    return np.select([keys == key for key in table], list(table.values()), default)
