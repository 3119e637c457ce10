"""Turns a map's outlines into buildings that stand on the land and leave the streets open."""

import numpy as np
import shapely

from models.geometry.mesh import Array
from models.geometry.neighbours import pairs_within
from models.towns.map import TownMap
from models.towns.site import Site

from .blocks import middles, reduced, thickness
from .building import NO_BUILDINGS, Buildings, Outlines, Use
from .clearance import clear_of_streets, volumes_of
from .edges import edges_of
from .guessing import guess_forms, guess_uses
from .parts import canopy_posts, church_towers, stand_apart, with_parts_joined
from .regions import region_of
from .roofs import plan_roofs
from .styles import choose_styles
from .surroundings import ground_at
from .tags import is_building, read_blocks
from .walls import plan_walls

OUTLINE_TOLERANCE = 0.2  # m by which an outline is simplified
MIN_MAPPED_AREA = 2.0  # m²
MIN_MAPPED_THICKNESS = 0.4  # m
GROUND_SPACING = 7.0  # m between the places round an outline at which the ground is measured
FOUNDATION_DEPTH = 1.2  # m below the lowest of those
MIN_UPHILL_WALL = 2.7  # m from the highest of those to the eaves
JUMP_REACH = 35.0  # m from a street to the middle of a building that a car could land on
JUMP_RISE = 2.0  # m above the street that it could land at
MAX_NAMES = 5  # in a sentence
MAX_NAME_LENGTH = 60  # characters


def plan_buildings(town_map: TownMap, site: Site) -> tuple[Buildings, list[str]]:
    """The buildings, and a sentence for each sort that had to be left out."""
    mapped = read_blocks([area for area in town_map.areas if is_building(area.tags)])
    mapped["outline"] = shapely.simplify(mapped["outline"], OUTLINE_TOLERANCE)
    is_large = shapely.area(mapped["outline"]) >= MIN_MAPPED_AREA
    is_large &= thickness(mapped["outline"]) >= MIN_MAPPED_THICKNESS
    left_out = _sentence(mapped[~is_large & ~mapped["is_part"]], "too small to build")
    blocks = with_parts_joined(mapped[is_large])
    if not len(blocks):
        return NO_BUILDINGS, left_out

    region = region_of(town_map)
    guess_uses(blocks, town_map)
    blocks = np.concatenate([blocks, church_towers(blocks)])
    guess_forms(blocks, region)
    choose_styles(blocks, region)
    _stand_on_ground(blocks, site)
    stand_apart(blocks)
    standing, passages = clear_of_streets(blocks, site)
    lost = np.setdiff1d(blocks["whole"], standing["whole"])
    left_out += _sentence(mapped[lost], "in the way of a street or a railway")
    if not len(standing):
        return NO_BUILDINGS, left_out
    posts, _ = clear_of_streets(canopy_posts(standing), site)
    blocks = np.concatenate([standing, posts])

    volumes = volumes_of(blocks, passages)
    walls, panels = plan_walls(blocks, volumes, site)
    roofs, pitched = plan_roofs(blocks, volumes)
    edges = edges_of(blocks["outline"])
    _, firsts, sizes = np.unique(edges.rings, return_index=True, return_counts=True)
    colours = np.stack([blocks["wall_colour"], blocks["roof_colour"], blocks["accent"]], axis=1)
    buildings = Buildings(
        uses=blocks["use"].astype(np.uint8),
        levels=blocks["level"].copy(),
        eaves=blocks["eaves"].copy(),
        storeys=blocks["storey"].copy(),
        pitched=pitched,
        reachable=_reachable(blocks, site),
        claddings=blocks["cladding"].astype(np.uint8),
        colours=np.rint(255.0 * colours).astype(np.uint8),
        rings=Outlines(edges.starts, sizes, edges.owners[firsts]),
        walls=walls,
        panels=panels,
        roofs=roofs,
    )
    return buildings, left_out


def _stand_on_ground(blocks: Array, site: Site) -> None:
    """Turns heights above the ground into heights above the sea. All the parts of a building have one level."""
    places, block = shapely.get_coordinates(shapely.segmentize(blocks["outline"], GROUND_SPACING), return_index=True)
    ground = ground_at(site, places)
    whole = blocks["whole"]
    count = whole.max() + 1
    lowest = reduced(np.minimum, ground, block, len(blocks), np.inf)
    highest = reduced(np.maximum, ground, block, len(blocks), -np.inf)
    mean = np.bincount(whole[block], ground)[whole] / np.bincount(whole[block])[whole]
    level = reduced(np.maximum, mean, whole, count, -np.inf)[whole]
    is_raised = blocks["min_height"] > 0.0
    lift = np.maximum(highest + np.minimum(MIN_UPHILL_WALL, blocks["eaves"]) - level - blocks["eaves"], 0.0)
    blocks["level"] = level
    blocks["eaves"] += level + lift
    blocks["bottom"] = np.where(is_raised, blocks["bottom"] + level + lift, lowest - FOUNDATION_DEPTH)


def _reachable(blocks: Array, site: Site) -> Array:
    """A roof can be landed on from a street above it, or from land that rises behind it."""
    centres = middles(blocks["outline"])
    angles = np.linspace(0.0, 2.0 * np.pi, 8, endpoint=False)
    around = centres[:, None] + JUMP_REACH * np.column_stack([np.cos(angles), np.sin(angles)])
    points = np.concatenate([np.zeros((0, 3)), *(street.points[::3] for street in site.streets)])
    block, point, _ = pairs_within(centres, points[:, :2], JUMP_REACH)
    highest = reduced(np.maximum, points[point, 2], block, len(blocks), -np.inf)
    highest = np.maximum(highest, site.land.at(around).max(axis=1))
    return np.asarray((highest + JUMP_RISE > blocks["eaves"]) & (blocks["use"] != Use.POST))


def _sentence(lost: Array, reason: str) -> list[str]:
    if not len(lost):
        return []
    names = [name[:MAX_NAME_LENGTH] for name in dict.fromkeys(lost["name"]) if name][:MAX_NAMES]
    subject = "1 building is" if len(lost) == 1 else f"{len(lost):,} buildings are"
    return [f"{subject} {reason}" + (f", including {', '.join(names)}." if names else ".")]
