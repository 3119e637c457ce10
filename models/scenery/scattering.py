"""Strews a theme's scenery over the land."""

from collections.abc import Callable, Sequence
from math import cos, pi, sin
from typing import NamedTuple, Protocol

import numpy as np

from models.geometry.curves import smoothstep
from models.geometry.mesh import CHANNELS, OPACITY, Array, Mesh, graded_sheet, merge, rgb, shade

from .kit import KINDS
from .kit.kind import Lettering, SceneryKind
from .kit.nature import far_pine
from .kit.palette import WHITE
from .terrain import Terrain
from .themes import Scatter, Theme
from .visuals import GroundedMesh, Sign, TrackVisuals

CANDIDATES_PER_SPOT = 4  # random places that are tried for each one wanted
PLOTS_AT_ONCE = 32  # how many buildings a place is checked against in one step
MAX_SOLID_HEIGHT = 1.0  # m; a car cannot hit a triangle that is wholly above this
DISTANT_TREES_PER_KM2 = 230
TREES_PER_COPSE = 14
WOODED_SHARES = (0.12, 0.88)  # of the way across the land, between which distant woods grow
MIN_FINE_DENSITY = 2.0  # from this density up, things are built in their finest form
MAX_SHADOW_LENGTH = 2.2  # times the thing's height
TONE_RANGE = (0.92, 1.08)  # a factor on the colour of each copy
NEARNESS_BIAS = 1.6  # the power of a random share that places a thing between its nearest and its farthest
BARRIER_GAP = 0.6  # m that everything keeps from the barrier
# These are the columns that `dressed` adds to a planting's spots.
VARIANT = 5  # a whole number, which chooses the colour and any lettering
TONE = 6


class Site(Protocol):
    """The area that cars use, which scenery surrounds."""

    @property
    def length(self) -> float: ...

    def beside(self, along: Array, outside: Array, side: Array) -> tuple[Array, Array]:
        """(x, y) at `outside` m beyond the barrier on `side` (0 or 1), and the heading that faces back."""

    def clearance(self, xy: Array) -> Array:
        """m outside the nearest barrier; negative inside."""

    def within_reach(self, xy: Array) -> Array:
        """Whether a car can get there."""

    def ground(self, xy: Array) -> Array:
        """The height of the road or the land."""


class Planting(NamedTuple):
    scatter: Scatter
    spots: Array  # rows of x, y, z, heading and scale


def plant(site: Site, terrain: Terrain, theme: Theme, placed: Sequence[Planting] = ()) -> list[Planting]:
    """Places the theme's scenery clear of what is already `placed`, and returns both. No quality setting changes it."""
    planted: list[Planting] = []
    for number, scatter in enumerate(theme.scenery):
        rng = np.random.default_rng([number, round(site.length)])
        plots = plots_of([*planted, *placed])
        planted.append(Planting(scatter, _choose_spots(scatter, KINDS[scatter.kind], site, terrain, plots, 1.0, rng)))
    return [*planted, *placed]


def plots_of(planted: Sequence[Planting]) -> Array:
    """x, y and radius of each building."""
    kinds = [(KINDS[scatter.kind], spots) for scatter, spots in planted]
    plots = [np.column_stack([spots[:, :2], kind.radius * spots[:, 4]]) for kind, spots in kinds if kind.built]
    return np.concatenate([np.zeros((0, 3)), *plots])


def solid_parts(planted: list[Planting], site: Site) -> Mesh:
    """Whatever a car could run into: the low triangles of the things within its reach."""
    parts = []
    for scatter, spots in planted:
        kind = KINDS[scatter.kind]
        if kind.solid and len(near := spots[site.within_reach(spots[:, :2])]):
            mesh = kind.build(WHITE)
            low_parts = mesh.only(mesh.triangles[..., 2].min(axis=1) < MAX_SOLID_HEIGHT)
            parts.append(low_parts.copies(near[:, :3], headings=near[:, 3], scales=near[:, 4]))
    return merge(parts)


def dressed(planted: list[Planting], site: Site, terrain: Terrain, density: float) -> list[Planting]:
    """Gives each thing a variant and a tone. A `density` over 1 adds more, but nothing solid where a car can go."""
    plots = plots_of(planted)
    plantings = []
    for number, (scatter, spots) in enumerate(planted):
        kind = KINDS[scatter.kind]
        rng = np.random.default_rng([number, round(site.length), 1])
        if density > 1.0 and scatter.per_km and not kind.built:
            more = _choose_spots(scatter, kind, site, terrain, plots, density - 1.0, rng)
            spots = np.concatenate([spots, more[~site.within_reach(more[:, :2])] if kind.solid else more])
        tones = np.empty(len(spots))
        for index in range(len(scatter.colours)):
            in_this_colour = tones[index :: len(scatter.colours)]
            in_this_colour[:] = rng.uniform(*TONE_RANGE, len(in_this_colour))
        plantings.append(Planting(scatter, np.column_stack([spots, np.arange(len(spots)), tones])))
    return plantings


def add_scenery(
    visuals: TrackVisuals, planted: list[Planting], site: Site, terrain: Terrain, theme: Theme, density: float
) -> None:
    """The plantings must be `dressed`."""
    for scatter, spots in planted:
        kind = KINDS[scatter.kind]
        for index, code in enumerate(scatter.colours):
            in_this_colour = spots[spots[:, VARIANT] % len(scatter.colours) == index]
            build = kind.fine if kind.fine and density >= MIN_FINE_DENSITY else kind.build
            full = _copies(build(rgb(code)), in_this_colour)
            if kind.landmark:
                visuals.landmarks.append(full.mesh)
            else:
                visuals.near.append(full)
                if kind.far:
                    visuals.far.append(_copies(kind.far(rgb(code)), in_this_colour))
        if kind.lettering:
            visuals.signs += _signs(spots, kind.lettering)
        if kind.height and len(spots):
            visuals.shadows.append(_shadows(spots, kind, site.ground, theme))
        if density >= MIN_FINE_DENSITY and len(spots) and not (kind.afloat or kind.landmark):
            visuals.stains.append(_shade_at_feet(spots, kind, site.ground))
    if theme.woods:
        visuals.landmarks += distant_woods(terrain, theme, density)


def _choose_spots(
    scatter: Scatter,
    kind: SceneryKind,
    site: Site,
    terrain: Terrain,
    plots: Array,
    density: float,
    rng: np.random.Generator,
) -> Array:
    """Rows of x, y, z, heading and scale."""
    wanted = max(1, round(scatter.per_km * density * site.length / 1000.0))
    count = CANDIDATES_PER_SPOT * wanted + 12
    along = rng.uniform(0, site.length, count)
    scale = rng.uniform(*kind.sizes, count)
    outside = scatter.nearest + (scatter.farthest - scatter.nearest) * rng.random(count) ** NEARNESS_BIAS
    xy, facing = site.beside(along, outside + BARRIER_GAP, rng.integers(0, 2, count))
    radius = kind.radius * scale
    z, good = footing(kind, xy, radius, terrain)
    if not kind.built:
        # This makes clumps and clearings, rather than an even spread.
        good &= rng.random(count) < 0.3 + 0.7 * smoothstep(-0.4, 0.4, np.sin(along / 47.0 + rng.uniform(0, 6)))
    chosen = np.flatnonzero(good)
    chosen = chosen[is_clear_of_plots(xy[chosen], radius[chosen], plots)]
    # Clearance from the road is the slowest test, so it is made last, on the fewest candidates.
    chosen = chosen[is_clear_of_road(scatter, xy[chosen], radius[chosen], facing[chosen], site)]
    chosen = kept_apart(kind, chosen, xy, radius)
    heading = facing if kind.built else rng.uniform(0, 2 * pi, count)
    return np.column_stack([xy, z, heading, scale])[chosen[:wanted]]


def footing(kind: SceneryKind, xy: Array, radius: Array, terrain: Terrain) -> tuple[Array, Array]:
    """The height at which a thing would stand at each place, and whether the ground or the water there suits it."""
    around = terrain.height(xy + np.array([(1, 0), (-1, 0), (0, 1), (0, -1), (0, 0)])[:, None] * radius[:, None])
    around, middle = around[:-1], around[-1]
    if kind.afloat:
        return np.full(len(xy), terrain.sea_level), around.max(axis=0) < terrain.sea_level - 1.0
    is_dry = around.min(axis=0) > terrain.sea_level + 0.4
    is_level = np.ptp(around, axis=0) < (np.minimum(3.0, radius) if kind.built else 1.5 * radius)
    return 0.5 * (around.min(axis=0) + middle), is_dry & is_level


def is_clear_of_plots(xy: Array, radius: Array, plots: Array) -> Array:
    clear = np.ones(len(xy), bool)
    for first in range(0, len(plots), PLOTS_AT_ONCE):
        x, y, plot_radius = plots[first : first + PLOTS_AT_ONCE].T[..., None]
        clear &= ((xy[:, 0] - x) ** 2 + (xy[:, 1] - y) ** 2 > (1.3 * plot_radius + radius) ** 2).all(axis=0)
    return clear


def is_clear_of_road(scatter: Scatter, xy: Array, radius: Array, facing: Array, site: Site) -> Array:
    clear = site.clearance(xy) > np.maximum(0.8 * scatter.nearest, BARRIER_GAP + radius)
    if KINDS[scatter.kind].built:
        # Long buildings reach further at their corners than at their fronts.
        to_end = np.column_stack([-np.sin(facing), np.cos(facing)]) * (1.8 * radius)[:, None]
        ends = np.stack([xy + to_end, xy - to_end])[:, clear]
        clear[clear] = (site.clearance(ends.reshape(-1, 2)).reshape(2, -1) > 0.75 * radius[clear]).all(axis=0)
    return np.asarray(clear)


def kept_apart(kind: SceneryKind, candidates: Array, xy: Array, radius: Array) -> Array:
    """Of the indices `candidates`, those that leave each other room. An earlier one wins over a later."""
    if kind.built or kind.afloat:
        return _spread_out(candidates, xy, kind.spacing * radius)
    return _one_to_a_patch(candidates, xy, 1.6 * kind.radius)


def _spread_out(candidates: Array, xy: Array, radius: Array) -> Array:
    """Keeps each candidate whose circle overlaps none that was kept before it."""
    kept = []
    while len(candidates):
        first = candidates[0]
        kept.append(first)
        candidates = candidates[np.hypot(*(xy[candidates] - xy[first]).T) > radius[candidates] + radius[first]]
    return np.array(kept, int)


def _one_to_a_patch(candidates: Array, xy: Array, size: float) -> Array:
    """Thins out what would grow through each other, far more cheaply than `_spread_out`."""
    patches = np.floor(xy[candidates] / size) @ (1, 1j)
    return np.asarray(candidates[np.sort(np.unique(patches, return_index=True)[1])])


def _copies(mesh: Mesh, spots: Array) -> GroundedMesh:
    placed = mesh.in_reverse_order().copies(spots[:, :3], spots[:, 3], spots[:, 4])
    triangles_each = len(mesh.triangles)
    corners = placed.colours.reshape(len(spots), 3 * triangles_each, CHANNELS)
    for channel in range(3):  # This is several times quicker than all three at once.
        corners[..., channel] *= spots[:, TONE, None]
    return GroundedMesh(placed, spots[:, :3].astype(np.float32).repeat(triangles_each, axis=0))


def _signs(spots: Array, lettering: Lettering) -> list[Sign]:
    return [
        Sign(
            lettering.texts[int(variant) % len(lettering.texts)],
            (x + 0.12 * cos(facing), y + 0.12 * sin(facing), z + lettering.height),
            facing + pi / 2,
            lettering.size,
            WHITE,
        )
        for x, y, z, facing, _, variant, _ in spots.tolist()
    ]


def _shadows(spots: Array, kind: SceneryKind, ground: Callable[[Array], Array], theme: Theme) -> Mesh:
    """A pointed patch draped on the ground, away from the sun."""
    # Points on the ground are complex numbers here, so multiplying by `away` turns the outline.
    horizontal = float(np.hypot(*theme.to_sun[:2]))
    away = -complex(*theme.to_sun[:2]) / horizontal
    length = kind.height * min(horizontal / float(theme.to_sun[2]), MAX_SHADOW_LENGTH)
    half = 0.95 * kind.radius
    right = np.array([0.45 * length - 1j * half, 0.9 * length + 0.3 * half - 0.7j * half])
    outline = np.array([-0.4 * half, *right, 1.1 * length + 0.5 * half, *right[::-1].conjugate()])
    flat = (spots[:, 0] + 1j * spots[:, 1])[:, None] + away * outline * spots[:, 4, None]
    xy = np.column_stack([flat.real.ravel(), flat.imag.ravel()])
    corners = np.column_stack([xy, ground(xy) + 0.03]).reshape(len(spots), -1, 3)
    triangles = corners[:, [(0, 1, 5), (1, 2, 5), (5, 2, 4), (2, 3, 4)]].reshape(-1, 3, 3)
    return Mesh(triangles.astype(np.float32), np.broadcast_to(theme.painted_shadow, (len(triangles), 3, CHANNELS)))


def _shade_at_feet(spots: Array, kind: SceneryKind, ground: Callable[[Array], Array]) -> Mesh:
    """A soft dark disc, where little of the sky reaches the ground."""
    ring_and_middle = np.append(1.5 * np.exp(2j * pi * np.arange(7) / 6), 0.0)
    flat = (spots[:, 0] + 1j * spots[:, 1])[:, None] + ring_and_middle * kind.radius * spots[:, 4, None]
    xy = np.column_stack([flat.real.ravel(), flat.imag.ravel()])
    colours = np.tile(rgb("#060a10"), (len(spots), 2, 1, 1))
    colours[..., OPACITY] = ((0.0,), (0.55,))
    places = np.column_stack([xy, ground(xy) + 0.03]).reshape(-1, 8, 3)
    grid = places[:, [range(7), [7] * 7]].reshape(-1, 7, 3)
    return graded_sheet(grid, colours.reshape(-1, 1, CHANNELS), (np.arange(len(grid) - 1) % 2 == 0)[:, None])


def distant_woods(terrain: Terrain, theme: Theme, density: float) -> list[Mesh]:
    rng = np.random.default_rng(3)
    original = terrain.original or terrain
    extent = original.extent
    trees = DISTANT_TREES_PER_KM2 * density**1.5 * extent.prod() / 1e6
    copses = min(round(130 * density**1.5), round(trees / TREES_PER_COPSE))
    middles = original.origin + extent * rng.uniform(*WOODED_SHARES, (copses, 1, 2))
    xy = (middles + rng.normal(0, 24, (copses, TREES_PER_COPSE, 2))).reshape(-1, 2)
    xy = xy[_suits_a_wood(original, xy)]
    woods = []
    for index, code in enumerate(theme.woods):
        tree = far_pine(shade(rgb(code), 0.92)).scaled(1.9, 1.9, 1.1)
        places = xy[index :: len(theme.woods)]
        scales = rng.uniform(1.0, 1.7, len(places))
        if terrain.original:
            places, scales = _on_reshaped_land(terrain, original, places, scales)
        headings = places[:, 0]  # X serves as an arbitrary angle.
        woods.append(tree.copies(np.column_stack([places, terrain.height(places)]), headings, scales))
    return woods


def _suits_a_wood(terrain: Terrain, xy: Array) -> Array:
    z = terrain.height(xy)
    gentle = np.abs(terrain.height(xy + 4.0) - z) < 3.0
    return np.asarray(~terrain.is_detailed(xy) & gentle & (z > terrain.sea_level + 2.0))


def _on_reshaped_land(terrain: Terrain, original: Terrain, xy: Array, scales: Array) -> tuple[Array, Array]:
    """The original land's trees, repeated over any land that has been added, wherever the ground still suits them."""
    period = original.extent * np.ptp(WOODED_SHARES)
    low = np.floor((terrain.origin - original.origin) / period) - 1
    high = np.ceil((terrain.origin + terrain.extent - original.origin) / period)
    repeats = np.stack(np.meshgrid(*map(np.arange, low, high)), axis=-1).reshape(-1, 1, 2)
    places = xy + repeats * period
    wanted = ~repeats.any(axis=2) | (terrain.covers(places) & ~original.covers(places))
    places, scales = places[wanted], np.broadcast_to(scales, wanted.shape)[wanted]
    good = _suits_a_wood(terrain, places)
    return places[good], scales[good]
