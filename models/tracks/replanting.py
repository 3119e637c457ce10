"""Scenery for a road that has changed: what can stay of the original, and more beside the new road.

Whether a new thing stands at a place depends on that place and the road near it, and on nothing further off. So one
edit does not disturb what an earlier one planted.
"""

from math import ceil, pi, sqrt

import numpy as np

from models.geometry import curves
from models.geometry.curves import smoothstep
from models.geometry.mesh import Array
from models.scenery.kit import KINDS
from models.scenery.scattering import (
    BARRIER_GAP,
    NEARNESS_BIAS,
    TONE,
    TONE_RANGE,
    Planting,
    footing,
    is_clear_of_plots,
    is_clear_of_road,
    kept_apart,
)
from models.scenery.terrain import Terrain
from models.scenery.themes import Scatter

from .road import SEARCH_RADIUS
from .road_changes import RoadChanges
from .site import RoadSite

# A building of a kind that stands no further out than this is there for the road, and goes when the road does.
MAX_TRACKSIDE_DISTANCE = 15.0  # m
MAX_TRACKSIDE_DRIFT = 4.0  # m that the road may move away from one
ENOUGH_CLEARANCE = 12.0  # m; a thing this far from the road may stay, even if its kind is planted further out
SETTLING_TOLERANCE = 0.5  # m that the ground under a thing may move before it is checked again
# Things are thickest at their nearest to the road. They get no thicker within this share of their range.
THICKEST_SHARE = 0.05
OVERSOWING = 1.4  # makes up for the clearings among things that grow
CLUMP_WAVELENGTH = 290.0  # m
COARSE_ERROR = 15.0  # m by which a first, quick search for things near the road may be out
DRAW_PERIOD = 47  # cells after which the random draws repeat
VARIANTS = 60  # divisible by any small number of colours


class Replanter:
    def __init__(self, changes: RoadChanges, old_site: RoadSite, site: RoadSite, terrain: Terrain) -> None:
        self._changes = changes
        self._old_site = old_site
        self._site = site
        self._terrain = terrain
        road, original = changes.road, changes.original
        self._new_road = _thinned(road.centre[changes.changed, :2])
        self._changed_places = np.concatenate([self._new_road, _thinned(original.centre[~changes.remaining, :2])])

    def survivors(self, planting: Planting) -> Planting:
        """What can stay of an original planting, on the ground as it is now."""
        scatter, spots = planting
        kind = KINDS[scatter.kind]
        xy, radius = spots[:, :2], kind.radius * spots[:, 4]
        z, suits = footing(kind, xy, radius, self._terrain)
        stays = suits | (np.abs(z - spots[:, 2]) < SETTLING_TOLERANCE)
        # Things by an unchanged road are not tested against it again. A few would fail, as its samples have slid.
        near = _is_within(xy, self._changed_places, COARSE_ERROR + SEARCH_RADIUS + 3.0 * kind.radius)
        lenient = scatter._replace(nearest=min(scatter.nearest, ENOUGH_CLEARANCE))
        stays[near] &= is_clear_of_road(lenient, xy[near], radius[near], spots[near, 3], self._site)
        if kind.built and scatter.farthest <= MAX_TRACKSIDE_DISTANCE:
            drift = self._site.clearance(xy[near]) - self._old_site.clearance(xy[near])
            stays[near] &= drift < MAX_TRACKSIDE_DRIFT
        return Planting(scatter, np.column_stack([xy, z, spots[:, 3:]])[stays])

    def sown(self, scatter: Scatter, density: float, seed: list[int], plots: Array, others: Array) -> Planting:
        """New things beside the changed road, dressed, and clear of `plots` and of `others` of their kind."""
        kind = KINDS[scatter.kind]
        thickest = float(_thickness(scatter, np.array(scatter.nearest + BARRIER_GAP)))
        per_m2 = density * scatter.per_km / 2000.0 * thickest / (scatter.farthest - scatter.nearest)
        # The more of the ground that buildings would cover, the more of them are lost to each other.
        per_m2 *= 1.0 + min(1.0, per_m2 * pi * kind.radius**2) if kind.built else OVERSOWING
        reach = scatter.farthest + float(self._changes.road.barrier.max()) + BARRIER_GAP + COARSE_ERROR
        cell = 1.0 / sqrt(per_m2)
        cells = _cells_near(self._new_road, cell, reach)
        table = np.random.default_rng(seed).random((DRAW_PERIOD, DRAW_PERIOD, 7))
        east, north, luck, size, turn, variant, tone = table[tuple(cells.T % DRAW_PERIOD)].T
        xy = (cells + np.column_stack([east, north])) * cell
        scale = np.interp(size, (0.0, 1.0), kind.sizes)
        radius = kind.radius * scale
        # A candidate is taken where the planting should be thicker than this.
        threshold = thickest * luck / (1.0 if kind.built else _clumping(xy, seed))

        chosen = np.flatnonzero(threshold < thickest)
        chosen = chosen[_is_within(xy[chosen], self._new_road, reach)]
        chosen = chosen[np.argsort(luck[chosen], kind="stable")]
        sample, outside, facing = self._site.offsets(xy[chosen], scatter.farthest)
        heading = 2.0 * pi * turn
        if kind.built:
            heading[chosen] = facing
        surplus = _thickness(scatter, outside) * self._changes.changed[sample] - threshold[chosen]
        chosen, surplus = chosen[surplus > 0.0], surplus[surplus > 0.0]
        # The original planting already gives as much as the original road called for.
        chosen = chosen[surplus > _thickness(scatter, self._old_site.offsets(xy[chosen], scatter.farthest)[1])]
        if not len(chosen):
            return Planting(scatter, np.zeros((0, TONE + 1)))

        z = np.zeros(len(xy))
        z[chosen], suits = footing(kind, xy[chosen], radius[chosen], self._terrain)
        chosen = chosen[suits]
        room = kind.spacing if kind.built or kind.afloat else 0.5
        taken = np.column_stack([others[:, :2], room * kind.radius * others[:, 4]])
        taken = taken[_is_within(taken[:, :2], xy[chosen], 4.0 * room * kind.radius)]
        chosen = chosen[is_clear_of_plots(xy[chosen], radius[chosen], np.concatenate([plots, taken]))]
        chosen = chosen[is_clear_of_road(scatter, xy[chosen], radius[chosen], heading[chosen], self._site)]
        chosen = kept_apart(kind, chosen, xy, radius)
        looks = [np.floor(VARIANTS * variant), np.interp(tone, (0.0, 1.0), TONE_RANGE)]
        return Planting(scatter, np.column_stack([xy, z, heading, scale, *looks])[chosen])


def _thinned(xy: Array) -> Array:
    """Fewer places, of which one is within COARSE_ERROR of each of those given."""
    return np.asarray(xy[np.unique(np.floor(xy * sqrt(2.0) / COARSE_ERROR) @ (1, 1j), return_index=True)[1]])


def _thickness(scatter: Scatter, outside: Array) -> Array:
    """How thickly a planting lies so many metres outside the barrier, as a multiple of its average."""
    share = (outside - BARRIER_GAP - scatter.nearest) / (scatter.farthest - scatter.nearest)
    thickness = share.clip(THICKEST_SHARE, 1.0) ** (1.0 / NEARNESS_BIAS - 1.0) / NEARNESS_BIAS
    return np.where((share > -1e-9) & (share <= 1.0), thickness, 0.0)


def _clumping(xy: Array, seed: list[int]) -> Array:
    """A share for each place, which makes clumps and clearings rather than an even spread."""
    x, y = (2.0 * pi / CLUMP_WAVELENGTH * xy + sum(seed)).T
    return 0.5 + 0.5 * smoothstep(-0.6, 0.2, np.sin(x + 1.5 * np.sin(0.7 * y)) + np.sin(y))


def _cells_near(places: Array, cell: float, reach: float) -> Array:
    """The column and row of each cell of a grid that is within `reach` m of any of the places, and of some more."""
    across = ceil(0.5 * reach / cell)  # cells along each side of a block
    around = ceil(reach / (across * cell))
    blocks = np.unique(np.floor(places / (across * cell)) @ (1, 1j))
    blocks = np.unique(blocks[:, None] + _square(-around, around + 1))
    cells = (across * blocks[:, None] + _square(0, across)).ravel()
    return np.column_stack([cells.real, cells.imag]).astype(int)


def _square(first: int, end: int) -> Array:
    steps = np.arange(first, end)
    return np.asarray((steps[:, None] + 1j * steps).ravel())


def _is_within(xy: Array, places: Array, reach: float) -> Array:
    return np.asarray(curves.nearest(xy, places, reach)[1] < reach)
