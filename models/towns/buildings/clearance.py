"""Keeps every street open: buildings are trimmed back from it, or have a passage cut through them."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np
import shapely
from shapely import Geometry

from models.geometry.mesh import Array
from models.towns.site import Site
from models.towns.street import HEADROOM, LEDGE_WIDTH, POINT_SPACING, Level, Street

from .blocks import polygons_in, with_outlines
from .building import Use

KERB_MARGIN = 0.9  # m from a kerb to the nearest wall
PARAPET_MARGIN = LEDGE_WIDTH + 0.5  # m from the edge of a street on a bridge or in a tunnel
CEILING_MARGIN = 0.3  # m above a street's headroom
DECK_DEPTH = 1.2  # m below a bridge's surface
MIN_LINTEL = 0.6  # m of building above a passage
LINE_TOLERANCE = 0.08  # m by which a street's line is simplified
CUT_TOLERANCE = 0.12  # m by which a cut is straightened
MIN_PIECE_AREA = 0.3  # m² beside or above a passage


class Passage(NamedTuple):
    corridor: Geometry
    ceiling: float  # m


class Volumes(NamedTuple):
    """Upright prisms. A block is one, unless it has a passage: then there is one above that, and one each side."""

    outlines: Array
    owners: Array  # the block of each
    bottoms: Array  # m
    tops: Array  # m
    raised: Array  # whether it has open air beneath it
    is_split: Array  # whether its block has a passage


def clear_of_streets(blocks: Array, site: Site) -> tuple[Array, dict[int, Passage]]:
    """What is left of the blocks, and the passage through each that has one, by its index among those."""
    streets = [*site.streets, *site.railways]
    if not streets or not len(blocks):
        return blocks, {}
    blocks = blocks.copy()
    corridors = _corridors(site)
    street_index, block_index = shapely.STRtree(blocks["outline"]).query(corridors, "intersects")
    met = defaultdict(list)
    for block, street in zip(block_index.tolist(), street_index.tolist(), strict=True):
        met[block].append(street)
    is_plain = np.array([street.level == Level.GROUND for street in streets])
    cuts, passages = {}, {}
    for index, crossing in met.items():
        block = blocks[index]
        if is_plain[crossing].all() and not block["min_height"]:
            cuts[index] = list(corridors[crossing])
            continue
        cuts[index], passage = _make_way(block, [streets[each] for each in crossing], corridors[crossing])
        if passage:
            passages[index] = passage

    trimmed = np.array([index for index, shapes in cuts.items() if shapes], int)
    remains = blocks["outline"][trimmed]
    counts = np.array([len(cuts[index]) for index in trimmed], int)
    for turn in range(counts.max(initial=0)):
        due = counts > turn
        remains[due] = shapely.difference(remains[due], [cuts[index][turn] for index in trimmed[due]])
    blocks["source"] = np.arange(len(blocks))
    pieces = with_outlines(blocks[trimmed], shapely.simplify(remains, CUT_TOLERANCE))
    blocks = np.concatenate([np.delete(blocks, trimmed), pieces])
    sources = blocks["source"].tolist()
    return blocks, {index: passages[source] for index, source in enumerate(sources) if source in passages}


def _reach(street: Street) -> float:
    """m from its middle that must be clear."""
    return 0.5 * street.width + (PARAPET_MARGIN if street.level in (Level.BRIDGE, Level.TUNNEL) else KERB_MARGIN)


def _corridors(site: Site) -> Array:
    """The land that each street and railway needs."""
    streets = [*site.streets, *site.railways]
    reaches = np.array([_reach(street) for street in streets])
    owner = np.repeat(np.arange(len(streets)), [len(street.points) for street in streets])
    lines = shapely.linestrings(np.concatenate([street.points[:, :2] for street in streets]), indices=owner)
    lines = shapely.simplify(lines, LINE_TOLERANCE)
    return np.asarray(shapely.buffer(lines, reaches, quad_segs=3))


def _make_way(block: np.void, streets: list[Street], corridors: Array) -> tuple[list[Geometry], Passage | None]:
    """What to cut right out of a block, and the passage to cut under the rest. A guessed height may be raised."""
    is_covered = (Level.ARCHWAY, Level.TUNNEL)
    mouths = {end for street in streets if street.level in is_covered for end in (street.start, street.end)}
    cuts, passages = [], []
    for street, corridor in zip(streets, corridors, strict=True):
        near = shapely.dwithin(block["outline"], shapely.points(street.points[:, :2]), _reach(street) + POINT_SPACING)
        ceilings = street.points[:, 2] + HEADROOM + CEILING_MARGIN
        in_the_way = near & (ceilings > block["bottom"])
        if street.level == Level.BRIDGE:
            in_the_way &= street.points[:, 2] - DECK_DEPTH < block["eaves"] + block["roof_height"]
        if not in_the_way.any():
            continue
        ceiling = float(ceilings[in_the_way].max())
        if block["use"] == Use.POST:
            cuts.append(corridor)
            continue
        if block["use"] == Use.CANOPY and street.level != Level.BRIDGE:
            block["eaves"] += ceiling - block["bottom"]
            block["bottom"] = ceiling
            continue
        if street.level in is_covered and block["is_guessed"]:
            block["eaves"] = max(block["eaves"], ceiling + block["storey"])
        goes_through = street.level != Level.GROUND or block["min_height"] or mouths & {street.start, street.end}
        if goes_through and ceiling + MIN_LINTEL <= block["eaves"]:
            passages.append(Passage(corridor, ceiling))
        else:
            cuts.append(corridor)
    if not passages:
        return cuts, None
    shapes, heights = zip(*passages, strict=True)
    return cuts, Passage(shapely.union_all(shapes), max(heights))


def volumes_of(blocks: Array, passages: dict[int, Passage]) -> Volumes:
    split = np.array(list(passages), int)
    corridors = np.array([passage.corridor for passage in passages.values()], object)
    ceilings = np.array([passage.ceiling for passage in passages.values()])
    whole = np.delete(np.arange(len(blocks)), split)
    beside, beside_index = _pieces(shapely.difference(blocks["outline"][split], corridors))
    above, above_index = _pieces(shapely.intersection(blocks["outline"][split], corridors))
    standing = np.concatenate([whole, split[beside_index]])
    owners = np.concatenate([standing, split[above_index]])
    return Volumes(
        outlines=np.concatenate([blocks["outline"][whole], beside, above]),
        owners=owners,
        bottoms=np.concatenate([blocks["bottom"][standing], ceilings[above_index]]),
        tops=blocks["eaves"][owners],
        raised=np.concatenate([blocks["min_height"][standing] > 0.0, np.ones(len(above), bool)]),
        is_split=np.arange(len(owners)) >= len(whole),
    )


def _pieces(shapes: Array) -> tuple[Array, Array]:
    polygons, index = polygons_in(shapely.simplify(shapes, 0.01))
    is_large = shapely.area(polygons) > MIN_PIECE_AREA
    return polygons[is_large], index[is_large]
