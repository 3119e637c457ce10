"""What lies flat on a town's ground: paint, rails, painted shadows and pools of lamplight."""

import numpy as np

from models.geometry.material import Material
from models.geometry.mesh import OPACITY, Array, Mesh, merge, rgb
from models.geometry.squares import Square, SquareIndex
from models.scenery.scattering import MAX_SHADOW_LENGTH
from models.scenery.themes import Theme
from models.tracks.road_mesh import LINE_PAINT

from ..street import Level, Street
from ..streetscape.lines import leftwards, patches_between
from ..streetscape.streetscape import LAMP_REACH, Kind, Paint, Things
from .ground import flat_shaded
from .palette import in_tunnel

RAIL = rgb("#b4b6bd", Material.METAL)
SLEEPER = rgb("#54443b", Material.CONCRETE)
GAUGE = 1.5  # m between the middles of the rails
RAIL_WIDTH = 0.12  # m
SLEEPER_SIZE = (2.5, 0.3)  # m
SLEEPERS_PER_SEGMENT = 4
_PAINTS = {
    Paint.LINE: LINE_PAINT,
    Paint.TUNNEL_LINE: in_tunnel(LINE_PAINT),
    Paint.FOOTPATH: rgb("#cdbb98", Material.SAND),
    Paint.TRAM_RAIL: rgb("#979aa3", Material.METAL),
}
PAINTS = np.array([_PAINTS[paint] for paint in Paint])
CROWNS = {  # m of radius and of height, at a scale of 1
    Kind.TREE: (2.6, 7.0), Kind.WOOD_TREE: (2.6, 7.0), Kind.PINE: (2.2, 9.0), Kind.WOOD_PINE: (2.2, 9.0),
    Kind.CYPRESS: (1.1, 9.0), Kind.PALM: (1.6, 8.0),
}  # fmt: skip
_CROWNS = np.array([CROWNS.get(kind, (0.0, 0.0)) for kind in Kind])
POOL_RINGS = ((0.0, 1.0), (4.5, 0.62), (10.5, 0.0))  # m from the middle, and the share of the light there
POOL_SIDES = 10
POOL_COLOUR = rgb("#ffd592")
POOL_LIFT = 0.1  # m above the lamp's foot


def painted(patches: Array, colours: Array) -> Mesh:
    """From (n, 4, 3) corners, with a colour for each patch."""
    return flat_shaded(patches[:, [(0, 1, 2), (0, 2, 3)]].reshape(-1, 3, 3).astype(np.float32), colours.repeat(2, 0))


class Railways:
    def __init__(self, railways: list[Street]) -> None:
        lines = [railway.points for railway in railways if railway.level != Level.TUNNEL]
        self._starts = np.concatenate([np.zeros((0, 3)), *(points[:-1] for points in lines)])
        self._ends = np.concatenate([np.zeros((0, 3)), *(points[1:] for points in lines)])
        self._index = SquareIndex(self._starts)

    def within(self, square: Square) -> Mesh:
        chosen = self._index.within(square)
        starts, ends = self._starts[chosen], self._ends[chosen]
        along = ends - starts
        ahead = along / (np.linalg.norm(along, axis=1, keepdims=True) + 1e-9)
        left = leftwards(ahead)
        shares = (np.arange(SLEEPERS_PER_SEGMENT) / SLEEPERS_PER_SEGMENT)[:, None, None]
        sleepers = (starts + shares * along).reshape(-1, 3)
        across = np.tile(SLEEPER_SIZE[1] * ahead, (SLEEPERS_PER_SEGMENT, 1))
        parts = [(patches_between(sleepers, sleepers + across, SLEEPER_SIZE[0]), SLEEPER)]
        for side in (-0.5, 0.5):
            parts.append((patches_between(starts + side * GAUGE * left, ends + side * GAUGE * left, RAIL_WIDTH), RAIL))
        return merge(painted(patches, np.tile(colour, (len(patches), 1))) for patches, colour in parts)


def _on_slope(things: Things, offsets: Array, lift: float) -> Array:
    """Points at those offsets from each foot, which are complex numbers of shape (things, points)."""
    rise = offsets.real * things.slopes[:, :1] + offsets.imag * things.slopes[:, 1:] + lift
    return np.asarray(things.feet[:, None] + np.dstack([offsets.real, offsets.imag, rise]), np.float32)


def tree_shadows(things: Things, theme: Theme) -> Mesh:
    trees = things.only(_CROWNS[things.kinds, 0] > 0.0)
    radius, height = (_CROWNS[trees.kinds] * trees.scales[:, None]).T[..., None]
    horizontal = float(np.hypot(*theme.to_sun[:2]))
    length = height * min(horizontal / float(theme.to_sun[2]), MAX_SHADOW_LENGTH)
    ring = np.exp(2j * np.pi * np.arange(6) / 6)
    outline = 0.6 * length + (0.35 * length + 0.6 * radius) * ring.real + 1j * radius * ring.imag
    corners = _on_slope(trees, outline * -complex(*theme.to_sun[:2]) / horizontal, 0.03)
    triangles = corners[:, [(0, 1, 5), (1, 2, 5), (5, 2, 4), (2, 3, 4)]].reshape(-1, 3, 3)
    return flat_shaded(triangles, np.tile(theme.painted_shadow, (len(triangles), 1)))


def lit_places(lamps: Things) -> Array:
    """On the ground under each lamp's light."""
    return _on_slope(lamps, _reach(lamps), 0.0)[:, 0]


def pools_of_light(lamps: Things, strength: float) -> Mesh:
    radii, shares = np.transpose(POOL_RINGS)
    rings = radii[:, None] * np.exp(2j * np.pi * np.arange(POOL_SIDES) / POOL_SIDES)
    ring, side = np.indices((len(radii) - 1, POOL_SIDES)).reshape(2, -1)
    here, onward = ring * POOL_SIDES + side, ring * POOL_SIDES + (side + 1) % POOL_SIDES
    outer = np.column_stack([here, here + POOL_SIDES, onward + POOL_SIDES])
    faces = np.concatenate([outer, np.column_stack([here, onward + POOL_SIDES, onward])[POOL_SIDES:]])
    colours = np.tile(POOL_COLOUR, (rings.size, 1))
    colours[:, :OPACITY] *= strength * shares.repeat(POOL_SIDES)[:, None]
    corners = _on_slope(lamps, _reach(lamps) + rings.ravel(), POOL_LIFT)
    return Mesh(corners[:, faces].reshape(-1, 3, 3), np.tile(colours[faces], (len(lamps), 1, 1)))


def _reach(lamps: Things) -> Array:
    return np.asarray(-1j * LAMP_REACH * np.exp(1j * lamps.headings)[:, None])
