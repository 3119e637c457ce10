"""Sweeps the road's cross-section along it. The same triangles are drawn and collide."""

import numpy as np

from models.geometry import curves
from models.geometry.material import Material
from models.geometry.mesh import CHANNELS, Array, Mesh, blend, box, made_of, merge, polygon, rgb, shade, sheet
from models.scenery.kit.palette import LIT, STEEL
from models.scenery.terrain import Terrain
from models.scenery.themes import Theme
from physics.tyres import ASPHALT, SNOW, SURFACES

from .ribbon import Ribbon
from .road import BARRIER_HEIGHT, BARRIER_THICKNESS, KERB_WIDTH, LEFT, RIGHT, UP, Edge, Road

LINE_WIDTH = 0.28  # m
LINE = rgb("#f4f1ea", Material.ASPHALT)
PACKED_SNOW, TRAP = rgb("#8e9fbd", Material.PACKED_SNOW), rgb("#dcc9a0", Material.GRAVEL)
PAD, CONCRETE = rgb("#12306e", Material.SIGN), rgb("#b4b0b2", Material.CONCRETE)
DECK = 1.2  # m of bridge under the road
BANK_REACH, OPEN_BANK_REACH = 9.0, 14.0  # m that an embankment spreads: behind a barrier, and where it is driven on
FOOTING = 0.3  # m that a barrier reaches below the verge
RAIL = (0.45, 0.88)  # m up
TUNNEL = ((1.0, 0.0), (1.0, 3.8), (0.72, 6.0), (0.08, 7.0))  # shares of the way to the wall, and m up
TUNNEL_SHELL, GLOOM = 1.3, 0.62  # m thick; the brightness inside
PILLAR_EVERY, RAISED_PILLAR_EVERY = 4, 8  # samples


def _ribbon(columns: list[Array], colours: Array, outline: tuple[int, ...], built: Array) -> Ribbon:
    grid = curves.closed(np.stack(columns, axis=1))
    return Ribbon(grid, np.broadcast_to(colours, (len(built), len(columns) - 1, CHANNELS)), outline, built)


def surface(road: Road, theme: Theme) -> Ribbon:
    """The road, kerbs and verges, from the left barrier to the right."""
    outer = np.stack([road.barrier + 0.1, road.edge + KERB_WIDTH, road.edge, road.edge - LINE_WIDTH, 0.36 * road.edge])
    columns = road.points(np.concatenate([outer[:, LEFT], -outer[::-1, RIGHT]]))
    for side, column in ((LEFT, 0), (RIGHT, -1)):  # with no wall to cover it, out to the top of the embankment
        columns[column] = np.where(road.sides[side, :, None], road.beside(side, BARRIER_THICKNESS), columns[column])
    count, samples = len(road), np.arange(len(road))
    rng = np.random.default_rng(count)
    paved = (road.surface == SURFACES.index(ASPHALT))[:, None]
    loose = np.where((road.surface == SURFACES.index(SNOW))[:, None], PACKED_SNOW, rgb(theme.gravel, Material.GRAVEL))
    tarmac = np.where(paved, rgb(theme.asphalt, Material.ASPHALT), loose)
    # Uneven tone is what shows speed on an untextured road.
    lanes = shade(tarmac, 1.0 + np.where(paved[:, 0], 0.018, 0.035) * rng.uniform(-1, 1, (3, count)))
    lanes[1] = shade(lanes[1], np.where(paved[:, 0], 0.97, 1.05))
    lanes[:, road.boost] = PAD
    mown = 1.0 + 0.028 * (-1) ** (samples // 2)
    grass = shade(rgb(theme.verge, theme.ground), mown)
    verges = np.where(
        road.raised[:, None], _deck_colour(theme), np.where(road.trap[..., None], shade(TRAP, mown), grass)
    )
    shoulder = blend(grass, tarmac, np.where(paved[:, 0], 0.78, 0.52))
    stripes = np.array([rgb(code, Material.CONCRETE) for code in theme.kerb])
    kerbs = np.where(road.kerb[..., None], stripes[samples % 2], shoulder)
    kerbs = np.where(road.raised[:, None], stripes[samples // 2 % 2], kerbs)
    line = np.where(paved, LINE, shade(tarmac, 0.88))
    colours = np.stack([verges[LEFT], kerbs[LEFT], line, *lanes, line, kerbs[RIGHT], verges[RIGHT]], axis=1)
    colours[road.tunnel & ~road.boost] = _in_tunnel(colours[road.tunnel & ~road.boost], GLOOM)
    return Ribbon(
        curves.closed(columns.transpose(1, 0, 2)),
        colours,
        (0, 1, 2, 7, 8, 9),
        ~road.gap,
        road.dish[:, None] * road.axes[:, UP],
    )


def _in_tunnel(colours: Array, brightness: Array | float) -> Array:
    return made_of(shade(colours, brightness), Material.TUNNEL)


def _deck_colour(theme: Theme) -> Array:
    """The stronger of its barrier's two."""
    return max((rgb(code, Material.CONCRETE) for code in theme.barrier), key=lambda colour: float(np.ptp(colour[:3])))


def barriers(road: Road, theme: Theme) -> tuple[list[Ribbon], list[Ribbon]]:
    """As they are drawn, and as they collide: to a car, a rail is a wall."""
    stripes = np.array([rgb(code, Material.CONCRETE) for code in theme.barrier])
    cornering = curves.any_within(np.abs(road.curvature) > 1 / 110, 6)
    samples = np.arange(len(road))
    face = stripes[np.where(cornering, samples // 2 % 2, samples % 12 < 2).astype(int)]
    painted = np.stack([face, shade(face, 1.04), face], axis=1)
    painted[road.tunnel] = _in_tunnel(painted[road.tunnel], GLOOM)
    steel = shade(made_of(STEEL, Material.METAL), 1.18 + 0.05 * (-1) ** samples)[:, None]

    def swept(side: int, thickness: float, heights: tuple[float, float], colours: Array, built: Array) -> Ribbon:
        bottom, top = heights
        corners = [(0.0, bottom), (0.0, top), (thickness, top), (thickness, bottom)][:: -1 if side == LEFT else 1]
        columns = [road.beside(side, outward, lift) for outward, lift in corners]
        return _ribbon(columns, colours, (0, 2, 3) if side == LEFT else (0, 1, 3), built & ~road.gap)

    drawn, solid = [], []
    for side in (LEFT, RIGHT):
        solid.append(swept(side, BARRIER_THICKNESS, (-FOOTING, BARRIER_HEIGHT), painted, road.walled[side]))
        drawn.append(solid[-1]._replace(built=solid[-1].built & (road.sides[side] == Edge.WALL)))
        if (railed := road.sides[side] == Edge.RAIL).any():
            drawn.append(swept(side, 0.14, RAIL, steel, railed))
    return drawn, solid


def tunnels(road: Road, theme: Theme) -> tuple[list[Ribbon], Mesh]:
    """The lining and the shell, and the portals that join them."""
    if not road.tunnel.any():
        return [], merge([])

    def arch(extra: float) -> list[Array]:
        """From the left foot to the right."""
        shares, heights = np.array(TUNNEL).T[..., None]
        left, right = (
            road.points(sign * shares * (road.barrier[side] + 0.3 + extra), lift=heights + extra * np.sign(heights - 1))
            for side, sign in ((LEFT, 1), (RIGHT, -1))
        )
        return [*left, *right[::-1]]

    samples, built, panels = np.arange(len(road)), road.tunnel & ~road.gap, 2 * len(TUNNEL) - 1
    lining = _in_tunnel(rgb(theme.rock), 0.36 + 0.04 * (samples % 2))[:, None].repeat(panels, axis=1)
    lining[samples % 3 == 0, panels // 2] = LIT
    shell, corners = (
        shade(rgb(theme.rock, Material.ROCK), 1.0 - 0.1 * (samples % 4 == 0))[:, None],
        tuple(range(panels + 1)),
    )
    inside = _ribbon(arch(0.0)[::-1], lining, corners, built)
    outside = _ribbon(arch(TUNNEL_SHELL), shell, corners, built)
    stripes = np.array([rgb(code) for code in theme.barrier])[np.arange(panels) % 2]
    ends = np.flatnonzero(built != curves.following(built, -1))
    portals = (sheet([inside.grid[end, ::-1], outside.grid[end]], stripes).two_sided() for end in ends)
    return [inside, outside], merge(portals)


def embankments(road: Road, terrain: Terrain, theme: Theme) -> tuple[list[Ribbon], Mesh]:
    """The slopes that join the road to the land, and a deck's sides and underside; then their ends, and the pillars."""
    tops, feet = [], []
    for side, sign in ((LEFT, 1), (RIGHT, -1)):
        back, is_open = road.barrier[side] + BARRIER_THICKNESS, ~road.walled[side]
        top = road.beside(side, BARRIER_THICKNESS, -0.05 * (road.sides[side] == Edge.WALL))
        drop = top[:, 2] - terrain.height(top[:, :2])
        spread = np.where(is_open, np.clip(5.0 * drop, 4.0, OPEN_BANK_REACH), np.clip(2.0 * drop, 2.0, BANK_REACH))
        reach = np.maximum(np.minimum(back + curves.blur(spread, 3.0), road.room[side]), back)
        foot = road.points(sign * np.where(curves.any_within(road.bridge, 1), back, reach))
        foot[:, 2] = np.minimum(terrain.height(foot[:, :2]), top[:, 2]) - 0.4
        tops.append(top)
        feet.append(
            np.where(road.bridge[:, None], top - (DECK + 0.5 * road.dish * back**2)[:, None] * road.axes[:, UP], foot)
        )

    deck = np.where(road.raised[:, None], _deck_colour(theme), CONCRETE)
    ribbons = []
    for pair in ([feet[LEFT], tops[LEFT]], [tops[RIGHT], feet[RIGHT]]):
        slope = np.abs(pair[0] - pair[1])
        cliff = slope[:, 2] > 0.9 * np.hypot(slope[:, 0], slope[:, 1])
        colours = np.where(
            road.bridge[:, None],
            deck,
            np.where(cliff[:, None], rgb(theme.rock, Material.ROCK), rgb(theme.land[0], theme.ground)),
        )
        ribbons.append(_ribbon(pair, colours[:, None], (0, 1), ~road.gap))
    if road.bridge.any():
        ribbons.append(_ribbon(feet[::-1], deck[:, None], (0, 1), road.bridge & ~road.gap))
    parts = []
    cut_off = road.gap != curves.following(road.gap, -1)
    for end in np.flatnonzero((~road.bridge & curves.any_within(road.bridge, 1)) | cut_off):
        corners = np.array([feet[LEFT][end], feet[RIGHT][end], tops[RIGHT][end], tops[LEFT][end]])
        parts.append(polygon(corners - (0, 0, 0.0 if cut_off[end] else 0.2), deck[end]).two_sided())
    return ribbons, merge([*parts, *_pillars(road, terrain)])


def end_walls(road: Road, theme: Theme) -> Mesh:
    """Across each end of an open road."""
    walls = []
    for sample in () if road.seam is None else (road.seam, road.seam + 1):
        left, right = (road.beside(side, BARRIER_THICKNESS, -FOOTING, sample) for side in (LEFT, RIGHT))
        wall = box((float(np.linalg.norm(left - right)), 1.0, 2.0), (0, 0, 0), _deck_colour(theme))
        walls.append(wall.turned(road.heading[sample]).moved(*0.5 * (left + right)))
    return merge(walls)


def _pillars(road: Road, terrain: Terrain) -> list[Mesh]:
    every = np.where(road.raised, RAISED_PILLAR_EVERY, PILLAR_EVERY)
    upright = road.axes[:, UP, 2] > -0.1
    samples = np.flatnonzero(road.bridge & ~road.gap & upright & (np.arange(len(road)) % every == 0))
    tops = road.points(np.array([road.edge[LEFT, samples], -road.edge[RIGHT, samples]]), samples, -DECK).reshape(-1, 3)
    ground, free = terrain.height(tops[:, :2]) - 1.0, np.ones(len(tops), bool)
    half_width = road.barrier.max(axis=0)
    for group, near in curves.neighbourhoods(tops[:, :2], road.centre[:, :2], half_width.max() + 2.5):
        apart = tops[group, None] - road.centre[near]
        over = (np.hypot(apart[..., 0], apart[..., 1]) < half_width[near] + 2.5) & (apart[..., 2] > 1.5)
        free[group] = ~over.any(axis=1)
    unit, headings = box((1.5, 1.5, 1.0), (0, 0, 0), CONCRETE), np.tile(road.heading[samples], 2)
    unit = unit.only(np.abs(unit.normals()[:, 2]) < 0.5)
    feet, heights = np.column_stack([tops[:, :2], ground]), tops[:, 2] + 0.3 * DECK - ground
    return [
        unit.scaled(1, 1, heights[at]).turned(headings[at]).moved(*feet[at])
        for at in np.flatnonzero(free & (heights > 1.5))
    ]
