"""Buildings that are more than one block: those mapped in parts, churches with towers, and canopies on posts."""

import numpy as np
import shapely

from models.geometry.mesh import Array
from models.geometry.neighbours import least_in_each

from .blocks import UNKNOWN, RoofShape, chance, thickness, with_outlines
from .building import Use
from .edges import edges_of

MIN_COVERED_SHARE = 0.3  # of a building's outline by its parts, for them to stand in for it
SEAM = 0.1  # m by which a part may miss the outline that it was meant to follow
OVERLAP_STEP = 0.04  # m by which a block gives way to each taller one that it overlaps
MAX_OVERLAP_STEPS = 3
MIN_TOWERED_AREA = 120.0  # m² of a church
TOWER_WIDTHS = (3.5, 8.0)  # m, least and most
TOWER_PROUD = 0.3  # m in front of the church's wall
POST_WIDTH = 0.45  # m
POST_INSET = 0.7  # m from a canopy's edge
POST_DEPTH = 3.0  # m into the ground, which may slope
POST_SPACING = 12.0  # m at most
SQUARE = np.array([(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)])


def with_parts_joined(blocks: Array) -> Array:
    """Each part takes from its building what its own tags leave out, and the building makes room for it."""
    parts, wholes = blocks[blocks["is_part"]], blocks[~blocks["is_part"]]
    inside = shapely.point_on_surface(parts["outline"])
    part, whole = shapely.STRtree(wholes["outline"]).query(inside, "within")
    parts["whole"][part] = wholes["whole"][whole]
    parts["has_shop"][part] |= wholes["has_shop"][whole]
    for column in ("use", "cladding", "wall_colour", "roof_colour"):
        own = parts[column][part]
        parts[column][part] = np.where(np.isnan(own) | (own == UNKNOWN), wholes[column][whole], own)
    unmeasured = np.isnan(parts["height"][part]) & np.isnan(parts["floors"][part])
    for column in ("height", "floors"):
        parts[column][part[unmeasured]] = wholes[column][whole[unmeasured]]

    replaced, remains = [], []
    for index in np.unique(whole):
        outline, own = wholes["outline"][index], parts[part[whole == index]]
        covered = shapely.union_all(own["outline"][own["min_height"] == 0.0]).buffer(SEAM, join_style="mitre")
        if covered.area > MIN_COVERED_SHARE * outline.area:
            replaced.append(index)
            remains.append(outline.difference(covered).buffer(SEAM, join_style="mitre"))
            # A building's height is that of its tallest part, so it says little of what the parts leave over.
            wholes["height"][index] = np.minimum(wholes["height"][index], own["height"].min())
    wholes["is_part"][replaced] = True
    rest = with_outlines(wholes[replaced], np.array(remains, object))
    return np.concatenate([np.delete(wholes, replaced), rest, parts])


def church_towers(blocks: Array) -> Array:
    """One at the western end of each church that is not mapped in parts."""
    in_parts = np.isin(blocks["whole"], blocks["whole"][blocks["is_part"]])
    is_large = shapely.area(blocks["outline"]) > MIN_TOWERED_AREA
    towers = blocks[(blocks["use"] == Use.CHURCH) & is_large & ~in_parts & (blocks["roof_shape"] != RoofShape.DOME)]
    for tower in towers:
        outline = tower["outline"]
        box = shapely.get_coordinates(shapely.oriented_envelope(outline))
        along = max(box[1] - box[0], box[2] - box[1], key=np.linalg.norm)
        along = along / np.linalg.norm(along) * (1.0 if along[0] > 0.0 else -1.0)
        width = float(np.clip(0.75 * thickness(outline), *TOWER_WIDTHS))
        middle = shapely.get_coordinates(outline.point_on_surface() if outline.interiors else outline.centroid)[0]
        axis = shapely.LineString([middle - outline.length * along, middle + outline.length * along])
        west = min(shapely.get_coordinates(axis.intersection(outline)), key=along.dot, default=middle)
        corners = width * SQUARE @ np.array([along, (-along[1], along[0])])
        tower["outline"] = shapely.Polygon(west + (0.5 * width - TOWER_PROUD) * along + corners)
        tower["roof_height"] = 2.0 * width
        tower["height"] = np.fmax(tower["height"], 9.0 + 4.0 * width)
    towers["use"] = Use.TOWER
    towers["floors"] = np.nan
    towers["roof_shape"] = np.where(chance(towers, "spire") < 0.85, RoofShape.SPIRE, RoofShape.DOME)
    return np.asarray(towers)


def canopy_posts(blocks: Array) -> Array:
    canopies = blocks[blocks["use"] == Use.CANOPY]
    inner = shapely.simplify(shapely.buffer(canopies["outline"], -POST_INSET, join_style="mitre"), POST_INSET)
    rings, canopy = shapely.get_parts(shapely.segmentize(inner, POST_SPACING), return_index=True)
    edges = edges_of(rings)
    posts = canopies[canopy[edges.owners]]
    axes = np.stack([edges.directions, edges.inward], axis=1)
    posts["outline"] = shapely.polygons(edges.starts[:, None] + POST_WIDTH * SQUARE @ axes)
    posts["use"] = Use.POST
    posts["roof_shape"] = RoofShape.FLAT
    posts["min_height"] = posts["roof_height"] = 0.0
    posts["eaves"] = posts["bottom"]
    posts["bottom"] = posts["level"] - POST_DEPTH
    return np.asarray(posts)


def stand_apart(blocks: Array) -> None:
    """Shrinks the lower of two blocks that overlap, since walls or roofs in the same plane would flicker."""
    outlines = blocks["outline"]
    inside = shapely.point_on_surface(outlines)
    pairs = shapely.STRtree(outlines).query(inside, "within")
    first, second = np.unique(np.sort(pairs[:, pairs[0] != pairs[1]], axis=0), axis=1)
    lower = np.where(blocks["eaves"][first] < blocks["eaves"][second], first, second)
    lower, steps = np.unique(lower, return_counts=True)
    inset = OVERLAP_STEP * np.minimum(steps, MAX_OVERLAP_STEPS)
    pieces, index = shapely.get_parts(shapely.buffer(outlines[lower], -inset, join_style="mitre"), return_index=True)
    largest = least_in_each(index, -shapely.area(pieces))
    largest = largest[~shapely.is_empty(pieces[largest])]
    outlines[lower[index[largest]]] = pieces[largest]
    blocks["eaves"][lower] -= inset
