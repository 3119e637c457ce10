"""Puts a roof on each block."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
import shapely

from models.geometry.mesh import Array, at_height

from .blocks import RoofShape, middles, thickness
from .building import RoofPart, Roofs, Use
from .clearance import Volumes
from .edges import Edges, areas, edges_of, triangulated
from .skeleton import Skeleton, skeleton_of
from .surroundings import heights_beside

EAVES_OVERHANG = 0.45  # m
CORNICE_OVERHANG = 0.22  # m, round a flat roof
MAX_PITCHED_CORNERS = 150
MAX_GABLE_WIDTH = 22.0  # m
MIN_GABLE_SINE = 0.8  # of the corners on each side of a gable
MAX_PARTY_STEP = 7.0  # m by which a neighbour may be lower, for a roof to end in a gable against it
AREA_TOLERANCE = 0.01  # share of its outline by which a roof's area may be out
# The share of its width and of its height at each ring of a pointed or a round roof.
PROFILES = {
    RoofShape.SPIRE: ((1.0, 0.0), (0.0, 1.0)),
    RoofShape.DOME: ((1.0, 0.0), (0.9, 0.42), (0.66, 0.74), (0.32, 0.93), (0.0, 1.0)),
}


class Pieces(NamedTuple):
    """Triangles or rims. Their heights are from the eaves."""

    corners: Array  # (n, 3, 3) or (n, 2, 3)
    owners: Array
    part: RoofPart = RoofPart.SLOPE


def plan_roofs(blocks: Array, volumes: Volumes) -> tuple[Roofs, Array]:
    """The roofs, and which of them are pitched. An outline that is too awkward for its roof gets a flat one."""
    walls = edges_of(blocks["outline"])
    shapes = blocks["roof_shape"][walls.owners]
    beside = heights_beside(walls, np.arange(len(walls)), np.full(len(walls), 0.5), volumes, walls.owners)[0]
    drop = blocks["eaves"][walls.owners] - beside
    is_party = drop < np.minimum(MAX_PARTY_STEP, 0.4 * (blocks["eaves"] - blocks["level"])[walls.owners])
    overhangs = np.where(np.isin(shapes, (RoofShape.GABLED, RoofShape.HIPPED)), EAVES_OVERHANG, CORNICE_OVERHANG)
    overhangs[is_party | np.isin(blocks["use"], (Use.CANOPY, Use.POST))[walls.owners]] = 0.0
    is_tangled = ~shapely.is_valid(walls.moved_out(overhangs).polygons())
    overhangs[is_tangled[walls.owners]] = 0.0
    edges = walls.moved_out(overhangs)

    triangles, rims = [], []
    pitched = np.isin(blocks["roof_shape"], list(PROFILES))
    for shape, profile in PROFILES.items():
        triangles.append(_turned(blocks, edges.only(shapes == shape), profile))
    is_gable = _gables(blocks, walls, is_party)
    wanted = (blocks["roof_shape"] != RoofShape.FLAT) & (np.bincount(walls.owners) <= MAX_PITCHED_CORNERS)
    for _ in ("with gables", "without"):
        chosen = (wanted & ~pitched)[walls.owners]
        if chosen.any():
            faces, verges, is_sound = _sloping(blocks, edges.only(chosen), is_gable[chosen], overhangs[chosen])
            triangles += faces
            rims.append(verges)
            pitched |= is_sound
        is_gable &= pitched[walls.owners]
    flat, owners = triangulated(edges.only(~pitched[walls.owners]))
    triangles.append(Pieces(at_height(flat, 0.0), owners, RoofPart.FLAT))
    has_rim = (overhangs > 0.0) & ~is_gable
    rims.append(Pieces(at_height(np.stack([edges.starts, edges.ends], axis=1)[has_rim], 0.0), edges.owners[has_rim]))
    triangles.append(_undersides(blocks, volumes))
    return _indexed(blocks, triangles, rims), pitched


def _gables(blocks: Array, walls: Edges, is_party: Array) -> Array:
    """A party wall is a gable, and so is the end of a wing. Of two that meet, only the better can be."""
    is_square = (walls.turns > MIN_GABLE_SINE) & (walls.turns[walls.following] > MIN_GABLE_SINE)
    is_gabled = (blocks["roof_shape"] == RoofShape.GABLED)[walls.owners]
    is_across = blocks["ridge_across"][walls.owners]
    merit = np.where(is_across, walls.lengths, -walls.lengths) + np.where(is_party, 1000.0, 0.0)
    merit += 0.01 * np.abs(walls.directions[:, 0])  # This settles it for a square.
    merit[~(is_square & (is_party | is_gabled & (is_across | (walls.lengths < MAX_GABLE_WIDTH))))] = -np.inf
    return np.asarray((merit > merit[walls.preceding]) & (merit > merit[walls.following]))


def _sloping(blocks: Array, edges: Edges, is_gable: Array, overhangs: Array) -> tuple[list[Pieces], Pieces, Array]:
    """The triangles of the roofs that came out whole, the rims of their gables, and which blocks have them."""
    limits = blocks["roof_height"] / blocks["pitch"]
    skeleton = skeleton_of(edges, np.where(is_gable, 0.0, 1.0), limits)
    is_slope = ~is_gable[skeleton.faces] & (np.bincount(skeleton.faces) >= 3)[skeleton.faces]
    faces = skeleton.faces[is_slope]
    plan, face = triangulated(Edges(skeleton.nodes[skeleton.corners[is_slope], :2], faces, faces))
    inset = np.einsum("tcx,tx->tc", plan - edges.starts[face, None], edges.inward[face])
    owners = edges.owners[face]
    slopes = Pieces(at_height(plan, inset.clip(0.0, limits[owners, None]) * blocks["pitch"][owners, None]), owners)
    plan, owners = _flat_tops(skeleton)
    tops = Pieces(at_height(plan, blocks["roof_height"][owners, None]), owners, RoofPart.FLAT)

    expected = np.zeros(len(blocks))
    expected[np.unique(edges.owners)] = shapely.area(edges.polygons())
    covered = sum(np.bincount(each.owners, np.abs(areas(each.corners)), len(blocks)) for each in (slopes, tops))
    is_sound = np.abs(covered - expected) < AREA_TOLERANCE * expected
    gables, verges = _gable_ends(blocks, edges, skeleton, is_gable, overhangs)
    *faces_kept, verges = (
        Pieces(each.corners[is_sound[each.owners]], each.owners[is_sound[each.owners]], each.part)
        for each in (slopes, tops, gables, verges)
    )
    return faces_kept, verges, is_sound


def _flat_tops(skeleton: Skeleton) -> tuple[Array, Array]:
    if not len(skeleton.brinks):
        return np.zeros((0, 3, 2)), np.zeros(0, int)
    order = np.argsort(skeleton.brink_owners, kind="stable")
    owners, index = np.unique(skeleton.brink_owners[order], return_inverse=True)
    lines = shapely.multilinestrings(
        np.asarray(shapely.linestrings(skeleton.nodes[skeleton.brinks[order], :2])), indices=index
    )
    tops, top_owners = shapely.get_parts(shapely.build_area(lines), return_index=True)
    plan, top = triangulated(edges_of(tops))
    return plan, owners[top_owners[top]]


def _gable_ends(
    blocks: Array, edges: Edges, skeleton: Skeleton, is_gable: Array, overhangs: Array
) -> tuple[Pieces, Pieces]:
    """The walls that close the gables, and the edges of the roof above them."""
    faces, corners = (each[is_gable[skeleton.faces]] for each in (skeleton.faces, skeleton.corners))
    owners = edges.owners[faces]
    points = skeleton.nodes[corners]
    points[:, 2] *= blocks["pitch"][owners]
    first = np.searchsorted(faces, faces)
    following = Edges(points, faces, owners).following
    is_verge = np.arange(len(faces)) != first
    has_rim = is_verge & (overhangs[faces] > 0.0)
    verges = Pieces(np.stack([points[following], points], axis=1)[has_rim], owners[has_rim])
    points[:, :2] += edges.inward[faces] * overhangs[faces, None]
    fan = is_verge & (following != first)
    walls = np.stack([points[first], points, points[following]], axis=1)[fan]
    return Pieces(walls, owners[fan], RoofPart.GABLE), verges


def _turned(blocks: Array, edges: Edges, profile: tuple[tuple[float, float], ...]) -> Pieces:
    """Rings of the outline's own shape, which shrink towards its middle."""
    own = blocks[edges.owners]
    middle = middles(own["outline"])[:, None]
    spokes = np.stack([edges.starts, edges.ends], axis=1) - middle
    rise = np.minimum(own["roof_height"], own["pitch"] * thickness(own["outline"]))[:, None]
    rings = [at_height(middle + width * spokes, height * rise) for width, height in profile]
    triangles = [np.concatenate([lower, upper[:, 1:]], axis=1) for lower, upper in pairwise(rings)]
    triangles += [np.concatenate([lower[:, :1], upper[:, ::-1]], axis=1) for lower, upper in pairwise(rings[:-1])]
    return Pieces(np.concatenate(triangles), np.tile(edges.owners, len(triangles)))


def _undersides(blocks: Array, volumes: Volumes) -> Pieces:
    raised = np.flatnonzero(volumes.raised)
    plan, index = triangulated(edges_of(volumes.outlines[raised]))
    owners = volumes.owners[raised[index]]
    heights = volumes.bottoms[raised[index]] - blocks["eaves"][owners]
    return Pieces(at_height(plan[:, ::-1], heights[:, None]), owners, RoofPart.UNDERSIDE)


def _indexed(blocks: Array, triangles: list[Pieces], rims: list[Pieces]) -> Roofs:
    """Corners in the same place become one vertex, which keeps the file small."""
    points = np.concatenate([each.corners.reshape(-1, 3) for each in (*triangles, *rims)])
    owners, rim_owners = (np.concatenate([each.owners for each in group]) for group in (triangles, rims))
    point_owners = np.concatenate([owners.repeat(3), rim_owners.repeat(2)])
    points[:, 2] += blocks["eaves"][point_owners]
    centimetres = np.rint(100.0 * points).astype(np.int64)
    places = centimetres @ (1 << 42, 1 << 21, 1)
    order = np.lexsort((places, point_owners))
    is_new = np.diff(places[order], prepend=places[order[:1]] - 1) != 0
    indices = np.empty(len(points), int)
    indices[order] = np.cumsum(is_new) - 1
    corners, rim_corners = indices[: 3 * len(owners)].reshape(-1, 3), indices[3 * len(owners) :].reshape(-1, 2)
    parts = np.concatenate([np.full(len(each.owners), each.part.value) for each in triangles])
    kept = np.flatnonzero((corners != np.roll(corners, 1, axis=1)).all(axis=1))
    kept = kept[np.argsort(owners[kept], kind="stable")]
    return Roofs(centimetres[order[is_new]] / 100.0, corners[kept], parts[kept], owners[kept], rim_corners, rim_owners)
