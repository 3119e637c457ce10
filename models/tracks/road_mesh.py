"""Sweeps the road's cross-section along it. The same triangles are drawn and collide."""

import numpy as np

from models.geometry import curves
from models.geometry.material import Material
from models.geometry.mesh import CHANNELS, Array, Mesh, blend, box, made_of, merge, polygon, rgb, shade, sheet
from models.scenery.kit.palette import LAMP_GLOW, STEEL
from models.scenery.terrain import Terrain
from models.scenery.themes import Theme
from physics.tyres import ASPHALT, SNOW, SURFACES

from .ribbon import Ribbon
from .road import BARRIER_HEIGHT, BARRIER_THICKNESS, KERB_WIDTH, LEFT, RIGHT, UP, Edge, Road

LINE_WIDTH = 0.28  # m
LINE_PAINT = rgb("#f4f1ea", Material.ASPHALT)
PACKED_SNOW = rgb("#8e9fbd", Material.PACKED_SNOW)
TRAP_COLOUR = "#dcc9a0"
TRAP_GRAVEL = rgb(TRAP_COLOUR, Material.GRAVEL)
BOOST_PAD = rgb("#12306e", Material.SIGN)
CONCRETE = rgb("#b4b0b2", Material.CONCRETE)
DECK_THICKNESS = 1.2  # m
MAX_WALLED_EMBANKMENT_WIDTH = 9.0  # m
MAX_OPEN_EMBANKMENT_WIDTH = 14.0  # m; with no barrier, cars drive on it, so it is gentler
FOOTING_DEPTH = 0.3  # m that a barrier reaches below the verge
RAIL_BOTTOM = 0.45  # m
RAIL_TOP = 0.88  # m
RAIL_THICKNESS = 0.14  # m
# Half of a tunnel's arch. Each point is a share of the way from the road's centre to its wall, and a height in metres.
TUNNEL_PROFILE = ((1.0, 0.0), (1.0, 3.8), (0.72, 6.0), (0.08, 7.0))
TUNNEL_THICKNESS = 1.3  # m
TUNNEL_BRIGHTNESS = 0.62  # share of their usual brightness that the road and the barriers have inside
PILLAR_INTERVAL = 4  # samples
RAISED_PILLAR_INTERVAL = 8  # samples


def _ribbon(columns: list[Array], colours: Array, outline: tuple[int, ...], built: Array) -> Ribbon:
    grid = curves.closed(np.stack(columns, axis=1))
    return Ribbon(grid, np.broadcast_to(colours, (len(built), len(columns) - 1, CHANNELS)), outline, built)


def surface(road: Road, theme: Theme) -> Ribbon:
    """The road, kerbs and verges, from the left barrier to the right."""
    outer = np.stack([road.barrier + 0.1, road.edge + KERB_WIDTH, road.edge, road.edge - LINE_WIDTH, 0.36 * road.edge])
    columns = road.points(np.concatenate([outer[:, LEFT], -outer[::-1, RIGHT]]))
    # Where no wall covers its edge, the verge reaches out to the top of the embankment.
    for side, column in ((LEFT, 0), (RIGHT, -1)):
        no_wall = road.sides[side, :, None] != Edge.WALL
        columns[column] = np.where(no_wall, road.beside(side, BARRIER_THICKNESS), columns[column])
    count = len(road)
    samples = np.arange(count)
    rng = np.random.default_rng(count)
    paved = (road.surface == SURFACES.index(ASPHALT))[:, None]
    loose = np.where((road.surface == SURFACES.index(SNOW))[:, None], PACKED_SNOW, rgb(theme.gravel, Material.GRAVEL))
    tarmac = np.where(paved, rgb(theme.asphalt, Material.ASPHALT), loose)
    # Uneven tone is what shows speed on an untextured road.
    lanes = shade(tarmac, 1.0 + np.where(paved[:, 0], 0.018, 0.035) * rng.uniform(-1, 1, (3, count)))
    lanes[1] = shade(lanes[1], np.where(paved[:, 0], 0.97, 1.05))
    lanes[:, road.boost] = BOOST_PAD
    mown = 1.0 + 0.028 * (-1) ** (samples // 2)
    grass = shade(rgb(theme.verge, theme.ground), mown)
    verges = np.where(
        road.raised[:, None], _deck_colour(theme), np.where(road.trap[..., None], shade(TRAP_GRAVEL, mown), grass)
    )
    shoulder = blend(grass, tarmac, np.where(paved[:, 0], 0.78, 0.52))
    stripes = np.array([rgb(code, Material.CONCRETE) for code in theme.kerb])
    kerbs = np.where(road.kerb[..., None], stripes[samples % 2], shoulder)
    kerbs = np.where(road.raised[:, None], stripes[samples // 2 % 2], kerbs)
    line = np.where(paved, LINE_PAINT, shade(tarmac, 0.88))
    colours = np.stack([verges[LEFT], kerbs[LEFT], line, *lanes, line, kerbs[RIGHT], verges[RIGHT]], axis=1)
    colours[road.tunnel & ~road.boost] = _in_tunnel(colours[road.tunnel & ~road.boost], TUNNEL_BRIGHTNESS)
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
    """The more saturated of the theme's two barrier colours."""
    return max((rgb(code, Material.CONCRETE) for code in theme.barrier), key=lambda colour: float(np.ptp(colour[:3])))


def barriers(road: Road, theme: Theme) -> tuple[list[Ribbon], list[Ribbon]]:
    """The barriers that are drawn, and those that collide. A rail collides as a full wall."""
    stripes = np.array([rgb(code, Material.CONCRETE) for code in theme.barrier])
    cornering = curves.any_within(np.abs(road.curvature) > 1 / 110, 6)
    samples = np.arange(len(road))
    # The stripes alternate evenly in corners, and are sparse on straights.
    face = stripes[np.where(cornering, samples // 2 % 2, samples % 12 < 2).astype(int)]
    painted = np.stack([face, shade(face, 1.04), face], axis=1)
    painted[road.tunnel] = _in_tunnel(painted[road.tunnel], TUNNEL_BRIGHTNESS)
    steel = shade(made_of(STEEL, Material.METAL), 1.18 + 0.05 * (-1) ** samples)[:, None]

    def swept(side: int, thickness: float, heights: tuple[float, float], colours: Array, built: Array) -> Ribbon:
        bottom, top = heights
        corners = [(0.0, bottom), (0.0, top), (thickness, top), (thickness, bottom)]
        if side == LEFT:
            corners.reverse()
        columns = [road.beside(side, outward, lift) for outward, lift in corners]
        return _ribbon(columns, colours, (0, 2, 3) if side == LEFT else (0, 1, 3), built & ~road.gap)

    drawn, solid = [], []
    for side in (LEFT, RIGHT):
        solid.append(swept(side, BARRIER_THICKNESS, (-FOOTING_DEPTH, BARRIER_HEIGHT), painted, road.walled[side]))
        drawn.append(solid[-1]._replace(built=solid[-1].built & (road.sides[side] == Edge.WALL)))
        if (railed := road.sides[side] == Edge.RAIL).any():
            drawn.append(swept(side, RAIL_THICKNESS, (RAIL_BOTTOM, RAIL_TOP), steel, railed))
    return drawn, solid


def tunnels(road: Road, theme: Theme) -> tuple[list[Ribbon], Mesh]:
    """The lining and the shell, and the portals that join them."""
    if not road.tunnel.any():
        return [], merge([])

    def arch(extra: float) -> list[Array]:
        """The arch's points from its left foot to its right, `extra` m outside the lining."""
        shares, heights = np.array(TUNNEL_PROFILE).T[..., None]
        left, right = (
            road.points(sign * shares * (road.barrier[side] + 0.3 + extra), lift=heights + extra * np.sign(heights - 1))
            for side, sign in ((LEFT, 1), (RIGHT, -1))
        )
        return [*left, *right[::-1]]

    samples = np.arange(len(road))
    built = road.tunnel & ~road.gap
    panels = 2 * len(TUNNEL_PROFILE) - 1
    lining = _in_tunnel(rgb(theme.rock), 0.36 + 0.04 * (samples % 2))[:, None].repeat(panels, axis=1)
    lining[samples % 3 == 0, panels // 2] = LAMP_GLOW
    shell = shade(rgb(theme.rock, Material.ROCK), np.where(samples % 4 == 0, 0.9, 1.0))[:, None]
    corners = tuple(range(panels + 1))
    inside = _ribbon(arch(0.0)[::-1], lining, corners, built)
    outside = _ribbon(arch(TUNNEL_THICKNESS), shell, corners, built)
    stripes = np.array([rgb(code) for code in theme.barrier])[np.arange(panels) % 2]
    ends = np.flatnonzero(built != curves.following(built, -1))
    portals = (sheet([inside.grid[end, ::-1], outside.grid[end]], stripes).two_sided() for end in ends)
    return [inside, outside], merge(portals)


def embankments(road: Road, terrain: Terrain, theme: Theme) -> tuple[list[Ribbon], Mesh]:
    """Returns ribbons for the slopes that join the road to the land and for each deck's sides and underside.

    With them comes one mesh of their end caps and of the pillars.
    """
    tops, feet = [], []
    for side, sign in ((LEFT, 1), (RIGHT, -1)):
        back = road.barrier[side] + BARRIER_THICKNESS
        is_open = ~road.walled[side]
        top = road.beside(side, BARRIER_THICKNESS, np.where(road.sides[side] == Edge.WALL, -0.05, 0.0))
        drop = top[:, 2] - terrain.height(top[:, :2])
        spread = np.where(
            is_open,
            np.clip(5.0 * drop, 4.0, MAX_OPEN_EMBANKMENT_WIDTH),
            np.clip(2.0 * drop, 2.0, MAX_WALLED_EMBANKMENT_WIDTH),
        )
        reach = np.maximum(np.minimum(back + curves.blur(spread, 3.0), road.room[side]), back)
        foot = road.points(sign * np.where(curves.any_within(road.bridge, 1), back, reach))
        foot[:, 2] = np.minimum(terrain.height(foot[:, :2]), top[:, 2]) - 0.4
        tops.append(top)
        underside = top - (DECK_THICKNESS + 0.5 * road.dish * back**2)[:, None] * road.axes[:, UP]
        feet.append(np.where(road.bridge[:, None], underside, foot))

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
    """A wall across each end of an open road."""
    if road.seam is None:
        return merge([])
    walls = []
    for sample in (road.seam, road.seam + 1):
        left, right = (road.beside(side, BARRIER_THICKNESS, -FOOTING_DEPTH, sample) for side in (LEFT, RIGHT))
        wall = box((float(np.linalg.norm(left - right)), 1.0, 2.0), (0, 0, 0), _deck_colour(theme))
        walls.append(wall.turned(road.heading[sample]).moved(*0.5 * (left + right)))
    return merge(walls)


def _pillars(road: Road, terrain: Terrain) -> list[Mesh]:
    interval = np.where(road.raised, RAISED_PILLAR_INTERVAL, PILLAR_INTERVAL)
    upright = road.axes[:, UP, 2] > -0.1
    samples = np.flatnonzero(road.bridge & ~road.gap & upright & (np.arange(len(road)) % interval == 0))
    tops = road.points(
        np.array([road.edge[LEFT, samples], -road.edge[RIGHT, samples]]), samples, -DECK_THICKNESS
    ).reshape(-1, 3)
    ground = terrain.height(tops[:, :2]) - 1.0
    free = np.ones(len(tops), bool)  # whether a pillar would miss interval road below
    half_width = road.barrier.max(axis=0)
    for group, near in curves.neighbourhoods(tops[:, :2], road.centre[:, :2], half_width.max() + 2.5):
        apart = tops[group, None] - road.centre[near]
        over = (np.hypot(apart[..., 0], apart[..., 1]) < half_width[near] + 2.5) & (apart[..., 2] > 1.5)
        free[group] = ~over.any(axis=1)
    unit = box((1.5, 1.5, 1.0), (0, 0, 0), CONCRETE)
    unit = unit.only(np.abs(unit.normals()[:, 2]) < 0.5)  # its top and its bottom are never seen
    headings = np.tile(road.heading[samples], 2)
    feet = np.column_stack([tops[:, :2], ground])
    heights = tops[:, 2] + 0.3 * DECK_THICKNESS - ground
    return [
        unit.scaled(1, 1, heights[at]).turned(headings[at]).moved(*feet[at])
        for at in np.flatnonzero(free & (heights > 1.5))
    ]
