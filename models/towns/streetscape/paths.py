"""Footpaths over the grass, and tram lines in the streets."""

import numpy as np

from models.geometry.mesh import Array

from ..ground import Cover
from ..map import Tags, TownMap
from ..site import Site
from .lines import Lines, spaced
from .survey import ways_where

GREEN = (Cover.GRASS, Cover.GARDEN, Cover.PARK, Cover.WOOD, Cover.FIELD, Cover.PITCH, Cover.VERGE)
FOOTPATHS = ("footway", "path", "cycleway", "bridleway", "pedestrian", "steps")
FOOTPATH_WIDTH = 2.2  # m
PIECE_LENGTH = 4.0  # m
TRAM_GAUGE = 1.3  # m
TRAM_RAIL_WIDTH = 0.11  # m
MAX_RISE = 1.6  # m from one corner of a piece to another; with more, it would hang over a wall


def _is_footpath(tags: Tags) -> bool:
    beside_a_street = not {tags.get("footway"), tags.get("cycleway")}.isdisjoint(("sidewalk", "crossing"))
    return tags.get("highway") in FOOTPATHS and not beside_a_street


def footpaths(town_map: TownMap, site: Site) -> Array:
    """(n, 4, 3) patches."""
    patches, covers = _strips(site, ways_where(town_map, _is_footpath), 0.0, FOOTPATH_WIDTH)
    may_end_on = (*GREEN, Cover.PAVEMENT, Cover.SQUARE, Cover.YARD, Cover.SAND, Cover.ROCK)
    return np.asarray(patches[(np.isin(covers, GREEN).sum(axis=1) >= 2) & np.isin(covers, may_end_on).all(axis=1)])


def tram_rails(town_map: TownMap, site: Site) -> Array:
    lines = ways_where(town_map, lambda tags: tags.get("railway") == "tram")
    rails = [_strips(site, lines, side * TRAM_GAUGE, TRAM_RAIL_WIDTH) for side in (-0.5, 0.5)]
    return np.concatenate([patches[(covers != Cover.WATER).all(axis=1)] for patches, covers in rails])


def _strips(site: Site, lines: Lines, left: float, width: float) -> tuple[Array, Array]:
    """Patches that lie on the land, and the Cover under each corner."""
    line, along, lengths = spaced(0.0, lines.lengths, PIECE_LENGTH, at_least=1)
    distances = along[:, None] + lengths[:, None] * (-0.5, -0.5, 0.5, 0.5)
    lefts = np.tile(left + width * np.array([0.5, -0.5, -0.5, 0.5]), len(line))
    corners = lines.beside(line.repeat(4), distances.ravel(), lefts)
    # Most corners are shared by two pieces, and finding the ground is the slow part.
    _, unique, inverse = np.unique(np.rint(corners[:, :2] * 100.0) @ (1.0, 1e7), return_index=True, return_inverse=True)
    found = site.probe.at(corners[unique, :2])
    corners[:, 2] = found.heights[inverse]
    patches = corners.reshape(-1, 4, 3)
    lying = np.ptp(patches[..., 2], axis=1) < MAX_RISE
    return patches[lying], found.covers[inverse].reshape(-1, 4)[lying]
