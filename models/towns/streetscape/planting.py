"""Trees and bushes, where they are mapped and where they are likely; and boats."""

import numpy as np

from models.geometry.mesh import Array
from models.geometry.neighbours import pairs_within

from ..ground import Cover, Ground, Storey
from ..map import Tags, TownMap
from ..site import Site
from .clearance import TRUNK_GAP, Clearance, Room
from .climate import Climate, climate_at
from .lines import spaced
from .streetscape import NO_LABEL, NO_THINGS, Kind, Things, joined
from .survey import Survey, spots_where, ways_where

MAX_TREES = 36_000  # of those that are guessed; beyond it they are thinned, and the woods most
MAX_BUSHES = 20_000
MAX_BOATS = 120
TREES_PER_HECTARE = {Cover.WOOD: 110.0, Cover.PARK: 34.0, Cover.GARDEN: 36.0, Cover.GRASS: 7.0, Cover.YARD: 7.0}
BUSHES_PER_HECTARE = {Cover.WOOD: 8.0, Cover.PARK: 22.0, Cover.GARDEN: 36.0, Cover.GRASS: 5.0, Cover.YARD: 4.0}
BOATS_PER_HECTARE = {Cover.WATER: 0.9}
# The shares of the guessed trees that are broad-leaved, pines, cypresses and palms.
TREE_KINDS = (Kind.TREE, Kind.PINE, Kind.CYPRESS, Kind.PALM)
TREE_MIXES = {
    Climate.WARM: (0.62, 0.12, 0.26, 0.0),
    Climate.TEMPERATE: (0.82, 0.14, 0.04, 0.0),
    Climate.COLD: (0.52, 0.48, 0.0, 0.0),
}
SEASIDE_MIX = (0.45, 0.05, 0.22, 0.28)  # in a warm place with a sea
ROW_SPACING = 9.0  # m
MIN_TREE_SPACING = 4.0  # m
MAPPED_TREE_ROOM = 9.0  # m round a mapped tree, within which none is guessed
ROADSIDE = 14.0  # m from a kerb; a tree beyond this is never drawn finely
MAX_KERB_NUDGE = 2.5  # m that a mapped tree is moved off a street, whose width may be only a guess
PATH_GAP = 2.6  # m from the middle of a piece of footpath
BOAT_ROOM = 14.0  # m of open water round a boat
MAPPED_TREE = Room(0.3, 0.3, 10.0, 1.2, max_slope=1.5, gap=TRUNK_GAP - 0.3, spread=3.5)
GUESSED_TREE = Room(0.3, 0.3, 14.0, 3.0, max_slope=1.5, gap=3.6, spread=4.0)
BUSH = Room(0.9, 0.9, 2.0, 1.0, max_slope=1.0, gap=1.9)


def plant(
    town_map: TownMap, survey: Survey, clearance: Clearance, footpaths: Array, rng: np.random.Generator
) -> Things:
    site = clearance.site
    mapped = _mapped_trees(town_map, survey, clearance, rng)
    paths = footpaths.mean(axis=1)
    places = _strewn(site.ground, TREES_PER_HECTARE, MAX_TREES, rng)
    places = places[np.unique(np.floor(places[:, :2] / MIN_TREE_SPACING) @ (1.0, 1e5), return_index=True)[1]]
    places = _away_from(_away_from(places, mapped.feet, MAPPED_TREE_ROOM), paths, PATH_GAP)
    climate = climate_at(town_map.centre)
    mix = SEASIDE_MIX if climate == Climate.WARM and site.sea_level is not None else TREE_MIXES[climate]
    kinds = rng.choice(np.array(TREE_KINDS), len(places), p=mix)
    guessed = clearance.stand(kinds, places, _angles(places, rng), GUESSED_TREE, _scales(places, 0.8, 1.45, rng))
    trees = joined([mapped, guessed])
    remote = np.ones(len(trees), bool)
    remote[pairs_within(trees.feet, survey.lines.points[::3], ROADSIDE + 6.0)[0]] = False
    for fine, plain in ((Kind.TREE, Kind.WOOD_TREE), (Kind.PINE, Kind.WOOD_PINE)):
        trees.kinds[remote & (trees.kinds == fine)] = plain
    places = _away_from(_strewn(site.ground, BUSHES_PER_HECTARE, MAX_BUSHES, rng), paths, PATH_GAP)
    bushes = clearance.stand(Kind.BUSH, places, _angles(places, rng), BUSH, _scales(places, 0.7, 1.3, rng))
    return joined([trees, bushes, _boats(site, survey, rng)])


def _kind_of_tree(tags: Tags) -> Kind:
    names = " ".join(tags.get(key, "") for key in ("genus", "species", "taxon", "leaf_type")).lower()
    if any(name in names for name in ("palm", "phoenix", "washingtonia")):
        return Kind.PALM
    if "cupressus" in names:
        return Kind.CYPRESS
    return Kind.PINE if "needleleaved" in names else Kind.TREE


def _mapped_trees(town_map: TownMap, survey: Survey, clearance: Clearance, rng: np.random.Generator) -> Things:
    rows = ways_where(town_map, lambda tags: tags.get("natural") == "tree_row")
    in_rows = rows.at(*spaced(0.0, rows.lengths, ROW_SPACING, at_least=1)[:2])[:, :2]
    kinds = [_kind_of_tree(spot.tags) for spot in town_map.spots if spot.tags.get("natural") == "tree"]
    places = np.concatenate([spots_where(town_map, lambda tags: tags.get("natural") == "tree"), in_rows])
    near = survey.nearest(places, TRUNK_GAP + 0.4, np.ones(len(survey.streets), bool))
    nudged = near.from_kerb > TRUNK_GAP - MAX_KERB_NUDGE
    streets = near.streets[nudged]
    lefts = np.sign(near.left[nudged]) * (survey.half_widths[streets] + TRUNK_GAP + 0.5)
    places[near.places[nudged]] = survey.lines.beside(streets, near.along[nudged], lefts)[:, :2]
    all_kinds = np.array(kinds + [Kind.TREE] * len(in_rows), int)
    kept = np.sort(rng.permutation(len(places))[:MAX_TREES])
    places = places[kept]
    return clearance.stand(all_kinds[kept], places, _angles(places, rng), MAPPED_TREE, _scales(places, 1.0, 1.35, rng))


def _boats(site: Site, survey: Survey, rng: np.random.Generator) -> Things:
    if site.sea_level is None:
        return NO_THINGS
    places = _strewn(site.ground, BOATS_PER_HECTARE, MAX_BOATS, rng)
    ring = BOAT_ROOM * np.outer((0.4, 1.0), np.exp(2j * np.pi * np.arange(8) / 8)).ravel()
    around = places[:, None, :2] + np.column_stack([ring.real, ring.imag])
    afloat = (site.probe.at(around.reshape(-1, 2)).covers == Cover.WATER).reshape(-1, len(ring)).all(axis=1)
    places = _away_from(places[afloat], survey.lines.points, 2.0 * BOAT_ROOM)
    count = len(places)
    kinds, labels = np.full(count, Kind.BOAT, np.uint8), np.full(count, NO_LABEL, np.int32)
    return Things(kinds, places, _angles(places, rng), _scales(places, 0.8, 1.2, rng), np.zeros((count, 2)), labels)


def _strewn(ground: Ground, per_hectare: dict[Cover, float], most: int, rng: np.random.Generator) -> Array:
    """(n, 3) random places on the land."""
    densities = np.array([per_hectare.get(cover, 0.0) for cover in Cover]) / 10_000.0
    chosen = np.flatnonzero((densities[ground.covers] > 0.0) & (ground.storeys == Storey.LAND))
    corners = ground.corners(chosen)
    first, second = corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]
    areas = 0.5 * np.abs(first[:, 0] * second[:, 1] - first[:, 1] * second[:, 0])
    wanted = densities[ground.covers[chosen]]
    # Too many are thinned where they are thickest, so that a forest does not strip the gardens.
    while (total := areas @ wanted) > 1.02 * most:
        wanted = np.minimum(wanted, wanted.max() * max(most / total, 0.7))
    facets = np.arange(len(chosen)).repeat(rng.poisson(areas * wanted))
    return np.asarray(np.einsum("nc,nck->nk", rng.dirichlet(np.ones(3), len(facets)), corners[facets]))


def _away_from(places: Array, others: Array, distance: float) -> Array:
    return np.delete(places, pairs_within(places, others, distance)[0], axis=0)


# These two take few values, which makes a town's file smaller.


def _angles(places: Array, rng: np.random.Generator) -> Array:
    return 0.4 * rng.integers(16, size=len(places))


def _scales(places: Array, smallest: float, largest: float, rng: np.random.Generator) -> Array:
    return np.round(rng.uniform(smallest, largest, len(places)), 1)
