"""Every scratch and crack that a car could get, laid out once. Its damage then chooses which of them show."""

from typing import NamedTuple

import numpy as np

from models.geometry.cutting import Decal, draw_strokes
from models.geometry.material import Material
from models.geometry.mesh import MATERIAL, Array, Mesh, made_of, merge, polygon, rgb

from .cockpit import driver_eye
from .damage import MAX_SCRATCH, POINTS, Damage, Part, Strip
from .shape import CarShape

BARE_METAL = rgb("#dfe2e8")
SCUFF = rgb("#34353c")
CRACK = rgb("#d3e2ee")
SCUFF_SHARE = 0.35  # of the scratches, which are dark so that they show on pale paint
SCRATCH_WIDTHS = (0.008, 0.03)  # m, the least and the most
SCRATCH_SLOPE = 0.07  # its usual departure from straight along its strip
CRACK_RAYS = 11  # from the middle of each star
CRACK_RINGS = (0.12, 0.3, 0.55, 1.0)  # shares of a star's radius, at which its rays bend
RING_SHARE = 0.8  # of the gaps between rays, which a ring crosses
STAR_RADIUS = 0.62  # m
CRACK_WIDTH = 0.011  # m
# The star as the driver sees it, in m for each m ahead.
SEEN_STAR_MIDDLE = (0.34, 0.04)
SEEN_STAR_RADIUS = 0.21
SEEN_CRACK_WIDTH = 0.003
MIN_PANE_DISTANCE = 0.9  # m from the driver's eye, which is beyond the dashboard
FACING = 0.45  # cosine between a triangle's normal and a strip's, for its scratches to be drawn there

X = 0
Y = 1
Z = 2


class Marks(NamedTuple):
    """Each array has a row for each triangle of the decal."""

    decal: Decal
    colours: Array
    causes: Array  # an index into `Damage.scratches` or, past its end, a Part
    levels: Array  # of that cause, from which it shows

    def shown(self, damage: Damage) -> Array:
        broken = [damage.is_broken(part) for part in Part]
        return np.asarray(np.array([*damage.scratches, *broken])[self.causes] >= self.levels)


def lay_marks(car: CarShape, mesh: Mesh, parts: Array) -> Marks:
    """`parts` has the Part that each triangle belongs to, or -1."""
    chance = np.random.default_rng(0)
    marks = [_scratches(car, mesh, strip, chance) for strip in Strip]
    marks.append(_round_the_tail(_scratches(car, mesh, Strip.REAR, chance)))
    for window, axes in (
        (Part.WINDSCREEN, (X, Y)),
        (Part.REAR_WINDOW, (X, Y)),
        (Part.LEFT_WINDOW, (Y, Z)),
        (Part.RIGHT_WINDOW, (Y, Z)),
    ):
        if (pane := parts == window).any():
            marks.append(_cracks(mesh, pane, window, axes, chance))
    decals, *columns = zip(*marks, strict=True)
    return Marks(Decal._make(map(np.concatenate, zip(*decals, strict=True))), *map(np.concatenate, columns))


def _scratches(car: CarShape, mesh: Mesh, strip: Strip, chance: np.random.Generator) -> Marks:
    at_an_end = strip in (Strip.FRONT, Strip.REAR)
    outwards = 1.0 if strip in (Strip.FRONT, Strip.RIGHT, Strip.TOP_RIGHT) else -1.0
    count, reach, longest = (30, car.width, 0.2) if at_an_end else (54, car.end, 0.5)
    along = (np.arange(count) + chance.random(count)) * (2.0 * reach / count) - reach
    normals = mesh.normals()
    if strip in (Strip.TOP_LEFT, Strip.TOP_RIGHT):
        along = along[::2]
        axes, facing = (Y, X), normals[:, Z]
        across = outwards * chance.uniform(0.0, 0.85 * car.width, len(along))
    else:
        axes, facing = ((X, Z), outwards * normals[:, Y]) if at_an_end else ((Y, Z), outwards * normals[:, X])
        y = np.full(count, outwards * car.end) if at_an_end else along
        low, high = car.underside(y), car.deck(y)
        across = low + (high - low) * chance.triangular(0.05, 0.6, 0.95, count)
    middles = np.column_stack([along, across])
    halves = np.column_stack([np.ones(len(along)), chance.normal(0.0, SCRATCH_SLOPE, len(along))])
    halves *= chance.uniform(0.3 * longest, longest, (len(along), 1))
    painted = (mesh.colours[:, 0, MATERIAL] == Material.PAINT) & (facing > FACING)
    lines = np.stack([middles - halves, middles + halves], axis=1)
    decal = draw_strokes(mesh, painted, axes, lines, chance.uniform(*SCRATCH_WIDTHS, len(along)), tips=0.25)
    points = strip * POINTS + np.rint((0.5 + 0.5 * along / reach) * (POINTS - 1)).astype(int)
    levels = 1 + np.arange(len(along)) * 4 % MAX_SCRATCH  # Neighbours differ, so that a light touch leaves a few.
    colours = np.where(chance.random((len(along), 1)) < SCUFF_SHARE, SCUFF, BARE_METAL)
    return Marks(decal, colours[decal.strokes], points[decal.strokes], levels[decal.strokes])


def _round_the_tail(rear: Marks) -> Marks:
    """Those that are on the tail's corners, made to show with the sides' scratches. A chase camera sees no side."""
    from_middle = rear.causes - Strip.REAR * POINTS - POINTS // 2
    kept = np.abs(from_middle) >= POINTS // 2 - 1
    causes = np.where(from_middle < 0, Strip.LEFT, Strip.RIGHT) * POINTS + 1
    return Marks(rear.decal.only(kept), rear.colours[kept], causes[kept], (rear.levels[kept] + 1) // 2)


def _cracks(mesh: Mesh, pane: Array, window: Part, axes: tuple[int, int], chance: np.random.Generator) -> Marks:
    """A star of rays and rings. In a windscreen it is on the passenger's side."""
    corners = mesh.triangles[pane].reshape(-1, 3)
    if axes[1] == Y and np.ptp(corners[:, Z]) > np.ptp(corners[:, Y]):
        axes = (X, Z)  # The pane is nearer upright than flat.
    low, high = corners[:, axes].min(axis=0), corners[:, axes].max(axis=0)
    middle = low + (high - low) * (0.3 if window == Part.REAR_WINDOW else 0.7, 0.5)
    lines, widths = _star(chance)
    decal = draw_strokes(mesh, pane, axes, middle + STAR_RADIUS * lines, CRACK_WIDTH * widths, tips=1.0)
    count = len(decal.hosts)
    return Marks(decal, np.tile(CRACK, (count, 1)), np.full(count, len(Strip) * POINTS + window), np.ones(count, int))


def cracks_from_inside(car: CarShape) -> Mesh:
    """A star in the windscreen, to the right of the driver's line of sight. It catches the light."""
    x, y, z = driver_eye(car)
    # The pane slopes so much that true cracks would be seen almost edge on, so these stand upright in its place.
    distance = max(float(car.cabin_y[3]) - y, MIN_PANE_DISTANCE)
    corners = [(-1.0, 1.0, -1.0), (1.0, 1.0, -1.0), (1.0, 1.0, 1.0), (-1.0, 1.0, 1.0)]
    pane = polygon(corners, made_of(CRACK, Material.SIGN))
    lines, widths = _star(np.random.default_rng(0))
    lines = np.add(SEEN_STAR_MIDDLE, SEEN_STAR_RADIUS * lines)
    decal = draw_strokes(pane, np.ones(len(pane.triangles), bool), (X, Z), lines, SEEN_CRACK_WIDTH * widths, tips=1.0)
    cracks = Mesh(decal.on(pane.triangles[decal.hosts]), pane.colours[decal.hosts])
    # Each has a dark edge just behind it, so that it shows against a bright sky too.
    edges = Mesh(cracks.triangles, np.broadcast_to(SCUFF, cracks.colours.shape))
    cracks = merge([cracks, edges.moved(0.5 * SEEN_CRACK_WIDTH, 0.0, -0.5 * SEEN_CRACK_WIDTH).scaled(1.01, 1.01, 1.01)])
    return cracks.scaled(distance, distance, distance).moved(x, y, z)


def _star(chance: np.random.Generator) -> tuple[Array, Array]:
    """Lines of rays and rings about the origin, reaching out to about 1, and each one's share of the greatest width."""
    shape = len(CRACK_RINGS), CRACK_RAYS
    turns = np.arange(CRACK_RAYS) + chance.uniform(-0.3, 0.3, CRACK_RAYS) + chance.uniform(-0.08, 0.08, shape)
    angles = turns * (2.0 * np.pi / CRACK_RAYS)
    radii = np.array(CRACK_RINGS)[:, None] * chance.uniform(0.8, 1.2, shape)
    bends = np.stack([radii * np.cos(angles), 0.7 * radii * np.sin(angles)], axis=-1)
    rays = np.stack([np.concatenate([np.zeros_like(bends[:1]), bends[:-1]]), bends], axis=2)
    rings = np.stack([bends[:-1], np.roll(bends[:-1], 1, axis=1)], axis=2).reshape(-1, 2, 2)
    lines = np.concatenate([rays.reshape(-1, 2, 2), rings[chance.random(len(rings)) < RING_SHARE]])
    return lines, 1.0 - 0.6 * np.linalg.norm(lines.mean(axis=1), axis=1)
